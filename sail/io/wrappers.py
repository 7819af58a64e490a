"""The posts inside an API page or a personal archive's entry."""

import html
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sail.io.columns import TEXT, matching

Json = dict[str, Any]

WRAPPERS = ("data", "tweet", "noteTweet", "statuses", "tweets", "posts", "feed", "results", "items")


def unwrap(value: Any) -> list[Any] | None:
    """The records in a wrapper; None if ``value`` is itself a record."""
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return [{"text": value}]
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
        return None
    texts = [value[name] for name in matching(list(value), TEXT._replace(tiers=TEXT.tiers[:2]))]
    if any(isinstance(text, str) for text in texts):
        return None
    if texts and (rows := _from_columns(value, texts[0])):
        return rows
    lists = [name for name, inner in value.items() if isinstance(inner, list) and _posts(inner)]
    for name in [*WRAPPERS, *(lists if len(lists) == 1 and "id" not in value else [])]:
        inner = value.get(name)
        if isinstance(inner, list | dict):
            inner = inner if isinstance(inner, list) else [inner]
            if isinstance(value.get("columns"), list):  # pandas' split orientation
                return [
                    dict(zip(map(str, value["columns"]), _list(row), strict=False)) for row in inner
                ]
            return _with_includes(inner, value["includes"]) if "includes" in value else inner
    return None


def _posts(values: list[Any]) -> bool:
    return bool(values) and isinstance(values[0], dict) and bool(matching(list(values[0]), TEXT))


def _from_columns(columns: Json, texts: Any) -> list[Json] | None:
    """pandas writes a table as ``{"text": {"0": ...}}``, and others as ``{"text": [...]}``."""
    if not all(isinstance(column, list | dict) for column in columns.values()):
        return None
    cells = {n: dict(enumerate(c)) if isinstance(c, list) else c for n, c in columns.items()}
    rows = range(len(texts)) if isinstance(texts, list) else list(texts)
    if not all(str(row).isdecimal() for row in rows):
        return None
    return [{name: column.get(row) for name, column in cells.items()} for row in rows]


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _objects(value: Any, name: str) -> list[Json]:
    values = _list(value.get(name)) if isinstance(value, dict) else []
    return [item for item in values if isinstance(item, dict)]


def _with_includes(tweets: list[Any], includes: Any) -> list[Any]:
    """Put its author and what it retweets into each tweet, as ``twarc2 flatten`` does."""
    users = {str(user.get("id")): user for user in _objects(includes, "users")}
    others = {str(tweet.get("id")): tweet for tweet in _objects(includes, "tweets")}
    for tweet in tweets:
        if isinstance(tweet, dict) and str(tweet.get("author_id")) in users:
            tweet["author"] = users[str(tweet["author_id"])]
        for reference in _objects(tweet, "referenced_tweets"):
            if reference.get("type") == "retweeted":
                reference.update(others.get(str(reference.get("id")), {}))
    return tweets


class Archive:
    """What a personal archive keeps beside its tweets: the author, and long posts in full."""

    def __init__(self, accounts: Iterable[Any], notes: Iterable[Any]) -> None:
        self.user = None
        self.notes: dict[int, list[str]] = {}
        for entry in accounts:
            match entry:
                case {"account": {"username": name, "accountId": number}}:
                    self.user = {"id_str": number, "screen_name": name}
        for entry in notes:
            match entry:
                case {"noteTweet": {"createdAt": str(time), "core": {"text": str(text)}}}:
                    self.notes.setdefault(_second(time), []).append(text)

    def complete(self, tweet: Json) -> None:
        if self.user:
            tweet.setdefault("user", self.user)
        cut = html.unescape(str(tweet.get("full_text")))
        if self.notes and "…" in cut:
            second = _second(str(tweet.get("created_at")))
            for text in (text for off in (0, -1, 1) for text in self.notes.get(second + off, [])):
                # A reply's note lacks the mentions in front, and links are written differently.
                if html.unescape(text).partition("http")[0][:100] in cut:
                    tweet["note_tweet"] = {"text": text}
                    return


def _second(time: str) -> int:
    try:
        if time[:1].isdigit():
            return int(datetime.fromisoformat(time).timestamp())
        return int(datetime.strptime(time, "%a %b %d %H:%M:%S %z %Y").timestamp())
    except ValueError:
        return 0
