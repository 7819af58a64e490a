"""The public corpora of sentiment towards a target, and the part kept aside for development."""

import zlib
from functools import cache
from typing import NamedTuple

from scripts import corpora
from scripts.corpora import CLASSES

TOPICS = "topics-2016"
TESTS = ("dong", "mams", "newsmtsc-multi", "restaurants")


class Opinion(NamedTuple):
    """What one text says of one target. Some also have a rating, from -2 to 2."""

    text: str
    target: str
    label: str
    rating: int | None = None

    @classmethod
    def rated(cls, text: str, target: str, rating: int) -> "Opinion":
        return cls(text, target, CLASSES[1 + (rating > 0) - (rating < 0)], rating)


def read(name: str) -> list[Opinion]:
    """Read one file under ``target/``, such as ``test/dong``. Conflicting opinions are left out."""
    opinions = []
    for row in corpora.tab_separated(f"target/{name}"):
        if row["label"] in CLASSES:
            opinions.append(Opinion(row["text"], row["target"], row["label"]))
        elif row["label"] != "conflict":
            opinions.append(Opinion.rated(row["text"], row["target"], int(row["label"])))
    return opinions


@cache
def _published() -> dict[str, list[Opinion]]:
    """Every training file, less the texts that a test set has."""
    sets = {name: read(f"train/{name}") for name in ("dong", "mams", "newsmtsc", "restaurants")}
    parts = ("train", "dev", "devtest", "test")
    sets[TOPICS] = [opinion for part in parts for opinion in read(f"train/semeval2016-{part}")]
    return {
        name: [opinion for opinion in opinions if not corpora.is_in_a_test(opinion.text)]
        for name, opinions in sets.items()
    }


def _is_for_development(name: str, opinion: Opinion) -> bool:
    if name == TOPICS:
        return zlib.crc32(opinion.target.encode()) % 5 == 0
    return zlib.crc32(corpora.identity(opinion.text).encode()) % 8 == 0


@cache
def development() -> dict[str, list[Opinion]]:
    """MAMS's own development set, a fifth of the topics, and an eighth of the other corpora."""
    sets = {
        name: [opinion for opinion in opinions if _is_for_development(name, opinion)]
        for name, opinions in _published().items()
    }
    return sets | {"mams": read("dev/mams")}


@cache
def _development_identities() -> frozenset[str]:
    texts = (opinion.text for opinions in development().values() for opinion in opinions)
    return frozenset(map(corpora.identity, texts))


def is_held_out(text: str) -> bool:
    """Whether any test set or development set has this text, for targets or for whole texts."""
    return corpora.is_held_out(text) or corpora.identity(text) in _development_identities()


@cache
def training() -> dict[str, list[Opinion]]:
    return {
        name: [opinion for opinion in opinions if not is_held_out(opinion.text)]
        for name, opinions in _published().items()
    }
