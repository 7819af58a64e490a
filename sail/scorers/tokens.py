"""From texts to rated tokens: preprocessing, the user's own words, then every source in turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail.features.spans import segments
from sail.scorers.base import Rating, Source
from sail.scorers.characters import Characters
from sail.scorers.network import ContextLexicon
from sail.scorers.ngrams import NgramWeights
from sail.scorers.overrides import Overrides
from sail.scorers.strength import Strengths
from sail.scorers.table import RatingTable
from sail.text.batch import Batch
from sail.text.language import Language
from sail.text.preprocess import negate, preprocess
from sail.text.tokens import Tokens

# The names are those of the model file.
SOURCES: dict[str, type[Source]] = {
    "context": ContextLexicon,
    "ngrams": NgramWeights,
    "table": RatingTable,
    "characters": Characters,
    "strength": Strengths,
}


class Rated(NamedTuple):
    chunk: Batch
    tokens: Tokens
    values: Floats  # ratings x tokens
    segments: Ints | None  # for marked phrases: see spans.segments


@dataclass(frozen=True, eq=False)
class Rater:
    language: Language
    sources: dict[str, Source]
    valence: Rating  # the one that says where a text turns
    tags: bool = True
    overrides: Overrides | None = None

    @cached_property
    def row(self) -> dict[Rating, int]:
        """Each rating's row in ``Rated.values``. Sources that give the same rating add up."""
        ratings = dict.fromkeys(r for source in self.sources.values() for r in source.ratings)
        return {rating: row for row, rating in enumerate(ratings)}

    @cached_property
    def _rows(self) -> list[tuple[Source, Ints]]:
        return [
            (source, np.array([self.row[rating] for rating in source.ratings], np.int64))
            for source in self.sources.values()
        ]

    def tokens(self, chunk: Batch) -> Tokens:
        if self.overrides is None:
            return preprocess(chunk, self.language, self.tags)
        return self.overrides.apply(preprocess(chunk, self.overrides.language, self.tags))

    def rate(self, chunk: Batch, targets: Ints | None = None) -> Rated:
        """A marked phrase, and what lies on each side of it, are rated as three texts."""
        tokens = self.tokens(chunk)
        return self._rated(chunk, tokens, None if targets is None else segments(tokens, targets))

    def rate_again(self, changed: Rated) -> Rated:
        """After some tokens have been taken out."""
        negate(changed.tokens, self.overrides.language if self.overrides else self.language)
        return self._rated(changed.chunk, changed.tokens, changed.segments)

    def _rated(self, chunk: Batch, tokens: Tokens, cuts: Ints | None) -> Rated:
        parts = tokens if cuts is None else tokens._replace(first=cuts)
        values = np.zeros((len(self.row), len(tokens.items)), np.float32)
        for source, rows in self._rows:
            source.rate(parts, values, rows)
        return Rated(chunk, tokens, values, cuts)

    def rate_chunks(self, batch: Batch, targets: Ints | None) -> Iterator[tuple[slice, Rated]]:
        for rows, chunk in batch.chunks():
            yield rows, self.rate(chunk, None if targets is None else targets[rows])

    def take(self, wanted: set[Rating], tags: bool) -> Self:
        """A rater that does only the work that these ratings, and tags if wanted, call for."""
        sources = {
            name: source if wanted.issuperset(source.ratings) else source.take(wanted)
            for name, source in self.sources.items()
            if not wanted.isdisjoint(source.ratings)
        }
        table = sources.get("table")
        return replace(
            self,
            sources=sources,
            tags=tags or (isinstance(table, RatingTable) and table.needs_tags),
        )

    def with_words(self, words: dict[str, float]) -> Self:
        earlier = self.overrides.words if self.overrides else {}
        return replace(self, overrides=Overrides(earlier | words, self.language)) if words else self

    def pack(self) -> Packed:
        return {
            "language": self.language.pack(),
            "sources": {name: source.pack() for name, source in self.sources.items()},
            "valence": self.valence,
            "tags": self.tags,
            "words": list(self.overrides.words.items()) if self.overrides else [],
        }

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        sources = {name: SOURCES[name].unpack(part) for name, part in packed["sources"].items()}
        language, valence = Language.unpack(packed["language"]), Rating.unpack(packed["valence"])
        rater = cls(language, sources, valence, bool(packed["tags"]))
        if valence not in rater.row:
            raise ValueError("the valence is missing")
        return rater.with_words(dict(packed["words"]))
