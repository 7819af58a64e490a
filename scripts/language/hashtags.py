"""The hashtag splitter: its bigrams and letter model, and its weights, tuned on STAN-large."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Bytes, Floats, Ints
from sail.text.batch import as_batch
from sail.text.hashtags import EDGE, LENGTHS, N_LETTERS, Splitter, letter_of
from sail.text.keys import MISSING, build_index
from sail.text.phrases import Phrases
from sail.text.reader import Reader
from sail.text.tokenizer import alphabet
from sail.text.tokens import Kind
from sail.text.vocabulary import NAT, Vocabulary
from scripts.corpora import DATA
from scripts.language.tweets import Stream
from scripts.language.vocabulary import as_costs

N_BIGRAMS = 87_000
ROUNDS = 30
FIRST_WEIGHTS = [10, 20, 60, -60, 60, -30, 20, -30, -20, 100, 70, 80, 60, 60]
FIRST_WEIGHTS += [20, 15, 10, 5, 0, 0] + [100] * LENGTHS


class Hashtags(NamedTuple):
    tags: list[str]
    accepted: list[set[str]]  # lower-case splits


def stan(*parts: str) -> Hashtags:
    """STAN-large. The parts to tune on come without the hashtags that the test set has too."""
    rows = [
        line.split("\t")[1:]
        for part in parts
        for line in (DATA / f"hashtags/{part}_corrected.tsv").read_text("utf-8").split("\n")
        if line.strip()
    ]
    if "test" not in parts:
        held_out = {tag.lower() for tag in stan("test").tags}
        rows = [row for row in rows if row[0].lower() not in held_out]
    return Hashtags(
        [row[0] for row in rows],
        [{" ".join(split.lower().split()) for split in row[1:] if split.strip()} for row in rows],
    )


def word_counts(hashtags: Hashtags) -> Counter[str]:
    """The words on which a hashtag's accepted splits agree."""
    agreed = (set.intersection(*(set(s.split()) for s in splits)) for splits in hashtags.accepted)
    return Counter(word for words in agreed for word in sorted(words) if word.isalnum())


def _spelling(words: list[str]) -> Bytes:
    """An interpolated trigram model of the letters of rare words, as unknown ones are rare."""
    characters = alphabet().characters
    counts = np.zeros((N_LETTERS,) * 3)
    text = "  " + "  ".join(word for word in words[len(words) // 8 :] if word.isalnum()) + " "
    letter = {char: letter_of(int(characters[ord(char)])) for char in set(text)} | {" ": EDGE}
    letters = np.array([letter[char] for char in text])
    np.add.at(counts, (letters[:-2], letters[1:-1], letters[2:]), 1)
    counts[:, EDGE, EDGE] = 0
    estimate = np.full(N_LETTERS, 1 / N_LETTERS)
    for seen in (counts.sum((0, 1)), counts.sum(0), counts):
        estimate = (seen + 20 * estimate) / (seen.sum(-1, keepdims=True) + 20)
    return as_costs(estimate)


def _bigrams(tweets: Stream, vocabulary: Vocabulary, words: list[str]) -> tuple[Ints, Bytes]:
    """The pairs that do most for the likelihood of the tweets, spelled without apostrophes."""
    rows = {word: row for row, word in enumerate(words) if word.isalnum()}
    row_of = np.array([rows.get(form.replace("'", ""), MISSING) for form in tweets.forms])
    merged = tweets._replace(ids=row_of[tweets.ids] + 1, forms=["", *words])
    first, second, counts = merged.bigrams(np.arange(len(words) + 1) > 0)
    following = (counts - 0.75) / (merged.counts[first] + 5)
    gains = NAT * np.log(following) + vocabulary.costs[second - 1]
    worth = np.where(counts >= 3, np.sqrt(counts) * gains, 0)
    kept = np.sort(np.argsort(-worth, kind="stable")[:N_BIGRAMS])
    bigrams = np.array([first[kept] - 1, second[kept] - 1], np.int32)
    return bigrams, np.rint(gains[kept]).astype(np.uint8)


def untuned(tweets: Stream, vocabulary: Vocabulary, words: list[str]) -> Splitter:
    bigrams, gains = _bigrams(tweets, vocabulary, words)
    weights = np.array(FIRST_WEIGHTS, np.int32)
    return Splitter.of(weights, _spelling(words), bigrams, gains, vocabulary.keys)


def accuracy(hashtags: Hashtags, split: Callable[[str], list[str]]) -> float:
    splits = [" ".join(split(tag)).lower() for tag in hashtags.tags]
    pairs = zip(splits, hashtags.accepted, strict=True)
    return float(np.mean([found in accepted for found, accepted in pairs]))


def _cuts(words: list[str]) -> int:
    """Where the words end, as bits."""
    return sum(1 << end % 48 for end in accumulate(map(len, words)))


def scorer(hashtags: Hashtags, vocabulary: Vocabulary) -> Callable[[Splitter], Bools]:
    """Which hashtags a splitter gets right, quickly enough to ask thousands of times."""
    batch, nothing = as_batch([f"#{tag}" for tag in hashtags.tags]), Phrases.of({})
    no_idioms = build_index(nothing.keys)
    accepted = np.full((max(map(len, hashtags.accepted)), len(hashtags.tags)), -1)
    for i, splits in enumerate(hashtags.accepted):
        accepted[: len(splits), i] = [_cuts(re.sub(r"[^\w ]|_", "", s).split()) for s in splits]

    def right(splitter: Splitter) -> Bools:
        items, first, _, _ = Reader(vocabulary, splitter, no_idioms, nothing).read(batch)
        sizes = (items["end"] - items["start"]) * (items["kind"] != Kind.HASHTAG)
        ends = sizes.cumsum()
        ends -= np.repeat((ends - sizes)[first[:-1]], np.diff(first))
        return (accepted == np.add.reduceat((sizes > 0) << ends % 48, first[:-1])).any(0)

    return right


def tuned(splitter: Splitter, right: Callable[[Splitter], Bools]) -> Splitter:
    """The cross-entropy method: move to the mean of the best of many nearby weights.

    A mean lands amid a plateau of good weights, where a climber would stop on its edge.
    """
    random = np.random.default_rng(0)
    centre = splitter.weights.astype(float)

    def with_weights(weights: Floats) -> Splitter:
        return splitter._replace(weights=np.rint(weights).astype(np.int32))

    for spread in np.geomspace(12, 4, ROUNDS):
        nearby = centre + spread * random.standard_normal((40, len(centre)))
        scores = [right(with_weights(weights)).sum() for weights in nearby]
        centre = nearby[np.argsort(scores)[-10:]].mean(0)
    return with_weights(centre)
