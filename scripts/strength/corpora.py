"""The three corpora in which people rated positive and negative strength."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats
from scripts.corpora import CLASSES, DATA, Labelled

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


def as_polarity() -> dict[str, Labelled]:
    """Development sets from other sites and years, which no teacher or student learns from.

    They hold the texts whose strengths are weak and equal, or of which one is strong and leads.
    """
    sets = {}
    for name in FILES:
        texts, sizes = rated(name)
        lead = np.sign(sizes[:, 0] - sizes[:, 1]).astype(int)
        clear = np.flatnonzero((sizes.max(axis=1) >= 3) == (lead != 0))
        sets[name] = Labelled.of((texts[row], CLASSES[1 + lead[row]]) for row in clear)
    return sets
