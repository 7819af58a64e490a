"""WordNet's definitions, as help for context vectors.

Antonyms share their contexts but not their definitions, and a rare word has a definition however
few contexts it has. WordNet holds no ratings.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.vectors import find_terms, keyed, trust
from sail.lexicon.build.wordnet import read_synsets
from sail.text.keys import MISSING

# NLTK takes the quoted examples out of a gloss, but leaves the names of their authors.
_AFTER_DEFINITION = re.compile(r";\s*[;-].*")
_COMMON = 1e-4  # a word with this share of the corpus counts half (Arora, Liang and Ma 2017)
_MIN_DEFINITION_WEIGHT = 0.5


class Definitions(NamedTuple):
    """``senses[i, j]`` is 1 where text ``j`` of ``glosses`` defines ``words[i]``."""

    words: list[str]
    senses: csr_array
    glosses: Corpus


def read_wordnet(path: Path) -> Definitions:
    """Read the definitions from WordNet's folder, or from NLTK's ``wordnet.zip``."""
    numbers: dict[str, int] = {}
    glosses: list[str] = []
    rows, columns = [], []
    for synset in read_synsets(path):
        for word in filter(str.isalpha, synset.lemmas):
            rows.append(numbers.setdefault(word, len(numbers)))
            columns.append(len(glosses))
        definition = _AFTER_DEFINITION.sub("", synset.definition)
        glosses.append(" ".join([*synset.lemmas, definition]).replace("_", " "))
    senses = csr_array(
        (np.ones(len(rows), np.float32), (rows, columns)), (len(numbers), len(glosses))
    )
    return Definitions(list(numbers), senses, Corpus.of(glosses))


def with_definitions(vectors: KeyedVectors, definitions: Definitions) -> KeyedVectors:
    """Move each word towards its definitions, a rare one furthest, and add the words not seen."""
    counts, glosses = vectors.expandos["count"], definitions.glosses
    centred = normalize(vectors.vectors - np.average(vectors.vectors, 0, trust(counts)))
    weights = trust(counts) * _COMMON / (_COMMON + counts / counts.sum())
    rows = find_terms(glosses.words, vectors.index_to_key)
    weights = (weights[rows] * ((rows != MISSING) & glosses.is_content)).astype(np.float32)
    meanings = normalize(glosses.incidence() @ (centred[rows] * weights[:, None]))
    defined = normalize(definitions.senses @ meanings)

    rows = find_terms(definitions.words, vectors.index_to_key)
    seen, new = rows != MISSING, (rows == MISSING) & defined.any(axis=1)
    share = trust(counts[rows[seen]])[:, None]
    centred[rows[seen]] *= share
    centred[rows[seen]] += defined[seen] * (_MIN_DEFINITION_WEIGHT + 1 - share)
    return keyed(
        vectors.index_to_key + [definitions.words[word] for word in np.flatnonzero(new)],
        np.vstack([centred, defined[new]]),
        np.append(counts, np.zeros(new.sum(), np.int64)),
    )
