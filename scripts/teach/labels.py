"""The labels of real texts that ``teaching/`` keeps: the teacher's, and a language model's."""

from pathlib import Path

import numpy as np

from sail._core.arrays import Floats
from scripts.corpora import CLASSES, Labelled
from scripts.teach.posts import TEACHING
from scripts.teach.teacher import Output
from scripts.teach.unlabelled import texts_of

QUEUE = TEACHING / "queue.npy"
SHARDS = TEACHING / "labels"
TARGET_SHARDS = TEACHING / "target-labels"
# A target is known by its text's place in the shard, and its first character and end in that text.
TARGET_LABEL = np.dtype([("text", "<u2"), ("place", "<u2", 2), ("answers", "i1", len(Output))])
SHARD_SIZE = 2000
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
INTENSITIES = {"sarcastic": -0.9, "-2": -1.15, "-1": -0.55, "0": 0.0, "1": 0.55, "2": 1.15}


def _texts_of_shard(path: Path) -> list[str]:
    return texts_of(np.load(QUEUE)[int(path.stem) * SHARD_SIZE :][:SHARD_SIZE])


def teacher_labels() -> tuple[list[str], Floats]:
    """The texts of the queue that the teacher has labelled so far, and its answers."""
    paths = sorted(SHARDS.glob("*.npy"))
    answers = np.concatenate([np.load(path) for path in paths]) / np.float32(STEPS_PER_UNIT)
    return [text for path in paths for text in _texts_of_shard(path)], answers


def teacher_target_labels() -> tuple[list[str], list[str], Floats]:
    """The texts, the targets in them that the teacher has labelled, and its answers."""
    texts, targets, answers = [], [], []
    for path in sorted(TARGET_SHARDS.glob("*.npy")):
        of_shard, labels = _texts_of_shard(path), np.load(path)
        for row, (start, end) in zip(labels["text"], labels["place"], strict=True):
            texts.append(of_shard[row])
            targets.append(of_shard[row][start:end])
        answers += labels["answers"].tolist()
    return texts, targets, np.reshape(answers, (-1, len(Output))) / np.float32(STEPS_PER_UNIT)


def _model_labelled(held_back: bool) -> tuple[list[str], list[str]]:
    """The texts and their marks. A fifth is held back for development."""
    lines = [line.split("\t") for line in TWEETS.read_text().splitlines()[1:]]
    rows = [(int(key, 16), mark) for key, mark in lines if (int(key, 16) % 5 == 0) == held_back]
    return texts_of(np.array([key for key, _ in rows], np.uint64)), [mark for _, mark in rows]


def training_tweets() -> tuple[list[str], Floats, Floats, Floats]:
    """The texts, their probabilities of each class and of sarcasm, and their intensities."""
    texts, marks = _model_labelled(held_back=False)
    sarcasm = np.array([0.9 * (mark == "sarcastic") for mark in marks])
    intensity = np.array([INTENSITIES[mark] for mark in marks])
    return texts, np.array([MARKS[mark] for mark in marks]), sarcasm, intensity


def sarcastic_tweets(held_back: bool) -> list[str]:
    texts, marks = _model_labelled(held_back)
    return [text for text, mark in zip(texts, marks, strict=True) if mark == "sarcastic"]


def labelled_tweets(held_back: bool) -> Labelled:
    texts, marks = _model_labelled(held_back)
    return Labelled(texts, [CLASSES[np.argmax(MARKS[mark])] for mark in marks])
