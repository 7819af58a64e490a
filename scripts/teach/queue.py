"""Choose which texts the teacher labels, and in what order: ``python -m scripts.teach.queue``.

Any start of the queue mixes every domain. The order depends on the bundled model, so the queue is
kept in ``teaching/``. A new run keeps the texts that are already labelled where they are.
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
from scripts.teach.labels import QUEUE, SHARD_SIZE, SHARDS, labelled_tweets
from scripts.teach.noun_phrases import NAME, noun_phrases
from scripts.teach.unlabelled import TWEETS, collections, hashes, texts_of

LENGTH = 120_000
SHARES = {
    "pan-2019": 0.09,
    "pan-2022": 0.09,
    "emoji-2023": 0.09,
    "hard": 0.12,
    "two names": 0.07,
    "two things": 0.06,
    "SemEval": 0.1,
    "chat": 0.06,
    "comments": 0.07,
    "financial": 0.03,
    "films": 0.035,
    "reviews": 0.045,
    "businesses": 0.02,
    "news": 0.045,
    "named": 0.025,
    "mocking": 0.05,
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


def mixed(found: dict[str, list[str]]) -> list[str]:
    """Any start of the result has about the wanted shares of the collections."""
    rng = np.random.default_rng(0)
    turns = [
        (place / share, text)
        for name, share in SHARES.items()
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
    found["hard"] = [t for t in tweets if t.count(" ") < MOST_HARD_WORDS and HARD.search(t)]
    n_shards = 1 + max((int(path.stem) for path in SHARDS.glob("*.npy")), default=-1)
    labelled = texts_of(np.load(QUEUE)[: n_shards * SHARD_SIZE]) if n_shards else []
    held_back = set(labelled_tweets(held_back=True).texts)
    fresh = [
        text
        for text in mixed(found | with_two_targets(tweets))[: 2 * LENGTH]
        if text not in held_back and not target_corpora.is_held_out(text)
    ]
    np.save(QUEUE, hashes(list(dict.fromkeys(labelled + fresh))[:LENGTH]))


if __name__ == "__main__":
    main()
