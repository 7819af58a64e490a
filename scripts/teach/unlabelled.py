"""The texts that may be labelled, and the hashes by which ``teaching/`` refers to them.

No real text is kept in the project. Labels are stored by hash, and matched to the corpora here.
"""

import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from sail._core.arrays import Keys
from scripts import corpora

CACHE = corpora.BUILD / "unlabelled.json"
TWEETS = ("pan-2019", "pan-2022", "emoji-2023")
MOST_WORDS = 26
MOST_OF_ONE_OPENING = 4  # Bots fill in templates.
EMOJI = re.compile("[\u2600-\u27bf\u200d\ufe0f\U0001f000-\U0001faff]+")
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+")


def hashes(texts: Iterable[str]) -> Keys:
    digests = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<u8")


@cache
def collections() -> dict[str, list[str]]:
    """The texts of each collection. None is in a test set or a development set."""
    if not CACHE.exists():
        found = {name: _shortened(name) for name in TWEETS} | _other_domains()
        kept = {
            name: [text for text in dict.fromkeys(texts) if not corpora.is_held_out(text)]
            for name, texts in found.items()
        }
        CACHE.parent.mkdir(exist_ok=True)
        CACHE.write_text(json.dumps(kept))
    return dict(json.loads(CACHE.read_text()))


@cache
def _by_hash() -> dict[int, str]:
    texts = [text for collection in collections().values() for text in collection]
    return dict(zip(hashes(texts).tolist(), texts, strict=True))


def texts_of(wanted: Keys) -> list[str]:
    return [_by_hash()[key] for key in wanted.tolist()]


def _shortened(name: str) -> list[str]:
    """A collection of tweets as short, varied texts, because a label costs by the word."""
    texts = []
    openings = Counter[str]()
    for tweet in corpora.unlabelled(name):
        # The tweet's own checksum makes each choice, so that every machine gets the same texts.
        chance = zlib.crc32(tweet.encode()).to_bytes(4, "big")
        text = re.sub(r"^(?:RT )?(?:@\w+:? )+", "@user " if chance[0] < 100 else "", tweet)
        if name == "emoji-2023" and chance[1] < 128:
            text = EMOJI.sub(" ", text)  # The words must then carry the label.
        if len(text.split()) > MOST_WORDS or chance[2] < 20:
            sentences = SENTENCE_END.split(text)
            text = sentences[chance[3] % len(sentences)]
        words = re.findall(r"[a-z']+", re.sub(r"https?://\S+|[@#]\w+", "", text.lower()))
        opening = " ".join(words[:4])
        openings[opening] += 1
        is_short = len(text.split()) <= MOST_WORDS + 8
        if words and is_short and openings[opening] <= MOST_OF_ONE_OPENING:
            texts.append(" ".join(text.split()))
    return texts


def _other_domains() -> dict[str, list[str]]:
    """The training corpora without their labels."""

    def texts(*names: str) -> list[str]:
        return [row["text"] for name in names for row in corpora.tab_separated(name)]

    labelled = corpora.polarity_corpora()
    mocking = corpora.without_cues(corpora.ghosh()).texts + labelled["figurative"].texts
    return {
        "SemEval": labelled["SemEval"].texts + labelled["stance-2016"].texts,
        "chat": labelled["chat"].texts + corpora.isarcasm("train").texts,
        "comments": texts("wide/train/goemotions"),
        "financial": labelled["financial"].texts,
        "films": labelled["sst"].texts,
        "reviews": texts("target/train/mams", "target/train/restaurants"),
        "news": texts("target/train/newsmtsc"),
        "mocking": mocking,
        "named": texts("target/train/dong"),
        "businesses": labelled["dynasent-r1"].texts + labelled["dynasent-r2"].texts,
    }
