"""The target of each text, and hiding its name, so that the name itself carries no tone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Self

import numpy as np

from sail._core.arrays import Bools, Bytes, Ints, Record, Records
from sail._core.errors import SailError
from sail._core.kernel import kernel, step
from sail.text.batch import Batch, Texts, as_batch
from sail.text.characters import END, Chars, decode
from sail.text.keys import Key
from sail.text.language import Language
from sail.text.masking import hide_wholes, make_placeholder
from sail.text.mentions import Spellings, find_mentions
from sail.text.preprocess import negate
from sail.text.tokenizer import alphabet, room_for
from sail.text.tokens import Flag, Kind, Tokens

# Only the target lexicon lists this key. To the others it is an unknown name.
TARGET_KEY = Key(0x7461726765742121)
MAX_NAME_LENGTH = 200
_SIGN = re.compile(r"^[@#$](?=\w)")


@dataclass(frozen=True)
class Target:
    """A target that goes by several names. It may stand wherever a target's name does.

    Parameters
    ----------
    name : str
    aliases : sequence of str
        Its other names, handles and hashtags.

    Examples
    --------
    >>> from sail import load
    >>> american = Target("American Airlines", ["@AmericanAir", "AA"])
    >>> load(task="target").predict(["AA was awful, Delta was lovely"], targets=american).tolist()
    ['negative']
    """

    name: str
    aliases: Iterable[str] = ()

    def __post_init__(self) -> None:
        aliases = (self.aliases,) if isinstance(self.aliases, str) else tuple(self.aliases)
        object.__setattr__(self, "aliases", aliases)


TargetNames = str | Target | Iterable[str | Target | None]  # one for all the texts, or one for each


@dataclass(frozen=True, eq=False)
class Targets:
    """Text ``i`` is about the target ``numbers[i]``. Indexing it picks some of the texts."""

    spellings: Spellings
    numbers: Ints

    @classmethod
    def of(cls, targets: "TargetNames | Self", n_texts: int) -> Self:
        if isinstance(targets, cls):
            return targets
        if isinstance(targets, str | Target):
            spellings = _spellings([targets])
            if not len(spellings.starts):
                raise SailError("The target is empty: give a name, handle, hashtag or thing.")
            return cls(spellings, np.zeros(n_texts, np.int64))
        distinct, numbers = _numbered(targets)
        if len(numbers) != n_texts:
            raise SailError(f"There are {n_texts:,} texts but {len(numbers):,} targets.")
        return cls(_spellings(distinct), numbers)

    def __getitem__(self, rows: slice | Ints) -> Self:
        return replace(self, numbers=self.numbers[rows])

    @property
    def is_empty(self) -> Bools:
        """Say which texts were given no target."""
        return (np.diff(self.spellings.first) == 0)[self.numbers]


def _numbered(targets: Any) -> tuple[list[Any], Ints]:
    """Return the distinct targets, and each text's place among them."""
    places: dict[Any, int] = {}
    if str(getattr(targets, "type", "")) in ("string", "large_string"):
        targets = np.asarray(targets)  # For Arrow, this is quicker than ``to_pylist``.
    try:
        given = targets.to_pylist() if hasattr(targets, "to_pylist") else targets
        numbers = [places.setdefault(target, len(places)) for target in given]
    except TypeError:
        raise SailError("targets takes one name, or a list with one name for each text.") from None
    return list(places), np.array(numbers, np.int64)


def _spellings(targets: list[Any]) -> Spellings:
    groups = list(map(_names_of, targets))
    chars = _decoded(as_batch([name for group in groups for name in group]))
    starts = np.flatnonzero(chars == END)[:-1] + 1
    return Spellings(chars, starts, np.array([0, *accumulate(map(len, groups))], np.int64))


def _names_of(target: Any) -> list[str]:
    if isinstance(target, Target):
        return list(filter(None, map(_bare_name, (target.name, *target.aliases))))
    return [name] if (name := _bare_name(target)) else []


def _bare_name(name: Any) -> str:
    """A missing name is an empty one, as a missing text is."""
    bare = (name if isinstance(name, str) else as_batch([name]).text(0)).strip()
    if bare[:1] in "@#$":
        bare = _SIGN.sub("", bare)
    if len(bare) > MAX_NAME_LENGTH:
        raise SailError(
            f"The target {bare[:30]!r}... is too long for a name: the limit is "
            f"{MAX_NAME_LENGTH} characters."
        )
    return bare


def _decoded(chunk: Batch) -> Chars:
    chars = np.zeros(room_for(chunk), np.int32)
    _decode(*chunk, alphabet()[0], chars, np.empty_like(chars))
    return chars


@kernel
def _decode(data: Bytes, offsets: Ints, table: Chars, chars: Chars, source: Ints) -> None:
    decode(data, offsets, table, chars, source)


def _mentions(chars: Chars, targets: Targets) -> tuple[Bools, Bools]:
    """Say which characters are in a mention of their text's target, and which texts have one."""
    in_mention, found = np.zeros(len(chars), bool), np.zeros(len(targets.numbers), bool)
    find_mentions(chars, targets.spellings, targets.numbers, in_mention, found)
    return in_mention, found


def named(texts: Texts | Batch, targets: TargetNames | Targets) -> Bools:
    """Say whether each text names its target."""
    batch = as_batch(texts)
    checked = Targets.of(targets, batch.n_texts)
    chunks = batch.chunks()
    return np.concatenate([_mentions(_decoded(chunk), checked[rows])[1] for rows, chunk in chunks])


def mark_targets(tokens: Tokens, targets: Targets, language: Language) -> Tokens:
    """Turn each mention of a text's target into one placeholder, in place."""
    in_mention, _ = _mentions(tokens.chars, targets)
    n_left = _replace_mentions(tokens.items, tokens.first, in_mention)
    tokens = tokens._replace(items=tokens.items[:n_left])
    negate(tokens, language)  # A name such as "No Man's Sky" negates nothing.
    return tokens


@step
def _is_in_mention(token: Record, in_mention: Bools) -> bool:
    if token.kind == Kind.HASHTAG:  # If only some of its words are the name, they alone go.
        return in_mention[token.start + 1] and in_mention[token.end - 1]
    return in_mention[token.start] or in_mention[token.end - 1]


@kernel
def _replace_mentions(items: Records, first: Ints, in_mention: Bools) -> int:
    """Rewrite ``items`` and ``first`` in place, and return how many tokens are left."""
    n = 0
    for text in range(len(first) - 1):
        old_start, first[text] = first[text], n
        continues = False
        for i in range(old_start, first[text + 1]):
            is_target = _is_in_mention(items[i], in_mention)
            if is_target and continues:
                items[n - 1].end = max(items[n - 1].end, items[i].end)
                continue
            items[n] = items[i]
            if is_target:
                hide_wholes(items, first[text], n)
                make_placeholder(items[n])
                items[n].key = TARGET_KEY
                items[n].flags |= Flag.TARGET.value
            n, continues = n + 1, is_target
    first[len(first) - 1] = n
    return n
