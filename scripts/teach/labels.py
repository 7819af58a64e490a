"""The labels of real texts that ``teaching/`` keeps: the teacher's, and a language model's."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats
from scripts.corpora import CLASSES, Labelled
from scripts.teach.posts import TEACHING
from scripts.teach.queue import QUEUE
from scripts.teach.unlabelled import texts_of

SHARDS = TEACHING / "labels"
SHARD_SIZE = 2000
N_ANSWERS = 5  # The columns of ``teacher.Output``.
STEPS_PER_UNIT = 16  # A shard holds bytes.

TWEETS = TEACHING / "tweets.tsv"
# What each mark in that file means, as the probabilities of negative, neutral and positive.
MARKS = {
    "sarcastic": (0.88, 0.08, 0.04),
    "-2": (0.94, 0.05, 0.01),
    "-1": (0.68, 0.28, 0.04),
    "0": (0.09, 0.82, 0.09),
    "1": (0.04, 0.28, 0.68),
    "2": (0.01, 0.05, 0.94),
}


class TeacherLabels(NamedTuple):
    texts: list[str]
    answers: Floats
    states: Floats  # The main components of the teacher's mean state for each text.


def teacher_labels() -> TeacherLabels:
    """The part of the queue that the teacher has labelled so far."""
    queue, paths = np.load(QUEUE), sorted(SHARDS.glob("*.npy"))
    labelled = np.concatenate([queue[int(path.stem) * SHARD_SIZE :][:SHARD_SIZE] for path in paths])
    values = np.concatenate([np.load(path) for path in paths]) / np.float32(STEPS_PER_UNIT)
    return TeacherLabels(texts_of(labelled), values[:, :N_ANSWERS], values[:, N_ANSWERS:])


def _model_labelled(held_back: bool) -> tuple[list[str], list[str]]:
    """The texts and their marks. A fifth is held back for development."""
    lines = [line.split("\t") for line in TWEETS.read_text().splitlines()[1:]]
    rows = [(int(key, 16), mark) for key, mark in lines if (int(key, 16) % 5 == 0) == held_back]
    return texts_of(np.array([key for key, _ in rows], np.uint64)), [mark for _, mark in rows]


def training_tweets() -> tuple[list[str], Floats, Floats]:
    """The texts, their probabilities of each class, and their probabilities of sarcasm."""
    texts, marks = _model_labelled(held_back=False)
    sarcasm = np.array([0.9 * (mark == "sarcastic") for mark in marks])
    return texts, np.array([MARKS[mark] for mark in marks]), sarcasm


def labelled_tweets(held_back: bool) -> Labelled:
    texts, marks = _model_labelled(held_back)
    return Labelled(texts, [CLASSES[np.argmax(MARKS[mark])] for mark in marks])
