"""Lexica: reading published ones, building new ones, and rating tokens with them."""
