"""Have the teacher label unlabelled tweets: ``python -m scripts.teach.label [--shards N]``.

Each shard is a fair sample of the whole, so stop it at any time, and run it again for more.
"""

import argparse
import json
import random
import re
from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from sail.atomic import replacing
from scripts import corpora
from scripts.teach.ratings import open_ratings

SHARD = 4000
FOLDER = corpora.BUILD / "taught"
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


def queue() -> list[str]:
    """Every text to label, in the order of labelling."""
    path = FOLDER / "queue.json"
    if not path.exists():
        rng = random.Random(0)
        collections = [(lessons(name, rng), share) for name, share in SHARES.items()]
        hard = hard_lessons([text for texts, _ in collections for text in texts])
        turns = []
        for texts, share in [*collections, (hard, HARD_SHARE)]:
            rng.shuffle(texts)
            turns += [(place / share, text) for place, text in enumerate(texts)]
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(list(dict.fromkeys(text for _, text in sorted(turns)))))
    return list(json.loads(path.read_text()))


def taught() -> tuple[list[str], NDArray[np.float32]]:
    """The texts labelled so far, and the teacher's logits for them."""
    texts, paths = queue(), sorted(FOLDER.glob("*.npy"))
    labelled = [text for path in paths for text in texts[int(path.stem) * SHARD :][:SHARD]]
    return labelled, np.concatenate([np.load(path) for path in paths])


@cache
def _teacher(encoder: str) -> Any:
    from scripts.teach.teacher import Teacher

    return Teacher(encoder).tuned()


def label(shard: int, texts: list[str], encoder: str) -> None:
    logits = _teacher(encoder).logits(texts)
    with replacing(FOLDER / f"{shard:04}.npy") as file:
        np.save(file, logits)
    print(f"shard {shard}", flush=True)


def main() -> None:
    from scripts.teach.teacher import ENCODER

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--shards", type=int, default=120, help=f"of {SHARD} texts each")
    options = parser.parse_args()
    texts = queue()[: options.shards * SHARD]
    Parallel(-1, "multiprocessing", batch_size=1)(
        delayed(label)(shard, texts[start : start + SHARD], options.encoder)
        for shard, start in enumerate(range(0, len(texts), SHARD))
        if not (FOLDER / f"{shard:04}.npy").exists()
    )


if __name__ == "__main__":
    main()
