"""Describe each word of the taught lexicon: ``python -m scripts.teach.words``.

The student meets most words too seldom to learn them from its lessons alone. It learns instead
to read a description, which holds the teacher's state for the word alone and in real contexts,
the encoder's embedding, the word's count vector, and what the lexica say of it.

This script saves the two parts that take the teacher's time.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from transformers import AutoModel, AutoTokenizer

from sail._core import archive
from sail._core.arrays import Floats, Keys
from sail.lexicon.build.vectors import embed, find_terms, unpack_vectors
from sail.lexicon.bundled import VECTORS, valence_lexicon
from sail.lexicon.packing import pack_terms, unpack_terms
from sail.text.keys import MISSING
from scripts.language.idioms import idioms
from scripts.teach.label import CONTEXTS
from scripts.teach.posts import TEACHING
from scripts.teach.ratings import open_ratings, slang
from scripts.teach.teacher import ENCODER, Teacher, batches_by_length, for_encoder
from scripts.teach.vocabulary import vocabulary

WORDS = TEACHING / "words.npz"
ALONE_COMPONENTS, CONTEXT_COMPONENTS, EMBEDDING_COMPONENTS, VECTOR_COMPONENTS = 64, 64, 96, 48
STEPS_PER_UNIT = 6  # The saved parts are rounded this coarsely, so that they compress well.
HALF_TRUST = 2  # After this many uses, a word's mean state in context counts for a half.


class Words(NamedTuple):
    """The commonest words come first, and the expressions after the words."""

    spellings: list[str]
    keys: Keys
    descriptions: Floats
    valences: Floats  # from -4 to 4


def main_components(values: Floats, n: int) -> Floats:
    """Half whitened, so that the first components, which hold the sentiment, stay the largest."""
    reduced = PCA(n, random_state=0).fit(values[:20_000]).transform(values)
    return reduced / np.sqrt(reduced.std(0) * reduced.std(0).mean())


def embeddings(spellings: list[str]) -> Floats:
    """The mean of the encoder's embeddings for each term's word pieces."""
    pieces = AutoTokenizer.from_pretrained(ENCODER)([f" {for_encoder(s)}" for s in spellings])
    table = AutoModel.from_pretrained(ENCODER).embeddings.word_embeddings.weight.detach().numpy()
    return np.array([table[ids[1:-1]].mean(0) for ids in pieces["input_ids"]])


def described(spellings: list[str], keys: Keys, states: Floats) -> Words:
    vectors = embed(archive.read(VECTORS, "set of vectors", unpack_vectors), spellings)
    lexicon, written = valence_lexicon(), slang() | idioms()
    rows = find_terms(spellings, lexicon.terms)
    valences = np.where(rows == MISSING, 0, 4 * lexicon.values[rows, 0])
    valences = np.array([written.get(*pair) for pair in zip(spellings, valences, strict=True)])
    parts: list[ArrayLike] = [
        states,
        main_components(embeddings(spellings), EMBEDDING_COMPONENTS),
        main_components(vectors, VECTOR_COMPONENTS),
        1.5 * valences,
        *([table.get(word, 0.0) for word in spellings] for table in [*open_ratings(), written]),
        [2.0 * (word in written) for word in spellings],
        [2.0 * (" " in word) for word in spellings],
    ]
    return Words(spellings, keys, np.column_stack(parts).astype(np.float32), valences)


def words() -> Words:
    with np.load(WORDS) as saved:
        states = saved["states"].T / STEPS_PER_UNIT
        return described(unpack_terms(saved["spellings"]), saved["keys"], states)


@torch.inference_mode()
def states_alone(spellings: list[str]) -> Floats:
    teacher = Teacher().load()
    pieces = teacher.encode(spellings)[0]
    states = np.empty((len(pieces), teacher.text_head.in_features), np.float32)
    for rows in batches_by_length([len(term) for term in pieces]):
        states[rows] = teacher([pieces[row] for row in rows])[1].numpy()
    return main_components(states, ALONE_COMPONENTS)


def states_in_context(spellings: list[str]) -> Floats:
    """The mean over the texts that the teacher labelled; zeros for a word that they lack."""
    shards = [dict(np.load(path)) for path in sorted(CONTEXTS.glob("*.npz"))]
    row_of = {spelling: row for row, spelling in enumerate(spellings)}
    sums = np.zeros((len(spellings) + 1, shards[0]["sums"].shape[1]))
    counts = np.zeros(len(sums))
    for shard in shards:
        rows = [row_of.get(word, len(spellings)) for word in shard["words"].tolist()]
        sums[rows] += shard["sums"]
        counts[rows] += shard["counts"]
    return main_components((sums / (counts[:, None] + HALF_TRUST))[:-1], CONTEXT_COMPONENTS)


def main() -> None:
    terms = vocabulary()
    spellings = list(terms.values())
    states = np.hstack([states_alone(spellings), states_in_context(spellings)])
    np.savez_compressed(
        WORDS,
        spellings=pack_terms(spellings),
        keys=np.array(list(terms), np.uint64),
        states=np.rint(states.T * STEPS_PER_UNIT).clip(-127, 127).astype(np.int8),
    )


if __name__ == "__main__":
    main()
