"""The usual names of columns, and how one is found among a file's."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sail._core.errors import SailError


class ColumnRole(NamedTuple):
    """What a column is for. Each tier is a pattern for ``key(name)``; an earlier tier wins."""

    what: str
    option: str  # the parameter by which the user chooses it
    tiers: tuple[str, ...]


_NOT_DATA = r"(?!.*(ids?|index|count|date|time|created(at)?|url|type|lang|len(gth)?|location)$)"
TEXT = ColumnRole(
    "text",
    "`text_column`",
    (
        r"text|tweet|content|(tweet|full|raw|post|status)(text|content)",
        r"body|message|comment|post|sentence|review|(original|sentiment|clean)(tweet|text)",
        _NOT_DATA
        + r"(?!selectedtext|.*retweet|.*context).*(text|tweet|comment|message|review|caption).*",
    ),
)
SURE_TEXT = TEXT._replace(tiers=TEXT.tiers[:2])
POLARITY = ColumnRole(
    "label",
    "`label_column`",
    (
        r"labels?|sentiment|polarity|(airline|gold)(sentiment|label)|sentimentlabel",
        r"class|target|gold|category|y",
        r"(?!sail).*(label|sentiment|polarity)|score|rating|stars",
    ),
)
SARCASM = POLARITY._replace(
    tiers=(r"(is)?(sarcastic|ironic)", r"(is)?(sarcasm|irony)(label)?", *POLARITY.tiers)
)
ID = ColumnRole("id", "", (r"sailid", r"idstr", r"id", r"(tweet|status|post|text|item)(id|index)"))
DATE = ColumnRole(
    "date",
    "`date_column`",
    (
        r"createdat|tweetcreated(at)?",
        r"date|datetime|timestamp|(tweet|post)date|posted(at)?|published(at)?|created(utc)?",
        r"time|day|timestampms",
    ),
)
_OTHERS = r"user(name)?|author|handle|screenname|lang(uage)?|index|topic|phrase|start|end|term|word"
_COMPOUNDS = (
    r"(customer|client|user|author|product|review|comment|message|tweet|post|feedback|survey)"
    r"(name|title|text|body|content|comment|review|message|tweet|feedback)s?"
)
KNOWN = "|".join([*TEXT.tiers[:2], *SARCASM.tiers[:4], *ID.tiers, *DATE.tiers, _OTHERS, _COMPOUNDS])


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What ``Tweet Text``, ``tweet_text`` and ``tweetText`` share."""
    return re.sub(r"[\W_]", "", name.casefold())


def is_known(name: str) -> bool:
    return len(name) < 40 and bool(re.fullmatch(KNOWN, key(name)))


def matching(names: Sequence[str], role: ColumnRole) -> list[str]:
    """The names in the best tier that has any."""
    for tier in role.tiers:
        if found := [name for name in names if len(name) < 60 and re.fullmatch(tier, key(name))]:
            return found
    return []


def named(names: Sequence[str], wanted: str, where: str) -> str:
    """The column that the user asked for, by its name in any letter case or its number from 1."""
    if wanted in names:
        return wanted
    found = [name for name in names if key(name) == key(wanted)]
    if len(found) == 1:
        return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise SailError(f"{where} has no column {wanted!r}. Its columns are {listed(names)}.")


def choose(names: Sequence[str], role: ColumnRole, wanted: str | None, where: str) -> str:
    if wanted is not None:
        return named(names, wanted, where)
    found = matching(names, role)
    if len(found) == 1:
        return found[0]
    problem = f"more than one {role.what} column ({listed(found)})" if found else None
    raise SailError(
        f"{where} has {problem or f'no {role.what} column of a usual name'}: "
        f"choose one with {role.option}. Its columns are {listed(names)}."
    )


def listed(names: Sequence[str], most: int = 40) -> str:
    return ", ".join(name[:40] for name in names[:most]) + ", ..." * (len(names) > most)


def distinct(cells: Sequence[str]) -> list[str]:
    """A header's cells as column names: none empty and no two alike."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column_{number}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)
