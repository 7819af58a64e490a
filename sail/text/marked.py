"""What the user marks within texts: a phrase, as a pair of character offsets, or a target."""

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.text.batch import Batch
from sail.text.targets import TargetNames, Targets
from sail.text.tokens import Tokens

Spans = ArrayLike | None  # texts x (first character, end), as in a slice
Marks = Ints | Targets | None  # the checked spans or targets of some texts
_POSITION_BITS = 21  # enough for the longest text


def segments(tokens: Tokens, spans: Ints) -> Ints:
    """Return the token offsets that cut each text in three: before, in and after its phrase."""
    texts = np.arange(len(spans)) << _POSITION_BITS
    starts, ends = tokens.spans().T + np.repeat(texts, np.diff(tokens.first))
    offsets = np.repeat(tokens.first, 3)[:-2]
    # A hashtag's words end before the hashtag does; they stay with it.
    offsets[1::3] = np.searchsorted(np.maximum.accumulate(ends), texts + spans[:, 0], "right")
    offsets[2::3] = np.searchsorted(starts, texts + spans[:, 1])
    return np.maximum.accumulate(offsets)


def checked_marks(
    batch: Batch, spans: Spans, targets: TargetNames | Targets | None, task: str
) -> Marks:
    """Check that the task has the spans or the targets that it needs, and nothing else."""
    if (targets is None) == (task == "target"):
        raise SailError(
            "The target task needs targets: one name, or one for each text."
            if targets is None
            else f"There are targets, but the task is {task}: use the target task."
        )
    offsets = _checked_spans(batch, spans, task)
    return offsets if targets is None else Targets.of(targets, batch.n_texts)


def marks_of(marks: Marks, rows: slice | Ints) -> Marks:
    return None if marks is None else marks[rows]


def _checked_spans(batch: Batch, spans: Spans, task: str) -> Ints | None:
    """Check the marked phrases, which the phrase task needs and no other task takes."""
    if (spans is None) == (task == "phrase"):
        raise SailError(
            "The phrase task needs spans: the first character and the end of each text's phrase."
            if spans is None
            else f"Spans mark phrases, but the task is {task}: use the phrase task."
        )
    if spans is None:
        return None
    offsets = np.asarray(spans) if batch.n_texts else np.empty((0, 2), np.int64)
    if offsets.shape != (batch.n_texts, 2) or offsets.dtype.kind not in "iu":
        raise SailError(
            f"Spans must be {batch.n_texts:,} pairs of whole numbers, one for each text."
        )
    starts, ends = offsets.T
    wrong = np.flatnonzero((starts < 0) | (ends < starts) | (ends > np.diff(batch.offsets)))
    if len(wrong):
        raise SailError(f"Span {wrong[0]}, {offsets[wrong[0]].tolist()}, is not within its text.")
    return offsets.astype(np.int64)
