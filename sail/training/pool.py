"""All the candidate features of one training set, measured on demand and out of fold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail._core.errors import SailError
from sail.features.candidates import candidates
from sail.features.extractor import Extractor
from sail.features.feature import Feature, Measure, Span, Statistic, TextFeature
from sail.features.similarity import screening
from sail.features.similarity.anchors import Similarity
from sail.nbtree.bins import bin_columns
from sail.scorers.network import TAUGHT
from sail.scorers.tokens import Rated
from sail.training.examples import Examples
from sail.training.learned import Learned, learn_lexicon
from sail.training.recipe import Settings
from sail.training.sources import gather

MAX_CELLS = 700_000_000  # bins held at once; selection looks at as many rows as fit
MAX_SAMPLE = 50_000
BLOCK_VALUES = 8_000_000  # floats held at once
ROWS_FOR_SIMILARITY = (
    5000  # with fewer, the labels that chose the anchors would also vouch for them
)


class Pool:
    """Candidates are numbered: ``statistics`` first, then those of ``similarity``."""

    def __init__(self, examples: Examples, settings: Settings) -> None:
        self.examples, self.settings = examples, settings
        recipe = settings.recipe
        rater, self.base, self.credits, self._vectors = gather(examples, settings)
        learned = Learned(rater, [rater] * (examples.fold.max(initial=0) + 1), ())
        if not recipe.published and recipe.learned_name not in settings.without:
            learned = learn_lexicon(rater, examples, recipe)
        self.rater, self._raters, self._learned = learned
        self.statistics = candidates(self.rater, *recipe.spans(settings.task))
        self.similarity = self._similarity()
        names = self.similarity.names if self.similarity else []
        self.features: list[Feature | TextFeature] = [*self.statistics, *map(TextFeature, names)]

    def _similarity(self) -> Similarity | None:
        settings, (batch, _, _, y, _) = self.settings, self.examples
        full = settings.recipe.published
        too_few = not full and len(y) < ROWS_FOR_SIMILARITY
        if too_few or settings.task == "phrase" or "similarity" in settings.without:
            return None
        return screening.candidates(
            batch, y, settings.resources, full, settings.seed, self._vectors
        )

    @cached_property
    def parts(self) -> dict[str, Ints]:
        """The candidates of each family and lexicon."""
        members: dict[str, list[int]] = {}
        for number, feature in enumerate(self.features):
            for part in sorted(feature.parts):
                members.setdefault(part, []).append(number)
        return {part: np.array(numbers) for part, numbers in members.items()}

    def allowed(self, without: frozenset[str]) -> Ints:
        never_built = self.settings.without & {
            TAUGHT,
            self.settings.recipe.learned_name,
            "similarity",
        }
        if unknown := without - never_built - set(self.parts):
            raise SailError(
                f"There is no part {min(unknown)!r}: choose from {', '.join(self.parts)}."
            )
        allowed = np.ones(len(self.features), bool)
        for part in without - never_built:
            allowed[self.parts[part]] = False
        return np.flatnonzero(allowed)

    def certain(self) -> list[int]:
        """The learned lexicon's own verdict, which is worth having however few the rows."""
        span = Span.TARGET if self.settings.task == "phrase" else Span.WHOLE
        totals = [Measure(rating, Statistic.SUM, span=span) for rating in self._learned]
        return [self.statistics.index(Feature("lexica", total, total)) for total in totals]

    @cached_property
    def sample(self) -> Ints:
        """The rows that selection looks at, with every class among them."""
        y = self.examples.y
        size = min(MAX_SAMPLE, MAX_CELLS // len(self.features))
        drawn = np.random.default_rng(self.settings.seed).permutation(len(y))[:size]
        return np.union1d(drawn, np.unique(y, return_index=True)[1])

    @cached_property
    def binned(self) -> tuple[Bytes, Floats]:
        """Candidates x sample as bins, and each candidate's correlation with the class."""
        examples = self.examples.take(self.sample)
        chunks = list(self._rated(examples))
        bins, merits = (
            np.empty((len(self.features), len(examples.y)), np.uint8),
            np.empty(len(self.features)),
        )
        size = 1 + BLOCK_VALUES // len(examples.y)
        for start in range(0, len(self.features), size):
            block = slice(start, start + size)
            extractor = self.extractor(np.arange(len(self.features))[block])
            values = _measured(chunks, len(examples.y), extractor)
            bins[block], merits[block] = bin_columns(
                values.T, examples.y, fine=not self.settings.recipe.published
            )
        return bins, merits

    def extractor(self, chosen: Ints) -> Extractor:
        """For the candidates of these rising numbers."""
        others = chosen[chosen >= len(self.statistics)] - len(self.statistics)
        similarity = self.similarity.take(others) if self.similarity and len(others) else None
        statistics = [self.statistics[number] for number in chosen[: len(chosen) - len(others)]]
        return Extractor(self.rater, statistics, similarity)

    def measure(self, extractor: Extractor) -> Floats:
        """Rows x features, each row rated by a lexicon that has not seen its label."""
        chunks = self._rated(self.examples)
        return _measured(chunks, len(self.examples.y), replace(extractor, rater=self.rater))

    def _rated(self, examples: Examples) -> Iterator[tuple[Ints, Rated]]:
        for fold, rater in enumerate(self._raters):
            rows = np.flatnonzero(examples.fold == fold)
            part = examples.take(rows)
            for chunk, rated in rater.rate_chunks(part.batch, part.targets):
                # A copy, so that holding the chunk does not hold all the room reserved for tokens.
                tokens = rated.tokens._replace(items=rated.tokens.items.copy())
                yield rows[chunk], rated._replace(tokens=tokens)


def _measured(chunks: Iterable[tuple[Ints, Rated]], n_rows: int, extractor: Extractor) -> Floats:
    values = np.empty((n_rows, len(extractor.features)), np.float32)
    for rows, rated in chunks:
        values[rows] = extractor.measure(rated).values
    return values
