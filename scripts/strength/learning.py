"""Learning term strengths and rule amounts from rated texts.

First a few weights that blend the sources of evidence are fitted together with the rules' amounts.
Then the optimiser moves single terms away from that blend, as far as their texts justify.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from wordfreq import zipf_frequency

from sail._core.arrays import Floats, Ints, Records
from sail.strength.lists import MAX_VALENCE, WordLists
from sail.strength.model import FOLDER, StrengthModel
from sail.strength.optimiser import SEARCHES, IndexedTexts, optimise
from sail.strength.rules import PRESETS
from sail.strength.scoring import rate
from scripts.strength import faces
from scripts.strength.corpora import FILES, rated

# People rate many texts 2 that hold no sentiment word, and each corpus has its own share of them.
# So the fit is to offset + SLOPE * strength, with an offset for each corpus. These slopes, positive
# and negative, make the mean strengths about those of the ratings.
SLOPE = np.array([0.75, 0.62])
WEAKEST = 0.15  # a smaller valence is left out of the lists
AMOUNTS = (
    *("miss", "boosters", "negated_positive", "negated_negative", "repeated_letters"),
    *("emphasised_neutral", "capitals", "consecutive", "exclamation", "single_exclamation"),
    *("repeated_punctuation", "questions", "accumulation", "opposition", "dilution"),
)
_START = 0.3  # of every weight and amount


class Fit(NamedTuple):
    valences: Floats
    amounts: dict[str, float]


class Learner:
    """Holds the candidate terms and the three corpora. ``fit`` sees only the rows it is given."""

    def __init__(self, terms: list[str], evidence: Floats, dictionary: list[str]) -> None:
        lists = WordLists.read(
            FOLDER, "utf-8"
        )  # for its written lists: boosters, negators and slang
        sources = {t: row for t, row in zip(terms, evidence, strict=True) if t not in lists.slang}
        lists = replace(
            lists,
            terms={term: 0.0 for term in sources if " " not in term},
            idioms={term: 0.0 for term in sources if " " in term},
            emoticons=faces.emoticons(),
            emoji=faces.emoji(),
            dictionary=dictionary,
        )
        self.model = StrengthModel(lists, PRESETS["default"])
        blended = [*lists.terms, *lists.idioms]
        known = np.array([sources[term] for term in blended])
        # The other sources weigh differently where a strength was written.
        values, is_written = np.nan_to_num(known), ~np.isnan(known[:, :1])
        self.evidence = np.hstack([values * is_written, values[:, 1:] * ~is_written])
        self.commonness = np.array([max(zipf_frequency(t, "en") - 4, 0) for t in blended])
        self.commonness *= ~is_written[:, 0]
        corpora = [rated(name) for name in FILES]
        self.corpus = IndexedTexts.of(self.model, [text for c in corpora for text in c.texts])
        self.sizes = np.concatenate([c.sizes for c in corpora])
        self.source = np.repeat(np.arange(len(corpora)), [len(c.texts) for c in corpora])

    def fit(self, rows: Ints, amounts: dict[str, float] | None = None) -> Fit:
        """Learn from these rows; the rules' amounts too, unless they are given."""
        n_weights = self.evidence.shape[1] + 3
        free = () if amounts else AMOUNTS

        def unpacked(numbers: Floats) -> Fit:
            own = amounts or dict(zip(free, numbers[n_weights:].tolist(), strict=True))
            return Fit(self._blend(numbers[:n_weights]), own)

        def errors(numbers: Floats) -> Floats:
            residual = (self.predict(unpacked(numbers)) - self._targets(rows, None))[rows]
            return self._centred(residual, rows).ravel()

        start = np.full(n_weights + len(free), _START)
        found = least_squares(errors, start, bounds=(0, 2), diff_step=0.01, ftol=2e-4, max_nfev=15)
        blend = unpacked(found.x)
        valences = optimise(
            *(self.corpus, self._targets(rows, blend), blend.valences, self._settings(blend)),
            *(SEARCHES["correlation"], np.random.default_rng(0), rows),
        )
        return Fit(np.where(np.abs(valences) < WEAKEST, 0, valences.round(1)), blend.amounts)

    def predict(self, fit: Fit) -> Floats:
        return rate(self.corpus.words, fit.valences, self._settings(fit))

    def _settings(self, fit: Fit) -> Records:
        return self.model.rules.changed(fit.amounts).settings()

    def _blend(self, weights: Floats) -> Floats:
        *by_source, negative_extra, common_discount, neutral_zone = weights
        blend = self.evidence @ by_source / (1 + common_discount * self.commonness)
        size = np.maximum(np.abs(blend) - neutral_zone, 0) * (1 + negative_extra * (blend < 0))
        valences = self.model.valences.copy()  # faces keep their written valences
        valences[: len(blend)] = np.sign(blend) * np.minimum(size, MAX_VALENCE)
        return valences

    def _centred(self, values: Floats, rows: Ints) -> Floats:
        centred = values.copy()
        for source in np.unique(self.source[rows]):
            own = self.source[rows] == source
            centred[own] -= values[own].mean(axis=0)
        return centred

    def _targets(self, rows: Ints, fit: Fit | None) -> Floats:
        """The ratings of ``rows`` on the strengths' scale, less each corpus's offset from a fit."""
        targets = np.zeros_like(self.sizes)
        targets[rows] = self.sizes[rows] / SLOPE
        if fit:
            predicted = self.predict(fit)[rows]
            targets[rows] = predicted + self._centred(targets[rows] - predicted, rows)
        return targets
