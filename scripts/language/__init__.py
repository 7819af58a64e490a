"""Building ``lexica/english.sail`` and measuring the stages of preprocessing."""
