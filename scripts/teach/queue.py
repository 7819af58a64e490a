"""Choose which texts the teacher labels, and in what order: ``python -m scripts.teach.queue``.

Any start of the queue mixes every domain. The order depends on the bundled model, so the queue is
kept in ``teaching/``, and a new one makes the saved labels useless.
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
from scripts.teach.posts import TEACHING
from scripts.teach.unlabelled import TWEETS, collections, hashes

QUEUE = TEACHING / "queue.npy"
LENGTH = 300_000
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
# Word order decides the label of such sentences, and they are too rare in a fair sample.
HARD = re.compile(
    r"\b(?:but|no|not|never|nothing|nobody|without|hardly|barely|cannot|\w+n['\u2019]t|wish|than"
    r"|enough|used to|supposed to|(?:would|could|should)(?: have|['\u2019]ve)|although|until)\b",
    re.IGNORECASE,
)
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


def main() -> None:
    rng, found = np.random.default_rng(0), dict(collections())
    tweets = [text for name in TWEETS for text in found[name]]
    found["hard"] = [t for t in tweets if t.count(" ") < MOST_HARD_WORDS and HARD.search(t)]
    turns = [
        (place / share, text)
        for name, share in SHARES.items()
        for place, text in enumerate(by_doubt(found[name], rng))
    ]
    np.save(QUEUE, hashes(list(dict.fromkeys(text for _, text in sorted(turns)))[:LENGTH]))


if __name__ == "__main__":
    main()
