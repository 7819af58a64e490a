"""What the teacher is tuned on: a sample of every corpus that a bundled model may use."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from math import nan
from typing import NamedTuple

from scripts import corpora, target_corpora
from scripts.corpora import CLASSES, CUES
from scripts.teach.posts import training_posts

UNKNOWN = -100
# The most texts of each class that a corpus gives.
PER_CLASS = {
    "SemEval": 4200,
    "chat": 1200,
    "dynasent-r1": 1000,
    "dynasent-r2": 240,
    "financial": 800,
    "goemotions": 1900,
    "sst": 550,
    "valence-2018": 600,
    "stance-2016": 300,
    "figurative": 450,
}
TARGET_TEXTS = {"dong": 1100, "mams": 900, "restaurants": 500, "newsmtsc": 900}
# How many texts of each corpus the second round reads, and of each rating towards a topic.
SECOND_ROUND_TEXTS = {"dong": 4200, "mams": 3800, "restaurants": 1800, "newsmtsc": 4600}
SECOND_ROUND_RATINGS = {-2: 250, -1: 1200, 0: 1300, 1: 1100, 2: 450}
POSTS = "posts"
CORPORA = (*PER_CLASS, POSTS)


class Verdict(NamedTuple):
    """What a corpus says of a text, or of a target in it."""

    polarity: int = UNKNOWN
    sarcastic: float = nan
    intensity: float = nan


class Example(NamedTuple):
    text: str
    verdict: Verdict
    corpus: str = POSTS  # whose line between neutral and polar the polarity follows
    targets: tuple[tuple[str, Verdict], ...] = ()


def corpus_examples() -> list[Example]:
    rng = random.Random(0)
    return [*_polarity(rng), *_sarcasm(rng), *_targets(rng)]


def post_examples() -> list[Example]:
    return [
        Example(post.text, Verdict(CLASSES.index(post.label), post.sarcastic))
        for post in training_posts()
    ]


def target_examples() -> list[Example]:
    """What the second round adds: far more targets."""
    rng, training = random.Random(1), target_corpora.training()
    chosen = []
    for name, count in SECOND_ROUND_TEXTS.items():
        by_text = defaultdict(list)
        for opinion in training[name]:
            by_text[opinion.text].append(opinion)
        chosen += rng.sample(list(by_text.values()), min(count, len(by_text)))
    for rating, count in SECOND_ROUND_RATINGS.items():
        rated = [[one] for one in training[target_corpora.TOPICS] if one.rating == rating]
        chosen += rng.sample(rated, min(count, len(rated)))
    of_texts = {corpora.identity(text): label for text, label in corpora.training().rows()}
    return [_with_targets(opinions, of_texts) for opinions in chosen]


def _with_targets(opinions: list[target_corpora.Opinion], of_texts: dict[str, str]) -> Example:
    """``of_texts`` has the labels that SemEval also gave to whole tweets."""
    text, targets = opinions[0].text, []
    label = of_texts.get(corpora.identity(text))
    for _, target, towards, rating in opinions:
        name = target.lstrip("@")
        # The teacher reads every handle as "@user", so a target's handle becomes a plain name.
        text = re.sub(f"@(?={re.escape(name)})", "", text, flags=re.IGNORECASE)
        intensity = nan if rating is None else rating
        targets.append((name, Verdict(CLASSES.index(towards), intensity=intensity)))
    verdict = Verdict(UNKNOWN if label is None else CLASSES.index(label))
    return Example(text, verdict, "SemEval", tuple(targets))


def _polarity(rng: random.Random) -> Iterator[Example]:
    """Ordinary texts, and praise most of all, are also the foil for sarcasm."""
    rated, topics = intensities(), _topics()
    for name, labelled in corpora.polarity_corpora().items():
        for polarity, label in enumerate(CLASSES):
            texts = [text for text, given in labelled.rows() if given == label]
            for text in rng.sample(texts, min(len(texts), PER_CLASS[name])):
                is_foil = name != "figurative" and rng.random() < (0.05, 0.08, 0.35)[polarity]
                verdict = Verdict(polarity, 0 if is_foil else nan, rated.get(text, nan))
                yield Example(text, verdict, name, topics.get(corpora.identity(text), ()))


def intensities() -> dict[str, float]:
    """People's ratings of tweets and film reviews, from -2 to 2."""
    reviews = corpora.tab_separated("wide/train/sst")
    tweets = corpora.tab_separated("wide/train/valence-2018")
    rated = {row["text"]: 0.75 * (float(row["fine"]) - 3) for row in reviews}
    return rated | {row["text"]: 4 * float(row["score"]) - 2 for row in tweets}


def _topics() -> dict[str, tuple[tuple[str, Verdict], ...]]:
    """SemEval's tweets of 2016 also have a rating towards their topic, from -2 to 2."""
    topics: dict[str, tuple[tuple[str, Verdict], ...]] = {}
    for part in ("train", "dev", "devtest", "test"):
        for row in corpora.tab_separated(f"target/train/semeval2016-{part}"):
            rating = int(row["label"])
            verdict = Verdict(1 + (rating > 0) - (rating < 0), intensity=rating)
            topics[corpora.identity(row["text"])] = ((row["target"], verdict),)
    return topics


def _sarcasm(rng: random.Random) -> Iterator[Example]:
    """The cue hashtags are removed, so that the words must carry the label."""
    figurative = corpora.for_training(corpora.figurative("train")).texts
    ghosh = corpora.for_training(corpora.ghosh()).rows()
    rows = [(text, "yes") for text in rng.sample(list(filter(CUES.search, figurative)), 700)]
    rows += rng.sample([row for row in ghosh if row[1] == "yes"], 1200)
    rows += rng.sample([row for row in ghosh if row[1] == "no" and not CUES.search(row[0])], 900)
    intended = corpora.for_training(corpora.isarcasm("train")).rows()
    rows += [row for row in intended if row[1] == "yes" or rng.random() < 0.3]
    for row in rng.sample(corpora.tab_separated("sarcasm/train/sign"), 400):
        rows += [(row["text"], "yes"), (row["sincere"], "no")]
    for text, label in rows:
        if not corpora.is_held_out(text):
            yield Example(CUES.sub("", text), Verdict(sarcastic=label == "yes"))


def _targets(rng: random.Random) -> Iterator[Example]:
    for name, count in TARGET_TEXTS.items():
        targets = defaultdict(list)
        for row in corpora.tab_separated(f"target/train/{name}"):
            if row["label"] in CLASSES and not corpora.is_held_out(row["text"]):
                targets[row["text"]].append((row["target"], Verdict(CLASSES.index(row["label"]))))
        for text in rng.sample(list(targets), count):
            yield Example(text, Verdict(), targets=tuple(targets[text]))


def mentions(target: str, text: str) -> list[tuple[int, int]]:
    """Where a text names a target, in any letter case and with or without its spaces."""
    pattern = r"\s*".join(map(re.escape, target.split()))
    whole = re.finditer(rf"(?<!\w){pattern}(?=s?(?!\w))", text, re.IGNORECASE)
    return [match.span() for match in list(whole) or re.finditer(pattern, text, re.IGNORECASE)]
