"""Discretising, feature selection and the Naive Bayes tree. Nothing here knows of text."""
