"""Finding the word behind "looove"."""

import re
from itertools import count

from sail._core.arrays import Record
from sail._core.kernel import step
from sail.text.characters import CODE, Chars, Class, class_of
from sail.text.keys import EMPTY_KEY, MISSING, Key, extend, find, finish
from sail.text.vocabulary import NAT, Vocabulary

_MOST_RUNS = 5  # later runs keep two letters, which bounds the spellings to try
_SHORTENING_COST = 4 * NAT  # "tooo" is "too", though "to" is 30 times as common
_RUN = re.compile(r"(\D)\1+")


@step
def _shortened_key(token: Record, chars: Chars, shortened: int) -> tuple[Key, int, int]:
    """Cut these runs to one letter, and others to two. Return the key, the cost and all runs."""
    state = EMPTY_KEY
    previous = run = runs = cost = 0
    for at in range(token.start, token.end):
        code = chars[at] & CODE
        if code == 0:
            continue
        run = run + 1 if code == previous and class_of(chars[at]) != Class.DIGIT else 1
        previous = code
        dropped = run > 2
        if run == 2 and runs < _MOST_RUNS:
            dropped = shortened >> runs & 1 == 1
            cost += dropped * _SHORTENING_COST
            runs += 1
        if not dropped:
            state = extend(state, code)
    return finish(state), cost, runs


@step
def respell(token: Record, chars: Chars, vocabulary: Vocabulary) -> None:
    """Give an elongated word the key and row of its likeliest known spelling, if it has one."""
    shortened, spellings, lowest = 0, 1, 1 << 30
    while shortened < spellings:
        key, cost, runs = _shortened_key(token, chars, shortened)
        word = find(vocabulary.rows, key)
        if word != MISSING and cost + vocabulary.costs[word] < lowest:
            lowest = cost + vocabulary.costs[word]
            token.key, token.word, token.shortened = key, word, shortened
        shortened, spellings = shortened + 1, 1 << runs


def respelled(form: str, shortened: int) -> str:
    """Return the spelling that a token's key stands for, from the one that was typed."""
    runs = count()
    return _RUN.sub(lambda run: run[1] * (2 - (shortened >> next(runs) & 1)), form)
