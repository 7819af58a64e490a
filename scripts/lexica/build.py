"""Rebuild the valence lexicon, its vectors and the PMI lexicon: ``python -m scripts.lexica.build``.

They learn from unlabelled tweets, WordNet and openly licensed lexica, and from nothing else.
"""

import re
from dataclasses import replace

import numpy as np
from gensim.models import KeyedVectors

from sail._core import archive
from sail._core.arrays import Bools
from sail.lexicon import bundled
from sail.lexicon.build.definitions import read_wordnet, with_definitions
from sail.lexicon.build.emotiword import fit_equation, sharpened
from sail.lexicon.build.pmi import pmi_lexicon
from sail.lexicon.build.subwords import with_subwords
from sail.lexicon.build.vectors import embed, find_terms, keyed, pack_vectors
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.packing import pack_lexicon
from sail.lexicon.readers import read_lexicon
from sail.text.keys import MISSING
from sail.text.preprocess import term_keys
from scripts.corpora import DATA
from scripts.lexica.vectors import tweets, vectors

# File, the factor that brings it onto -1 to 1, and its weight where sources differ.
SEEDS = (
    ("vader/vader_lexicon.txt", 1 / 4, 1.0),
    ("afinn/AFINN-en-165.txt", 1 / 5, 1.0),
    ("bing-liu", 0.45, 0.5),
    ("emoji-sentiment-ranking/Emoji_Sentiment_Data_v1.0.csv", 1.0, 1.0),
)
ESTIMATE_WEIGHT = 0.5
MIN_COUNT = 10
N_NEUTRAL = 10_000  # a word this common that no source lists is taken to be neutral
NOISE = 0.25
N_VECTORS, VECTOR_SIZE, VECTOR_LEVELS = 30_000, 100, 7
_LIKE_A_USER_NAME = re.compile(r"@\w|[^\W_]_+[^\W_]|^[^\W\d]{4,}\d+$")

_TWEETS = "tweets from Kaggle's Tweets With Emoji, PAN 2019 and PAN 2022"
VALENCE_CREDIT = (
    f"Learned from {_TWEETS}, the texts of SemEval 2013 to 2016, WordNet 3.0 (Princeton "
    "University), VADER (Hutto and Gilbert, MIT), AFINN (Nielsen, Apache-2.0), the Opinion Lexicon "
    "(Hu and Liu, CC BY 4.0) and the Emoji Sentiment Ranking (Kralj Novak et al., CC BY-SA 4.0)."
)
PMI_CREDIT = f"Counted in {_TWEETS}, and in the texts of SemEval 2013 to 2016."


def anonymous(terms: list[str]) -> Bools:
    return np.array([term == "@user" or not _LIKE_A_USER_NAME.search(term) for term in terms])


def valence(plain: KeyedVectors, defined: KeyedVectors) -> Lexicon:
    """Equation 1 over both kinds of vectors, averaged with the seeds' own ratings."""
    sources = [
        (read_lexicon(DATA / "lexica" / file), factor, weight) for file, factor, weight in SEEDS
    ]
    terms = defined.index_to_key + [term for source, *_ in sources for term in source.terms]
    terms = [terms[at] for at in np.sort(np.unique(term_keys(terms), return_index=True)[1])]
    total, weights = np.zeros((2, len(terms)))
    for source, factor, weight in sources:
        rows = find_terms(terms, source.terms)
        total += (rows != MISSING) * weight * factor * source.values[rows, 0]
        weights += (rows != MISSING) * weight

    rows = find_terms(terms, defined.index_to_key)
    counts = np.where(rows == MISSING, 0, defined.expandos["count"][rows])
    taught = (weights > 0) & ((counts >= MIN_COUNT) | (counts == 0))
    taught[:N_NEUTRAL] = True
    given = total / np.maximum(weights, 1e-9)
    summed, n_estimates = np.zeros((2, len(terms)))
    for space in (plain, defined):
        embedded = embed(space, terms)
        known = embedded.any(axis=1)
        summed += known * fit_equation(embedded[taught], given[taught]).rate(embedded)
        n_estimates += known
    estimate = 1.2 * sharpened(summed / np.maximum(n_estimates, 1), NOISE)
    blended = (total + ESTIMATE_WEIGHT * estimate) / (weights + ESTIMATE_WEIGHT)

    listed = (counts >= MIN_COUNT) | (weights > 0) | ((counts == 0) & (np.abs(blended) > 0.15))
    kept = np.flatnonzero(listed & anonymous(terms))
    values = np.clip(blended[kept, None], -1, 1)
    lexicon = Lexicon(
        "valence", ("valence",), [terms[at] for at in kept], values, np.zeros(len(kept), np.int8)
    )
    return replace(with_subwords(lexicon, 20_000), credit=VALENCE_CREDIT)


def pmi() -> Lexicon:
    lexicon = pmi_lexicon(tweets(), min_count=6, bigrams=25_000)
    kept = np.flatnonzero(anonymous(lexicon.terms))
    terms = [lexicon.terms[at] for at in kept]
    return Lexicon(
        "PMI", lexicon.ratings, terms, lexicon.values[kept], lexicon.conditions[kept], PMI_CREDIT
    )


def compact(defined: KeyedVectors) -> KeyedVectors:
    """The commonest words on the leading axes: general English for a user with few texts."""
    terms, counts = defined.index_to_key, defined.expandos["count"]
    wanted = anonymous(terms) & np.array([not term.startswith("#") for term in terms])
    kept = np.flatnonzero(wanted)[:N_VECTORS]
    return keyed([terms[at] for at in kept], defined.vectors[kept, :VECTOR_SIZE], counts[kept])


def main() -> None:
    plain = vectors()
    defined = with_definitions(plain, read_wordnet(DATA / "nltk_data/corpora/wordnet.zip"))
    archive.write(bundled.VECTORS, "set of vectors", pack_vectors(compact(defined), VECTOR_LEVELS))
    for path, lexicon, digits in (
        (bundled.VALENCE, valence(plain, defined), 3),
        (bundled.PMI, pmi(), 2),
    ):
        rounded = replace(lexicon, values=lexicon.values.round(digits))
        archive.write(path, "lexicon", pack_lexicon(rounded))
        print(f"{path.name}: {len(lexicon.terms):,} entries, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
