"""A user's own words, which override what every lexicon says of them.

Each is read as a *stand-in*: a plain word of the same valence. So negation, boosters and contrast
act on it as on any word, in any model, and nothing needs retraining.
"""

from collections.abc import Mapping
from numbers import Real

import numpy as np

from sail._core.arrays import Ints, Keys, Records
from sail._core.errors import SailError
from sail._core.kernel import kernel, step
from sail.text.batch import as_batch
from sail.text.keys import (
    MISSING,
    Index,
    build_index,
    find,
    pair,
    rows_of,
)
from sail.text.language import Language
from sail.text.names import is_name, spelled_keys
from sail.text.phrases import fold_keys
from sail.text.preprocess import negate, term_keys
from sail.text.tokenizer import scan
from sail.text.tokens import LINK_FORM, MENTION_FORM, Flag, Kind, Tokens

# One word for each valence from -4 to 4, in the order in which the taught lexicon rates them.
STAND_INS = ("horrendous", "bad", "dull", "messy", "item", "adequate", "decent", "good", "superb")
# A model keeps its own stand-ins. Those of formats 1 and 2, which do not list them, had these.
FORMAT_2_STAND_INS = (
    "terrible",
    "bad",
    "dull",
    "messy",
    "unit",
    "handy",
    "decent",
    "good",
    "exquisite",
)
MAX_VALENCE = len(STAND_INS) // 2
MAX_WORDS = 12


class Overrides:
    def __init__(
        self, words: Mapping[str, float], language: Language, stand_ins: tuple[str, ...]
    ) -> None:
        self.words = {term: _checked(term, valence) for term, valence in words.items()}
        # The hashtag of a term has no say beside the term, unless it is listed too.
        entries = {f"#{term.replace(' ', '')}": 0.0 for term in words if term[0].isalpha()}
        entries = dict(reversed([*entries.items(), *self.words.items()]))
        self.language = language.with_words(w for term in words for w in term.split())
        keys, first = _term_words(list(entries), self.language)
        self._longest = int(np.diff(first).max())
        if self._longest > MAX_WORDS:
            raise SailError(f"A term of your own may have at most {MAX_WORDS} words.")
        self._index = build_index(fold_keys(keys, first))
        valences = np.array(list(entries.values()))
        levels = np.sign(valences) * np.maximum(1, np.floor(np.abs(valences) + 0.5))
        self._keys = term_keys(stand_ins, language)[levels.astype(int) + MAX_VALENCE]
        self._rows = rows_of(language.vocabulary.rows, self._keys)

    def apply(self, tokens: Tokens) -> Tokens:
        items, first = tokens.items, tokens.first
        spelled = spelled_keys(tokens)
        n = _replace(items, first, spelled, self._index, self._longest, self._keys, self._rows)
        tokens = tokens._replace(items=items[:n])
        negate(tokens, self.language)  # "no worries", as one term, negates nothing
        return tokens


def for_any_name(term: str) -> str:
    """The term as sail 0.2 read it: each mention or link in it stood for all of them."""
    tokens = scan(as_batch([term]))
    spans = tokens.spans().tolist()
    for at in np.flatnonzero(is_name(tokens))[::-1]:
        term = term[: spans[at][0]] + tokens.form(at) + term[spans[at][1] :]
    return term


def _term_words(terms: list[str], language: Language) -> tuple[Keys, Ints]:
    """As ``Language.term_words``, but a mention or a link matches only itself.

    The two placeholders, ``@user`` and ``http://link``, match every mention and every link.
    """
    keys, first = language.term_words(terms)
    placeholders = scan(as_batch([MENTION_FORM, LINK_FORM]))
    shared, spelled_placeholders = placeholders.items["key"], spelled_keys(placeholders)
    spelled = []
    for _, chunk in as_batch(terms).chunks():
        tokens = scan(chunk)
        spelled.append(spelled_keys(tokens)[is_name(tokens)])
    own, named = np.concatenate(spelled), np.isin(keys, shared)
    keys[named] = np.where(np.isin(own, spelled_placeholders), keys[named], own)
    return keys, first


def _checked(term: object, valence: object) -> float:
    if not isinstance(term, str) or not term.strip():
        raise SailError(f"A term of your own must be a word or phrase, not {term!r}.")
    if not isinstance(valence, Real) or not abs(float(valence)) <= MAX_VALENCE:
        raise SailError(f"The valence of {term!r} is {valence!r}: give a number from -4 to 4.")
    return float(valence)


@step
def _longest_match(
    items: Records, spelled: Keys, start: int, stop: int, index: Index
) -> tuple[int, int]:
    """The entry of the longest listed term from ``start``, and where it ends."""
    entry, end = MISSING, start + 1
    exact, general = spelled[start], items[start].key
    for i in range(start, stop):
        if i > start:
            exact, general = pair(exact, spelled[i]), pair(general, items[i].key)
        found = find(index, exact)
        if found == MISSING and general != exact:
            found = find(index, general)
        if found != MISSING:
            entry, end = found, i + 1
    return entry, end


@kernel
def _replace(
    items: Records, first: Ints, spelled: Keys, index: Index, longest: int, keys: Keys, rows: Ints
) -> int:
    """Make each listed term one token that reads as its stand-in; say how many tokens are left."""
    n = i = 0
    for text in range(len(first) - 1):
        stop, first[text] = first[text + 1], n
        head, head_end = 0, 0  # of the latest multi-word expression
        while i < stop:
            entry, end = _longest_match(items, spelled, i, min(i + longest, stop), index)
            items[n] = items[i]
            token = items[n]
            if token.phrase_length:
                head, head_end = n, i + token.phrase_length
            if entry != MISSING:
                token.key, token.word, token.end = keys[entry], rows[entry], items[end - 1].end
                token.kind = Kind.WORD if token.kind != Kind.HASHTAG else Kind.HASHTAG
                token.flags &= ~Flag.IN_PHRASE.value
                if i < head_end:
                    items[head].phrase, items[head].phrase_length = 0, 0
            n, i = n + 1, end
    first[len(first) - 1] = n
    return n
