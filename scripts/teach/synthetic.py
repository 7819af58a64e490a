"""Synthetic examples, which are put together by rule from labelled clauses and rated words.

They carry what the posts teach of a few words to all the others: negation, contrast, hashtags,
emoji, idioms, praise of ordinary things, and names that are made of loaded words.
"""

import random
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sail._core.arrays import Floats
from sail.strength.model import StrengthModel
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import TAGS
from scripts import corpora
from scripts.corpora import CLASSES
from scripts.language.idioms import idioms
from scripts.teach.grades import VALENCE_PER_POINT, graded_sentences, graded_words
from scripts.teach.labels import training_tweets
from scripts.teach.posts import training_posts
from scripts.teach.ratings import open_ratings, slang
from scripts.teach.retyping import retyped, shorthand
from scripts.teach.words import Words

ROUNDS = 4000
COMMON_WORDS = 12_000
PLAIN_VALENCE = 1.0  # A noun that is rated nearer to zero names an ordinary thing.
CLEAR_GRADE = 0.8
SARCASM_TAGS = ("#sarcasm", "#sarcasm", "#not", "#sarcastic", "#irony", "#yeahright", "/s")
DENIALS = {  # of a bad word, by its ARK tag
    "A": ("not {}", "Not {}", "it's not {}", "it wasn't {}", "it isn't {}", "never {}"),
    "N": ("no {}", "not a single {}", "without any {}", "never had a {}", "zero {}"),
    "V": ("doesn't {}", "it did not {}", "never {}"),
}
FAINT_PRAISE = (  # of a good adjective
    *("not {}", "it isn't {}", "it was never {}", "hardly {}", "far from {}", "anything but {}"),
    *("not exactly {}", "not what I'd call {}", "I wouldn't say it's {}", "I don't think it's {}"),
    *("nothing about it is {}", "nothing {} about this", "none of it was {}", "not even {}"),
    *("less than {}", "no longer {}", "can't say it was {}", "it used to be {}", "not very {}"),
)
VERDICTS = (  # of an adjective on a thing
    *("{} {}", "what a {} {}", "such a {} {}", "that's a {} {}", "this is a really {} {}"),
    *("wow, {} {}", "{} {}, as always", "I got a {} {} today", "you have a {} {}"),
)
THANKS = ("thanks for the {} {}", "thank you for a {} {}", "love the {} {}", "cheers, {} {}")
# Negating these words is no good news.
RUDE = re.compile("no$|fuck|shit|damn|hell|ass|bitch|wtf|stop|miss|sorry")
PLAIN_CLAUSE = re.compile(r"[A-Za-z][A-Za-z', ]{8,60}[.!]?")
WORD_OF_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?= [A-Z][a-z])")


class Example(NamedTuple):
    text: str
    valence: float  # from -4 to 4
    sarcasm: float = 0.0


def polarity_of(valences: Floats) -> Floats:
    """The probabilities of negative, neutral and positive for texts of these valences."""
    clipped = valences.clip(-2.5, 2.5)
    return softmax(np.c_[-clipped, 1.6 - np.abs(clipped), clipped], axis=1)


def synthetic_examples(words: Words) -> list[Example]:
    rng, clauses = random.Random(0), _clauses()
    vader = open_ratings()[0]
    rated = {word: vader[word] for word in words.spellings[:COMMON_WORDS] if word in vader}
    polar = {word: value for word, value in rated.items() if abs(value) >= 1.3 and word.isalpha()}
    examples = [
        *_single_terms(words),
        *_terms_in_context(polar, clauses["neutral"], rng),
        *_negated_words(polar, clauses["neutral"], rng),
        *_verdicts_on_things(words, rng),
        *_joined_clauses(clauses, rng),
        *_loaded_names(list(polar), rng),
    ]
    graded = graded_sentences()
    examples = [example for example in examples if example.text not in graded]
    return [example for example in examples if not corpora.is_held_out(example.text)]


def _clauses() -> dict[str, list[str]]:
    """Short, plain texts of each class."""
    rows = [(post.text, post.label) for post in training_posts() if not post.sarcastic]
    texts, polarity, sarcasm, _ = training_tweets()
    clear = np.flatnonzero((polarity.max(1) > 0.8) & (sarcasm == 0))
    rows += [(texts[row], CLASSES[polarity[row].argmax()]) for row in clear]
    rows = [row for row in rows if PLAIN_CLAUSE.fullmatch(row[0]) and "but" not in row[0]]
    return {name: [text.rstrip(".!") for text, label in rows if label == name] for name in CLASSES}


def _single_terms(words: Words) -> Iterator[Example]:
    listed = slang() | idioms()
    for rank, (term, valence) in enumerate(zip(words.spellings, words.valences, strict=True)):
        if term in listed or (term.isalpha() and (rank < COMMON_WORDS or abs(valence) > 1)):
            yield Example(term, 1.2 * valence)


def _beside(text: str, neutral: list[str], rng: random.Random) -> str:
    """The text, either alone or beside a neutral clause."""
    return rng.choice(("{1}", "{0}, {1}", "{1}. {0}")).format(rng.choice(neutral), text)


def _terms_in_context(
    polar: dict[str, float], neutral: list[str], rng: random.Random
) -> Iterator[Example]:
    emoji = {term: valence for term, valence in slang().items() if not term.isascii()}
    faces = list((StrengthModel.bundled().lists.emoticons | emoji).items())
    for face, valence in rng.choices(faces, k=ROUNDS):
        typed = face if face.isascii() else face * rng.choice((1, 1, 2, 3))
        yield Example(f"{rng.choice(neutral)} {typed}", 0.9 * valence)
    for word, valence in rng.choices(list(polar.items()), k=ROUNDS):
        yield Example(f"{rng.choice(neutral)} #{word}", 0.75 * valence)
    for term, valence in 2 * list((slang() | idioms()).items()):
        yield Example(_beside(term, neutral, rng), valence)


def _tags(words: list[str]) -> dict[str, str]:
    """The ARK tag that each word gets by itself."""
    tokens = preprocess(as_batch(words), english())
    tags = [TAGS[tag] for tag in tokens.items["tag"][tokens.first[:-1]]]
    return dict(zip(words, tags, strict=True))


def _negated_words(
    polar: dict[str, float], neutral: list[str], rng: random.Random
) -> Iterator[Example]:
    """Common words come up most, and each is negated in a way that suits its part of speech."""
    tagged = [(word, tag) for word, tag in _tags(list(polar)).items() if not RUDE.match(word)]
    good = [word for word, tag in tagged if polar[word] > 0 and tag == "A"]
    for word in rng.choices(good, k=ROUNDS):
        yield Example(_beside(rng.choice(FAINT_PRAISE).format(word), neutral, rng), -1.8)
    bad = [(word, tag) for word, tag in tagged if polar[word] < 0 and tag in DENIALS]
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(bad))))
    for word, tag in rng.choices(bad, cum_weights=weights, k=ROUNDS):
        denial = rng.choice(DENIALS["A" if word.endswith("ed") else tag]).format(word)
        denial += rng.choice(("", "", "", " at all", " so far", " for once"))
        yield Example(_beside(denial, neutral, rng), 1.4)


def _verdicts_on_things(words: Words, rng: random.Random) -> Iterator[Example]:
    """Praise of any ordinary thing is sincere, even of one that sarcastic posts often name."""
    common = zip(words.spellings[:COMMON_WORDS], words.valences, strict=False)
    plain = [word for word, valence in common if word.isalpha() and abs(valence) < PLAIN_VALENCE]
    things = [word for word, tag in _tags(plain).items() if tag == "N"]
    graded = {word: grade for kind, word, grade in graded_words() if kind == "adjective"}
    good = [word for word, grade in graded.items() if grade >= CLEAR_GRADE]
    bad = [word for word, grade in graded.items() if grade <= -CLEAR_GRADE]
    for thing in things:
        for frames, adjectives in ((VERDICTS, good), (THANKS, good), (VERDICTS, bad)):
            adjective = rng.choice(adjectives)
            text = re.sub(r"\ba (?=[aeiou])", "an ", rng.choice(frames).format(adjective, thing))
            yield Example(retyped(text, rng), VALENCE_PER_POINT * graded[adjective])


def _joined_clauses(clauses: dict[str, list[str]], rng: random.Random) -> Iterator[Example]:
    for turn in range(ROUNDS):
        negative, neutral, positive = (rng.choice(clauses[name]) for name in CLASSES)
        sign, own, other = rng.choice(((1, positive, negative), (-1, negative, positive)))
        but = rng.choice((" but ", " but ", ", but ", ". But ", " BUT ", " But "))
        yield Example(other + but + own[0].lower() + own[1:], 1.4 * sign)
        yield Example(". ".join(rng.sample([neutral, own], 2)), 2 * sign)
        yield Example(shorthand(other, rng), -2.5 * sign)
        yield Example(shorthand(neutral, rng), 0)
        if turn % 3 == 0:
            mocked = rng.choice((positive, positive, neutral))
            yield Example(f"{mocked} {rng.choice(SARCASM_TAGS)}", -2.5, sarcasm=1)


def _loaded_names(polar: list[str], rng: random.Random) -> Iterator[Example]:
    """A post keeps its label when a loaded word takes the place of part of a name."""
    named = [
        p for p in training_posts() if p.kind == "loaded-names" and WORD_OF_NAME.search(p.text)
    ]
    for post in rng.choices(named, k=ROUNDS):
        renamed = WORD_OF_NAME.sub(rng.choice(polar).capitalize(), post.text, count=1)
        yield Example(renamed, 2.5 * (CLASSES.index(post.label) - 1), post.sarcastic)
