"""Time every interface beside its peers in one run: ``python -m scripts.benchmark``."""
