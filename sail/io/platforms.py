"""Where each platform and tool keeps a post's full text, id, language, date and original."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail.io.arrow import as_text, child, is_list, joined, mask, rewrite
from sail.io.columns import ID, key
from sail.io.escapes import from_html
from sail.io.fields import Fields, first_of

_GRAPHQL_ORIGINAL = "legacy.retweeted_status_result.result"
_ORIGINALS = (
    *("retweeted_status", "retweetedTweet", "retweeted_tweet", "retweet", "reblog"),
    *(_GRAPHQL_ORIGINAL, f"{_GRAPHQL_ORIGINAL}.tweet"),
)
_LONG_TEXTS = ("note_tweet.text", "note_tweet.note_tweet_results.result.text")
_WHOLE_TEXTS = ("extended_tweet.full_text", "legacy.full_text", "full_text", "rawContent")
_PLAIN_TEXTS = ("text", "content", "renderedContent")
_TEXTS = (*_LONG_TEXTS, *_WHOLE_TEXTS, *_PLAIN_TEXTS)
_BLUESKY = ("commit.record", "payload.record", "record", "post.record", "value")
_NESTED_TEXTS = (*(f"{record}.text" for record in _BLUESKY), "core.text", "object.content")
_MASTODON = ("spoiler_text", "reblog", "reblogs_count", "object.content")
_DUMP_FIELDS = {"id_str", "edit_history_tweet_ids", "__twarc", "referenced_tweets", "_type"}
# A record that has one of these fields and no text is a notice, such as a deletion or a like.
_NOTICES = (
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("meta", "error", "errors", "includes", "did", "payload", "cid", "object", "noResults"),
    *("friends", "index._id", "index._index"),
)
_NOT_POST_TYPES = r"(Tombstone|TweetRef|TweetUnavailable|\.User(Ref)?|\.Trend|^error)$"
NESTED_DATES = (*(f"{record}.createdAt" for record in _BLUESKY), "legacy.created_at")


def own_texts(fields: Fields, from_json: bool) -> tuple[pa.Array | None, bool]:
    """Each post's own text as its platform has it, and whether the file is a platform's dump."""
    if (selftext := fields.get("selftext")) is not None and fields.get("title") is not None:
        submissions = _below(fields.get("title"), _unless_removed(selftext))
        return first_of([submissions, _unless_removed(fields.get("body"))]), True
    if fields.get("body") is not None and fields.first("subreddit", "link_id") is not None:
        return _unless_removed(fields.get("body")), True
    columns = ((path, fields.first(path)) for path in (*_TEXTS, *_NESTED_TEXTS))
    found = {path: column for path, column in columns if column is not None}
    if {"text", "full_text"} <= found.keys():  # Apify's scrapers cut either of the two
        sizes = [pc.binary_length(found[path].fill_null("")) for path in ("text", "full_text")]
        if "fullText" in fields.names:
            found["full_text"] = pc.if_else(pc.greater(*sizes), found["text"], found["full_text"])
    is_one_column = len(found) == 1 and "." not in "".join(found)
    is_dump = not is_one_column and bool(found.keys() - _PLAIN_TEXTS)
    is_dump |= from_json and bool(_DUMP_FIELDS & fields.names)
    is_dump |= any(fields.get(path) is not None for path in _MASTODON)
    return first_of(found.values()) if is_dump else None, is_dump


def original_texts(fields: Fields) -> pa.Array | None:
    """The text of the post that each row passes on. A retweet's own text may be cut short."""
    originals = filter(fields.may_have, _ORIGINALS)
    texts = [fields.get(f"{original}.{text}") for original in originals for text in _TEXTS]
    if references := _retweet_references(fields):
        items, own = references
        inner = [child(child(items, "note_tweet"), "text"), child(items, "text")]
        texts += [text.take(pa.array(own, mask=own < 0)) for text in inner if text is not None]
    return first_of(texts)


def as_written(texts: pa.Array, fields: Fields, from_json: bool) -> pa.Array:
    """Undo what a platform or tool does to a text, except for entities, which sail reads."""
    keys = set(map(key, fields.table.column_names))
    if not from_json and keys & {"twarcversion", "referencedtweetsretweetedid"}:
        return pc.replace_substring(texts, r"\n", "\n")
    if any(fields.get(path) is not None for path in _MASTODON):
        warning = fields.first("reblog.spoiler_text", "spoiler_text", "object.summary")
        return _below(warning, rewrite(texts, b"<", "<", from_html))
    if "textid" in keys:  # Kaggle's sentiment extraction
        return pc.replace_substring(texts, "`", "'")
    return texts


def _below(heading: pa.Array | None, body: pa.Array) -> pa.Array:
    """A title or content warning, and then the body on a line of its own."""
    if heading is None:
        return body
    both = joined(as_text(heading).fill_null(""), "\n", body.fill_null(""))
    return pc.if_else(pc.or_(heading.is_valid(), body.is_valid()), pc.ascii_trim(both, "\n"), None)


def _unless_removed(column: pa.Array | None) -> pa.Array | None:
    """Reddit leaves a placeholder where a text has been taken down."""
    if column is None:
        return None
    return pc.replace_substring_regex(as_text(column), r"^\[(removed|deleted)\]$", "")


def _retweet_references(fields: Fields) -> tuple[pa.Array, np.ndarray] | None:
    """API v2's references of the type ``retweeted``, and for each row its own or -1."""
    references = fields.nested("referenced_tweets")
    if references is None or not is_list(references.type):
        return None
    items = references.flatten()
    if (kinds := child(items, "type")) is None:
        return None
    retweeted = np.flatnonzero(mask(pc.equal(as_text(kinds), "retweeted")))
    own = np.full(len(references), -1)
    own[pc.list_parent_indices(references).to_numpy()[retweeted]] = retweeted
    return items, own


def notices(fields: Fields, has_text: Bools) -> Bools:
    """The records that are not posts. Some have a text, such as "This Tweet is unavailable"."""
    found = fields.matches(_NOT_POST_TYPES, "_type", "$type", "__typename")
    found |= fields.matches("^mock_tweet$", "type")  # Apify pads a short result with these.
    collections = ("commit.collection", "payload.collection", "value.$type")
    is_post = fields.matches(r"^app\.bsky\.feed\.post$", *collections)
    found |= fields.matches(r"^\w+(\.[\w-]+){2,}$", *collections) & ~is_post
    return found if has_text.all() else found | (~has_text & fields.filled(*_NOTICES))


def retweets(fields: Fields, texts: pa.Array) -> Bools:
    ids = ("referenced_tweets.retweeted.id", "retweeted_status.id", "retweet_id")
    found = fields.filled(*_ORIGINALS, *ids, "is_retweet") | mask(pc.starts_with(texts, "RT @"))
    found |= fields.matches("#reasonRepost$", "reason.$type", "reason.py_type")
    found |= fields.matches("(?i)^(retweet|repost)$", "tweet_type", "post_type")
    references = _retweet_references(fields)
    return found | (references[1] >= 0) if references else found


def languages(fields: Fields) -> pa.Array | None:
    """Each post's language tags, as in ``en-GB,cy``."""
    paths = ["reblog.language", "lang", "language", "langs", "legacy.lang"]
    paths += [f"{record}.langs" for record in _BLUESKY]
    return first_of(
        pc.binary_join(c.cast(pa.list_(pa.string())), ",") if is_list(c.type) else c
        for c in map(fields.get, paths)
        if c is not None
    )


def find_ids(table: pa.Table) -> pa.Array | None:
    fields, addresses = Fields(table), []
    for account, commit in (("did", "commit"), ("payload.did", "payload")):
        parts = [fields.first(path) for path in (account, f"{commit}.collection", f"{commit}.rkey")]
        if all(part is not None for part in parts):
            addresses.append(joined("at://", parts[0], "/", parts[1], "/", parts[2]))
    names = table.column_names
    usual = [name for tier in ID.tiers for name in names if re.fullmatch(tier, key(name))]
    paths = ("rest_id", "object.id", *usual, "noteTweetId", "uri", "post.uri")
    ids = first_of([*addresses, *map(fields.get, paths)])
    if ids is not None and pc.ends_with(ids, ".0").true_count:  # pandas has made floats of them
        return pc.replace_substring_regex(ids, r"^(\d{1,15})\.0$", r"\1")
    return ids
