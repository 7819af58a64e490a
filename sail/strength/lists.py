"""The word lists, and the folder of plain files that holds them, in SentiStrength's layout."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sail._core.archive import Packed
from sail._core.atomic import replacing
from sail._core.errors import SailError
from sail.io.cells import number
from sail.strength.cells import read_pairs, read_words

MAX_VALENCE = 4

# Each list's file. A second name is that of the other release.
FILES = {
    "terms": ("SentimentLookupTable.txt", "EmotionLookupTable.txt"),
    "idioms": ("IdiomLookupTable.txt",),
    "emoticons": ("EmoticonLookupTable.txt",),
    "emoji": ("EmojiLookupTable.txt",),
    "boosters": ("BoosterWordList.txt",),
    "slang": ("SlangLookupTable.txt",),
    "negators": ("NegatingWordList.txt",),
    "question_words": ("QuestionWords.txt",),
    "irony": ("IronyTerms.txt",),
    "dictionary": ("Dictionary.txt", "EnglishWordList.txt"),
}
RATED = ("terms", "idioms", "emoticons", "emoji")
_NUMBERED = (*RATED, "boosters")
_AS_STRENGTHS = ("terms", "idioms")  # their files count from 1 and -1; the others from 0


@dataclass(frozen=True)
class WordLists:
    """Ratings are valences: distances from neutral, so that a strength of -3 is -2 here."""

    terms: dict[str, float] = field(default_factory=dict)
    idioms: dict[str, float] = field(default_factory=dict)
    emoticons: dict[str, float] = field(default_factory=dict)
    emoji: dict[str, float] = field(default_factory=dict)
    boosters: dict[str, float] = field(default_factory=dict)
    slang: dict[str, str] = field(default_factory=dict)
    negators: list[str] = field(default_factory=list)
    # No rule reads the next two lists. They are kept so that a saved folder suits the Java program.
    question_words: list[str] = field(default_factory=list)
    irony: list[str] = field(default_factory=list)
    dictionary: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: str | os.PathLike[str], encoding: str | None = None) -> "WordLists":
        """Open a folder. Only the term list has to be there."""
        paths = _find_files(Path(folder))
        return cls(**{name: _read_list(name, path, encoding) for name, path in paths.items()})

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Save to a folder that holds no lists yet."""
        require_no_lists(folder)
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name in reversed(FILES):  # the terms last: without them, half a folder will not load
            if getattr(self, name) or name == "terms":
                with replacing(Path(folder, FILES[name][0])) as file:
                    file.write("".join(_lines(name, getattr(self, name))).encode())

    def pack(self) -> Packed:
        return dict(vars(self))

    @classmethod
    def unpack(cls, packed: Packed) -> "WordLists":
        lists = cls(**packed)
        for name in _NUMBERED:
            if not all(abs(value) <= MAX_VALENCE for value in getattr(lists, name).values()):
                raise ValueError("a strength is out of range")
        return lists


def strength_of(valence: float) -> float:
    return valence + (1 if valence >= 0 else -1)


def require_no_lists(folder: str | os.PathLike[str]) -> None:
    if Path(folder).is_file():
        raise SailError(f"{folder} is a file: name a new folder for the word lists.")
    names = {name.lower() for names in FILES.values() for name in names}
    if any(path.name.lower() in names for path in Path(folder).glob("*")):
        raise SailError(f"{folder} already holds word lists: name a new folder.")


def _find_files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise SailError(f"{folder} is not a folder: name the one that holds {FILES['terms'][0]}.")
    present = {path.name.lower(): path for path in folder.iterdir()}
    paths = {}
    for name, spellings in FILES.items():
        found = [present[file.lower()] for file in spellings if file.lower() in present]
        if len(found) > 1 and name == "terms" and found[0].read_bytes() != found[1].read_bytes():
            raise SailError(f"{folder} has two term lists, {' and '.join(spellings)}: keep one.")
        if found:
            paths[name] = found[0]
    if "terms" not in paths:
        raise SailError(f"{folder} has no {' or '.join(FILES['terms'])}.")
    return paths


def _read_list(name: str, path: Path, encoding: str | None) -> Any:
    """Read one list. Of two lines for an entry the later counts, so users can append theirs."""
    if name not in (*_NUMBERED, "slang"):
        return read_words(path, encoding)
    entries = {}
    for line, entry, value in read_pairs(path, encoding, numeric=name != "slang"):
        try:
            entries[entry if name == "emoticons" else entry.lower()] = _value(name, entry, value)
        except SailError as error:
            raise SailError(f"{path}, line {line}: {error}") from None
    if name == "terms" and not entries:
        raise SailError(f"{path} has no terms: write one a line, then a tab and its strength.")
    return entries


def _value(name: str, entry: str, value: str) -> float | str:
    if not entry or not value:
        what = "its expansion" if name == "slang" else "a number"
        raise SailError(f"expected an entry, a tab and {what}, but found {entry or value!r:.40}.")
    if name == "slang":
        return value
    amount = number(value)
    most = MAX_VALENCE + (name in _AS_STRENGTHS)
    if amount is None or abs(amount) > most:
        raise SailError(f"{entry!r:.40} needs a number from -{most} to {most}, not {value!r:.40}.")
    return round(amount - max(-1.0, min(amount, 1.0)), 6) if name in _AS_STRENGTHS else amount


def _lines(name: str, entries: Any) -> Iterator[str]:
    for entry in entries:
        if name in _NUMBERED:
            value = strength_of(entries[entry]) if name in _AS_STRENGTHS else entries[entry]
            yield f"{entry}\t{round(value, 4):g}\n"
        else:
            yield f"{entry}\t{entries[entry]}\n" if name == "slang" else f"{entry}\n"
