"""Choose the taught lexicon's words and describe each one: ``python -m scripts.teach.words``.

The student meets most words too seldom to learn them from its lessons alone. It learns instead
to read a description: what the teacher makes of the word by itself, the word's vector, and what
the openly licensed lexica say of it.
"""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.decomposition import PCA

from sail._core.arrays import Floats, Keys
from sail.lexicon.build.vectors import embed, find_terms
from sail.lexicon.bundled import valence_lexicon
from sail.text.batch import as_batch
from sail.text.keys import MISSING
from sail.text.language import english
from sail.text.preprocess import forms, preprocess, term_keys
from scripts import corpora
from scripts.language.idioms import idioms
from scripts.lexica.vectors import vectors
from scripts.teach.queues import queue
from scripts.teach.ratings import open_ratings

N_WORDS = 48_000
N_HASHTAGS = 300
COMPONENTS = 96
MOST_NEUTRAL = 0.4  # an expression gets a row of its own only if the teacher finds it polar
WORDS, STATES = corpora.BUILD / "taught-words.json", corpora.BUILD / "taught-states.npz"


class Words(NamedTuple):
    """The commonest first, and expressions after words."""

    spellings: list[str]
    keys: Keys
    descriptions: Floats
    valences: Floats  # by the bundled valence lexicon, from -4 to 4


def choose_words(texts: list[str]) -> list[str]:
    """A word that an open lexicon rates gets in however rare it is."""
    counts = Counter(word for text in forms(texts) for word in set(text) if word)
    hashtags = [word for word, _ in counts.most_common() if word[0] == "#"][:N_HASHTAGS]
    rated = {word for table in open_ratings() for word in table if word.isalpha()}
    common = [
        word
        for word, count in counts.most_common()
        if word[0] != "#" and count >= (50 if word[0].isdigit() else 3)
    ]
    words = sorted({*common[:N_WORDS], *hashtags, *rated}, key=lambda word: (-counts[word], word))
    return [words[i] for i in np.sort(np.unique(term_keys(words), return_index=True)[1])]


def expressions(texts: list[str]) -> dict[int, str]:
    """The key of each expression that occurs twice or more, and its commonest spelling."""
    counts: Counter[tuple[int, str]] = Counter()
    for _, chunk in as_batch(texts).chunks():
        tokens = preprocess(chunk, english(), tags=False)
        keys, sizes = tokens.items["phrase"].tolist(), tokens.items["phrase_length"].tolist()
        starts = np.flatnonzero(sizes)
        rows, spans = np.searchsorted(tokens.first, starts, "right") - 1, tokens.spans().tolist()
        strings = chunk.strings()
        for at, row in zip(starts.tolist(), rows.tolist(), strict=True):
            counts[keys[at], strings[row][spans[at][0] : spans[at + sizes[at] - 1][1]].lower()] += 1
    return {key: form for (key, form), count in reversed(counts.most_common()) if count > 1}


def described() -> Words:
    spellings, keys = json.loads(WORDS.read_text())
    with np.load(STATES) as saved:
        states, logits = saved["states"], saved["logits"]
    near, valence = embed(vectors(), spellings), valence_lexicon()
    rows = find_terms(spellings, valence.terms)
    parts = [states, near * np.sqrt(near.shape[1]) / 2, logits]
    valences = np.where(rows == MISSING, 0, 4 * valence.values[rows, 0])
    parts.append(1.5 * valences)
    parts += [np.array([table.get(word, 0.0) for word in spellings]) for table in open_ratings()]
    parts.append(np.array([" " in word for word in spellings]))
    descriptions = np.column_stack(parts).astype(np.float32)
    return _with_idioms(Words(spellings, np.array(keys, np.uint64), descriptions, valences))


def _with_idioms(words: Words) -> Words:
    """The teacher takes idioms literally, so each is described as the words of its valence are."""
    vader, known = open_ratings()[0], {i: v for i, v in idioms().items() if " " in i}
    valences = np.array([vader.get(word, np.nan) for word in words.spellings[:10_000]])
    alike = np.abs(np.clip(list(known.values()), -3, 3)[:, None] - valences) < 0.4
    shares = (alike / alike.sum(1, keepdims=True)).astype(np.float32)
    keys = term_keys(list(known))
    kept = np.flatnonzero(~np.isin(words.keys, keys))
    return Words(
        [words.spellings[row] for row in kept] + list(known),
        np.r_[words.keys[kept], keys],
        *(np.r_[part[kept], shares @ part[: len(valences)]] for part in words[2:]),
    )


def main() -> None:
    import torch

    from scripts.teach.teacher import ENCODER, Teacher, for_encoder

    texts = queue(0)[:500_000] + corpora.training().texts + corpora.figurative("train").texts
    words, phrases = choose_words(texts), expressions(texts)
    spellings, keys = [*words, *phrases.values()], [*term_keys(words).tolist(), *phrases]
    teacher = Teacher(ENCODER).tuned(0)
    spaced = [f" {for_encoder(spelling)}" for spelling in spellings]
    pieces = teacher.tokenizer(spaced, truncation=True, max_length=12)["input_ids"]
    table = teacher.encoder.embeddings.word_embeddings.weight.detach().float().numpy()
    spelled = np.array([table[p[1:-1]].mean(0) for p in pieces])
    read, logits = np.empty_like(spelled), np.empty((len(pieces), 4), np.float32)
    order = np.argsort([len(p) for p in pieces])
    with torch.inference_mode():
        for rows in np.array_split(order, len(order) // 256):
            states = teacher.states([pieces[row] for row in rows])
            read[rows], logits[rows] = states.float().numpy(), teacher.head(states).float().numpy()
    is_polar = softmax(logits[:, :-1], axis=1)[:, 1] < MOST_NEUTRAL
    kept = np.flatnonzero(is_polar | (np.arange(len(keys)) < len(words)))
    parts = [PCA(COMPONENTS, random_state=0).fit_transform(part[kept]) for part in (read, spelled)]
    # Half whitened: the first components, which hold the sentiment, stay the largest.
    parts = [part / np.sqrt(part.std(0) * part.std(0).mean()) for part in parts]
    np.savez(STATES, states=np.hstack(parts).astype(np.float32), logits=logits[kept])
    WORDS.write_text(json.dumps([[spellings[at] for at in kept], [keys[at] for at in kept]]))


if __name__ == "__main__":
    main()
