"""The unlabelled tweets as one stream of token numbers."""

from typing import Any, NamedTuple, cast

import numpy as np

from sail._core.arrays import Ints
from sail.text.batch import as_batch
from sail.text.forms import normal_forms, number_keys
from sail.text.tokenizer import scan
from sail.text.tokens import Flag, Kind
from scripts import corpora

BREAK = 0  # stands between tweets
_CACHE = corpora.BUILD / "language-tweets.npz"


class Stream(NamedTuple):
    """Tokens as the tokeniser gives them, before any language is applied."""

    ids: Ints
    forms: list[str]
    kinds: Ints
    capitalised: Ints  # how often each form has a first capital only, and follows a word
    elongated: Ints  # how often it stands for a longer spelling, as "soo" does for "soooo"

    @property
    def counts(self) -> Ints:
        return np.bincount(self.ids, minlength=len(self.forms))

    def bigrams(self, wanted: np.ndarray) -> tuple[Ints, Ints, Ints]:
        """First ids, second ids and counts of the pairs of ``wanted`` forms."""
        kept = wanted[self.ids]
        at = np.flatnonzero(kept[:-1] & kept[1:])
        codes = self.ids[at].astype(np.int64) * len(self.forms) + self.ids[at + 1]
        codes, counts = np.unique(codes, return_counts=True)
        return *np.divmod(codes, len(self.forms)), counts


def _read(texts: list[str]) -> Stream:
    numbers: dict[int, int] = {}
    forms, kinds, chunks, names, elongated = [""], [Kind.SYMBOL.value], [], [], []
    for _, chunk in as_batch(texts).chunks():
        tokens = scan(chunk)
        kind, flags = tokens.items["kind"], tokens.items["flags"]
        ids, new = number_keys(tokens.items["key"], numbers)
        ids += 1
        forms += normal_forms(tokens, new)
        kinds += kind[new].tolist()
        chunks.append(np.insert(ids, tokens.first[1:], BREAK))
        follows_word = np.roll(kind, 1) == Kind.WORD
        follows_word[tokens.first[tokens.first < len(ids)]] = False
        names.append(ids[follows_word & (flags & Flag.CAPITALISED != 0)])
        elongated.append(ids[(kind == Kind.WORD) & (flags & Flag.ELONGATED != 0)])
    counts = [np.bincount(np.concatenate(ids), minlength=len(forms)) for ids in (names, elongated)]
    return Stream(np.concatenate(chunks), forms, np.array(kinds, np.int8), *counts)


def stream() -> Stream:
    """One copy of each tweet, so that a bot's template counts once. Cached in ``build/``."""
    if not _CACHE.exists():
        read = _read(list({corpora.identity(t): t for t in corpora.unlabelled()}.values()))
        _CACHE.parent.mkdir(exist_ok=True)
        forms = np.frombuffer("\n".join(read.forms).encode(), np.uint8)
        np.savez(_CACHE, **read._replace(forms=cast(Any, forms))._asdict())
    with np.load(_CACHE) as saved:
        forms = saved["forms"].tobytes().decode().split("\n")
        return Stream(saved["ids"], forms, saved["kinds"], saved["capitalised"], saved["elongated"])
