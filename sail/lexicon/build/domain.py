"""A lexicon for a user's domain, from a few dozen seeds and a few thousand texts.

So few texts give poor context vectors, and so few seeds a poor Equation 1. The ratings therefore
start from general English, and the texts correct them. In here they run from about -1 to 1.
"""

import logging
from dataclasses import dataclass

import numpy as np

from sail._core import archive
from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.lexicon import bundled
from sail.lexicon.build.corpus import Corpus, commonest
from sail.lexicon.build.emotiword import MIN_RATED, fit_equation, rated_words, sharpened
from sail.lexicon.build.subwords import with_subwords
from sail.lexicon.build.vectors import embed, find_terms, train_vectors, trust, unpack_vectors
from sail.lexicon.lexicon import Lexicon
from sail.text.keys import MISSING
from sail.text.preprocess import term_keys

ENOUGH_TEXTS = 1000
_N_NEUTRAL = 40  # the commonest words, which are taken to be neutral
_NOISE = 0.55
_MAX_VALENCE_SHARE = 0.7  # the bundled lexicon's share, when the seeds agree with it
_AGREEMENT = (0.5, 0.8)  # the correlations between which that share grows from nothing
_CONTEXT_WEIGHT = 0.3
_NEGATED_WEIGHT = -0.5
_log = logging.getLogger("sail")


def domain_lexicon(
    corpus: Corpus, seeds: Lexicon, neutral: float | None = None, name: str = "domain"
) -> Lexicon:
    """Grow a lexicon for a domain from a few rated words.

    Parameters
    ----------
    corpus : Corpus
        Unlabelled texts of the domain, preferably a few thousand.
    seeds : Lexicon
        A few dozen rated words. They keep their ratings, and set the scale.
    neutral : float, optional
        The middle of the scale. It is needed unless the seeds lie on both sides of zero.
    name : str

    Returns
    -------
    Lexicon
        It lists the seeds, the corpus's words, common English and subwords, in that order.
    """
    words, ratings = rated_words(seeds)
    centres = [_centre(column[~np.isnan(column)], neutral) for column in ratings.T]
    domain = _Domain.of(corpus.distinct(), words)
    if corpus.n_texts < ENOUGH_TEXTS:
        _log.warning(
            f"{corpus.n_texts:,} texts say little about a domain, so the ratings are mostly those "
            f"of general English. Give {ENOUGH_TEXTS:,} or more."
        )
    rows = find_terms(domain.terms, words)
    unplaced = (rows != MISSING) & ~domain.general.any(axis=1) & (domain.counts == 0)
    if lost := [domain.terms[at] for at in np.flatnonzero(unplaced)]:
        _log.warning(f"Seeds that teach nothing, as no text has them: {', '.join(lost[:10])}.")
    columns = []
    for column, centre in zip(ratings.T, centres, strict=True):
        scale = np.nanmax(np.abs(column - centre))
        given = np.where(rows == MISSING, np.nan, column[rows])
        low, high = min(np.nanmin(column), centre), max(np.nanmax(column), centre)
        estimate = np.clip(centre + scale * domain.rate((given - centre) / scale), low, high)
        digits = 2 - int(np.floor(np.log10(scale)))
        columns.append(np.where(np.isnan(given), estimate.round(digits), given))
    values, conditions = np.transpose(columns).astype(np.float32), np.zeros(len(rows), np.int8)
    credit = f"Built with sail's valence lexicon and vectors (CC BY-SA 4.0). {seeds.credit}".strip()
    lexicon = Lexicon(name, seeds.ratings, domain.terms, values, conditions, credit)
    return with_subwords(lexicon, 10_000)


def _centre(ratings: Floats, neutral: float | None) -> float:
    if len(ratings) < MIN_RATED:
        raise SailError(f"Give at least {MIN_RATED} seeds, and better a few dozen.")
    low, high = ratings.min(), ratings.max()
    if neutral is None and not low < 0 < high:
        raise SailError(
            f"The seeds run from {low:g} to {high:g}: add some on the other side of zero, or say "
            "with `neutral` which rating is neutral."
        )
    if neutral is not None and (not np.isfinite(neutral) or low == neutral == high):
        raise SailError(f"`neutral` must be a number that some seed differs from, not {neutral}.")
    return neutral or 0.0


@dataclass(frozen=True)
class _Domain:
    """What is known of each of ``terms``. ``rows`` gives each word of the corpus its term."""

    corpus: Corpus
    rows: Ints
    terms: list[str]
    counts: Ints
    general: Floats
    own: Floats
    valence: Floats

    @classmethod
    def of(cls, corpus: Corpus, seeds: list[str]) -> "_Domain":
        general = archive.read(bundled.VECTORS, "set of vectors", unpack_vectors)
        words = commonest(corpus.counts * corpus.is_content, 2)
        terms = seeds + [corpus.words[word] for word in words] + general.index_to_key
        terms = [terms[at] for at in np.sort(np.unique(term_keys(terms), return_index=True)[1])]
        seen = find_terms(terms, corpus.words)
        own = train_vectors(corpus, size=100, min_count=2 + len(corpus.ids) // 500_000)
        listed, valence = rated_words(bundled.valence_lexicon())
        known = find_terms(terms, listed)
        return cls(
            corpus,
            find_terms(corpus.words, terms),
            terms,
            np.where(seen == MISSING, 0, corpus.counts[seen]),
            embed(general, terms),
            embed(own, terms),
            np.where(known == MISSING, np.nan, valence[known, 0]),
        )

    def rate(self, given: Floats) -> Floats:
        """Rate each term. ``given`` holds the seeds' ratings, and NaN for the other terms."""
        is_seed = ~np.isnan(given)
        targets = given.copy()
        commonest_words = np.argsort(-self.counts, kind="stable")[:_N_NEUTRAL]
        targets[commonest_words] = np.nan_to_num(given[commonest_words])
        is_general = self.general.any(axis=1)
        # Seeds in another language are known to no more than a few words of English, by chance.
        if 2 * (is_seed & is_general).sum() > is_seed.sum():
            estimate = sharpened(
                fit_equation(self.general, targets, neutral=0).rate(self.general), _NOISE
            )
            ratings = np.where(is_seed, given, self._with_valence(estimate * is_general, given))
            targets = np.where(
                is_seed | (is_general & (trust(self.counts) > 0.3)), ratings, targets
            )
        else:
            ratings, is_general = np.nan_to_num(given), np.zeros_like(is_general)
            if not (self.counts[is_seed] > 1).any():
                raise SailError("The seeds are neither common English nor repeated in the texts.")
        if np.count_nonzero(np.nan_to_num(targets)[self.own.any(axis=1)]) >= MIN_RATED:
            in_context = fit_equation(self.own, targets, neutral=0).rate(self.own) * trust(
                self.counts
            )
            ratings += ~is_seed * in_context * np.where(is_general, _CONTEXT_WEIGHT, 1)
        return ratings + self._context_lift(ratings)

    def _with_valence(self, estimate: Floats, given: Floats) -> Floats:
        """Blend in the bundled lexicon as far as the seeds rate the same thing as it does."""
        both = ~np.isnan(given + self.valence)
        seeds, valence = given[both], self.valence[both]
        if len(seeds) < 2 * MIN_RATED or not (seeds.std() and valence.std()):
            return estimate
        agreement = np.corrcoef(seeds, valence)[0, 1]
        share = np.interp(abs(agreement), _AGREEMENT, (0, _MAX_VALENCE_SHARE))
        scaled = np.nan_to_num(self.valence) * np.sign(agreement) * seeds.std() / valence.std()
        return share * scaled + (1 - share) * estimate

    def _context_lift(self, ratings: Floats) -> Floats:
        """Measure how far the other words of a term's texts are rated above the usual text's."""
        corpus = self.corpus.only_tokens(self.rows[self.corpus.ids] != MISSING)
        terms = self.rows[corpus.ids]
        tokens = ratings[terms] * np.where(corpus.negated, _NEGATED_WEIGHT, 1)
        pairs, which = np.unique(corpus.texts * np.int64(len(ratings)) + terms, return_inverse=True)
        texts, terms = np.divmod(pairs, len(ratings))
        others = np.tanh(np.bincount(corpus.texts, tokens)[texts] - np.bincount(which, tokens))
        counts = np.bincount(terms, minlength=len(ratings))
        lift = np.bincount(terms, others - others.mean(), len(ratings)) / np.maximum(counts, 1)
        return lift * trust(counts)
