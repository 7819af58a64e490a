"""The posts inside an API page, a search result or a personal archive's entry."""

import html
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from sail.io.columns import SURE_TEXT, TEXT, key, matching

Json = dict[str, Any]

_WRAPPERS = "data tweet noteTweet statuses tweets posts feed results items".split()
_WRAPPERS_WITHOUT_TEXT = (
    "records orderedItems hits children rows row".split()
)  # posts have these too
_RECORD_KEYS = ("selftext", "legacy", "sail_skipped")  # Reddit's, GraphQL's and sail's own
_MAX_SEARCH_DEPTH = 20


def unwrap(value: Any, text_column: str | None = None) -> list[Any] | None:
    """The records in a wrapper; None if ``value`` is itself a record."""
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return [_encoded_record(value) or {"text": value}]
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
        return None
    match value:
        case {"kind": "more", "data": dict()}:  # Reddit's ids of the comments that it has not sent
            return []
        case {"kind": "t1", "data": {"replies": dict(replies)} as comment}:
            return [comment | {"replies": None}, replies]
    names = [name for name in value if key(name) == key(text_column)] if text_column else []
    texts = [value[name] for name in names or matching(list(value), SURE_TEXT)]
    if any(isinstance(text, str) for text in texts) or any(name in value for name in _RECORD_KEYS):
        return None
    if texts and (rows := _from_columns(value, texts[0])):
        return rows
    if text_column and "." in text_column and text_column.partition(".")[0] in value:
        return None
    if isinstance(value.get("_source"), dict):  # Elasticsearch
        return [{"_id": value.get("_id")} | value["_source"]]
    if value and all(name.isdecimal() and isinstance(value[name], dict) for name in value):
        return list(value.values())  # pandas' index orientation, or posts by their ids
    if isinstance(value.get("columns"), list) and "data" in value:  # pandas' split orientation
        columns = list(map(str, value["columns"]))
        return [dict(zip(columns, _list(row), strict=False)) for row in _list(value["data"])]
    known = _WRAPPERS if matching(list(value), TEXT) else _WRAPPERS + _WRAPPERS_WITHOUT_TEXT
    wrappers = [name for name in known if isinstance(value.get(name), list | dict)][:1]
    if "id" not in value:
        others = (name for name in value if name not in (*wrappers, "errors"))
        wrappers += [name for name in others if _are_posts(value[name])]
    if not wrappers:
        return None
    inner = [item for name in wrappers for item in _list(value[name]) or [value[name]] if item]
    if isinstance(data := value.get("data"), dict) and not data.keys() & {"text", "legacy"}:
        inner = list(_graphql_tweets(data)) or inner
    return _with_includes(inner, value["includes"]) if "includes" in value else inner


def _encoded_record(text: str) -> Json | None:
    """The record in a string, where a program has encoded its JSON twice."""
    try:
        return json.loads(text) if text.startswith("{") else None
    except (ValueError, RecursionError):
        return None


def _are_posts(value: Any) -> bool:
    first = next(iter(_list(value)), None)
    return isinstance(first, dict) and bool(matching(list(first), TEXT))


def _graphql_tweets(value: Any, depth: int = 0) -> Iterator[Any]:
    """The tweets of a timeline that X's own site loads. They lie a dozen levels deep."""
    if isinstance(value, dict) and (found := value.get("tweet_results", value.get("tweetResult"))):
        yield found.get("result", {}) if isinstance(found, dict) else {}
    elif isinstance(value, dict | list) and depth < _MAX_SEARCH_DEPTH:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _graphql_tweets(inner, depth + 1)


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


class PersonalArchive:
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
