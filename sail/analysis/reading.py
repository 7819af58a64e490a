"""The posts of each class to read first: those that spread furthest, and then the clearest."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Floats, Ints, Keys
from sail.analysis.tally import Tally
from sail.io.fields import Fields
from sail.io.provenance import find_authors, find_links, find_reach

CANDIDATES = 40  # for each class
LONGEST = 600  # characters of a text that are kept
SHORTEST_SPREAD = 30  # characters; many people write "Thank you!" without copying anyone


class Post(NamedTuple):
    text: str
    label: int  # a place among the classes
    probability: float
    reach: float  # the greatest among its copies
    copies: int
    target: str | None
    author: str | None
    date: datetime | None
    link: str | None

    @property
    def rank(self) -> tuple[float, float]:
        return -_spread(self.reach, self.copies, len(self.text)), -self.probability


class ReadingList:
    """Keeps a few candidates of each class, one for all the copies of a text."""

    def __init__(self) -> None:
        self.unit: str | None = None  # of reach, if the files have it
        self._posts: dict[int, Post] = {}

    def add(
        self,
        table: pa.Table,
        texts: pa.Array,
        targets: pa.Array | None,
        keys: Keys,
        probabilities: Floats,
        dates: pa.Array | None,
    ) -> None:
        self.unit, reach = find_reach(Fields(table)) or (self.unit, np.zeros(len(keys)))
        by_reach = np.argsort(-reach, kind="stable")
        _, firsts, copies = np.unique(keys[by_reach], return_index=True, return_counts=True)
        rows = by_reach[firsts]
        labels, confidence = probabilities[rows].argmax(1), probabilities[rows].max(1)
        spread = _spread(reach[rows], copies, pc.utf8_length(texts).to_numpy()[rows])
        chosen = _best_of_each(labels, np.lexsort((-confidence, -spread)))
        rows = rows[chosen]

        fields = Fields(table.take(rows))
        details = (
            targets and targets.take(rows),
            find_authors(fields),
            dates and dates.take(rows),
            find_links(fields),
        )
        columns = (
            [text[:LONGEST] + "…" * (len(text) > LONGEST) for text in texts.take(rows).to_pylist()],
            *(
                each.tolist()
                for each in (labels[chosen], confidence[chosen], reach[rows], copies[chosen])
            ),
            *([None] * len(rows) if each is None else each.to_pylist() for each in details),
        )
        for key, post in zip(keys[rows].tolist(), map(Post, *columns), strict=True):
            if earlier := self._posts.get(key):
                further = post if post.reach > earlier.reach else earlier
                post = further._replace(copies=post.copies + earlier.copies)
            self._posts[key] = post
        self._posts = self._best()

    def posts(self, tally: Tally) -> list[Post]:
        """Return the candidates in order, with their copies among all the posts."""
        copies, _ = tally.find(np.array(list(self._posts), np.uint64))
        posts = (
            post._replace(copies=int(n))
            for post, n in zip(self._posts.values(), copies, strict=True)
        )
        return sorted(posts, key=lambda post: post.rank)

    def _best(self) -> dict[int, Post]:
        ranked = sorted(self._posts.items(), key=lambda item: item[1].rank)
        labels = np.array([post.label for _, post in ranked])
        return dict(ranked[at] for at in _best_of_each(labels, np.arange(len(ranked))))


def _spread(reach: Any, copies: Any, length: Any) -> Any:
    """Say how far a post, or each in an array, has spread."""
    return reach + (copies - 1) * (length >= SHORTEST_SPREAD)


def _best_of_each(labels: Ints, order: Ints) -> Ints:
    """Return the rows that come first in ``order`` among those of their label."""
    return np.concatenate([order[labels[order] == c][:CANDIDATES] for c in np.unique(labels)])
