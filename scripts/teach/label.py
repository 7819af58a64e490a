"""Have the teacher label its queue: ``python -m scripts.teach.label``.

Stop it at any time, and run it again for more. Several copies may run at once with ``--part``.
It also adds up the teacher's state at each word, from which ``words.py`` describes the words.
"""

import argparse
import re

import numpy as np
import torch
from sklearn.decomposition import PCA

from sail._core.arrays import Floats
from sail._core.atomic import replacing
from scripts import corpora
from scripts.teach.labels import SHARD_SIZE, SHARDS, STEPS_PER_UNIT
from scripts.teach.posts import TEACHING
from scripts.teach.queue import QUEUE
from scripts.teach.teacher import Teacher, batches_by_length, for_encoder
from scripts.teach.unlabelled import texts_of

AXES = TEACHING / "axes.npz"
CONTEXTS = corpora.BUILD / "contexts"
TEXT_COMPONENTS, WORD_COMPONENTS = 16, 96
TEXTS_FOR_AXES = 600
WORD = re.compile(r"[\w']+")


@torch.inference_mode()
def read(teacher: Teacher, texts: list[str]) -> tuple[Floats, list[str], Floats]:
    """Each text's mean state; and each word of the texts, with the mean state of its pieces."""
    pieces, places = teacher.encode(texts)
    means = np.empty((len(texts), teacher.text_head.in_features), np.float32)
    words, word_states = [], []
    for rows in batches_by_length([len(text) for text in pieces]):
        states, means[rows] = (part.numpy() for part in teacher([pieces[row] for row in rows]))
        for row, of_text in zip(rows, states, strict=True):
            starts, ends = np.array(places[row]).T
            for word in WORD.finditer(for_encoder(texts[row])):
                inside = np.flatnonzero((starts < word.end()) & (ends > word.start()))
                if len(inside):
                    words.append(word[0].lower())
                    word_states.append(of_text[inside].mean(0))
    return means, words, np.array(word_states)


def fit_axes(teacher: Teacher, texts: list[str]) -> None:
    """Only the main components of the states are kept. A text's are scaled to unit variance."""
    means, _, word_states = read(teacher, texts)
    of_texts = PCA(TEXT_COMPONENTS, random_state=0).fit(means)
    of_words = PCA(WORD_COMPONENTS, random_state=0).fit(word_states)
    np.savez(
        AXES,
        text_centre=of_texts.mean_,
        text_axes=of_texts.components_.T / np.sqrt(of_texts.explained_variance_),
        word_centre=of_words.mean_,
        word_axes=of_words.components_.T,
    )


def label(teacher: Teacher, shard: int, texts: list[str]) -> None:
    means, words, word_states = read(teacher, texts)
    axes = np.load(AXES)
    answers = teacher.text_head(torch.tensor(means)).detach().numpy()
    values = np.hstack([answers, (means - axes["text_centre"]) @ axes["text_axes"]])
    distinct, which, counts = np.unique(words, return_inverse=True, return_counts=True)
    sums = np.zeros((len(distinct), WORD_COMPONENTS), np.float32)
    np.add.at(sums, which, (word_states - axes["word_centre"]) @ axes["word_axes"])
    np.savez(CONTEXTS / f"{shard:03}.npz", words=distinct, sums=sums, counts=counts)
    with replacing(SHARDS / f"{shard:03}.npy") as file:
        np.save(file, np.rint(values * STEPS_PER_UNIT).clip(-127, 127).astype(np.int8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", type=int, nargs=2, default=(0, 1), metavar=("NUMBER", "OF"))
    number, n_parts = parser.parse_args().part
    teacher, queue = Teacher().load(), texts_of(np.load(QUEUE))
    for folder in (SHARDS, CONTEXTS):
        folder.mkdir(parents=True, exist_ok=True)
    if not AXES.exists():
        fit_axes(teacher, queue[:TEXTS_FOR_AXES])
    for shard in range(number, len(queue) // SHARD_SIZE, n_parts):
        if not (SHARDS / f"{shard:03}.npy").exists():
            label(teacher, shard, queue[shard * SHARD_SIZE :][:SHARD_SIZE])
            print(f"Labelled shard {shard}.", flush=True)


if __name__ == "__main__":
    main()
