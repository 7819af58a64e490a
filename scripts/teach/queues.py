"""Which texts each teacher labels, in order. Any start of a queue is a fair sample of it."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import entropy

import sail
from scripts import corpora
from scripts.teach.ratings import open_ratings

SHARD = 4000
SHARDS = (49, 44)  # that each teacher labelled for the bundled lexicon
# How soon each collection comes up. The emoji tweets are the most, and the least like news.
SHARES = {"pan-2019": 0.36, "pan-2022": 0.26, "emoji-2023": 0.2}
HARD_SHARE = 0.18
LONGEST_WORDS = 26
EMOJI = re.compile("[\u2600-\u27bf\u200d\ufe0f\U0001f000-\U0001faff]+")
HARD = re.compile(r"\b(?:but|no|not|never|nothing|without|hardly|cannot|\w+n['\u2019]t)\b", re.I)
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+")


def lessons(name: str, rng: random.Random) -> list[str]:
    """A collection as short, varied texts: a label costs by the word, and teaches once."""
    texts = []
    openings: Counter[str] = Counter()
    for tweet in corpora.unlabelled(name):
        text = re.sub(r"^(?:RT )?(?:@\w+:? )+", "@user " * (rng.random() < 0.4), tweet)
        if name == "emoji-2023" and rng.random() < 0.55:
            text = EMOJI.sub(" ", text)  # so that the words must carry the label
        if len(text.split()) > LONGEST_WORDS or rng.random() < 0.08:
            text = rng.choice(SENTENCE_END.split(text))
        words = re.findall(r"[a-z']+", re.sub(r"https?://\S+|[@#]\w+", "", text.lower()))
        opening = " ".join(words[:4])
        openings[opening] += 1  # bots fill in templates
        if words and len(text.split()) <= LONGEST_WORDS + 8 and openings[opening] <= 4:
            texts.append(" ".join(text.split()))
    return list(dict.fromkeys(texts))


def hard_lessons(texts: list[str]) -> list[str]:
    """Short sentences in which a rated word is negated, or stands on each side of "but".

    Word order decides these, and they are too rare in a fair sample to teach it.
    """
    rated = {word for table in open_ratings() for word in table if word.isalpha()}
    hard, met = [], Counter[str]()
    for sentence in (s for text in texts if HARD.search(text) for s in SENTENCE_END.split(text)):
        words = re.findall(r"[a-z']+", sentence.lower().replace("\u2019", "'"))
        for at, word in enumerate(words if len(words) <= 16 else ()):
            after = [w for w in words[at + 1 : None if word == "but" else at + 4] if w in rated]
            if after and HARD.fullmatch(word) and (word != "but" or rated & set(words[:at])):
                met[case := f"{word == 'but'} {after[0]}"] += 1
                hard += [sentence] * (met[case] <= 60)
                break
    return list(dict.fromkeys(hard))


def first_queue(rng: random.Random) -> list[str]:
    collections = [(lessons(name, rng), share) for name, share in SHARES.items()]
    hard = hard_lessons([text for texts, _ in collections for text in texts])
    for texts, _ in (collections := [*collections, (hard, HARD_SHARE)]):
        rng.shuffle(texts)
    return _interleaved(collections)


def second_queue(rng: random.Random) -> list[str]:
    """Where a label teaches most: what the present model doubts or finds sarcastic, and chat."""
    texts, model = queue(0), sail.load()
    mocking = np.argsort(-model.columns(texts)["sail_sarcasm"])[: len(texts) // 20]
    unlabelled = texts[SHARDS[0] * SHARD :]
    doubt = entropy(model.predict_proba(unlabelled), axis=1)
    # Places in the first queue keep its mix of collections, and doubt moves a text forward.
    doubted = np.argsort((np.arange(len(doubt)) + len(doubt) / 10) / doubt**2)
    chat = corpora.split(corpora.extraction("train"), 8)[0].texts
    figurative = corpora.without_cues(corpora.split(corpora.figurative("train"), 6)[0]).texts
    said = corpora.split(corpora.isarcasm("train"), 6)[0].texts
    suspects = [texts[row] for row in mocking]
    rng.shuffle(suspects)
    return _interleaved(
        [
            ([unlabelled[row] for row in doubted], 0.58),
            (suspects, 0.14),
            (chat, 0.12),
            (figurative + said + _spliced(figurative, chat + said, rng), 0.16),
        ]
    )


def _spliced(figurative: list[str], foils: list[str], rng: random.Random) -> list[str]:
    """Parts of figurative tweets, alone or joined to parts of others, to show which part mocks."""

    def cut(text: str) -> tuple[list[str], list[str]]:
        words = text.split()
        stops = [at for at, word in enumerate(words[:-1], 1) if word[-1] in ".,!?"]
        at = rng.choice(stops) if stops and rng.random() < 0.6 else rng.randint(0, len(words))
        return words[:at], words[at:]

    texts = []
    for text in rng.choices(figurative, k=8 * len(figurative)):
        start, end = cut(text)
        other_start, other_end = cut(rng.choice(rng.choice((figurative, foils, foils))))
        texts.append(
            rng.choice((start, end, start + other_end, start + other_end, other_start + end))
        )
    return [" ".join(words) for words in texts if 3 <= len(words) <= LONGEST_WORDS]


def _interleaved(collections: list[tuple[list[str], float]]) -> list[str]:
    turns = [(at / share, text) for texts, share in collections for at, text in enumerate(texts)]
    return list(dict.fromkeys(text for _, text in sorted(turns)))


def folder_of(teacher: int) -> Path:
    return corpora.BUILD / f"taught-{teacher}"


def queue(teacher: int) -> list[str]:
    path = folder_of(teacher) / "queue.json"
    if not path.exists():
        texts = (first_queue, second_queue)[teacher](random.Random(0))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(texts))
    return list(json.loads(path.read_text()))
