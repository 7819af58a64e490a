"""All the candidate features of one training set, measured on demand and out of fold."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from joblib import Parallel, delayed

from sail._core.arrays import Bytes, Floats, Ints
from sail._core.errors import SailError
from sail.features.candidates import candidates, strength_scores
from sail.features.feature import Feature, Measure, Span, Statistic
from sail.features.feature_set import FeatureSet
from sail.features.similarity import screening
from sail.nbtree.bins import bin_columns
from sail.scorers.network import TAUGHT
from sail.scorers.tokens import ScoredTokens
from sail.training.examples import TrainingSet
from sail.training.learned import LearnedLexicon, learn_lexicon
from sail.training.recipe import Settings
from sail.training.scorers import MASKING, initial_scorer, model_to_build_on, recipe_lexica

MAX_BINNED_BYTES = 700_000_000  # selection looks at as many rows as fit in this
MAX_SAMPLE = 50_000
BLOCK_VALUES = 8_000_000  # each job holds this many floats at once


class CandidateFeatures:
    """The candidates are numbered: ``statistics`` come first, then those of ``similarity``.

    For the target task, ``whole_texts`` are the candidates of the model that answers for a text
    that never names its target.
    """

    def __init__(
        self,
        examples: TrainingSet,
        settings: Settings,
        whole_texts: "CandidateFeatures | None" = None,
    ) -> None:
        self.examples, self.settings, self.whole_texts = examples, settings, whole_texts
        recipe = settings.recipe
        lexica, vectors = recipe_lexica(examples, settings)
        self.credits = [lexicon.credit for lexicon in lexica if lexicon.credit]
        self.bundled_model = model_to_build_on(examples, settings)
        scorer = initial_scorer(examples, settings, lexica, self.bundled_model)
        if recipe.published or recipe.learned_name in settings.without:
            learned = LearnedLexicon(scorer, [scorer] * (examples.fold.max(initial=0) + 1), ())
        else:
            learned = learn_lexicon(scorer, examples, settings)
        self.scorer, self._fold_scorers, self._learned_ratings, self.is_ordered = learned
        self.statistics = candidates(self.scorer, *recipe.spans(settings.task))
        self.similarity = None
        if recipe.published and settings.task != "phrase" and "similarity" not in settings.without:
            self.similarity = screening.candidates(
                examples.batch, examples.y, settings.resources, True, settings.seed, vectors
            )
        self.features = FeatureSet(self.statistics, self.similarity).features

    @cached_property
    def parts(self) -> dict[str, Ints]:
        """The numbers of the candidates in each feature family and lexicon."""
        members: dict[str, list[int]] = {}
        for number, feature in enumerate(self.features):
            for part in sorted(feature.parts):
                members.setdefault(part, []).append(number)
        return {part: np.array(numbers) for part, numbers in members.items()}

    def allowed(self, without: frozenset[str]) -> Ints:
        """Return the numbers of the candidates that belong to none of these parts."""
        never_built = self.settings.without & {TAUGHT, MASKING, self.settings.recipe.learned_name}
        if self.similarity is None:
            never_built |= {"similarity"}
        if unknown := without - never_built - set(self.parts):
            raise SailError(
                f"There is no part {min(unknown)!r}: choose from {', '.join(self.parts)}."
            )
        allowed = np.ones(len(self.features), bool)
        for part in without - never_built:
            allowed[self.parts[part]] = False
        return np.flatnonzero(allowed)

    def always_selected(self) -> list[int]:
        """Return the learned lexicon's totals and, by default, SentiStrength's two scores."""
        task = self.settings.task
        span = Span.TARGET if task == "phrase" else Span.WHOLE
        totals = [Measure(rating, Statistic.SUM, span=span) for rating in self._learned_ratings]
        features = [Feature("lexica", total, total) for total in totals]
        if "strength" in self.scorer.scorers:
            features += strength_scores(Span.TARGET_CLAUSE if task == "target" else span)
        return [self.statistics.index(feature) for feature in features]

    @cached_property
    def sample(self) -> Ints:
        """The rows that selection looks at. Every class is among them."""
        y = self.examples.y
        size = min(MAX_SAMPLE, MAX_BINNED_BYTES // len(self.features))
        drawn = np.random.default_rng(self.settings.seed).permutation(len(y))[:size]
        return np.union1d(drawn, np.unique(y, return_index=True)[1])

    @cached_property
    def binned(self) -> tuple[Bytes, Floats]:
        """Candidates x sampled rows as bins, and each candidate's correlation with the class."""
        examples = self.examples.take(self.sample)
        chunks = list(self._score_out_of_fold(examples))
        n_features, n_rows = len(self.features), len(examples.y)
        bins = np.empty((n_features, n_rows), np.uint8)
        merits = np.empty(n_features)
        fine = not self.settings.recipe.published

        def bin_block(block: Ints) -> None:
            values = _matrix(chunks, n_rows, self.feature_set(block))
            bins[block], merits[block] = bin_columns(values.T, examples.y, fine)

        size = 1 + BLOCK_VALUES // n_rows
        blocks = np.split(np.arange(n_features), range(size, n_features, size))
        Parallel(self.settings.n_jobs, require="sharedmem")(map(delayed(bin_block), blocks))
        return bins, merits

    def feature_set(self, chosen: Ints) -> FeatureSet:
        """Return the candidates with these numbers, which must be in rising order."""
        is_statistic = chosen < len(self.statistics)
        others = chosen[~is_statistic] - len(self.statistics)
        similarity = self.similarity.take(others) if self.similarity and len(others) else None
        return FeatureSet([self.statistics[number] for number in chosen[is_statistic]], similarity)

    def measure(self, feature_set: FeatureSet) -> Floats:
        """Return rows x features. Each row is scored by a lexicon that has not seen its label."""
        return _matrix(self._score_out_of_fold(self.examples), len(self.examples.y), feature_set)

    def _score_out_of_fold(self, examples: TrainingSet) -> Iterator[tuple[Ints, ScoredTokens]]:
        for fold, scorer in enumerate(self._fold_scorers):
            rows = np.flatnonzero(examples.fold == fold)
            part = examples.take(rows)
            for chunk, scored in scorer.score_chunks(part.batch, part.marks):
                # The tokens are a view of a much larger buffer, which a copy lets go.
                tokens = scored.tokens._replace(items=scored.tokens.items.copy())
                yield rows[chunk], scored._replace(tokens=tokens)


def _matrix(
    chunks: Iterable[tuple[Ints, ScoredTokens]], n_rows: int, feature_set: FeatureSet
) -> Floats:
    values = np.empty((n_rows, len(feature_set.features)), np.float32)
    for rows, scored in chunks:
        values[rows] = feature_set.measure(scored).values
    return values
