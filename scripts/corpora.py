"""The public corpora that the scripts learn from, and the development set that is kept aside.

Everything comes from the folder in ``SAIL_DATA``, laid out as docs/rebuilding.md describes.
"""

import csv
import html
import lzma
import os
import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail.io.labelled import CUES, read_labelled

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("SAIL_DATA", ROOT / "data"))
BUILD = ROOT / "build"
TESTS_2014 = ("LiveJournal2014", "SMS2013", "Twitter2013", "Twitter2014", "Twitter2014Sarcasm")
CLASSES = ("negative", "neutral", "positive")
WIDE_TESTS = ("dynasent-r1", "dynasent-r2", "financial", "goemotions", "sst", "valence-2018")
WIDE_DEVELOPMENT = ("amazon", "debate", "goemotions", "sst", "ted", "valence-2018")

# The 2016 sets were collected by topic but do not name it, so a topic is its search term.
DEVELOPMENT_TOPICS = re.compile(
    r"\b(?:muslims?|israel|iran|kasich|scott walker|saudi|rahul|osborne|blair|kanye|gucci|"
    r"naruto|dunkin|rousey|yoga|moto g)\b",
    re.IGNORECASE,
)


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[str]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str]]) -> "Labelled":
        pairs = list(rows)
        return cls([text for text, _ in pairs], [label for _, label in pairs])

    def rows(self) -> list[tuple[str, str]]:
        return list(zip(self.texts, self.labels, strict=True))


def plain(text: str) -> str:
    """Undo the escapes and the wrapping quotes of SemEval's files."""
    text = re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text.strip())
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"')
    return html.unescape(text.replace('\\"', '"'))


def identity(text: str) -> str:
    """What two copies of a tweet share, whatever their links, mentions and punctuation."""
    return re.sub(r"https?://\S+|@\w+|\W", "", CUES.sub("", text).lower()) or text


def _fields(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line.strip()]


def _records(path: Path) -> list[dict[str, str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tab_separated(name: str) -> list[dict[str, str]]:
    """The rows of a file with a header, such as ``wide/train/sst``. Quotes are ordinary text."""
    (path,) = DATA.glob(f"{name}.tsv*")
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as file:
        header, *lines = (line.rstrip("\r\n").split("\t") for line in file if line.strip())
    rows = [dict(zip(header, line, strict=False)) for line in lines]
    return [row | {"text": plain(row["text"].replace("#SemST", ""))} for row in rows]


def wide(part: str, name: str) -> Labelled:
    """One of the corpora of comments, reviews, news and tweets under ``wide/``."""
    rows = tab_separated(f"wide/{part}/{name}")
    return Labelled.of((row["text"], row["label"]) for row in rows if row["label"] in CLASSES)


def semeval(*patterns: str) -> Labelled:
    """The polarity files that match, such as ``train/twitter-2013*``, as they are."""
    paths = [path for pattern in patterns for path in sorted((DATA / "polarity").glob(pattern))]
    if not paths:
        raise SystemExit(f"No {patterns[0]} under {DATA / 'polarity'}: set SAIL_DATA.")
    return Labelled.of((plain(row[2]), row[1]) for path in paths for row in _fields(path))


def figurative(part: str) -> Labelled:
    """SemEval-2015 Task 11, with the sign of the rounded score as the polarity."""
    scored = [
        (row[2], float(row[1])) for row in _fields(DATA / f"sarcasm/{part}/figurative-2015.tsv")
    ]
    return Labelled.of((plain(t), CLASSES[1 + (s >= 0.5) - (s <= -0.5)]) for t, s in scored)


def isarcasm(part: str) -> Labelled:
    rows = _records(DATA / f"sarcasm/{part}/isarcasm.csv")
    return Labelled.of(
        (row.get("tweet") or row.get("text", ""), "yes" if row["sarcastic"] == "1" else "no")
        for row in rows
    )


def ghosh() -> Labelled:
    """Ghosh and Veale's tweets, which their hashtags labelled."""
    rows = tab_separated("sarcasm/train/ghosh-2016")
    return Labelled.of((row["text"], "yes" if row["label"] == "1" else "no") for row in rows)


def irony(part: str) -> Labelled:
    rows = _fields(DATA / f"sarcasm/{part}/irony-2018.tsv")[1:]
    return Labelled.of((row[2], "no" if row[1] == "0" else "yes") for row in rows)


def extraction(part: str) -> Labelled:
    (path,) = (DATA / "polarity/other").glob(f"extraction-{part}.*")
    return Labelled.of((row["text"].replace("`", "'"), row["sentiment"]) for row in _records(path))


def airline() -> Labelled:
    rows = _records(DATA / "polarity/other/airline.csv.xz")
    return Labelled.of((row["text"], row["airline_sentiment"]) for row in rows)


def airline_praise() -> list[str]:
    """The airline tweets that every rater found positive."""
    return [
        row["text"]
        for row in _records(DATA / "polarity/other/airline.csv.xz")
        if row["airline_sentiment"] == "positive"
        and float(row["airline_sentiment_confidence"]) == 1
    ]


def phrases(pattern: str) -> tuple[Labelled, NDArray[np.int64]]:
    """Subtask A, and its spans. Training files lose the tweets that a test set has."""
    found = read_labelled(sorted((DATA / "phrases").glob(pattern)), "phrase")
    assert found.spans is not None
    left_out = _test_identities() if pattern.startswith("train") else frozenset()
    rows = [row for row, text in enumerate(found.texts) if identity(text) not in left_out]
    labelled = Labelled.of((found.texts[row], str(found.labels[row])) for row in rows)
    return labelled, found.spans[rows]


def without_cues(labelled: Labelled) -> Labelled:
    return labelled._replace(texts=[CUES.sub("", text) for text in labelled.texts])


@cache
def _test_identities() -> frozenset[str]:
    sets = [semeval("test/*"), figurative("test"), isarcasm("test"), irony("test")]
    sets += [extraction("test"), airline()]
    texts = [text for labelled in sets for text in labelled.texts]
    texts += [plain(row[5]) for path in DATA.glob("phrases/test/*") for row in _fields(path)]
    for path in [*DATA.glob("wide/test/*"), *DATA.glob("target/test/*")]:
        name = path.relative_to(DATA).as_posix().partition(".tsv")[0]
        texts += [row["text"] for row in tab_separated(name)]
    return frozenset(map(identity, texts))


def is_in_a_test(text: str) -> bool:
    return identity(text) in _test_identities()


def trainable(labelled: Labelled) -> Labelled:
    """The rows that may be learned from: one copy of each text, and none from a test set."""
    seen = set(_test_identities())
    rows = []
    for text, label in labelled.rows():
        if text.strip() and (key := identity(text)) not in seen:
            seen.add(key)
            rows.append((text, label))
    return Labelled.of(rows)


def unlabelled(*names: str) -> list[str]:
    """The unlabelled tweets (all three collections by default), less any test text."""
    held_out = _test_identities()
    texts: list[str] = []
    for name in names or ("pan-2019", "pan-2022", "emoji-2023"):
        with lzma.open(
            DATA / f"unlabelled/{name}.txt.xz", "rt", encoding="utf-8", newline="\n"
        ) as file:
            texts += [line.rstrip("\n") for line in file if identity(line) not in held_out]
    return texts


def split(labelled: Labelled, one_in: int) -> tuple[Labelled, Labelled]:
    """Keep about one text in ``one_in`` aside, the same ones on every machine."""
    parts: tuple[list[tuple[str, str]], ...] = ([], [])
    for text, label in trainable(labelled).rows():
        parts[zlib.crc32(text.encode()) % one_in == 0].append((text, label))
    return Labelled.of(parts[0]), Labelled.of(parts[1])


@cache
def development() -> dict[str, Labelled]:
    """What choices are made on. No teacher and no lexicon learns from it.

    It has whole topics of 2015, a sample of everyday tweets from 2009, the development set of
    2013, all of ``wide/dev``, and a part of two corpora that have no development set.
    """
    topical = trainable(semeval("train/twitter-2016*"))
    return {
        "topics": Labelled.of(row for row in topical.rows() if DEVELOPMENT_TOPICS.search(row[0])),
        "chat of 2009": split(extraction("train"), 8)[1],
        "2013 dev": trainable(semeval("train/twitter-2013dev*")),
        **{name: trainable(wide("dev", name)) for name in WIDE_DEVELOPMENT},
        "financial": split(wide("train", "financial"), 8)[1],
        "dynasent-r1": split(wide("train", "dynasent-r1"), 6)[1],
    }


@cache
def _held_out_identities() -> frozenset[str]:
    sets = [*development().values(), split(figurative("train"), 6)[1]]
    sets.append(split(isarcasm("train"), 6)[1])
    return _test_identities() | {identity(text) for texts, _ in sets for text in texts}


def is_held_out(text: str) -> bool:
    """Whether a test set or a development set has this text."""
    return identity(text) in _held_out_identities()


def for_training(labelled: Labelled) -> Labelled:
    """One copy of each text that neither a test set nor a development set has."""
    return Labelled.of(row for row in trainable(labelled).rows() if not is_held_out(row[0]))


def for_student(labelled: Labelled) -> Labelled:
    """The part of a training corpus that the taught lexicon learns from."""
    return Labelled.of(row for row in labelled.rows() if not is_for_pipeline(row[0]))


def for_pipeline(labelled: Labelled) -> Labelled:
    """The other seventh. A model is trained on it, and so sees how far to trust that lexicon."""
    return Labelled.of(row for row in labelled.rows() if is_for_pipeline(row[0]))


def is_for_pipeline(text: str) -> bool:
    return zlib.crc32(identity(text).encode()) % 7 == 0


def training() -> Labelled:
    """``polarity/train`` without the development set."""
    rows = for_training(semeval("train/*")).rows()
    return Labelled.of(row for row in rows if not DEVELOPMENT_TOPICS.search(row[0]))


@cache
def polarity_corpora() -> dict[str, Labelled]:
    """Every corpus whose polarity labels, all given by people, a bundled model may learn from."""
    return {
        "SemEval": training(),
        "chat": for_training(extraction("train")),
        **{name: for_training(wide("train", name)) for name in (*WIDE_TESTS, "stance-2016")},
        "figurative": without_cues(for_training(figurative("train"))),
    }
