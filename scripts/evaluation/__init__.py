"""Measure the explanations and the class shares."""
