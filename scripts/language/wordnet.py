"""What the build takes from WordNet: parts of speech, base forms and multi-word lemmas."""

import zipfile
from collections import Counter, defaultdict
from functools import cache
from typing import Any

from scripts.corpora import DATA

PARTS = ("noun", "verb", "adj", "adv")
_SENSE_TYPES = dict(zip("12345", (*PARTS, "adj"), strict=True))


@cache
def _reader() -> Any:
    import nltk

    nltk.data.path.insert(0, str(DATA / "nltk_data"))
    from nltk.corpus import wordnet

    return wordnet


@cache
def senses() -> dict[str, Counter[str]]:
    """For each lemma and part of speech: its senses, plus their occurrences in tagged text."""
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    with zipfile.ZipFile(DATA / "nltk_data/corpora/wordnet.zip") as archive:
        for line in archive.read("wordnet/index.sense").decode().splitlines():
            sense, _, _, occurrences = line.split()
            lemma, code = sense.split("%")
            weights[lemma.replace("_", " ")][_SENSE_TYPES[code[0]]] += 1 + int(occurrences)
    return dict(weights)


@cache
def readings(word: str) -> dict[tuple[str, str], int]:
    """The weight of each base form and part of speech that a word may have."""
    return {
        (lemma, part): senses().get(lemma, Counter())[part]
        for part, letter in zip(PARTS, "nvar", strict=True)
        for lemma in _reader()._morphy(word, letter)  # morphy() gives only the first
    }
