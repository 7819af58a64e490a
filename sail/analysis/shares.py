"""The share of each class among posts and among distinct texts, with or without labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Bools, Floats, Ints, Keys
from sail._core.errors import SailError
from sail.analysis.groups import Name, group_sums
from sail.analysis.inference import Calibration, Labelled, Shares, Unlabelled, prediction_powered
from sail.analysis.sheets import Sheet
from sail.analysis.tally import DistinctTexts, Grouping, Tally

# A sheet still holds if another model or version skips a few more or fewer of its files' posts.
SIZE_TOLERANCE = 0.005


def class_shares(probabilities: ArrayLike, priors: ArrayLike | None = None) -> Shares:
    """Estimate the share of each class among some texts, as its mean probability.

    Parameters
    ----------
    probabilities : array-like of shape (n_texts, n_classes)
        From ``model.predict_proba(texts)``.
    priors : array-like of shape (n_classes,), optional
        The estimate if there are no texts.

    Returns
    -------
    Shares
        Each class's ``share``. ``low`` and ``high`` are NaN: an interval needs labels, which
        `shares` takes.

    Examples
    --------
    >>> class_shares([[0.9, 0.1], [0.7, 0.3]]).share.round(2).tolist()
    [0.8, 0.2]
    """
    rows = np.asarray(probabilities, float)
    return _without_interval(rows.mean(0) if len(rows) else np.asarray(priors, float))


def _without_interval(share: Floats) -> Shares:
    return Shares(share, np.full_like(share, np.nan), np.full_like(share, np.nan))


class Correction(NamedTuple):
    """A sheet's labels, matched to the posts. The keys are sorted."""

    keys: Keys
    labels: Floats  # one-hot
    odds: Floats  # against each text's being drawn
    calibration: Calibration

    @classmethod
    def of(cls, sheet: Sheet, tally: Tally) -> Self:
        copies, probabilities = tally.find(sheet.keys)
        advice = "Give the files that it was drawn from, with the same options for reading them."
        if n_missing := np.sum(copies == 0):
            raise SailError(
                f"{sheet.name} is from other posts: {n_missing:,} of its {len(copies):,} labelled "
                f"texts are not among these. {advice}"
            )
        if abs(tally.n_posts - sheet.n_posts) > SIZE_TOLERANCE * sheet.n_posts:
            raise SailError(
                f"{sheet.name} is from other posts: it was drawn from {sheet.n_posts:,}, and "
                f"these are {tally.n_posts:,}. {advice}"
            )
        # Each copy was a chance for its text to be drawn.
        missed = np.exp(-copies / np.maximum(sheet.one_in, 1e-3))
        labels = np.eye(tally.n_classes)[sheet.labels]
        return cls(
            sheet.keys, labels, missed / (1 - missed), Calibration.fit(probabilities, labels)
        )


class GroupShares(NamedTuple):
    """Each array has a row for each group."""

    names: list[Name]
    n_posts: Ints
    n_texts: Ints  # distinct ones
    n_labels: Ints
    worth: Floats  # how many labels alone would tell as much
    posts: Shares
    texts: Shares
    counted_posts: Floats  # the share that the model gave each label
    counted_texts: Floats

    def take(self, rows: list[int]) -> "GroupShares":
        """Return some of the groups, in this order."""

        def taken(values: Any) -> Any:
            is_nested = isinstance(values, Shares)
            return Shares(*map(taken, values)) if is_nested else values[rows]

        return GroupShares([self.names[row] for row in rows], *map(taken, self[1:]))

    def table(self, by: Sequence[str], classes: Sequence[Any]) -> dict[str, list[Any]]:
        """Return the columns of the shares table. ``by`` names the parts of a group's name."""
        columns = {
            "n": self.n_posts.tolist(),
            "n_distinct": self.n_texts.tolist(),
            "n_labels": self.n_labels.tolist(),
            "worth": self.worth.round().astype(int).tolist(),
        }
        of_texts = {f"distinct_{part}": of for part, of in self.texts._asdict().items()}
        # A table that ends in counted_ is known as sail's own, and may be replaced.
        parts = self.posts._asdict() | of_texts | {"counted": self.counted_posts}
        for c, label in enumerate(classes):
            for part, of in parts.items():
                values = of[:, c]
                # A masked value becomes None, which each format writes as empty.
                columns[f"{part}_{label}"] = np.ma.masked_invalid(values.round(4)).tolist()
        groups = {
            f"by_{column}" if column in columns else column: [name[at] for name in self.names]
            for at, column in enumerate(by)
        }
        return groups | columns

    @property
    def margins(self) -> Floats:
        """Half the widest interval of each group, or NaN."""
        return np.max(self.posts.high - self.posts.low, axis=1) / 2

    def labels_needed(self, margin: float) -> int:
        """Return how many more labels would give this margin in every group that has some."""
        is_wider = self.margins > margin
        n_labels, n_texts = self.n_labels[is_wider], self.n_texts[is_wider]
        # The squared margin is proportional to 1 / n_labels - 1 / n_texts.
        shrinking = (margin / self.margins[is_wider]) ** 2
        needed = 1 / (1 / n_texts + (1 / n_labels - 1 / n_texts) * shrinking)
        # A larger sheet gives each group the same part of its rows.
        growth = np.max(needed / n_labels, initial=1)
        return int(
            min(np.ceil(growth * self.n_labels.sum()), self.n_texts.sum()) - self.n_labels.sum()
        )


def group_shares(
    tally: Tally, grouping: Grouping, correction: Correction | None = None
) -> GroupShares:
    """Estimate the shares in each group: the mean probabilities, corrected by any labels."""
    posts, texts = (_Sums(len(grouping.names), tally.n_classes) for _ in range(2))
    for part in tally.distinct(grouping):
        is_labelled = np.zeros(len(part.keys), bool)
        if correction:
            part = part._replace(probabilities=correction.calibration.apply(part.probabilities))
            is_labelled = np.isin(part.keys, correction.keys)
        posts.add(part, part.copies.astype(float), is_labelled)
        texts.add(part, np.ones(len(part.keys)), is_labelled)
    of_posts, worth = posts.shares(correction)
    of_texts, _ = texts.shares(correction)

    # One label settles all the copies of its text, but that must not narrow an interval.
    scale = np.sqrt(posts.evenness())
    low = np.minimum(of_posts.low, of_posts.share - scale * (of_texts.share - of_texts.low))
    high = np.maximum(of_posts.high, of_posts.share + scale * (of_texts.high - of_texts.share))
    n_posts, n_texts = (sums.counted.sum(1).round().astype(np.int64) for sums in (posts, texts))
    n_labels = n_texts - texts.rest.size[:, 0].astype(np.int64)
    # Labels alone would also gain from there being only so many texts.
    worth = n_texts * worth / (worth + n_texts - n_labels)
    return GroupShares(
        grouping.names,
        n_posts,
        n_texts,
        n_labels,
        worth,
        Shares(of_posts.share, low.clip(0, 1), high.clip(0, 1)),
        of_texts,
        posts.counted / n_posts[:, None],
        texts.counted / n_texts[:, None],
    )


class _Sums:
    """Keeps the labelled texts, and sums the others by group."""

    def __init__(self, n_groups: int, n_classes: int) -> None:
        self.counted = np.zeros((n_groups, n_classes))
        self.rest = Unlabelled(*(np.zeros((n_groups, width)) for width in (1, 1, n_classes)))
        self._labelled: list[tuple[Keys, Ints, Floats, Floats]] = []

    def add(self, part: DistinctTexts, sizes: Floats, is_labelled: Bools) -> None:
        keys, group, _, predicted, counted = part
        self.counted += group_sums(sizes[:, None] * counted, group, len(self.counted))
        others = (sizes * ~is_labelled)[:, None]
        for sums, values in zip(self.rest, (others, others**2, others * predicted), strict=True):
            sums += group_sums(values, group, len(sums))
        rows = np.flatnonzero(is_labelled)
        self._labelled.append((keys[rows], group[rows], sizes[rows], predicted[rows]))

    def evenness(self) -> Floats:
        """Return the part of each group's labels that counts for distinct texts (Kish 1965).

        It is below 1 where the sheet holds many texts that were drawn for their copies.
        """
        _, group, sizes, _ = map(np.concatenate, zip(*self._labelled, strict=True))
        powers = sizes[:, None] ** [0, -1, -2]
        n_labels, total, squares = group_sums(powers, group, len(self.counted)).T
        return np.divide(total**2, n_labels * squares, np.ones(len(total)), where=n_labels > 0)[
            :, None
        ]

    def shares(self, correction: Correction | None) -> tuple[Shares, Floats]:
        if correction is None:
            share = self.rest.predicted / self.rest.size
            return _without_interval(share), np.zeros(len(share))
        keys, group, sizes, predicted = map(np.concatenate, zip(*self._labelled, strict=True))
        rows = np.searchsorted(correction.keys, keys)
        labelled = Labelled(group, sizes, correction.odds[rows], predicted, correction.labels[rows])
        return prediction_powered(labelled, self.rest)
