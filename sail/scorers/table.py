"""Any number of lexica as one table, so that one hash probe finds all of a term's ratings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints, Keys, Record, Records
from sail._core.kernel import kernel, step
from sail._core.recording import Run, at_once
from sail.lexicon.lexicon import SUBWORD_SIZES, Condition, Lexicon
from sail.scorers.base import Rating
from sail.text.characters import CODE, Chars
from sail.text.keys import MISSING, Index, Key, build_index, extend, find, finish, pair
from sail.text.language import Language
from sail.text.preprocess import term_keys
from sail.text.tokens import TAGS, Flag, Kind, Tokens

N_CONDITIONS = len(Condition)
_PARTS_OF_SPEECH = {"V": Condition.VERB, "A": Condition.ADJECTIVE, "R": Condition.ADVERB}
_PARTS_OF_SPEECH |= dict.fromkeys("N^SZ", Condition.NOUN)
_TAG_CONDITION = np.array([_PARTS_OF_SPEECH.get(tag, Condition.ANY) for tag in TAGS], np.int8)
_SUBWORD_START = Key(0x7375627772647321)  # so that no subword has the key of a word
_SHORTEST, _LONGEST = min(SUBWORD_SIZES), max(SUBWORD_SIZES)
_LONGEST_WORD = 30
_OPEN, _CLOSE = b"<>"


@dataclass(frozen=True)
class TableScorer:
    """``values[row, columns[r, condition]]`` is rating ``names[r]`` of the term ``keys[row]``.

    Conditions that a lexicon does not tell apart share its ``ANY`` column; one without subwords
    has ``MISSING`` for that column. An inflection that a lexicon lacks is rated as its base.
    """

    names: tuple[tuple[str, str], ...]  # (lexicon, rating)
    keys: Keys
    values: Floats
    columns: Ints
    bigrams: bool = True

    @classmethod
    def of(cls, lexica: Sequence[Lexicon], language: Language) -> Self:
        entry_keys = [_entry_keys(lexicon, language) for lexicon in lexica]
        listed, vocabulary = np.concatenate(entry_keys), language.vocabulary
        bases = vocabulary.keys[vocabulary.lemmas]
        inflected = (bases != vocabulary.keys) & np.isin(bases, listed)
        keys = np.union1d(listed, vocabulary.keys[inflected])
        forms, bases = np.searchsorted(keys, [vocabulary.keys[inflected], bases[inflected]])
        stacked: list[Floats] = []
        columns = []
        for lexicon, entries in zip(lexica, entry_keys, strict=True):
            rows = np.searchsorted(keys, entries)
            for given in lexicon.values.T:
                any_column = len(stacked)
                columns.append([any_column] * N_CONDITIONS)
                columns[-1][Condition.SUBWORD] = MISSING
                for condition in np.union1d(lexicon.conditions, [Condition.ANY]):
                    inherits = Condition.ANY < condition < Condition.SUBWORD
                    column = stacked[any_column].copy() if inherits else np.full(len(keys), np.nan)
                    chosen = np.flatnonzero((lexicon.conditions == condition) & ~np.isnan(given))
                    # The last assignment wins, and of two spellings with one key the first should.
                    column[rows[chosen[::-1]]] = given[chosen[::-1]]
                    columns[-1][condition] = len(stacked)
                    stacked.append(column.astype(np.float32))
        names = tuple((lexicon.name, rating) for lexicon in lexica for rating in lexicon.ratings)
        values = np.stack(stacked, axis=1)
        values[forms] = np.where(np.isnan(values[forms]), values[bases], values[forms])
        return cls(names, keys, values, np.array(columns, np.int32))

    @cached_property
    def ratings(self) -> tuple[Rating, ...]:
        sizes = (1, 2) if self.bigrams else (1,)
        return tuple(Rating(*name, size) for size in sizes for name in self.names)

    @property
    def needs_tags(self) -> bool:
        by_tag = self.columns[:, Condition.NOUN : Condition.ADVERB + 1]
        return bool((by_tag != self.columns[:, [Condition.ANY]]).any())

    @cached_property
    def _index(self) -> Index:
        return build_index(self.keys)

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        found = np.empty((3, len(tokens.items)), np.int32)
        run(_look_up, tokens.items, tokens.first, self._index, self.bigrams, found)
        run(
            _rate,
            tokens.items,
            tokens.first,
            tokens.chars,
            found,
            self._index,
            self.values,
            self.columns,
            values,
            rows,
        )

    def take(self, wanted: Collection[Rating]) -> Self:
        names = {(rating.lexicon, rating.name) for rating in wanted}
        kept = [r for r, name in enumerate(self.names) if name in names]
        columns = self.columns[kept]
        used = np.unique(columns[columns != MISSING])
        rated = ~np.isnan(self.values[:, used]).all(axis=1)
        return type(self)(
            tuple(self.names[r] for r in kept),
            self.keys[rated],
            np.ascontiguousarray(self.values[rated][:, used]),
            np.where(columns == MISSING, MISSING, np.searchsorted(used, columns)).astype(np.int32),
            any(rating.ngram == 2 for rating in wanted if rating in self.ratings),
        )

    def pack(self) -> Packed:
        arrays = {"keys": self.keys, "values": self.values.T.copy(), "columns": self.columns}
        return arrays | {"names": self.names, "bigrams": self.bigrams}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        names = tuple((str(lexicon), str(rating)) for lexicon, rating in packed["names"])
        keys = checked(packed["keys"], np.uint64, (None,))
        values = checked(packed["values"], np.float32, (None, len(keys)))
        shape, last = (len(names), N_CONDITIONS), len(values) - 1
        columns = checked(packed["columns"], np.int32, shape, (MISSING, last))
        checked(columns[:, : Condition.SUBWORD], np.int32, (None, None), (0, last))
        return cls(names, keys, values.T.copy(), columns, bool(packed["bigrams"]))


def _entry_keys(lexicon: Lexicon, language: Language) -> Keys:
    keys = np.array(term_keys(lexicon.terms, language))
    rows = np.flatnonzero(lexicon.conditions == Condition.SUBWORD)
    if len(rows):
        spellings = np.array([lexicon.terms[row] for row in rows], f"U{_LONGEST}")
        subword_keys = np.empty(len(rows), np.uint64)
        _key_subwords(spellings.view(np.int32).reshape(len(rows), -1), subword_keys)
        keys[rows] = subword_keys
    return keys


@kernel
def _key_subwords(spellings: Ints, keys: Keys) -> None:
    for row in range(len(keys)):
        state = _SUBWORD_START
        for code in spellings[row]:
            if code:  # short spellings are padded with zeros
                state = extend(state, code)
        keys[row] = finish(state)


@kernel
def _look_up(items: Records, first: Ints, index: Index, bigrams: bool, found: Ints) -> None:
    """Find the rows of each token, of the bigram that it starts, and of its expression."""
    items = items[: first[-1]]
    for i in range(len(items)):
        found[0, i] = find(index, items[i].key)
        has_next = bigrams and i + 1 < len(items)
        found[1, i] = find(index, pair(items[i].key, items[i + 1].key)) if has_next else MISSING
        found[2, i] = find(index, items[i].phrase) if items[i].phrase_length else MISSING


@step
def _listed(token: Record, row: int, table: Floats, columns: Ints) -> float:
    """Return a term's rating under negation if it has one, else that for its part of speech."""
    column = columns[_TAG_CONDITION[token.tag]]
    negated = columns[Condition.NEGATED.value]
    if token.flags & Flag.NEGATED and negated != columns[Condition.ANY.value]:
        column = negated
    return np.nan if row == MISSING else table[row, column]


@step
def _from_subwords(token: Record, chars: Chars, index: Index, table: Floats, column: int) -> float:
    """Return the mean rating of the listed subwords of "<word>"."""
    end = min(token.end, token.start + _LONGEST_WORD)
    total, count = 0.0, 0
    for start in range(token.start - 1, end):
        state = _SUBWORD_START
        for at in range(start, min(start + _LONGEST, end + 1)):
            code = _OPEN if at < token.start else _CLOSE if at == end else chars[at] & CODE
            state = extend(state, code)
            row = find(index, finish(state)) if at - start + 1 >= _SHORTEST else MISSING
            if row != MISSING and not np.isnan(table[row, column]):
                total += table[row, column]
                count += 1
    return total / count


@kernel
def _rate(
    items: Records,
    first: Ints,
    chars: Chars,
    found: Ints,
    index: Index,
    table: Floats,
    columns: Ints,
    values: Floats,
    rows: Ints,
) -> None:
    items = items[: first[-1]]
    for r in range(len(columns)):
        unigrams, subwords = values[rows[r]], columns[r, Condition.SUBWORD.value]
        for i in range(len(items)):
            unigrams[i] = _listed(items[i], found[0, i], table, columns[r])
            is_spelled = items[i].kind == Kind.WORD and not items[i].flags & Flag.NAME
            if subwords != MISSING and np.isnan(unigrams[i]) and is_spelled:
                unigrams[i] = _from_subwords(items[i], chars, index, table, subwords)
        if len(rows) > len(columns):  # the rows of the bigram ratings follow
            bigrams = values[rows[len(columns) + r]]
            for text in range(len(first) - 1):
                for i in range(first[text], first[text + 1]):
                    bigrams[i] = _listed(items[i], found[1, i], table, columns[r])
                    if i + 1 == first[text + 1]:
                        bigrams[i] = np.nan
                    elif subwords != MISSING and np.isnan(bigrams[i]):
                        bigrams[i] = (unigrams[i] + unigrams[i + 1]) / 2
        # An expression that the lexicon knows is one unit: its words no longer count.
        for i in range(len(items)):
            if found[2, i] != MISSING:
                whole = _listed(items[i], found[2, i], table, columns[r])
                if not np.isnan(whole):
                    for member in range(i, min(i + items[i].phrase_length, len(items))):
                        unigrams[member] = whole if member == i else np.nan
