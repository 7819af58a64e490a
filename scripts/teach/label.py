"""Have the teacher label unlabelled tweets: ``python -m scripts.teach.label [--shards N]``.

Each shard is a fair sample of the whole, so stop it at any time, and run it again for more.
"""

import argparse
import json
import random
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from scripts import corpora

SHARD = 4000
FOLDER = corpora.BUILD / "taught"
# How soon each collection comes up. The emoji tweets are the most, and the least like news.
SHARES = {"pan-2019": 0.38, "pan-2022": 0.3, "emoji-2023": 0.32}
LONGEST_WORDS = 26
EMOJI = re.compile("[\u2600-\u27bf\u200d\ufe0f\U0001f000-\U0001faff]+")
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


def queue() -> list[str]:
    """Every text to label, in the order of labelling."""
    path = FOLDER / "queue.json"
    if not path.exists():
        rng = random.Random(0)
        turns = []
        for name, share in SHARES.items():
            texts = lessons(name, rng)
            rng.shuffle(texts)
            turns += [(place / share, text) for place, text in enumerate(texts)]
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([text for _, text in sorted(turns)]))
    return list(json.loads(path.read_text()))


def taught() -> tuple[list[str], NDArray[np.float32]]:
    """The texts labelled so far, and the teacher's logits for them."""
    logits = np.concatenate([np.load(path) for path in sorted(FOLDER.glob("[0-9]*.npy"))])
    return queue()[: len(logits)], logits


def main() -> None:
    from scripts.teach.teacher import ENCODER, Teacher

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--shards", type=int, default=120, help=f"of {SHARD} texts each")
    options = parser.parse_args()
    texts = queue()[: options.shards * SHARD]
    teacher = Teacher(options.encoder).tuned()
    for shard, start in enumerate(range(0, len(texts), SHARD)):
        path = FOLDER / f"{shard:04}.npy"
        if not path.exists():
            np.save(FOLDER / "part.npy", teacher.logits(texts[start : start + SHARD]))
            (FOLDER / "part.npy").replace(path)
            print(f"{start + SHARD:,} of {len(texts):,}", flush=True)


if __name__ == "__main__":
    main()
