"""Everything that the student learns from, as texts with the answers that are wanted for them."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn.utils.class_weight import compute_sample_weight

from sail._core.arrays import Floats
from scripts import corpora
from scripts.corpora import CLASSES, CUES
from scripts.teach.label import TEXT_COMPONENTS
from scripts.teach.labels import teacher_labels, training_tweets
from scripts.teach.posts import training_posts
from scripts.teach.retyping import retyped
from scripts.teach.synthetic import polarity_of, synthetic_examples
from scripts.teach.teacher import Output
from scripts.teach.words import Words

N_STATES = 1 + TEXT_COMPONENTS  # The teacher's intensity counts as a state.
SMOOTHING = 0.06  # This share of a label's probability is spread over all the classes.
POLARITY_OF_SARCASM = (0.7, 0.2, 0.1)  # The sarcasm corpora give none.
COPIES_OF_POST = 4  # Each is typed in another way.
TYPICAL_CORPUS = 12_000  # The texts of a smaller corpus are shown more often.


class Lessons(NamedTuple):
    """The texts of one source."""

    kind: str  # the field of ``student.Plan`` that says how often they are shown
    source: str
    texts: list[str]
    answers: Floats  # texts x (negative, neutral, positive, sarcastic, states); NaN if unknown
    showings: Floats  # of each text, beside the others of its kind

    @classmethod
    def of(cls, kind: str, texts: list[str], *answers: Floats) -> "Lessons":
        """``answers`` are the polarity, the sarcasm and, from the teacher, the states."""
        given = np.column_stack(answers)
        unknown = np.full((len(texts), len(CLASSES) + 1 + N_STATES - given.shape[1]), np.nan)
        return cls(kind, kind, texts, np.hstack([given, unknown]), np.ones(len(texts)))


def all_lessons(words: Words) -> list[Lessons]:
    return [
        from_teacher(),
        *from_corpora(),
        *from_sarcasm_corpora(),
        from_posts(),
        Lessons.of("tweets", *training_tweets()),
        from_synthetic(words),
    ]


def smoothed(labels: list[str]) -> Floats:
    return SMOOTHING / len(CLASSES) + (1 - SMOOTHING) * np.equal.outer(labels, CLASSES)


def from_teacher() -> Lessons:
    texts, answers, states = teacher_labels()
    polarity, sarcasm = softmax(answers[:, : Output.SARCASM], 1), expit(answers[:, Output.SARCASM])
    return Lessons.of("teacher", texts, polarity, sarcasm, answers[:, Output.INTENSITY], states)


def from_corpora() -> Iterator[Lessons]:
    """People's labels, with the classes shown about equally often. Praise is taken as sincere."""
    for name, labelled in corpora.polarity_corpora().items():
        texts, labels = corpora.for_student(labelled)
        sarcasm = np.where(np.equal(labels, "positive"), 0.0, np.nan)
        showings = compute_sample_weight("balanced", labels).clip(max=3)
        if name == "figurative":  # Its positive tweets are too few and too doubtful to repeat.
            showings[:] = 0.6
        showings *= min((TYPICAL_CORPUS / len(texts)) ** 0.3, 1.5)
        lessons = Lessons.of("corpora", texts, smoothed(labels), sarcasm)
        yield lessons._replace(source=name, showings=showings)


def from_sarcasm_corpora() -> Iterator[Lessons]:
    """One text in ten keeps its cue hashtag. In the others, the words must carry the label."""
    figurative = corpora.for_student(corpora.for_training(corpora.figurative("train"))).texts
    rows = [(text, "yes") for text in figurative if CUES.search(text)]
    for labelled in (corpora.ghosh(), corpora.isarcasm("train")):
        rows += corpora.for_student(corpora.for_training(labelled)).rows()
    rows = [(text, label) for text, label in rows if label == "yes" or not CUES.search(text)]
    texts = [CUES.sub("", text) if n % 10 else text for n, (text, _) in enumerate(rows)]
    sarcasm = np.array([0.9 * (label == "yes") for _, label in rows])
    yield Lessons.of("sarcasm", texts, np.full((len(texts), len(CLASSES)), np.nan), sarcasm)
    mocking = [texts[row] for row in np.flatnonzero(sarcasm)]
    yield Lessons.of("mockery", mocking, np.tile(POLARITY_OF_SARCASM, (len(mocking), 1)))


def from_posts() -> Lessons:
    rng, posts = random.Random(0), training_posts()
    texts = [post.text for post in posts]
    texts += [retyped(text, rng) for text in texts * (COPIES_OF_POST - 1)]
    posts *= COPIES_OF_POST
    sarcasm = np.array([float(post.sarcastic) for post in posts])
    lessons = Lessons.of("posts", texts, smoothed([post.label for post in posts]), sarcasm)
    # Sarcasm and its sincere foils are the slowest to learn.
    return lessons._replace(showings=np.array([1.0 + (post.kind == "sarcasm") for post in posts]))


def from_synthetic(words: Words) -> Lessons:
    texts, valences, sarcasm = zip(*synthetic_examples(words), strict=True)
    return Lessons.of("synthetic", list(texts), polarity_of(np.array(valences)), np.array(sarcasm))
