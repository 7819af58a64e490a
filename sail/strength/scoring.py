"""The rules that turn listed strengths into a word's, a sentence's and a text's."""

import math

import numpy as np

from sail._core.arrays import Floats, Ints, Record, Records
from sail._core.kernel import kernel, step
from sail.strength.lists import MAX_VALENCE
from sail.strength.words import Applied, ListedWords, Role
from sail.text.keys import MISSING

HALF = 0.5001  # added before rounding down; the excess covers the error of float32
_SIGNS = np.array([1, -1])
_STRONG = 2.0  # the valence of a word of strength 3
USUAL_LENGTH = 20.0  # tokens
_NEVER_NEUTRAL = Role.BOOSTER | Role.NEGATOR | Role.FACE


@step
def _raised(word: Record, size: float, amount: float, rule: int) -> float:
    """Return a word's size after a rule adds to it. A word of a size below 1 gains less."""
    if amount != 0:
        word.applied |= rule
    return max(size + amount * min(size, 1.0), 0.0)


@step
def _rate_word(
    word: Record, valence: float, boost: float, previous: float, negated: bool, rules: Record
) -> None:
    """Rate a sentiment word, given its boosters, the word before it and any negator."""
    is_word = word.role & Role.FACE == 0
    size = _raised(word, abs(valence), boost * rules.boosters, Applied.BOOSTERS.value)
    if word.role & Role.STRETCHED:
        size = _raised(word, size, rules.repeated_letters, Applied.REPEATED_LETTERS.value)
    if is_word and word.role & Role.SHOUTED:
        size = _raised(word, size, rules.capitals, Applied.CAPITALS.value)
    if previous * valence > 0 and min(abs(previous), abs(valence)) >= _STRONG:
        size = _raised(word, size, rules.consecutive, Applied.CONSECUTIVE.value)
    if negated and is_word:
        word.applied |= Applied.NEGATION
        size *= rules.negated_positive if valence > 0 else rules.negated_negative
        valence = -valence
    word.positive = size if valence > 0 else 0.0
    word.negative = size if valence < 0 else 0.0


@step
def _exclaim(mark: Record, last: Record, rules: Record) -> None:
    """An exclamation mark is positive itself, and strengthens the last sentiment word.

    Energy reads as positive, so a negative word is strengthened only from close by.
    """
    repeated = mark.role & Role.REPEATED_MARK != 0
    amount = rules.repeated_punctuation if repeated else rules.single_exclamation
    rule = Applied.REPEATED_PUNCTUATION.value if repeated else Applied.SINGLE_EXCLAMATION.value
    if last.negative > 0 and mark.place - last.place - last.length <= rules.punctuation_reach:
        last.negative = _raised(last, last.negative, amount, rule)
    elif last.positive > 0:
        last.positive = _raised(last, last.positive, amount, rule)
    mark.positive = max(mark.positive, rules.exclamation)
    if rules.exclamation > 0:
        mark.applied |= Applied.EXCLAMATION


@step
def _rate_neutral(word: Record, rules: Record) -> None:
    """People take energy for positive where nothing says otherwise: "heyyy"."""
    emphasised = word.role & (Role.STRETCHED | _NEVER_NEUTRAL) == Role.STRETCHED
    if emphasised and rules.emphasised_neutral > 0:
        word.positive = rules.emphasised_neutral
        word.applied = Applied.EMPHASISED_NEUTRAL.value


@step
def _rate_miss(word: Record, rules: Record) -> None:
    """To miss someone is both sad and loving."""
    word.positive = max(word.positive, rules.miss)
    if word.term == MISSING:
        word.negative = max(word.negative, 1.0)
    word.applied |= Applied.MISS


@step
def _rate_sentence(words: Records, at: int, stop: int, valences: Floats, rules: Record) -> int:
    """Rate the words of the sentence that starts ``at``, and return where it ends."""
    start, last = at, at  # the last sentiment word, if there has been one
    place = words[at].place  # of the token after the last word read
    boost = previous = 0.0
    reach = -1.0  # how many more words the last negator can pass over
    is_question = False
    while at < stop and (at == start or not words[at].role & Role.STARTS_LINE):
        word = words[at]
        word.positive, word.negative, word.applied = 0, 0, 0
        role, gap = word.role, word.place - place
        at += 1
        if gap < 0:  # inside an idiom
            continue
        place = word.place + word.length
        if gap > 0:  # unlisted words lie between this word and the last
            boost = previous = 0.0
            reach -= gap
        valence = 0.0 if word.term == MISSING else valences[word.term]
        if valence != 0:
            negated = (reach >= 0) & (role & Role.NEGATOR == 0)
            _rate_word(word, valence, boost, previous, negated, rules)
            last = at - 1
        else:
            _rate_neutral(word, rules)
        if role & Role.MISS and rules.miss and reach < 0:
            _rate_miss(word, rules)
        if role & Role.NEGATOR:
            boost, reach = 0.0, rules.negation_reach
        elif role & Role.BOOSTER:
            boost += word.boost
        elif not role & Role.SPLIT_HASHTAG:
            spent = (abs(valence) >= 1) | (role & (Role.PUNCTUATION | Role.FACE) != 0)
            boost, reach = 0.0, -1.0 if spent else reach - 1
        previous = 0.0 if word.applied & Applied.NEGATION else valence
        if (role & (Role.ENDS_SENTENCE | Role.FACE) == Role.ENDS_SENTENCE) & (word.length == 1):
            is_question = role & Role.QUESTION_MARK != 0
            if role & Role.EXCLAMATION_MARK:
                _exclaim(word, words[last], rules)
            break
    if is_question and rules.questions:
        for i in range(start, at):
            if words[i].negative > 0:
                words[i].applied |= Applied.QUESTIONS
                words[i].negative *= max(1 - rules.questions, 0.0)
    return at


@step
def _pool(words: Records, start: int, stop: int, mean: bool) -> tuple[float, float, float, float]:
    """Return a sentence's positive and negative sizes, and its words' summed squared sizes."""
    positive = negative = positives = negatives = positive_sum = negative_sum = 0.0
    n = 0
    for i in range(start, stop):
        up, down = words[i].positive, words[i].negative
        positive, negative = max(positive, up), max(negative, down)
        positives, negatives = positives + up * up, negatives + down * down
        positive_sum, negative_sum = positive_sum + up, negative_sum + down
        n += up + down > 0
    if mean and n:
        positive, negative = positive_sum / n, negative_sum / n
    return positive, negative, positives, negatives


@step
def _accumulated(size: float, squares: float, rules: Record) -> float:
    """The other words of the same sign add a share of their squared sizes to the strongest."""
    return math.sqrt(size * size + rules.accumulation * max(squares - size * size, 0.0))


@step
def rate_text(
    words: Records, start: int, stop: int, n_tokens: int, valences: Floats, rules: Record
) -> tuple[float, float]:
    """Rate a text's words, and return its positive and negative strengths, unrounded."""
    positive = negative = positives = negatives = 0.0
    n, at = 0, start
    while at < stop:
        end = _rate_sentence(words, at, stop, valences, rules)
        up, down, ups, downs = _pool(words, at, end, rules.over_words != 0)
        positives, negatives, n, at = positives + ups, negatives + downs, n + 1, end
        if rules.over_sentences:
            positive, negative = positive + (up - positive) / n, negative + (down - negative) / n
        else:
            positive, negative = max(positive, up), max(negative, down)
    up, down = _accumulated(positive, positives, rules), _accumulated(negative, negatives, rules)
    kept = 1 / (1 + rules.dilution * max(math.sqrt(n_tokens / USUAL_LENGTH) - 1, 0.0))
    positive = kept * max(up - rules.opposition * down, 0.0)
    negative = kept * max(down - rules.opposition * up, 0.0)
    return 1 + min(positive, MAX_VALENCE), 1 + min(negative, MAX_VALENCE)


@kernel
def _rate_texts(
    words: Records, first: Ints, n_tokens: Ints, valences: Floats, settings: Records, out: Floats
) -> None:
    for text in range(len(n_tokens)):
        out[text, 0], out[text, 1] = rate_text(
            words, first[text], first[text + 1], n_tokens[text], valences, settings[0]
        )


def rate(words: ListedWords, valences: Floats, settings: Records) -> Floats:
    """Complete ``words``, and return each text's two strengths as unrounded sizes."""
    sizes = np.empty((len(words.n_tokens), 2))
    _rate_texts(*words, valences, settings, sizes)
    return sizes


@step
def _share_out(words: Records, negative: bool, size: float, strengths: Floats) -> None:
    """Give one text's tokens their strengths. The strongest gets the text's, and none gets more."""
    sign = -1.0 if negative else 1.0
    strongest, top = MISSING, 1.0
    for word in words:
        own = 1.0 + (word.negative if negative else word.positive)
        strengths[word.place] = sign * min(own, size)
        strongest, top = word.place if own > top else strongest, max(own, top)
    if strongest != MISSING:
        strengths[strongest] = sign * size


@kernel
def rate_tokens(
    words: Records,
    first: Ints,
    first_token: Ints,
    valences: Floats,
    settings: Records,
    values: Floats,
    rows: Ints,
) -> None:
    """Write each token's positive and negative strength to these two ``rows`` of ``values``."""
    positives, negatives = values[rows[0]], values[rows[1]]
    for token in range(first_token[-1]):
        positives[token], negatives[token] = 1, -1
    for text in range(len(first) - 1):
        start, stop, token = first[text], first[text + 1], first_token[text]
        n_tokens = first_token[text + 1] - token
        positive, negative = rate_text(words, start, stop, n_tokens, valences, settings[0])
        _share_out(words[start:stop], False, positive, positives[token:])
        _share_out(words[start:stop], True, negative, negatives[token:])


def rounded(strengths: Floats) -> Ints:
    """Round sizes as they are reported: to whole numbers, with the second one negative."""
    return (strengths + HALF).astype(np.int64) * _SIGNS
