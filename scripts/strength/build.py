"""Rebuild the learned lists in lexica/strength: terms, idioms, emoticons, emoji and dictionary.

    python -m scripts.strength.build

The boosters, negators, question words and slang are written, and are edited in place.
"""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sail.strength.lists import FILES, RATED
from sail.strength.model import FOLDER
from sail.strength.rules import PRESETS
from scripts.strength.evidence import dictionary, evidence
from scripts.strength.learning import AMOUNTS, Learner


def learner() -> Learner:
    terms, known = evidence()
    return Learner(terms, known, dictionary(set(terms)))


def build(learner: Learner) -> None:
    rows = np.arange(len(learner.sizes))
    best = learner.fit(rows).amounts
    amounts = {name: getattr(PRESETS["default"], name) for name in AMOUNTS}
    for name in AMOUNTS:
        print(f"{name:22} is {amounts[name]:.2f} by default; the best fit is {best[name]:.2f}")
    lists = learner.model.with_valences(learner.fit(rows, amounts).valences).lists
    # A neutral entry stays where it shields its words, or shields a word from a wildcard.
    stems = tuple(term[:-1] for term in lists.terms if term.endswith("*"))
    kept: dict[str, Any] = {
        name: {
            term: valence
            for term, valence in sorted(getattr(lists, name).items())
            if valence or " " in term or term.startswith(stems)
        }
        for name in RATED
    }
    neutral = {term for term, valence in lists.terms.items() if not valence and term.isalpha()}
    standard = neutral.union(lists.dictionary).difference(kept["terms"])
    with TemporaryDirectory() as draft:
        replace(lists, **kept, dictionary=sorted(standard)).write(draft)
        for name in (*RATED, "dictionary"):
            shutil.copyfile(Path(draft, FILES[name][0]), FOLDER / FILES[name][0])


if __name__ == "__main__":
    build(learner())
