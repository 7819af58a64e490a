"""WordNet's synsets, read with NLTK from any folder or ``wordnet.zip``."""

import warnings
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sail._core.errors import SailError

_PARTS_OF_SPEECH = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}


class Synset(NamedTuple):
    number: int
    lemmas: list[str]  # in lower case, with underscores between words
    definition: str
    hypernyms: list[int]  # by number


@lru_cache(maxsize=1)  # Reading takes some ten seconds, and the paper recipe reads it twice.
def read_synsets(path: Path) -> list[Synset]:
    import nltk.data
    from nltk.corpus.reader import wordnet

    class EnglishReader(wordnet.WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need this map, and building it would load a second WordNet."""

    def number(synset: wordnet.Synset) -> int:
        return 4 * synset.offset() + _PARTS_OF_SPEECH[synset.pos()]

    path = path.resolve(strict=True)
    folder = str(path if path.is_dir() else path.parent)
    nltk.data.path.append(folder)  # NLTK reads only from the folders on its data path.
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            root = folder if path.is_dir() else nltk.data.ZipFilePathPointer(str(path), "wordnet/")
            reader = EnglishReader(root, None)
        return [
            Synset(
                number(synset),
                [name.lower() for name in synset.lemma_names()],
                synset.definition(),
                [number(each) for each in synset.hypernyms() + synset.instance_hypernyms()],
            )
            for synset in reader.all_synsets()
        ]
    except (wordnet.WordNetError, zipfile.BadZipFile, OSError, ValueError, LookupError) as error:
        raise SailError(f"{path} is not WordNet: give wordnet.zip or its folder.") from error
    finally:
        nltk.data.path.remove(folder)
