"""Building new lexica from seeds and texts."""
