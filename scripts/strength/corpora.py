"""The three corpora in which people rated positive and negative strength."""

from typing import NamedTuple

import numpy as np

from sail.arrays import Floats
from scripts.corpora import DATA

FOLDER = DATA / "sentistrength"
FILES = {"MySpace": "1041MySpace.txt", "Twitter": "twitter4242.txt", "YouTube": "YouTube3407.txt"}


class Rated(NamedTuple):
    texts: list[str]
    sizes: Floats  # n x 2, both from 1 to 5


def rated(name: str) -> Rated:
    encoding = "cp1252" if name == "Twitter" else "utf-8"
    lines = (FOLDER / "corpora" / FILES[name]).read_bytes().decode(encoding).split("\n")[1:]
    rows = [line.rstrip("\r").split("\t", 2) for line in lines if line.strip()]
    return Rated([row[2] for row in rows], np.array([row[:2] for row in rows], float))
