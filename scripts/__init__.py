"""Rebuild lexica/ and models/, reproduce the papers, and benchmark. See docs/rebuilding.md."""
