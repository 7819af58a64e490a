"""Numbers, dates and lists as a sentence has them."""

from collections.abc import Sequence
from datetime import datetime


def percent(share: float) -> str:
    return f"{share:.0%}"


def counted(n: float, noun: str) -> str:
    return f"{n:,.0f} {noun}" + "s" * (int(n) != 1)


def long_date(date: datetime) -> str:
    return f"{date.day} {date:%B %Y}"


def in_words(items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
