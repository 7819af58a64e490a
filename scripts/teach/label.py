"""Have the teacher label its queue: ``python -m scripts.teach.label``.

Stop it at any time, and run it again for more. Several copies may run at once with ``--part``.
One pass labels each text, and each name and noun phrase in it as a target. It also adds up the
teacher's state at each word, from which ``words.py`` describes the words.
"""

import argparse
import re
from typing import NamedTuple

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import nn

from sail._core.arrays import Floats, Ints, Records
from sail._core.atomic import replacing
from scripts import corpora
from scripts.teach.examples import mentions
from scripts.teach.labels import (
    QUEUE,
    SHARD_SIZE,
    SHARDS,
    STEPS_PER_UNIT,
    TARGET_LABEL,
    TARGET_SHARDS,
)
from scripts.teach.noun_phrases import noun_phrases
from scripts.teach.posts import TEACHING
from scripts.teach.teacher import Teacher, batches_by_length, for_encoder, pieces_in
from scripts.teach.unlabelled import texts_of

AXES = TEACHING / "axes.npz"
CONTEXTS = corpora.BUILD / "contexts"
WORD_COMPONENTS = 96
TEXTS_FOR_AXES = 600
WORD = re.compile(r"[\w']+")


class Reading(NamedTuple):
    """The teacher's states for one text."""

    text: str  # as the encoder was given it
    places: list[tuple[int, int]]  # where each word piece stands in it
    states: Floats

    def mean_state(self, spans: list[tuple[int, int]]) -> Floats | None:
        inside = pieces_in(spans, self.places)
        return self.states[inside].mean(0) if inside else None


@torch.inference_mode()
def read(teacher: Teacher, texts: list[str]) -> list[Reading]:
    pieces, places = teacher.encode(texts)
    readings = {}
    for rows in batches_by_length([len(text) for text in pieces]):
        for row, states in zip(rows, teacher([pieces[row] for row in rows])[0], strict=True):
            own = states[: len(pieces[row])].numpy()
            readings[row] = Reading(for_encoder(texts[row]), places[row], own)
    return [readings[row] for row in range(len(texts))]


def word_states(readings: list[Reading]) -> tuple[list[str], Floats]:
    """Each word of the texts, with the mean state of its pieces."""
    found = [
        (word[0].lower(), reading.mean_state([word.span()]))
        for reading in readings
        for word in WORD.finditer(reading.text)
    ]
    words, states = zip(*(pair for pair in found if pair[1] is not None), strict=True)
    return list(words), np.array(states)


def fit_axes(teacher: Teacher, texts: list[str]) -> None:
    """Only the main components of the words' states are kept."""
    of_words = PCA(WORD_COMPONENTS, random_state=0).fit(word_states(read(teacher, texts))[1])
    np.savez(AXES, word_centre=of_words.mean_, word_axes=of_words.components_.T)


def save_contexts(readings: list[Reading], shard: int) -> None:
    (words, states), axes = word_states(readings), np.load(AXES)
    distinct, which, counts = np.unique(words, return_inverse=True, return_counts=True)
    sums = np.zeros((len(distinct), WORD_COMPONENTS), np.float32)
    np.add.at(sums, which, (states - axes["word_centre"]) @ axes["word_axes"])
    np.savez(CONTEXTS / f"{shard:03}.npz", words=distinct, sums=sums, counts=counts)


@torch.inference_mode()
def answers_in_bytes(head: nn.Linear, states: list[Floats]) -> Ints:
    answers = head(torch.tensor(np.array(states))).numpy()
    return np.rint(answers * STEPS_PER_UNIT).clip(-127, 127).astype(np.int8)


def towards(teacher: Teacher, texts: list[str], targets: list[str]) -> Floats:
    """Return texts x ``Output``. A target that the teacher did not read gets the mean state."""
    distinct = list(dict.fromkeys(texts))
    readings = dict(zip(distinct, read(teacher, distinct), strict=True))
    states = []
    for text, target in zip(texts, targets, strict=True):
        reading = readings[text]
        state = reading.mean_state(mentions(target, reading.text))
        states.append(reading.states.mean(0) if state is None else state)
    return answers_in_bytes(teacher.target_head, states) / np.float32(STEPS_PER_UNIT)


def target_labels(teacher: Teacher, texts: list[str], readings: list[Reading]) -> Records:
    """Label each distinct name and noun phrase of the texts, over all its mentions."""
    found, states = [], []
    for row, (text, places) in enumerate(zip(texts, noun_phrases(texts), strict=True)):
        for name, place in {text[start:end].lower(): (start, end) for start, end in places}.items():
            state = readings[row].mean_state(mentions(name, readings[row].text))
            if state is not None:
                found.append((row, place, 0))
                states.append(state)
    labels = np.array(found, TARGET_LABEL)
    labels["answers"] = answers_in_bytes(teacher.target_head, states)
    return labels


def label(teacher: Teacher, shard: int, texts: list[str]) -> None:
    readings = read(teacher, texts)
    save_contexts(readings, shard)
    with replacing(TARGET_SHARDS / f"{shard:03}.npy") as file:
        np.save(file, target_labels(teacher, texts, readings))
    with replacing(SHARDS / f"{shard:03}.npy") as file:
        np.save(file, answers_in_bytes(teacher.text_head, [one.states.mean(0) for one in readings]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", type=int, nargs=2, default=(0, 1), metavar=("NUMBER", "OF"))
    number, n_parts = parser.parse_args().part
    teacher, queue = Teacher().load(), texts_of(np.load(QUEUE))
    for folder in (SHARDS, TARGET_SHARDS, CONTEXTS):
        folder.mkdir(parents=True, exist_ok=True)
    if not AXES.exists():
        fit_axes(teacher, queue[:TEXTS_FOR_AXES])
    for shard in range(number, len(queue) // SHARD_SIZE, n_parts):
        if not (SHARDS / f"{shard:03}.npy").exists():
            label(teacher, shard, queue[shard * SHARD_SIZE :][:SHARD_SIZE])
            print(f"Labelled shard {shard}.", flush=True)


if __name__ == "__main__":
    main()
