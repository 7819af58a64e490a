"""A user's own words, which override what every lexicon says of them.

Each is read as a *stand-in*: a plain word of the same valence. So negation, boosters and contrast
act on it as on any word, in any model, and nothing needs retraining.
"""

from collections.abc import Mapping
from numbers import Real

import numpy as np

from sail._core.arrays import Ints, Keys, Records
from sail._core.errors import SailError
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.text.batch import as_batch
from sail.text.keys import MISSING, rows_of
from sail.text.language import Language
from sail.text.matching import (
    LONGEST_TERM,
    Terms,
    build_terms,
    find_terms,
    joined_keys,
    room_to_match,
    starts_of,
    word_keys,
)
from sail.text.names import is_name, spelled_keys
from sail.text.preprocess import negate, term_keys
from sail.text.tokenizer import scan
from sail.text.tokens import LINK_FORM, MENTION_FORM, Flag, Kind, Tokens

# One word for each valence from -4 to 4, in the order in which the taught lexicon rates them.
STAND_INS = (
    *("horrendous", "awful", "bad", "messy"),
    "narrator",
    *("decent", "good", "excellent", "magnificent"),
)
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


class Overrides:
    def __init__(
        self, words: Mapping[str, float], language: Language, stand_ins: tuple[str, ...]
    ) -> None:
        self.words = {term: _checked(term, valence) for term, valence in words.items()}
        # The hashtag of a term has no say beside the term, unless it is listed too.
        entries = {f"#{term.replace(' ', '')}": 0.0 for term in words if term[0].isalpha()}
        entries = dict(reversed([*entries.items(), *self.words.items()]))
        self.language = language.with_words(w for term in words for w in term.split())
        terms = word_keys(*_term_words(list(entries), self.language))
        if max(map(len, terms)) > LONGEST_TERM:
            raise SailError(f"A term of your own may have at most {LONGEST_TERM} words.")
        keys = joined_keys(terms + starts_of(terms))
        self._terms = build_terms(keys, np.arange(len(keys)) < len(terms))
        valences = np.array(list(entries.values()))
        levels = np.sign(valences) * np.maximum(1, np.floor(np.abs(valences) + 0.5))
        self._keys = term_keys(stand_ins, language)[levels.astype(int) + MAX_VALENCE]
        self._rows = rows_of(language.vocabulary.rows, self._keys)

    def apply(self, tokens: Tokens, run: Run = at_once) -> Tokens:
        items, first = tokens.items, tokens.first
        rooms = room_to_match(len(items)), room_to_match(len(items))
        spelled = spelled_keys(tokens, run)
        n = run(_replace, items, first, spelled, self._terms, self._keys, self._rows, rooms)
        tokens = tokens._replace(items=items[:n])
        negate(tokens, self.language, run)  # "no worries", as one term, negates nothing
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


@kernel
def _replace(
    items: Records,
    first: Ints,
    spelled: Keys,
    terms: Terms,
    keys: Keys,
    rows: Ints,
    rooms: tuple[Ints, Ints],
) -> int:
    """Make each listed term one token that reads as its stand-in; say how many tokens are left."""
    items, spelled = items[: first[-1]], spelled[: first[-1]]
    exact, exact_ends = find_terms(spelled, items["flags"], first, terms, True, 0, rooms[0])
    general, ends = find_terms(items["key"], items["flags"], first, terms, True, 0, rooms[1])
    n = i = 0
    for text in range(len(first) - 1):
        stop, first[text] = first[text + 1], n
        head, head_end = 0, 0  # of the latest multi-word expression
        while i < stop:
            entry, end = general[i], i + 1 if general[i] == MISSING else ends[i]
            if exact[i] != MISSING and exact_ends[i] >= end:
                entry, end = exact[i], exact_ends[i]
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
