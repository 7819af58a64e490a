"""Lexica and vectors as the contents of sail's binary files."""

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bytes
from sail.lexicon.lexicon import Condition, Lexicon


def pack_terms(terms: list[str]) -> Bytes:
    return np.frombuffer("\n".join(terms).encode(), np.uint8)


def unpack_terms(packed: object) -> list[str]:
    return str(checked(packed, np.uint8, (None,)).data, "utf-8").split("\n")


def pack_lexicon(lexicon: Lexicon) -> Packed:
    return {
        "name": lexicon.name,
        "ratings": lexicon.ratings,
        "terms": pack_terms(lexicon.terms),
        "values": lexicon.values.astype(np.float32),
        "conditions": lexicon.conditions.astype(np.int8),
        "credit": lexicon.credit,
    }


def unpack_lexicon(packed: Packed) -> Lexicon:
    terms, ratings = unpack_terms(packed["terms"]), tuple(map(str, packed["ratings"]))
    return Lexicon(
        str(packed["name"]),
        ratings,
        terms,
        checked(packed["values"], np.float32, (len(terms), len(ratings))),
        checked(packed["conditions"], np.int8, (len(terms),), (0, max(Condition))),
        str(packed["credit"]),
    )
