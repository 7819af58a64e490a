"""Choose the taught lexicon's words and describe each one: ``python -m scripts.teach.words``.

The student meets most words too seldom to learn them from its lessons alone. It learns instead
to read a description: what the teacher makes of the word by itself, the word's vector, and what
the openly licensed lexica say of it.
"""

import json
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from sail.text.preprocess import forms, term_keys
from scripts import corpora
from scripts.teach.label import queue

N_WORDS = 56_000
N_HASHTAGS = 300
COMPONENTS = 96
WORDS, STATES = corpora.BUILD / "taught-words.json", corpora.BUILD / "taught-states.npy"
OPEN_LEXICA = (
    "vader/vader_lexicon.txt",
    "afinn/AFINN-en-165.txt",
    "bing-liu/positive-words.txt",
    "bing-liu/negative-words.txt",
)


def open_ratings() -> list[dict[str, float]]:
    tables = []
    for name in OPEN_LEXICA:
        lines = (corpora.DATA / "lexica" / name).read_text("latin-1").splitlines()
        rows = [line.split("\t") for line in lines if line and not line.startswith("; ")]
        tables.append({row[0].lower(): float(row[1]) if row[1:] else 2.0 for row in rows})
    return tables


def choose_words() -> list[str]:
    """The commonest first. A word that an open lexicon rates gets in however rare it is."""
    texts = queue()[:500_000] + corpora.training().texts + corpora.figurative("train").texts
    counts = Counter(word for text in forms(texts) for word in set(text))
    hashtags = [word for word, _ in counts.most_common() if word[0] == "#"][:N_HASHTAGS]
    rated = {word for table in open_ratings() for word in table if word.isalpha()}
    common = [
        word
        for word, count in counts.most_common()
        if word[0] != "#" and count >= (50 if word[0].isdigit() else 3)
    ]
    words = sorted({*common[:N_WORDS], *hashtags, *rated}, key=lambda word: (-counts[word], word))
    return [words[i] for i in np.sort(np.unique(term_keys(words), return_index=True)[1])]


def descriptions() -> tuple[list[str], NDArray[np.float32]]:
    from gensim.models import KeyedVectors

    words = json.loads(WORDS.read_text())
    parts = [np.load(STATES)]
    if (corpora.BUILD / "vectors.kv").exists():
        vectors = KeyedVectors.load(str(corpora.BUILD / "vectors.kv"))
        absent = np.zeros(vectors.vector_size)
        known = np.array([vectors.get_vector(w, True) if w in vectors else absent for w in words])
        parts.append(known * np.sqrt(vectors.vector_size))
    parts += [np.array([[table.get(word, 0.0)] for word in words]) for table in open_ratings()]
    return words, np.hstack(parts).astype(np.float32)


def main() -> None:
    import torch

    from scripts.teach.teacher import ENCODER, Teacher

    words = choose_words()
    teacher = Teacher(ENCODER).tuned()
    spaced = teacher.tokenizer([f" {word}" for word in words], truncation=True, max_length=12)
    pieces = spaced["input_ids"]
    table = teacher.encoder.embeddings.word_embeddings.weight.detach().float().numpy()
    spelled = np.array([table[p[1:-1]].mean(0) for p in pieces])
    read = np.empty_like(spelled)
    order = np.argsort([len(p) for p in pieces])
    with torch.inference_mode():
        for rows in np.array_split(order, len(order) // 256):
            read[rows] = teacher.states([pieces[row] for row in rows]).float().numpy()
    parts = [PCA(COMPONENTS, random_state=0).fit_transform(part) for part in (read, spelled)]
    # Half whitened: the first components, which hold the sentiment, stay the largest.
    parts = [part / np.sqrt(part.std(0) * part.std(0).mean()) for part in parts]
    np.save(STATES, np.hstack(parts).astype(np.float32))
    WORDS.write_text(json.dumps(words))


if __name__ == "__main__":
    main()
