"""WordNet's definitions, as help for context vectors.

Antonyms share their contexts but not their definitions, and a rare word has a definition however
few contexts it has. WordNet holds no ratings.
"""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from sail._core.errors import SailError
from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.vectors import find_terms, keyed, trust
from sail.text.keys import MISSING

_PARTS = ("data.adj", "data.adv", "data.noun", "data.verb")
_SYNTACTIC_MARKER = re.compile(r"\(\w+\)$")  # "galore(ip)"
_COMMON = 1e-4  # a word with this share of the corpus counts half (Arora, Liang and Ma 2017)
_LEAST_DEFINITION_WEIGHT = 0.5


class Definitions(NamedTuple):
    """``senses[i, j]`` is 1 where text ``j`` of ``glosses`` defines ``words[i]``."""

    words: list[str]
    senses: csr_array
    glosses: Corpus


def read_wordnet(path: Path) -> Definitions:
    """From WordNet's database files: their folder, or NLTK's ``wordnet.zip``."""
    numbers: dict[str, int] = {}
    glosses: list[str] = []
    rows, columns = [], []
    try:
        root = path if path.is_dir() else zipfile.Path(path, "wordnet/")
        lines = [line for part in _PARTS for line in (root / part).read_text("utf-8").split("\n")]
        for line in lines:
            if line[:1].isdigit():
                head, gloss = line.split(" | ", 1)
                fields = head.lower().split()
                lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                words = [_SYNTACTIC_MARKER.sub("", lemma) for lemma in lemmas]
                for word in filter(str.isalpha, words):
                    rows.append(numbers.setdefault(word, len(numbers)))
                    columns.append(len(glosses))
                definition = gloss.split('"')[0]  # the examples follow, in quotes
                glosses.append(" ".join([*words, definition]).replace("_", " "))
    except (zipfile.BadZipFile, FileNotFoundError, ValueError, IndexError):
        raise SailError(f"{path} is not WordNet: give wordnet.zip or its folder.") from None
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
    centred[rows[seen]] += defined[seen] * (_LEAST_DEFINITION_WEIGHT + 1 - share)
    return keyed(
        vectors.index_to_key + [definitions.words[word] for word in np.flatnonzero(new)],
        np.vstack([centred, defined[new]]),
        np.append(counts, np.zeros(new.sum(), np.int64)),
    )
