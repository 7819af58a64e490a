"""Word lists and rules, compiled and ready to rate texts."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from numbers import Real

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail._core.bundled import LEXICA
from sail._core.errors import SailError
from sail._core.recording import Run, at_once
from sail.strength.lists import MAX_VALENCE, RATED, WordLists, strength_of
from sail.strength.lookup import listed_words, look_up
from sail.strength.rules import PRESETS, Rules
from sail.strength.scoring import rate, rate_tokens, rounded
from sail.strength.table import build_table, valences_of
from sail.strength.trace import Trace, build_traces
from sail.strength.words import ListedWords
from sail.text.batch import Batch, Texts, as_batch
from sail.text.names import is_name, with_spelled_keys
from sail.text.tokenizer import scan
from sail.text.tokens import Tokens

FOLDER = LEXICA / "strength"
SCALES = ("trinary", "binary", "summed")


class StrengthModel:
    """It never changes once it is made, so threads can share one."""

    def __init__(self, lists: WordLists, rules: Rules = PRESETS["default"]) -> None:
        self.lists, self.rules = lists, rules
        self.valences = valences_of(lists)
        self.terms = [term for name in RATED for term in getattr(lists, name)]
        self.settings = rules.settings()
        self._table = build_table(lists, rules)
        self._lists_names = is_name(scan(as_batch([*lists.terms, *lists.idioms]))).any()

    @classmethod
    def open(cls, folder: str | os.PathLike[str] | None, rules: Rules) -> "StrengthModel":
        """Read a folder of lists, or the bundled lists if ``folder`` is None."""
        if folder is not None:
            return cls(WordLists.read(folder), rules)
        return cls.bundled() if rules == PRESETS["default"] else cls(cls.bundled().lists, rules)

    @staticmethod
    @cache
    def bundled() -> "StrengthModel":
        return StrengthModel(WordLists.read(FOLDER, "utf-8"))

    def pack(self) -> Packed:
        # The lists are saved as one string, or an entry "$array" would be taken for an array.
        return {"lists": json.dumps(self.lists.pack()), "rules": asdict(self.rules)}

    @classmethod
    def unpack(cls, packed: Packed) -> "StrengthModel":
        """The table is built anew, so no kernel indexes with a number from the file."""
        return cls(WordLists.unpack(json.loads(packed["lists"])), Rules(**packed["rules"]))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.pack()).encode()).hexdigest()

    def with_words(self, words: Mapping[str, float]) -> "StrengthModel":
        """Return a model in which these words, phrases or emoji have these valences."""
        for term, valence in words.items():
            if not (isinstance(valence, Real) and abs(float(valence)) <= MAX_VALENCE):
                raise SailError(f"{term!r} needs a valence from -4 to 4, not {valence!r}.")
        own = {" ".join(str(term).lower().split()): float(words[term]) for term in words}
        own.pop("", None)
        terms = own | self.lists.terms | own  # in front: of entries that fold alike, the first wins
        return StrengthModel(replace(self.lists, terms=terms), self.rules)

    def with_valences(self, valences: Floats) -> "StrengthModel":
        """Return a model with a new value for each of ``self.valences``."""
        values = iter(valences.tolist())
        rated = {name: dict(zip(getattr(self.lists, name), values, strict=False)) for name in RATED}
        return StrengthModel(replace(self.lists, **rated), self.rules)  # type: ignore[arg-type]

    def changes(self, valences: Floats) -> dict[str, tuple[float, float]]:
        """Return the old and the new strength of each entry that ``valences`` changes."""
        pairs = zip(self.terms, self.valences.tolist(), valences.tolist(), strict=True)
        return {
            term: (round(strength_of(old), 4), round(strength_of(new), 4))
            for term, old, new in pairs
            if abs(new - old) > 1e-6
        }

    def _keyed(self, tokens: Tokens, run: Run = at_once) -> Tokens:
        return with_spelled_keys(tokens, run) if self._lists_names else tokens

    def look_up(self, tokens: Tokens) -> ListedWords:
        return look_up(self._keyed(tokens), self._table, self.settings)

    def _rate(self, tokens: Tokens) -> tuple[ListedWords, Floats]:
        words = self.look_up(tokens)
        return words, rate(words, self.valences, self.settings)

    def rate_tokens(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        """Write each token's two strengths, unrounded, to these ``rows`` of ``values``.

        They run from 1 to 5 and from -1 to -5. The extreme over a text is the text's strength.
        """
        words, first = listed_words(self._keyed(tokens, run), self._table, self.settings, run=run)
        run(rate_tokens, words, first, tokens.first, self.valences, self.settings, values, rows)

    def traces(self, tokens: Tokens, texts: Sequence[str]) -> list[Trace]:
        """Return the trace of each of ``texts``, whose tokens these are."""
        words, strengths = self._rate(tokens)
        return build_traces(tokens, texts, words, strengths, self.terms, self.valences, self.rules)

    def trace_many(self, texts: Texts | Batch) -> list[Trace]:
        chunks = (chunk for _, chunk in as_batch(texts).chunks())
        return [trace for chunk in chunks for trace in self.traces(scan(chunk), chunk.strings())]

    def sizes(self, texts: Texts | Batch) -> Floats:
        """Return each text's positive and negative strength, as unrounded sizes from 1 to 5."""
        batch = as_batch(texts)
        strengths = np.empty((batch.n_texts, 2))
        for rows, chunk in batch.chunks():
            strengths[rows] = self._rate(scan(chunk))[1]
        return strengths

    def predict(self, texts: Texts | Batch) -> Ints:
        return rounded(self.sizes(texts))

    def columns(
        self, texts: Texts, scales: Sequence[str] = (), trace: bool = False
    ) -> dict[str, Ints]:
        """Return the output columns of ``sail strength``."""
        batch = as_batch(texts)
        sizes = self.sizes(batch)
        columns = dict(zip(("sail_positive", "sail_negative"), rounded(sizes).T, strict=True))
        columns |= {f"sail_{scale}": on_scale(sizes, scale) for scale in scales}
        if trace:
            traces = self.trace_many(batch)
            columns["sail_trace"] = np.array(list(map(str, traces)), object)
        return columns


def on_scale(sizes: Floats, scale: str) -> Ints:
    """Return one number a text: -4 to 4 (summed), its sign (trinary), or -1 or 1 (binary)."""
    if scale not in SCALES:
        raise SailError(f"No scale is named {scale!r}. Scales: {', '.join(SCALES)}.")
    if scale == "binary":
        return np.where(sizes[:, 0] >= sizes[:, 1], 1, -1)
    summed = rounded(sizes).sum(axis=1)
    return summed if scale == "summed" else np.sign(summed)
