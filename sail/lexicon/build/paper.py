"""The paper's 17 ratings (section 2.2), from a folder of outside resources."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from sail._core import archive
from sail._core.archive import Packed
from sail.io.reader import read_texts
from sail.lexicon.build.adaptation import adapted, with_keywords
from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.definitions import Definitions, read_wordnet, with_definitions
from sail.lexicon.build.emotiword import emotiword_lexicon
from sail.lexicon.build.resources import Resource, locate
from sail.lexicon.build.vectors import pack_vectors, train_vectors, unpack_vectors
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.packing import pack_lexicon, unpack_lexicon
from sail.lexicon.readers import read_lexicon
from sail.text.batch import Texts, as_batch

Folder = str | os.PathLike[str]

NAMES = (
    *("SentiWordNet", "SentiWordNet by tag", "NRC Hashtag", "Sentiment140"),
    *("Emotiword", "Emotiword by perplexity", "Emotiword by keywords"),
)
N_BIGRAMS = 30_000
_METHOD = 1  # part of a cached file's name: raise it when the same inputs give other lexica
_log = logging.getLogger("sail")


class PaperResources(NamedTuple):
    lexica: list[Lexicon]
    vectors: KeyedVectors  # those of the task-independent Emotiword


def paper_resources(
    resources: Folder, training_texts: Texts, labels: Sequence[str], cache: Folder | None = None
) -> PaperResources:
    """Read the published lexica and build the three Emotiwords, which takes minutes.

    ``cache`` is a folder that keeps the results for later calls with the same inputs.
    """
    builder = PaperLexiconBuilder(resources)
    texts, labels = as_batch(training_texts).strings(), list(map(str, labels))
    files = [(path.name, _digest(path)) for paths in builder.paths.values() for path in paths]
    general = _cached(cache, files, builder.general)
    task = sorted(zip(texts, labels, strict=True))
    specific = _cached(cache, [files, task], lambda: builder.adapted(texts, labels))
    lexica = [unpack_lexicon(packed) for packed in general["lexica"] + specific["lexica"]]
    return PaperResources(lexica, unpack_vectors(general["vectors"]))


class PaperLexiconBuilder:
    """Reads each resource once, when it is first needed."""

    def __init__(self, resources: Folder) -> None:
        self.paths = locate(resources)

    @cached_property
    def tweets(self) -> Corpus:
        _log.info("Reading the unlabelled tweets.")
        return Corpus.of_batches(read_texts(self.paths[Resource.TWEETS]))

    @cached_property
    def definitions(self) -> Definitions:
        return read_wordnet(self.paths[Resource.WORDNET][0])

    @cached_property
    def anew(self) -> Lexicon:
        return self._read(Resource.ANEW)

    def vectors(self, tweets: Corpus) -> KeyedVectors:
        return with_definitions(train_vectors(tweets, bigrams=N_BIGRAMS), self.definitions)

    def selections(self, texts: list[str], labels: list[str]) -> tuple[Corpus, Corpus]:
        """Return the tweets of low perplexity, and those of them that have a keyword."""
        task = Corpus.of(texts)
        likely = adapted(self.tweets, task)
        return likely, with_keywords(likely, task, labels)

    def general(self) -> Packed:
        published = [
            self._read(Resource.SENTIWORDNET),
            self._read(Resource.SENTIWORDNET, by_tag=True),
            _joined(self._read(Resource.HASHTAG_UNIGRAMS), self._read(Resource.HASHTAG_BIGRAMS)),
            _joined(self._read(Resource.S140_UNIGRAMS), self._read(Resource.S140_BIGRAMS)),
        ]
        anew, tweets = self.anew, self.tweets
        _log.info("Building Emotiword.")
        vectors = self.vectors(tweets)
        lexica = [*published, emotiword_lexicon(anew, vectors)]
        return {"lexica": _named(lexica, NAMES[:5]), "vectors": pack_vectors(vectors)}

    def adapted(self, texts: list[str], labels: list[str]) -> Packed:
        _log.info("Adapting Emotiword to the training texts.")
        lexica = [
            emotiword_lexicon(self.anew, self.vectors(part))
            for part in self.selections(texts, labels)
        ]
        return {"lexica": _named(lexica, NAMES[5:])}

    def _read(self, resource: Resource, by_tag: bool = False) -> Lexicon:
        return read_lexicon(self.paths[resource][0], by_tag=by_tag)


def _named(lexica: list[Lexicon], names: Sequence[str]) -> list[Packed]:
    return [pack_lexicon(replace(one, name=name)) for one, name in zip(lexica, names, strict=True)]


def _joined(first: Lexicon, second: Lexicon) -> Lexicon:
    return replace(
        first,
        terms=first.terms + second.terms,
        values=np.vstack([first.values, second.values]),
        conditions=np.append(first.conditions, second.conditions),
    )


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for part in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if part.is_file():
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _cached(folder: Folder | None, inputs: object, build: Callable[[], Packed]) -> Packed:
    if folder is None:
        return build()
    digest = hashlib.sha256(json.dumps([_METHOD, inputs]).encode()).hexdigest()
    path = Path(folder) / f"lexica-{digest[:16]}.sail"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        archive.write(path, "cache of lexica", build())
    return archive.read(path, "cache of lexica", dict)
