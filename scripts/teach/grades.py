"""Short sentences that teach degrees, such as that "good" is below "wonderful".

They are put together by rule from the model-labelled words in ``teaching/grades.txt``.
"""

import random

from scripts import corpora
from scripts.teach.posts import TEACHING

SENTENCES_PER_WORD = 60
THINGS = (
    *("the food", "the service", "the film", "the game", "this app", "the hotel", "the show"),
    *("my day", "the weather", "the flight", "this book", "the ending", "the update", "it", "that"),
)
FRAMES = {
    "adjective": (
        *("{word}", "{word}", "{word}", "{thing} is {word}", "{thing} was {word}"),
        *("{thing} was {word}", "I thought {thing} was {word}", "{word} stuff", "{word} day"),
    ),
    "feeling": ("{word}", "I'm {word}", "I am {word} about {thing}", "feeling {word} today"),
    "verb": ("I {word} {thing}", "I {word} this", "we {word} {thing}"),
}
# What each word or mark multiplies an intensity by.
DEGREES = {"pretty ": 0.85, "kind of ": 0.65, "very ": 1.25, "really ": 1.25, "absolutely ": 1.4}
ENDINGS = {"": 1.0, ".": 1.0, "!": 1.12, "!!!": 1.25}
MAX_INTENSITY = 1.95
VALENCE_PER_POINT = 2.4  # Valence runs from -4 to 4, and intensity from -2 to 2.


def graded_words() -> list[tuple[str, str, float]]:
    """Return each word's kind, the word, and its intensity from -2 to 2."""
    lines = map(str.split, (TEACHING / "grades.txt").read_text("utf-8").splitlines())
    return [(kind, word, float(grade)) for kind, grade, *words in lines for word in words]


def graded_sentences() -> dict[str, float]:
    """Return each sentence with its intensity, from -2 to 2."""
    rng, sentences = random.Random(0), list[tuple[str, float]]()
    for kind, word, grade in graded_words():
        sentences.append((word, grade))
        sentences += [_sentence(word, kind, grade, rng) for _ in range(SENTENCES_PER_WORD)]
    return {text: intensity for text, intensity in sentences if not corpora.is_held_out(text)}


def _sentence(word: str, kind: str, intensity: float, rng: random.Random) -> tuple[str, float]:
    degree, ending = rng.choice(["", "", "", "", "", *DEGREES]), rng.choice(["", *ENDINGS])
    if kind == "verb" and degree in ("pretty ", "very "):
        degree = ""
    text = rng.choice(FRAMES[kind]).format(word=degree + word, thing=rng.choice(THINGS)) + ending
    if rng.random() < 0.5:
        text = text[0].upper() + text[1:]
    intensity *= DEGREES.get(degree, 1) * ENDINGS[ending]
    return text, max(-MAX_INTENSITY, min(intensity, MAX_INTENSITY))
