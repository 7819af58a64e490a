"""From texts to scored tokens: preprocessing, the user's words, masking names, then the scorers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating, Scorer
from sail.scorers.characters import CharacterScorer
from sail.scorers.network import ContextLexicon
from sail.scorers.ngrams import NgramScorer
from sail.scorers.overrides import FORMAT_2_STAND_INS, STAND_INS, Overrides, for_any_name
from sail.scorers.strength import StrengthScorer
from sail.scorers.table import TableScorer
from sail.text.batch import Batch
from sail.text.language import Language
from sail.text.marked import Marks, marks_of, segments
from sail.text.masking import Names
from sail.text.preprocess import preprocess
from sail.text.targets import Targets, mark_targets
from sail.text.tokens import Tokens

# Model files name their scorers by these keys.
SCORERS: dict[str, type[Scorer]] = {
    "context": ContextLexicon,
    "whole text": ContextLexicon,  # In a target model, "context" is the target lexicon.
    "tuned": ContextLexicon,
    "ngrams": NgramScorer,
    "table": TableScorer,
    "characters": CharacterScorer,
    "strength": StrengthScorer,
}


class RatingRows(NamedTuple):
    """Says what the rows of ``ScoredTokens.values`` hold."""

    ratings: tuple[Rating, ...]
    valence: Rating  # the rating that decides where a text turns


class ScoredTokens(NamedTuple):
    chunk: Batch
    tokens: Tokens
    values: Floats  # ratings x tokens
    rows: RatingRows
    segments: Ints | None  # only for marked phrases; see ``sail.text.marked.segments``


@dataclass(frozen=True, eq=False)
class TokenScorer:
    """Preprocesses texts and runs ``scorers`` on them. Scorers that give one rating add up."""

    language: Language
    scorers: dict[str, Scorer]
    valence: Rating
    tags: bool = True
    overrides: Overrides | None = None
    names: Names | None = None
    stand_ins: tuple[str, ...] = STAND_INS

    @cached_property
    def rows(self) -> RatingRows:
        ratings = [rating for scorer in self.scorers.values() for rating in scorer.ratings]
        return RatingRows(tuple(dict.fromkeys(ratings)), self.valence)

    @property
    def ratings(self) -> tuple[Rating, ...]:
        return self.rows.ratings

    @cached_property
    def _scorer_rows(self) -> list[tuple[Scorer, Ints]]:
        return [
            (scorer, np.array(list(map(self.ratings.index, scorer.ratings)), np.int64))
            for scorer in self.scorers.values()
        ]

    @property
    def extended_language(self) -> Language:
        """The language that tokens are looked up in, which also knows the user's own words."""
        return self.overrides.language if self.overrides else self.language

    def tokens(self, chunk: Batch, targets: Targets | None = None, run: Run = at_once) -> Tokens:
        tokens = preprocess(chunk, self.extended_language, self.tags, run)
        if self.overrides is not None:
            tokens = self.overrides.apply(tokens, run)
        if targets is not None:
            tokens = mark_targets(tokens, targets, self.extended_language)
        return self.names.mask(tokens, run) if self.names else tokens

    def score(self, chunk: Batch, marks: Marks = None, run: Run = at_once) -> ScoredTokens:
        """Score one chunk. A marked phrase and each of its sides count as separate texts.

        Only a chunk with no marks can be recorded.
        """
        if marks is None or isinstance(marks, Targets):
            return self._score(chunk, self.tokens(chunk, marks, run), None, run)
        tokens = self.tokens(chunk)
        return self._score(chunk, tokens, segments(tokens, marks), at_once)

    def score_chunks(
        self, batch: Batch, marks: Marks = None
    ) -> Iterator[tuple[slice, ScoredTokens]]:
        for rows, chunk in batch.chunks():
            yield rows, self.score(chunk, marks_of(marks, rows))

    def _score(self, chunk: Batch, tokens: Tokens, cuts: Ints | None, run: Run) -> ScoredTokens:
        parts = tokens if cuts is None else tokens._replace(first=cuts)
        values = np.empty((len(self.rows.ratings), len(tokens.items)), np.float32)
        run(_clear, values, tokens.first)
        for scorer, rows in self._scorer_rows:
            scorer.rate(parts, values, rows, run)
        return ScoredTokens(chunk, tokens, values, self.rows, cuts)

    def take(self, wanted: set[Rating], tags: bool) -> Self:
        """Return a token scorer that computes only the wanted ratings, and tags if asked."""
        scorers = {
            name: scorer if wanted.issuperset(scorer.ratings) else scorer.take(wanted)
            for name, scorer in self.scorers.items()
            if not wanted.isdisjoint(scorer.ratings)
        }
        table = scorers.get("table")
        table_needs_tags = isinstance(table, TableScorer) and table.needs_tags
        return replace(self, scorers=scorers, tags=tags or table_needs_tags)

    def with_words(self, words: dict[str, float]) -> Self:
        if not words:
            return self
        earlier = self.overrides.words if self.overrides else {}
        return replace(self, overrides=Overrides(earlier | words, self.language, self.stand_ins))

    def pack(self) -> Packed:
        return {
            "language": self.language.pack(),
            "sources": {name: scorer.pack() for name, scorer in self.scorers.items()},
            "valence": self.valence,
            "tags": self.tags,
            "words": list(self.overrides.words.items()) if self.overrides else [],
            "exact names": True,
            "stand-ins": list(self.stand_ins),
            "masked names": self.names and self.names.pack(),
        }

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        scorers = {name: SCORERS[name].unpack(part) for name, part in packed["sources"].items()}
        valence = Rating.unpack(packed["valence"])
        whole = cls(Language.unpack(packed["language"]), scorers, valence, bool(packed["tags"]))
        if valence not in whole.ratings:
            raise ValueError("the valence is missing")
        whole = replace(
            whole, stand_ins=tuple(map(str, packed.get("stand-ins", FORMAT_2_STAND_INS)))
        )
        if len(whole.stand_ins) != len(STAND_INS):
            raise ValueError("the stand-ins are wrong")
        if packed.get("masked names"):  # Formats 1 and 2 have none.
            whole = replace(whole, names=Names.unpack(packed["masked names"]))
        words = dict(packed["words"])
        if not packed.get("exact names"):
            words = {for_any_name(term): valence for term, valence in words.items()}
        return whole.with_words(words)


@kernel
def _clear(values: Floats, first: Ints) -> None:
    for row in range(len(values)):
        for token in range(first[-1]):
            values[row, token] = 0
