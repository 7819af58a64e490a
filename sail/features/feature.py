"""Features and their names. A feature is a statistic of a rating over some of a text's tokens."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from sail.scorers.base import Rating
from sail.text.tokens import TAGS, Flag, Kind

# A token's marks have one bit for its tag, one for its kind and one for each of its flags.
KIND_SHIFT = len(TAGS)
FLAG_SHIFT = KIND_SHIFT + len(Kind)

TAG_SELECTORS = (
    *("nouns", "pronouns", "proper nouns", "possessive nouns", "possessive proper nouns", "verbs"),
    *("adjectives", "adverbs", "interjections", "determiners", "prepositions", "conjunctions"),
    *("particles", "existentials", "topic hashtags", "mentions", "discourse markers", "links"),
    *("faces", "numerals", "punctuation tags", "other tags", "nominal contractions"),
    *("proper contractions", "existential contractions"),
)
ALL, IN_PHRASE, NEGATED, FROM_HASHTAG = "all", "expressions", "negated words", "hashtag words"
SELECTORS = {
    ALL: 0,
    **{name: 1 << tag for tag, name in enumerate(TAG_SELECTORS)},
    IN_PHRASE: Flag.IN_PHRASE << FLAG_SHIFT,
    NEGATED: Flag.NEGATED << FLAG_SHIFT,
    FROM_HASHTAG: Flag.FROM_HASHTAG << FLAG_SHIFT,
    "capitalised words": Flag.CAPITALISED << FLAG_SHIFT,
    "words with an inner capital": Flag.INNER_CAPITAL << FLAG_SHIFT,
    "words in capitals": Flag.ALL_CAPITALS << FLAG_SHIFT,
    "elongated words": Flag.ELONGATED << FLAG_SHIFT | 1 << KIND_SHIFT + Kind.WORD,
    "punctuation": 1 << KIND_SHIFT + Kind.PUNCTUATION,
    "emoticons": 1 << KIND_SHIFT + Kind.EMOTICON,
    "emoji": 1 << KIND_SHIFT + Kind.EMOJI,
}


class Statistic(IntEnum):
    COUNT = 0
    MINIMUM = 1
    MAXIMUM = 2
    AMPLITUDE = 3  # the rating farthest from zero, with its sign
    SUM = 4
    MEAN = 5
    RANGE = 6
    DEVIATION = 7
    VARIANCE = 8


class Span(IntEnum):
    """A part of a text. Most come in pairs: the tokens before a cut, and those from it on."""

    WHOLE = 0
    PREFIX_2 = 1
    SUFFIX_2 = 2
    PREFIX_3 = 3
    SUFFIX_3 = 4
    BEFORE_LAST_CLAUSE = 5
    LAST_CLAUSE = 6
    BEFORE_BUT = 7
    AFTER_BUT = 8
    BEFORE_TAIL = 9
    TAIL = 10
    BEFORE_TURN = 11
    AFTER_TURN = 12
    BEFORE_TARGET = 13
    TARGET = 14
    AFTER_TARGET = 15
    # The three above are for a marked phrase. These are for a target's first mention.
    TARGET_CLAUSE = 16
    CLAUSE_BEFORE_TARGET = 17
    CLAUSE_AFTER_TARGET = 18
    NEAR_TARGET = 19


CUT_SPANS = tuple(span for span in Span if Span.WHOLE < span < Span.BEFORE_TARGET)


class Form(IntEnum):
    """How a feature joins its two measures, ``a`` and ``b``."""

    PLAIN = 0  # a
    NORMALISED = 1  # a / b
    SHIFT = 2  # a - b
    TOTAL = 3  # a + b
    CLASH = 4  # the lesser of how positive a is and how negative b is: "love being ignored"


_STATISTIC_WORDS = (
    *("count of {}", "lowest {}", "highest {}", "strongest {}", "total {}", "mean {}"),
    *("range of {}", "spread of {}", "variance of {}"),
)
_SPAN_WORDS = (
    *("", "before the last 2 tokens", "in the last 2 tokens", "before the last 3 tokens"),
    *("in the last 3 tokens", "before the last clause", "in the last clause", 'before "but"'),
    *('after "but"', "before the closing hashtags and emoji", "in the closing hashtags and emoji"),
    *("before the turn", "after the turn", "before the phrase", "in the phrase"),
    *("after the phrase", "in the target's clause", "before the target, in its clause"),
    *("after the target, in its clause", "within 3 tokens of the target"),
)
_FORM_WORDS = (
    "{}",
    "{}, as a share of the same over all",
    "{}, less {}",
    "{}, plus {}",
    "{} against {}",
)


class Measure(NamedTuple):
    """A statistic of one rating, over the tokens of a span that the selector picks."""

    rating: Rating
    statistic: Statistic
    selector: str = ALL
    span: Span = Span.WHOLE

    def __str__(self) -> str:
        lexicon, name, ngram = self.rating
        subject = name if lexicon in ("characters", name) else f"{name} ({lexicon})"
        words = [_STATISTIC_WORDS[self.statistic].format(subject)]
        if ngram == 2:
            words.append("of bigrams")
        if self.selector != ALL:
            words.append(f"among {self.selector}")
        if self.span != Span.WHOLE:
            words.append(_SPAN_WORDS[self.span])
        return " ".join(words)

    def pack(self) -> list[Any]:
        return [self.rating, self.statistic.name, self.selector, self.span.name]

    @classmethod
    def unpack(cls, packed: list[Any]) -> "Measure":
        rating, statistic, selector, span = packed
        if selector not in SELECTORS:
            raise ValueError("a feature has an unknown selector")
        return cls(Rating.unpack(rating), Statistic[statistic], selector, Span[span])


@dataclass(frozen=True, slots=True)
class Feature:
    """One measure, or two that ``form`` joins. A plain feature has ``b`` equal to ``a``."""

    family: str
    a: Measure
    b: Measure
    form: Form = Form.PLAIN

    @property
    def name(self) -> str:
        return _FORM_WORDS[self.form].format(self.a, self.b)

    @property
    def lexicon(self) -> str:
        return self.a.rating.lexicon

    @property
    def selector(self) -> str:
        return self.a.selector

    @property
    def statistic(self) -> str:
        return self.a.statistic.name.lower()

    @property
    def span(self) -> str:
        return self.a.span.name.lower().replace("_", " ")

    @property
    def ngram(self) -> int:
        return self.a.rating.ngram

    @property
    def normalised(self) -> bool:
        return self.form == Form.NORMALISED

    @property
    def parts(self) -> set[str]:
        """The names under which an ablation removes this feature."""
        parts = {self.family, self.lexicon}
        if self.selector in TAG_SELECTORS:
            parts.add("tags")
        if self.form == Form.CLASH or self.a.span in CUT_SPANS:
            parts.add("contrast")
        if self.a.span in (Span.PREFIX_2, Span.PREFIX_3):
            parts.add("prefix")
        if self.a.span in (Span.SUFFIX_2, Span.SUFFIX_3):
            parts.add("suffix")
        return parts

    def pack(self) -> list[Any]:
        return [self.family, self.a.pack(), self.b.pack(), self.form.name]

    @classmethod
    def unpack(cls, packed: list[Any]) -> "Feature":
        family, a, b, form = packed
        return cls(str(family), Measure.unpack(a), Measure.unpack(b), Form[form])


@dataclass(frozen=True, slots=True)
class TextFeature:
    """A feature of the text as a whole, which no statistic of its tokens gives."""

    name: str
    family: str = "similarity"
    lexicon: str = ""
    selector: str = ""
    statistic: str = ""
    span: str = "whole"
    ngram: int = 1
    normalised: bool = False

    @property
    def parts(self) -> set[str]:
        return {self.family}
