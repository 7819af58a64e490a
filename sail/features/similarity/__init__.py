"""Similarity to training tweets, as features (section 2.3 of the paper)."""
