"""Who wrote each post, where it can be read, and how far it spread."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Floats
from sail.io.fields import Fields, first_of
from sail.io.platforms import find_ids

# A repost's text is its original's, so the original's fields come first.
_PREFIXES = ("retweeted_status.", "retweetedTweet.", "reblog.", "", "post.", "legacy.")
_REACTIONS = (
    ("retweet_count", "repost_count", "reblogs_count", "retweets", "reposts", "shares"),
    (
        "favorite_count",
        "like_count",
        "likes_count",
        "favourites_count",
        "likes",
        "favorites",
        "ups",
    ),
    ("reply_count", "replies_count", "replies", "num_comments"),
    ("quote_count", "quotes"),
)
_AUDIENCES = {
    "views": ("view_count", "impression_count", "views", "impressions"),
    "followers": ("followers_count", "followers", "user.followers_count", "user.followers"),
    "reach": ("reach",),
}
_AUTHORS = (
    *("retweeted_username", "user.screen_name", "user.username", "author.username"),
    *("author.handle", "account.acct", "screen_name", "username", "handle", "author", "user"),
    *("author_name", "name"),
)
_LINKS = ("tweet_url", "post_url", "permalink", "url", "link")
_X_FIELDS = ("id_str", "tweet_id", "rest_id", "edit_history_tweet_ids")


def find_reach(fields: Fields) -> tuple[str, Floats] | None:
    """Return what the file measures of a post's reach, and each post's figure."""
    counts = [_numbers(fields, names) for names in _REACTIONS]
    if found := [count for count in counts if count is not None]:
        return "reactions", np.sum(found, axis=0)
    audiences = ((unit, _numbers(fields, names)) for unit, names in _AUDIENCES.items())
    return next(((unit, count) for unit, count in audiences if count is not None), None)


def find_authors(fields: Fields) -> pa.Array | None:
    return _first(fields, _AUTHORS)


def find_links(fields: Fields) -> pa.Array | None:
    """Return each post's web address. Nothing else is returned, since a page will link to it."""
    given, ids = _first(fields, _LINKS), find_ids(fields.table)
    links = []
    if given is not None:
        links.append(_rewritten(given, r"(?i)^(https?://\S+)$", r"\1"))
        links.append(_rewritten(given, r"^(/r/\S+)$", r"https://www.reddit.com\1"))
    if ids is not None:
        bluesky = r"^at://([\w:.-]+)/app\.bsky\.feed\.post/(\w+)$"
        links.append(_rewritten(ids, bluesky, r"https://bsky.app/profile/\1/post/\2"))
        if any(fields.get(name) is not None for name in _X_FIELDS):
            links.append(_rewritten(ids, r"^(\d{9,19})$", r"https://x.com/i/status/\1"))
    return first_of(links)


def _first(fields: Fields, names: tuple[str, ...]) -> pa.Array | None:
    prefixes = [each for each in (*_PREFIXES, "public_metrics.") if fields.may_have(each)]
    return fields.first(*(prefix + name for prefix in prefixes for name in names))


def _numbers(fields: Fields, names: tuple[str, ...]) -> Floats | None:
    """Read counts such as 1200, 1,200 and 1.2K. Anything else is 0."""
    if (cells := _first(fields, names)) is None:
        return None
    coded = cells.fill_null("").dictionary_encode()
    return np.array([*map(_count, coded.dictionary.to_pylist())])[coded.indices.to_numpy()]


def _count(cell: str) -> float:
    found = re.fullmatch(r"(\d{1,12}(?:\.\d+)?)([KM]?)", re.sub(r"[\s,]", "", cell.upper()))
    return float(found[1]) * {"": 1, "K": 1e3, "M": 1e6}[found[2]] if found else 0.0


def _rewritten(cells: pa.Array, pattern: str, replacement: str) -> pa.Array:
    """Rewrite the cells that match, and make the others null."""
    rewritten = pc.replace_substring_regex(cells, pattern, replacement)
    return pc.if_else(pc.match_substring_regex(cells, pattern), rewritten, None)
