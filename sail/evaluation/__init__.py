"""Measures, intervals, class shares and reports."""
