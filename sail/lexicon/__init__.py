"""Lexica as data, and their file formats. ``build`` makes new ones."""
