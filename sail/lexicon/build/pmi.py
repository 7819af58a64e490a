"""Lexica from texts that label themselves with an emoji, an emoticon or a hashtag.

A term's rating is PMI(term, positive) - PMI(term, negative), in bits, counted apart for negated
and affirmative contexts (Kiritchenko, Zhu and Mohammad 2014).
"""

from collections.abc import Sequence

import numpy as np

from sail._core.arrays import Bools, Floats, Ints
from sail._core.errors import SailError
from sail.lexicon.build.corpus import Corpus, commonest
from sail.lexicon.lexicon import Condition, Lexicon
from sail.text.preprocess import forms
from sail.text.tokenizer import tokenize
from sail.text.tokens import Kind

# Crying with laughter, sobbing and skulls are left out: they are used for both.
POSITIVE_MARKERS = (
    *"😀😃😄😁😊☺😍🥰😘🤩🥳🤗😎🎉👍👏🙌❤💕💖💙💜💚💛♥",
    *(":)", ":-)", ":D", ":-D", "=)", "(:", "<3", "#happy", "#blessed", "#excited", "#grateful"),
)
NEGATIVE_MARKERS = (
    *"😠😡🤬😤😒🙄😞😔😟😕🙁☹😣😖😢😥😰😨🤢🤮💔👎🖕💩🤡",
    *(":(", ":-(", ":'(", "=(", "):", "-_-", "#sad", "#angry", "#fail", "#annoyed", "#disgusted"),
)
_PRIOR_TEXTS = 8  # each term starts with this many pseudo-counts, in the classes' proportions


def pmi_lexicon(
    corpus: Corpus,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    min_count: int = 5,
    bigrams: int = 30_000,
    name: str = "PMI",
) -> Lexicon:
    """Rate terms by the emoji, emoticons and hashtags that they occur with.

    Parameters
    ----------
    corpus : Corpus
    positive, negative : sequence of str, optional
        The markers. A text counts if it has markers of only one kind, and they get no rating.
    min_count : int
        The number of such texts that must have a term.
    bigrams : int
        How many bigrams to rate. Those that differ most from their words are kept.
    name : str

    Returns
    -------
    Lexicon
    """
    positive, negative = _markers(positive, POSITIVE_MARKERS), _markers(negative, NEGATIVE_MARKERS)
    is_positive, is_negative = corpus.is_among(positive), corpus.is_among(negative)
    happy, sad = corpus.holding(is_positive), corpus.holding(is_negative)
    for kind, texts in (("positive", happy & ~sad), ("negative", sad & ~happy)):
        if not texts.any():
            raise SailError(f"No text has only {kind} markers: give more texts or other markers.")
    corpus = corpus.only_texts(happy ^ sad).distinct()
    rateable = ~(is_positive | is_negative | np.isin(corpus.kinds, (Kind.MENTION, Kind.LINK)))
    usable = rateable[corpus.ids] & ~_spelling_out(corpus, [*positive, *negative])
    if len(np.unique(happy[corpus.texts[usable]])) < 2:
        raise SailError("The texts hold too little besides their markers: give more texts.")
    happy_share = happy[corpus.texts[usable]].mean()

    def rate(terms: Ints, n_terms: int) -> tuple[Ints, Floats]:
        """Return the number of texts and the rating of each entry, ``2 * term + negated``."""
        at = usable & (terms >= 0)
        entries = 2 * terms[at].astype(np.int64) + corpus.negated[at]
        entries, texts = np.divmod(
            _distinct(entries * corpus.n_texts + corpus.texts[at]), corpus.n_texts
        )
        counts = np.bincount(entries, minlength=2 * n_terms)
        in_happy = np.bincount(entries, happy[texts], 2 * n_terms)
        return counts, np.log2(
            (in_happy / happy_share + _PRIOR_TEXTS)
            / ((counts - in_happy) / (1 - happy_share) + _PRIOR_TEXTS)
        )

    is_word = corpus.kinds == Kind.WORD
    counts, ratings = rate(corpus.ids, len(corpus.words))
    words = commonest(counts, min_count)
    pairs, started = corpus.bigrams(len(corpus.ids), min_count, rateable & is_word)
    started[:-1][~usable[1:]] = -1
    pair_counts, pair_ratings = rate(started, len(pairs))
    own = ratings[2 * corpus.ids + corpus.negated]
    at = np.flatnonzero(usable & (started >= 0))
    from_words = np.zeros(len(pair_counts))
    from_words[2 * started[at] + corpus.negated[at]] = (own[at] + own[at + 1]) / 2
    surprise = np.sqrt(pair_counts) * np.abs(pair_ratings - from_words)
    candidates = commonest(pair_counts, min_count)
    best = candidates[np.sort(np.argsort(-surprise[candidates], kind="stable")[:bigrams])]
    if not len(words):
        raise SailError(f"No word is in {min_count} of the texts with markers: give more texts.")
    return Lexicon(
        name,
        ("polarity",),
        [corpus.words[entry // 2] for entry in words] + [pairs[entry // 2] for entry in best],
        np.append(ratings[words], pair_ratings[best]).astype(np.float32)[:, None],
        np.where(np.append(words, best) % 2, Condition.NEGATED, Condition.ANY).astype(np.int8),
    )


def _markers(given: Sequence[str] | None, usual: Sequence[str]) -> list[str]:
    """Make a marker of each token of a string such as ``"#win, :) 🎉🥳"``."""
    pieces = " ".join([given] if isinstance(given, str) else given or usual).split()
    return [token for piece in pieces for token in tokenize(piece) if token not in ",;"]


def _distinct(codes: Ints) -> Ints:
    codes.sort()
    return codes[np.diff(codes, prepend=-1) != 0]


def _spelling_out(corpus: Corpus, markers: Sequence[str]) -> Bools:
    """Flag the words that a marker hashtag was split into, as they give the label away."""
    inside = np.zeros(len(corpus.ids), np.bool_)
    for marker, tokens in zip(markers, forms(markers), strict=True):
        if len(tokens) > 1:
            at = np.flatnonzero(corpus.is_among([marker])[corpus.ids])
            for offset in range(1, len(tokens)):
                inside[np.minimum(at + offset, len(inside) - 1)] = True
    return inside
