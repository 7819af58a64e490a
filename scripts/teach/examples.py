"""What the teacher is tuned on: a sample of every corpus that a bundled model may use."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from math import nan
from typing import NamedTuple

from scripts import corpora, target_corpora
from scripts.corpora import CLASSES, CUES
from scripts.target_corpora import Opinion
from scripts.teach.labels import training_tweets
from scripts.teach.posts import training_posts
from scripts.teach.target_posts import written_opinions

UNKNOWN = -100
# The most texts of each class that a corpus gives.
PER_CLASS = {
    "SemEval": 2200,
    "chat": 800,
    "dynasent-r1": 700,
    "dynasent-r2": 200,
    "financial": 550,
    "goemotions": 1000,
    "sst": 600,
    "valence-2018": 450,
    "stance-2016": 200,
    "figurative": 300,
}
# How many texts with targets each corpus gives, and how many of each rating towards a topic.
TARGET_TEXTS = {"dong": 2000, "mams": 1700, "restaurants": 700, "newsmtsc": 2000, "posts": 1800}
TOPIC_RATINGS = {-2: 200, -1: 500, 0: 300, 1: 200, 2: 200}
N_POSTS, N_TWEETS = 11_000, 7000
POSTS, TWEETS = "posts", "tweets"
CORPORA = (*PER_CLASS, POSTS, TWEETS)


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


def all_examples() -> list[Example]:
    """The seventh of each corpus that the pipeline is trained on is left out."""
    rng = random.Random(0)
    examples = [*_polarity(rng), *_sarcasm(rng), *_model_labelled(rng), *_targets(rng)]
    return [example for example in examples if not target_corpora.is_held_out(example.text)]


def _model_labelled(rng: random.Random) -> Iterator[Example]:
    for post in rng.sample(training_posts(), N_POSTS):
        yield Example(post.text, Verdict(CLASSES.index(post.label), post.sarcastic))
    tweets = list(zip(*training_tweets(), strict=True))
    for text, polarity, sarcasm, intensity in rng.sample(tweets, N_TWEETS):
        yield Example(text, Verdict(int(polarity.argmax()), sarcasm, intensity), TWEETS)


def _targets(rng: random.Random) -> Iterator[Example]:
    written = [opinion for kind in written_opinions(held_back=False).values() for opinion in kind]
    training = target_corpora.training() | {POSTS: written}
    chosen = []
    for name, count in TARGET_TEXTS.items():
        by_text = defaultdict(list)
        for opinion in training[name]:
            if not corpora.is_for_pipeline(opinion.text):
                by_text[opinion.text].append(opinion)
        chosen += rng.sample(list(by_text.values()), min(count, len(by_text)))
    topical = [o for o in training[target_corpora.TOPICS] if not corpora.is_for_pipeline(o.text)]
    for rating, count in TOPIC_RATINGS.items():
        rated = [[opinion] for opinion in topical if opinion.rating == rating]
        chosen += rng.sample(rated, min(count, len(rated)))
    of_texts = {corpora.identity(text): label for text, label in corpora.training().rows()}
    return (_with_targets(opinions, of_texts) for opinions in chosen)


def _with_targets(opinions: list[Opinion], of_texts: dict[str, str]) -> Example:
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
            texts = [text for text, given in corpora.for_student(labelled).rows() if given == label]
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
    rows = [(text, "yes") for text in rng.sample(list(filter(CUES.search, figurative)), 600)]
    rows += rng.sample([row for row in ghosh if row[1] == "yes"], 900)
    rows += rng.sample([row for row in ghosh if row[1] == "no" and not CUES.search(row[0])], 600)
    intended = corpora.for_training(corpora.isarcasm("train")).rows()
    rows += [row for row in intended if row[1] == "yes" or rng.random() < 0.25]
    for row in rng.sample(corpora.tab_separated("sarcasm/train/sign"), 250):
        rows += [(row["text"], "yes"), (row["sincere"], "no")]
    for text, label in rows:
        if not corpora.is_held_out(text) and not corpora.is_for_pipeline(text):
            yield Example(CUES.sub("", text), Verdict(sarcastic=label == "yes"))


def mentions(target: str, text: str) -> list[tuple[int, int]]:
    """Where a text names a target, in any letter case and with or without its spaces."""
    pattern = r"\s*".join(map(re.escape, target.split()))
    whole = re.finditer(rf"(?<!\w){pattern}(?=s?(?!\w))", text, re.IGNORECASE)
    return [match.span() for match in list(whole) or re.finditer(pattern, text, re.IGNORECASE)]
