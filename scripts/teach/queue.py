"""Choose which texts the teacher labels, and in what order: ``python -m scripts.teach.queue``.

The first part mixes every domain, and the second favours texts that name several targets. The order
depends on the bundled model, so the queue is kept in ``teaching/``. A new run keeps the texts that
are already labelled where they are.
"""

import re

import numpy as np
from scipy.stats import entropy

import sail
from sail._core.arrays import Floats
from sail.text.batch import as_batch
from sail.text.keys import MISSING
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import Kind
from scripts import target_corpora
from scripts.teach.labels import QUEUE, SHARD_SIZE, SHARDS
from scripts.teach.noun_phrases import NAME, noun_phrases
from scripts.teach.unlabelled import TWEETS, collections, hashes, texts_of

FIRST_PART, LENGTH = 48_000, 200_000
SHARES = {
    "pan-2019": 0.19,
    "pan-2022": 0.17,
    "emoji-2023": 0.19,
    "hard": 0.14,
    "SemEval": 0.04,
    "chat": 0.03,
    "comments": 0.07,
    "financial": 0.025,
    "films": 0.025,
    "reviews": 0.035,
    "news": 0.015,
    "mocking": 0.07,
}
TARGET_SHARES = {
    "two names": 0.22,
    "two things": 0.15,
    "SemEval": 0.15,
    "named": 0.07,
    "reviews": 0.13,
    "businesses": 0.05,
    "news": 0.13,
    "comments": 0.05,
    "films": 0.03,
    "financial": 0.02,
}
# Word order decides the label of such sentences, and they are too rare in a fair sample.
HARD = re.compile(
    r"\b(?:but|no|not|never|nothing|nobody|without|hardly|barely|cannot|\w+n['\u2019]t|wish|than"
    r"|enough|used to|supposed to|(?:would|could|should)(?: have|['\u2019]ve)|although|until)\b",
    re.IGNORECASE,
)
CONTRAST = re.compile(r"\b(?:but|than|while|whereas|unlike|though|instead|except)\b", re.IGNORECASE)
MOST_HARD_WORDS = 15


def english_shares(texts: list[str]) -> Floats:
    """The share of each text's tokens that are English words."""
    shares = []
    for _, chunk in as_batch(texts).chunks():
        items, first, _, _ = preprocess(chunk, english(), tags=False)
        is_english = (items["word"] != MISSING) & english().is_english[items["word"]]
        totals = np.append(0, np.cumsum(is_english & (items["kind"] == Kind.WORD)))
        shares.append(np.diff(totals[first]) / np.diff(first).clip(1))
    return np.concatenate(shares)


def by_doubt(texts: list[str], rng: np.random.Generator) -> list[str]:
    """The English texts in a random order, in which those that sail doubts tend to come first."""
    texts = [texts[row] for row in np.flatnonzero(english_shares(texts) >= 0.55)]
    doubt = entropy(sail.load().predict_proba(texts), axis=1)
    return [texts[row] for row in np.argsort(rng.exponential(size=len(texts)) / (doubt**2 + 0.1))]


def mixed(found: dict[str, list[str]], shares: dict[str, float]) -> list[str]:
    """Any start of the result has about these shares of the collections."""
    rng = np.random.default_rng(0)
    turns = [
        (place / share, text)
        for name, share in shares.items()
        for place, text in enumerate(by_doubt(found[name], rng))
    ]
    return [text for _, text in sorted(turns)]


def with_two_targets(tweets: list[str]) -> dict[str, list[str]]:
    """The tweets that hold an opinion, and either two names or two things and a contrast."""
    model = sail.load()
    polar = [tweets[row] for row in np.flatnonzero(model.predict(tweets) != "neutral")]
    found: dict[str, list[str]] = {"two names": [], "two things": []}
    for tweet, phrases in zip(polar, noun_phrases(polar), strict=True):
        if list(phrases.values()).count(NAME) >= 2:
            found["two names"].append(tweet)
        elif len(phrases) >= 2 and CONTRAST.search(tweet):
            found["two things"].append(tweet)
    return found


def main() -> None:
    found = dict(collections())
    tweets = [text for name in TWEETS for text in found[name]]
    n_shards = 1 + max((int(path.stem) for path in SHARDS.glob("*.npy")), default=-1)
    queue = texts_of(np.load(QUEUE)[: n_shards * SHARD_SIZE]) if n_shards else []
    if len(queue) < FIRST_PART:
        found["hard"] = [t for t in tweets if t.count(" ") < MOST_HARD_WORDS and HARD.search(t)]
        queue = list(dict.fromkeys(queue + mixed(found, SHARES)))[:FIRST_PART]
    # A text of the first part may come again, as it may have been labelled without its targets.
    second = dict.fromkeys(
        queue[FIRST_PART:] + mixed(found | with_two_targets(tweets), TARGET_SHARES)
    )
    queue[FIRST_PART:] = [text for text in second if not target_corpora.is_held_out(text)]
    np.save(QUEUE, hashes(queue[:LENGTH]))


if __name__ == "__main__":
    main()
