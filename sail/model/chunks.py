"""Answering for a batch in parts, and putting the parts' answers together."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Ints
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.text.batch import CHUNK_BYTES, Batch
from sail.text.marked import Marks

Columns = dict[str, NDArray[Any]]
Answers = TypeVar("Answers", NDArray[Any], Columns, list[Any])  # Each has a row for each text.


def scored_chunks(scorer: TokenScorer, batch: Batch, marks: Marks) -> Iterable[ScoredTokens]:
    if len(batch.data) <= CHUNK_BYTES:  # The generators would slow a call on one text.
        return [scorer.score(batch, marks)]
    return (scored for _, scored in scorer.score_chunks(batch, marks))


def joined(parts: list[Answers]) -> Answers:
    """Put the rows of the parts together. Only the columns that every part has are kept."""
    first = parts[0]
    if len(parts) == 1:
        return first
    if isinstance(first, dict):
        names = [name for name in first if all(name in part for part in parts)]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
        return cast(Answers, columns)
    return list(chain(*parts)) if isinstance(first, list) else np.concatenate(parts)


def taken(answers: Answers, rows: Ints) -> Answers:
    if isinstance(answers, dict):
        return cast(Answers, {name: column[rows] for name, column in answers.items()})
    return [answers[row] for row in rows] if isinstance(answers, list) else answers[rows]
