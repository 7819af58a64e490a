"""Building the bundled models."""
