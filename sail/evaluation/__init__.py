"""Scoring models on labelled texts: measures, intervals, cross-validation and ablation."""
