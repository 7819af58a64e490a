"""What the tagger may know of each word of the vocabulary."""

import numpy as np
from gensim.models import KeyedVectors
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sail._core.arrays import Floats
from sail.text.keys import MISSING
from sail.text.tokens import Kind
from sail.text.vocabulary import Vocabulary
from scripts.corpora import BUILD
from scripts.language import wordnet
from scripts.language.tweets import BREAK, Stream

VECTORS = BUILD / "vectors.kv"
N_NEIGHBOURS = 1000
NEIGHBOUR_DIMENSIONS = 64


def _neighbour_vectors(tweets: Stream, tweet_ids: np.ndarray) -> list[Floats]:
    """Which common tokens stand just before a word, and just after: syntax rather than topic."""
    first, second, counts = tweets.bigrams(np.ones(len(tweets.forms), bool))
    size = len(tweets.forms)
    following = sparse.csr_array((counts.astype(np.float32), (first, second)), (size, size))
    common = np.argsort(-tweets.counts, kind="stable")[:N_NEIGHBOURS]
    seen = (tweet_ids != BREAK)[:, None]
    vectors = []
    for side in (following, following.T.tocsr()):
        profiles = normalize(side[tweet_ids][:, common].log1p())
        _, _, axes = randomized_svd(profiles[:20_000], NEIGHBOUR_DIMENSIONS, random_state=0)
        reduced = profiles @ axes.T
        vectors.append(seen * (reduced - reduced[:20_000].mean(0)) / reduced[:20_000].std(0) ** 0.5)
    return vectors


def _topic_vectors(words: list[str]) -> Floats:
    vectors = KeyedVectors.load(str(VECTORS))
    rows = np.array([vectors.key_to_index.get(word, MISSING) for word in words])
    return normalize(vectors.vectors[rows] - vectors.vectors.mean(0)) * (rows != MISSING)[:, None]


def _parts_of_speech(word: str) -> Floats:
    """The share of WordNet's weight on each part of speech, as a base form and inflected."""
    weights = np.zeros((2, len(wordnet.PARTS)))
    for (lemma, part), weight in wordnet.readings(word).items():
        weights[int(lemma != word), wordnet.PARTS.index(part)] += weight
    return np.sqrt(weights.ravel() / max(weights.sum(), 1))


def dense(tweets: Stream, vocabulary: Vocabulary, words: list[str]) -> Floats:
    ids = {form: i for i, form in enumerate(tweets.forms)}
    tweet_ids = np.array([ids.get(word, BREAK) for word in words])
    seen = tweet_ids != BREAK
    counts = tweets.counts[tweet_ids] * seen
    columns = [
        *_neighbour_vectors(tweets, tweet_ids),
        3 * _topic_vectors(words),
        np.array([_parts_of_speech(word) for word in words]),
        np.eye(len(Kind))[np.where(seen, tweets.kinds[tweet_ids], Kind.WORD)],
        3 * tweets.capitalised[tweet_ids] / (counts + 2),
        3 * np.sqrt(tweets.elongated[tweet_ids] / (counts + tweets.elongated[tweet_ids] + 2)),
        np.log1p(counts) / 5,
        vocabulary.costs / 100,
    ]
    return np.column_stack(columns).astype(np.float32)


def affixes(word: str) -> list[str]:
    """The word itself, its ends, and the marks within it."""
    marks = "".join(
        sorted({"0" if char.isdigit() else char for char in word if not char.isalpha()})
    )
    ends = [f"{size}>{word[-size:]}" for size in (1, 2, 3, 4)] + [f"<{word[:2]}", f"<<{word[:3]}"]
    return [f"={word}", f"#{marks}", f"+{min(len(word), 8)}", *ends]
