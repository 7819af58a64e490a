"""Teach the contextual lexicon: tune a transformer, label tweets with it, fit word ratings."""
