"""Where each platform and tool keeps a post's full text, id, language and original."""

import html
import re
from collections.abc import Iterable
from html.parser import HTMLParser

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail.io.arrow import as_text, child, is_list, joined, lookup, mask, raw_bytes, rewrite
from sail.io.columns import ID, TEXT, choose, key, matching
from sail.io.rows import Block

_ORIGINALS = ("retweeted_status", "retweetedTweet", "reblog")
_BLUESKY = ("commit.record", "payload.record", "record", "post.record")
_FULL_TEXTS = ("note_tweet.text", "extended_tweet.full_text", "full_text", "rawContent")
_TEXTS = (*_FULL_TEXTS, "text", "content", "renderedContent")
_NESTED_TEXTS = (*(f"{record}.text" for record in _BLUESKY), "core.text")
_MASTODON = {"spoiler_text", "reblog", "reblogs_count"}
_DUMPS = {"id_str", "edit_history_tweet_ids", "__twarc", "referenced_tweets", "_type", *_MASTODON}
_NOTICES = (
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
    *("meta", "errors", "includes", "did", "payload"),
)
NESTED_DATES = tuple(f"{record}.createdAt" for record in _BLUESKY)


def first_of(columns: Iterable[pa.Array | None]) -> pa.Array | None:
    """For each row, the first of the columns that is not empty there."""
    found = [as_text(c) for c in columns if c is not None and not pa.types.is_nested(c.type)]
    if len(found) < 2:
        return found[0] if found else None
    return pc.coalesce(*(pc.if_else(pc.equal(c, ""), None, c) for c in found), *found)


def find_texts(block: Block, wanted: str | None, where: str) -> tuple[pa.Array, bool]:
    """Each record's text, null if it has none, and whether that is more than a plain column."""
    table, names = block.table, set(block.table.column_names)
    if wanted is not None:
        column = lookup(table, wanted)
        if column is None:
            column = table[choose(table.column_names, TEXT, wanted, where)]
        return _cleaned(as_text(column), block), False

    sources = [
        lookup(table, "sail_text"),
        *(lookup(table, f"{original}.{text}") for original in _ORIGINALS for text in _TEXTS),
        *_retweeted(table),
        *(lookup(table, text) for text in _TEXTS),
        *(lookup(table, text) for text in _NESTED_TEXTS),
    ]
    plain = len(names & {"text", "content", "renderedContent"})
    fuller = sum(source is not None for source in sources) - plain
    alone = fuller == 1 and not plain and bool(names & {*_FULL_TEXTS})
    dump = (block.records is not None and bool(names & _DUMPS)) or (fuller > 0 and not alone)
    texts = first_of(sources) if dump else None
    if texts is not None:
        collection = first_of(lookup(table, f"{at}.collection") for at in ("commit", "payload"))
        if collection is not None:
            texts = pc.if_else(pc.equal(collection, "app.bsky.feed.post"), texts, None)
        return _cleaned(texts, block), True
    if notices(table).all() and len(table):
        return pa.nulls(len(table), pa.string()), False
    scalars = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
    name = scalars[0] if len(names) == len(scalars) == 1 else None
    name = choose(scalars if matching(scalars, TEXT) else table.column_names, TEXT, name, where)
    return _cleaned(as_text(table[name]), block), False


def _cleaned(texts: pa.Array, block: Block) -> pa.Array:
    """Undo what a format does to a text, except for HTML entities, which the tokeniser reads."""
    names = set(block.table.column_names)
    keys = set(map(key, names))
    if block.records is None and keys & {"twarcversion", "referencedtweetsretweetedid"}:
        return pc.replace_substring(texts, r"\n", "\n")
    if block.records is None and _has_escapes(texts):
        # SemEval's two escapes outlive its layout, in files that people have saved again.
        texts = pc.replace_substring(pc.replace_substring(texts, r"\u002c", ","), r"\u2019", "’")
    if block.semeval:
        return rewrite(texts, r'\\|^\s*"', _from_semeval)
    if block.records is None and any(name.startswith("sail_") for name in names):
        texts = pc.replace_substring_regex(texts, r"^'([=+\-@])", r"\1")  # our guard, in CSV
    if names & _MASTODON:
        return rewrite(texts, "<", _from_html)
    if "textid" in keys:  # Kaggle's sentiment extraction
        return pc.replace_substring(texts, "`", "'")
    return texts


def _has_escapes(texts: pa.Array) -> bool:
    data = np.frombuffer(raw_bytes(texts), np.uint8)
    return ord("u") in data[np.flatnonzero(data[:-1] == ord("\\")) + 1]


def _from_semeval(text: str) -> str:
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if wrapped := re.fullmatch(r'\s*"(.*)"\s*', text, re.DOTALL):
        text = wrapped[1].replace('""', '"')
    return text.replace('\\"', '"')


class _Status(HTMLParser):
    """Paragraphs and breaks part words. Other tags do not, or links and hashtags fall apart."""

    text = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self.text and tag in ("p", "br", "li", "blockquote", "div", "pre"):
            self.text += "\n"

    def handle_data(self, data: str) -> None:
        self.text += html.escape(data, quote=False)


def _from_html(content: str) -> str:
    status = _Status()
    status.feed(content.replace("<![", "&lt;!["))  # on which the parser fails an assertion
    status.close()
    return status.text


def unescaped(texts: pa.Array) -> pa.Array:
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):
        texts = pc.replace_substring(texts, entity, character)
    return texts


def _retweet_references(table: pa.Table) -> tuple[pa.Array, np.ndarray] | None:
    """API v2's references of the type ``retweeted``, and for each row its own or -1."""
    references = lookup(table, "referenced_tweets")
    if references is None or not is_list(references.type):
        return None
    items = references.flatten()
    if (kinds := child(items, "type")) is None:
        return None
    retweeted = np.flatnonzero(mask(pc.equal(as_text(kinds), "retweeted")))
    own = np.full(len(table), -1)
    own[pc.list_parent_indices(references).to_numpy()[retweeted]] = retweeted
    return items, own


def _retweeted(table: pa.Table) -> list[pa.Array]:
    if not (found := _retweet_references(table)):
        return []
    items, own = found
    texts = [child(child(items, "note_tweet"), "text"), child(items, "text")]
    return [text.take(pa.array(own, mask=own < 0)) for text in texts if text is not None]


def _filled(table: pa.Table, paths: Iterable[str]) -> Bools:
    filled = np.zeros(len(table), bool)
    for column in (lookup(table, path) for path in paths):
        if column is not None and pa.types.is_nested(column.type):
            filled |= mask(column.is_valid())
        elif column is not None:
            empty = pa.array(["", "false", "0", "0.0", "no", "nan", "na", "none", "null"])
            filled |= mask(
                pc.invert(pc.is_in(pc.ascii_lower(as_text(column).fill_null("")), empty))
            )
    return filled


def notices(table: pa.Table) -> Bools:
    """The records that, if they have no text, are no posts: deletions, likes, empty pages."""
    return _filled(table, _NOTICES)


def retweets(table: pa.Table, texts: pa.Array) -> Bools:
    flags = [n for n in table.column_names if key(n) in ("isretweet", "retweet", "retweetid")]
    ids = ("referenced_tweets.retweeted.id", "retweeted_status.id", "retweeted_status_id")
    found = _filled(table, (*_ORIGINALS, *ids, *flags)) | mask(pc.starts_with(texts, "RT @"))
    references = _retweet_references(table)
    return found | (references[1] >= 0) if references else found


def languages(table: pa.Table) -> pa.Array | None:
    """Each post's language tags, as in ``en-GB,cy``."""
    names = [name for name in table.column_names if key(name) in ("lang", "language", "langs")]
    paths = ["reblog.language", *names, *(f"{record}.langs" for record in _BLUESKY)]
    columns = (column for path in paths if (column := lookup(table, path)) is not None)
    return first_of(
        pc.binary_join(c.cast(pa.list_(pa.string())), ",") if is_list(c.type) else c
        for c in columns
    )


def find_ids(table: pa.Table) -> pa.Array | None:
    addresses = []
    for account, commit in (("did", "commit"), ("payload.did", "payload")):
        parts = [
            lookup(table, path) for path in (account, f"{commit}.collection", f"{commit}.rkey")
        ]
        if all(part is not None for part in parts):
            did, collection, record = map(as_text, parts)
            addresses.append(joined("at://", did, "/", collection, "/", record))
    usual = [
        name for tier in ID.tiers for name in table.column_names if re.fullmatch(tier, key(name))
    ]
    others = [lookup(table, path) for path in (*usual, "noteTweetId", "uri", "post.uri")]
    return first_of([*addresses, *others])
