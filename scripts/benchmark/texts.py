"""Distinct texts to time on. All come from test sets, which nothing was trained or tuned on."""

import random
from functools import cache

from scripts import corpora

EMOJI = [*"😂😭😍🔥🙏💀🎉😡", "👍🏽", "👨‍👩‍👧", "🇳🇴", "❤️"]


@cache
def real() -> list[str]:
    texts = corpora.semeval("test/Twitter201[347].tsv").texts + corpora.airline().texts
    texts = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    random.Random(0).shuffle(texts)
    return texts


def tweets(n: int) -> list[str]:
    """Real tweets while they last, then the first half of one joined to the second of another."""
    rng, texts = random.Random(0), dict.fromkeys(real()[:n])
    halves = [(w[: len(w) // 2], w[len(w) // 2 :]) for w in map(str.split, real())]
    starts, ends = ([" ".join(half) for half in side] for side in zip(*halves, strict=True))
    while len(texts) < n:
        texts[f"{rng.choice(starts)} {rng.choice(ends)}"] = None
    return list(texts)


def short(n: int) -> list[str]:
    return list(dict.fromkeys(" ".join(text.split()[-6:]) for text in tweets(2 * n)))[:n]


def long(n: int) -> list[str]:
    texts = tweets(3 * n)
    return [" ".join(texts[row::n]) for row in range(n)]


def heavy(n: int) -> list[str]:
    """With three emoji, two hashtags of up to three words, and one word in five misspelt."""
    rng = random.Random(0)
    words = [word.lower() for text in real() for word in text.split() if word.isalpha()]

    def misspelt(word: str) -> str:
        at = rng.randrange(len(word))
        return word[:at] + rng.choice("aeiouxz") + word[at:] if rng.random() < 0.2 else word

    def hashtag() -> str:
        at = rng.randrange(len(words))
        return "#" + "".join(words[at : at + rng.randint(1, 3)])

    return [
        " ".join(
            [*map(misspelt, text.split()), "".join(rng.choices(EMOJI, k=3)), hashtag(), hashtag()]
        )
        for text in tweets(n)
    ]


KINDS = {"tweets": tweets, "short": short, "long": long, "heavy": heavy}
