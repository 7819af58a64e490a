"""Lessons that are put together by rule, for what is too rare in tweets or beyond the teacher.

They cost the teacher nothing: their parts are texts and words that it has already labelled.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from scipy.special import softmax

from sail._core.arrays import Floats
from sail.strength.model import StrengthModel
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import TAGS
from scripts.language.idioms import idioms
from scripts.teach.ratings import open_ratings
from scripts.teach.shorthand import shorthand
from scripts.teach.situations import BAD_EVENTS, CHEERS, GOOD_EVENTS, praised
from scripts.teach.words import Words

SARCASM_TAGS = ("#sarcasm", "#sarcasm", "#not", "#sarcastic", "#irony", "#yeahright", "/s")
MOCKED = np.array([1.5, -1.0, -1.0, 3.0])
PRAISE = (  # of an event; if that is a bad one, it mocks
    *("oh {1}, {0}", "oh {1}, {0}", "{1}, {0}", "{1}. {0}", "{0}. Just {1}", "{0}, how {1}"),
    *("I love it when {0}", "love it when {0}", "I just love how {0}", "gotta love it when {0}"),
    *("so glad {0}", "it's always {1} when {0}"),
)
DENIALS = {  # by ARK tag
    "A": (
        "not {}",
        "Not {}",
        "it's not {}",
        "it wasn't {}",
        "it isn't {}",
        "never {}",
        "not too {}",
    ),
    "N": ("no {}", "not a single {}", "without any {}", "never had a {}", "zero {}"),
    "V": ("doesn't {}", "it did not {}", "never {}"),
}
FAINT_PRAISE = (  # of a good adjective
    *("not {}", "it isn't {}", "it was never {}", "hardly {}", "far from {}", "anything but {}"),
    *("not exactly {}", "not what I'd call {}", "I wouldn't say it's {}", "I don't think it's {}"),
    *("nothing about it is {}", "nothing {} about this", "none of it was {}", "not even {}"),
    *("less than {}", "no longer {}", "can't say it was {}", "it used to be {}", "not very {}"),
)
RUDE = re.compile("no$|fuck|shit|damn|hell|ass|bitch|wtf|stop|miss|sorry")  # they deny nothing bad
NEGATIVE, NEUTRAL, POSITIVE = range(3)
_PLAIN = re.compile(r"[A-Za-z][A-Za-z', ]{8,50}[.!]?")

Drill = tuple[str, Floats]  # a text, and logits as the teacher gives them


def of_valence(valence: float) -> Floats:
    """From -4 to 4."""
    size = min(abs(valence), 3)
    return np.array([-np.sign(valence) * size, 1.4 - size, np.sign(valence) * size, -3.0])


def drills(texts: list[str], logits: Floats, words: Words, n: int) -> Iterator[Drill]:
    """About ``n`` of each kind."""
    rng, chances = random.Random(0), softmax(logits[:, :-1], axis=1)
    plain = [row for row, text in enumerate(texts) if _PLAIN.fullmatch(text) and "but" not in text]
    clear = [[row for row in plain if chances[row, label] > 0.7] for label in range(3)]

    def clause(label: int) -> Drill:
        row = rng.choice(clear[label])
        return texts[row].rstrip(".!"), logits[row]

    vader = open_ratings()[0]
    polar = [w for w in words.spellings[:12_000] if abs(vader.get(w, 0)) >= 1.5 and w.isalpha()]
    lists = StrengthModel.bundled().lists
    faces = list((lists.emoji | lists.emoticons).items())
    sayings, troubles = list(idioms().items()), _troubles(texts)
    denials = _denials([word for word in words.spellings[:6000] if vader.get(word, 0) <= -1.2], rng)
    good = [word for word in words.spellings[:5000] if vader.get(word, 0) >= 1.7]
    good = [word for word, tag in _tagged(good) if tag == "A"]
    for turn in range(n):
        for row in rng.sample(range(len(texts)), 6):
            yield shorthand(texts[row], rng), logits[row]

        frame = rng.choice(("{1}", "{0}, {1}", "{1}. {0}"))
        faint = rng.choice(FAINT_PRAISE).format(rng.choice(good))
        yield frame.format(clause(NEUTRAL)[0], faint), of_valence(-1.8)

        yield praised(False, rng), MOCKED
        yield praised(True, rng), of_valence(2.5)

        side = rng.choice((NEGATIVE, POSITIVE))
        (first, _), (last, verdict) = clause(POSITIVE - side), clause(side)
        but = rng.choice((" but ", " but ", ", but ", ". But ", " BUT ", " But "))
        yield first + but + last[0].lower() + last[1:], verdict * 0.6

        before, (own, verdict) = clause(NEUTRAL)[0], clause(side)
        yield ". ".join(rng.sample([before, own], 2)), verdict * 0.85

        word = rng.choice(polar)
        yield f"{clause(NEUTRAL)[0]} #{word}", of_valence(0.75 * vader[word])

        face, valence = rng.choice(faces)
        typed = face * (1 if face.isascii() else rng.choice((1, 1, 2, 3)))
        yield f"{clause(NEUTRAL)[0]} {typed}", of_valence(0.9 * valence)

        idiom, valence = rng.choice(sayings)
        frame = rng.choice(("{1}", "{0}, {1}", "{1}. {0}"))
        yield frame.format(clause(NEUTRAL)[0], idiom), of_valence(valence)

        frame = rng.choice(("{1}", "{0}, {1}", "{1}. {0}"))
        yield frame.format(clause(NEUTRAL)[0], next(denials)), of_valence(1.3)

        for event, verdict in (
            (clause(NEGATIVE)[0], MOCKED),
            (clause(POSITIVE)[0], of_valence(3)),
            (rng.choice(BAD_EVENTS), MOCKED),
            (rng.choice(GOOD_EVENTS), of_valence(3)),
        ):
            said = event[0].lower() + event[1:]
            praise = rng.choice(PRAISE).format(said, rng.choice(CHEERS))
            yield praise[0].upper() + praise[1:], verdict

        for event in (clause(POSITIVE)[0], clause(NEUTRAL)[0], rng.choice(GOOD_EVENTS)):
            yield f"{event} #{rng.choice(('so', 'so', ''))}{rng.choice(good)}", of_valence(2.5)

        if turn % 3 == 0:
            mocked = clause(rng.choice((POSITIVE, POSITIVE, NEUTRAL)))[0]
            yield f"{mocked} {rng.choice(SARCASM_TAGS)}", np.array([2.0, -0.5, -1.5, 4.0])
            absent = " and ".join(f"no {noun}" for noun in rng.sample(troubles, rng.choice((1, 2))))
            yield (
                f"{clause(NEUTRAL)[0]}{rng.choice((', ', ' with ', '. '))}{absent}",
                of_valence(1.3),
            )


def _tagged(words: list[str]) -> list[tuple[str, str]]:
    tokens = preprocess(as_batch(words), english())
    tags = tokens.items["tag"][tokens.first[:-1]]
    return [(word, TAGS[tag]) for word, tag in zip(words, tags, strict=True)]


def _denials(bad: list[str], rng: random.Random) -> Iterator[str]:
    """Bad words, the commoner the more often, negated in a way that suits their part of speech."""
    usable = [(word, DENIALS[tag]) for word, tag in _tagged(bad) if tag in DENIALS]
    usable = [(word, frames) for word, frames in usable if not RUDE.match(word)]
    weights = list(accumulate(1 / (rank + 5) for rank in range(len(usable))))
    while True:
        ((word, frames),) = rng.choices(usable, cum_weights=weights)
        frame = rng.choice(DENIALS["A"] if word.endswith("ed") else frames)
        yield frame.format(word) + rng.choice(("", "", "", " at all", " so far", " for once"))


def _troubles(texts: list[str]) -> list[str]:
    """The bad things of which people say that there are none."""
    bad = open_ratings()[3]
    counts = Counter(re.findall(r"\bno (\w+[^s\W]s)\b", " ".join(texts).lower()))
    return [noun for noun in counts if noun in bad]
