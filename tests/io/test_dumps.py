import csv
import io
import json
import zipfile

import pyarrow as pa
import pytest

from sail._core.errors import SailError
from sail.io.dates import find_dates, periods, zone_named
from sail.io.schemas import to_table

ID = 1_700_000_000_000_000_001
WHOLE = "Tea &amp; cake started well, and ended badly"
CUT = "Tea &amp; cake started well…"
RETWEET = f"RT @ann: {CUT}"
V1 = {"id": ID, "id_str": str(ID)}
V2 = {"id": str(ID), "edit_history_tweet_ids": [str(ID)]}
SNSCRAPE = {"_type": "snscrape.modules.twitter.Tweet", "id": ID}
HTML = '<p>Tea &amp; <a href="x"><span>ca</span>ke</a> started well, and ended badly</p>'
REFERENCE = {"type": "retweeted", "id": "9"}
GRAPHQL = {"rest_id": str(ID), "id": "VHdlZXQ=", "legacy": {"full_text": CUT}}
GRAPHQL_NOTE = GRAPHQL | {"note_tweet": {"note_tweet_results": {"result": {"text": WHOLE}}}}
ENTRY = {"content": {"itemContent": {"tweet_results": {"result": {"tweet": GRAPHQL_NOTE}}}}}

POSTS = {
    "GraphQL": GRAPHQL_NOTE,
    "GraphQL timeline": {"data": {"user": {"instructions": [{"entries": [ENTRY]}]}}},
    "Apify": {"id": str(ID), "text": CUT, "fullText": WHOLE},
    "Apify, cut the other way": {"id": str(ID), "text": WHOLE, "fullText": CUT},
    "Elasticsearch": {"hits": {"hits": [{"_id": "x", "_source": V1 | {"full_text": WHOLE}}]}},
    "encoded twice": json.dumps(V1 | {"full_text": WHOLE}),
    "listRecords": {"records": [{"uri": str(ID), "value": {"text": WHOLE}}]},
    "outbox": {
        "id": "o",
        "orderedItems": [{"id": "a", "object": {"id": str(ID), "content": HTML}}],
    },
    "v1 extended": V1 | {"full_text": WHOLE},
    "v1 stream": V1 | {"text": CUT, "extended_tweet": {"full_text": WHOLE}},
    "v1 quote": V1 | {"text": WHOLE, "quoted_status": {"text": "another"}},
    "v1 search": {"statuses": [V1 | {"full_text": WHOLE}], "search_metadata": {}},
    "v2 long": V2 | {"text": CUT, "note_tweet": {"text": WHOLE}},
    "v2 stream": {"data": V2 | {"text": WHOLE}, "matching_rules": [{"id": "1"}]},
    "v2 quote": V2 | {"text": WHOLE, "referenced_tweets": [{"type": "quoted", "text": "another"}]},
    "snscrape": SNSCRAPE | {"rawContent": WHOLE, "renderedContent": CUT, "retweetedTweet": None},
    "old snscrape": SNSCRAPE | {"content": WHOLE, "renderedContent": CUT},
    "Mastodon": {"id": str(ID), "content": HTML, "reblog": None},
}
RETWEETS = {
    "Zeeschuimer": {
        "item_id": "1",
        "data": GRAPHQL
        | {"legacy": {"full_text": RETWEET, "retweeted_status_result": {"result": GRAPHQL_NOTE}}},
    },
    "v1 retweet": V1 | {"text": RETWEET, "retweeted_status": POSTS["v1 stream"]},
    "v2 page": {
        "data": [V2 | {"text": RETWEET, "referenced_tweets": [REFERENCE]}],
        "includes": {"tweets": [{"id": "9", "text": CUT, "note_tweet": {"text": WHOLE}}]},
    },
    "v2 flat": V2 | {"text": RETWEET, "referenced_tweets": [REFERENCE | {"text": WHOLE}]},
    "snscrape retweet": SNSCRAPE | {"rawContent": RETWEET, "retweetedTweet": {"rawContent": WHOLE}},
    "boost": {"id": str(ID), "content": "", "reblog": {"content": HTML}},
}


@pytest.mark.parametrize("kind", POSTS | RETWEETS)
@pytest.mark.parametrize("form", ["lines", "array", "indented"])
def test_a_dump_gives_the_full_text_and_the_exact_id(save, read, small_blocks, kind, form):
    records = [(POSTS | RETWEETS)[kind]] * 6
    indent = 2 if form == "indented" else None
    path = save("a.json", records if form == "lines" else json.dumps(records, indent=indent))
    result = read(path)
    assert (result.texts, result.errors) == ([WHOLE] * 6, [])
    assert {(row["sail_id"], row["sail_text"]) for row in result.rows} == {
        (str(ID), WHOLE.replace("&amp;", "&"))
    }
    assert len(read(path, drop_retweets=True).texts) == (0 if kind in RETWEETS else 6)


def test_notices_are_skipped_and_counted(save, read, small_blocks):
    notices = [{"delete": {"status": V1}}, {"limit": {"track": 4}}, {"meta": {"result_count": 0}}]
    notices += [{"data": []}, {"errors": [{"title": "disconnect"}]}]
    result = read(save("a.jsonl", [*notices * 5, POSTS["v1 stream"], *notices * 5]))
    assert (result.texts, result.log.skipped) == ([WHOLE], {"not a post": 50})


@pytest.mark.parametrize(
    "table", ["|id|text|\n|---|:--:|\n|1|fine|\n|2|---|\n", "id,text\n--,----\n1,fine\n2,---\n"]
)
def test_the_rule_under_a_header_is_not_a_post(save, read, table):
    result = read(save("a.csv", table))
    assert (result.texts, result.log.skipped) == (["fine", "---"], {"not a post": 1})


def test_jetstream_gives_only_posts(save, read):
    record = {"text": "fine", "langs": ["cy", "en-GB"], "createdAt": "2024-11-05T08:00:00.000Z"}
    commit = {"collection": "app.bsky.feed.post", "rkey": "k", "record": record}
    events = [
        {"did": "did:a", "commit": commit},
        {"did": "did:a", "commit": commit | {"collection": "chat.other.message"}},
        {"did": "did:a", "commit": commit | {"record": None}},
        {"did": "did:a", "kind": "identity"},
        {"$type": "message", "payload": commit | {"did": "did:b"}},
    ]
    path = save("a.jsonl", events)
    assert [row["sail_id"] for row in read(path, language="en").rows] == [
        f"at://did:{who}/app.bsky.feed.post/k" for who in "ab"
    ]
    assert read(path, language="de").texts == []


def test_mastodon_paragraphs_part_words_and_entities_are_undone_once(save, read):
    content = "<p>one</p><p>I don&#39;t<br />&amp;lt; #<span>tag</span></p>"
    (row,) = read(save("a.json", json.dumps([{"content": content, "reblog": None}]))).rows
    assert row["sail_text"] == "one\nI don't\n&lt; #tag"


def test_a_personal_archive_gives_its_tweets_with_long_posts_whole(tmp_path, read):
    tweet = V1 | {"created_at": "Tue Sep 12 11:15:00 +0000 2023"}
    long = "word " * 80 + "end"
    files = {
        "tweets": [{"tweet": tweet | {"full_text": f"@bo {long[:270]}… https://t.co/x"}}],
        "tweets-part1": [tweet | {"full_text": "same second…"}],
        "note-tweet": [
            {"noteTweet": {"createdAt": "2023-09-12T11:15:00.000Z", "core": {"text": long}}}
        ],
        "account": [{"account": {"username": "ann", "accountId": "1"}}],
        "like": [{"like": {"fullText": "someone else's"}}],
    }
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("assets/notes.txt", "no tweet")
        for name, entries in files.items():
            text = f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(entries, indent=2)}"
            archive.writestr(f"data/{name}.js", text)
        archive.extractall(tmp_path / "unpacked")
    for place in ("a.zip", "unpacked"):
        result = read(tmp_path / place)
        assert sorted(result.texts) == ["same second…", long]
        assert result.rows[0]["user"]["screen_name"] == "ann"


@pytest.mark.parametrize(
    "content",
    [
        '["a", "b"]',
        '{"Text": "a"}{"Text": "b"}',
        '{\n "text": "a"\n}\n{\n "text": "b"\n}',
        '// export\n```json\n[{"body": "a"},\n{"body": "b"},\n]\n```',
        '{"count": 2, "mine": [{"tweet": "a"}, {"tweet": "b"}]}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}}',
        '{"text": ["a", "b"]}',
        '{"0": {"text": "a"}, "1": {"text": "b"}}',
        '{"tweets": [{"text": "a"}], "replies": [{"text": "b"}]}',
        '{"columns": ["id", "text"], "data": [[1, "a"], [2, "b"]]}',
    ],
)
def test_json_of_any_usual_shape_is_read(save, read, content):
    result = read(save("a.json", content))
    assert (result.texts, result.errors) == (["a", "b"], [])


def test_odd_values_keep_their_row_and_their_value(save, read, small_blocks):
    usual = [{"id": 1, "text": "2023-09-12"}] * 30
    odd = [{"id": 2**64, "text": 7}, {"id": 3}, {"text": "cut \ud83d"}, {"text": "\udc00"}]
    result = read(save("a.jsonl", usual + odd + usual))
    assert result.texts == ["2023-09-12"] * 30 + ["7", "", "cut ?", "?"] + ["2023-09-12"] * 30
    assert result.rows[30]["id"] == str(2**64)


@pytest.mark.parametrize("damage", ['{"text": "cut in h', "null", "<html>", '{"a":' * 5000])
def test_a_damaged_line_is_reported_and_the_rest_is_read(save, read, small_blocks, damage):
    sound = '{"text": "fine"}\n' * 50
    result = read(save("a.jsonl", f"{damage}\n{sound}\n{damage}\n{sound}{damage}"))
    assert result.texts == ["fine"] * 100
    assert [error.split(":")[0] for error in result.errors] == [
        f"file, line {n}" for n in (1, 53, 104)
    ]


def test_a_damaged_array_loses_only_the_damaged_records(save, read, small_blocks):
    text = json.dumps([{"text": f"post {n}", "user": {}} for n in range(40)], indent=1)
    result = read(save("a.json", text.replace('"post 20"', "post 20")[:-20]))
    assert result.texts == [f"post {n}" for n in range(39) if n != 20]
    assert [error.split(":")[0] for error in result.errors] == ["file, line 82", "file, line 158"]
    assert "ends before" in read(save("a.json", text[:-1])).errors[0]


def test_one_language_is_kept_with_the_posts_that_name_none(save, read):
    path = save("a.csv", "text,Lang\na,en\nb,EN-gb\nc,es\nd,\ne,eng-x\n")
    result = read(path, language="en")
    assert (result.texts, result.log.skipped) == (["a", "b", "d"], {"another language": 2})


@pytest.mark.parametrize(
    "date",
    [
        "2023-09-12T23:15:00.000Z",
        "2023-09-13T01:15:00+02:00",
        "2023-09-11 20:00:00 -0800",
        "Tue Sep 12 09:15:00 +0000 2023",
        "Mon Sep 11 22:10:05 PDT 2023",
        "2023-09-12",
        "12.09.2023 10:00",
        "12 Sep 2023",
        1694510100,
        1694510100000,
    ],
)
def test_dates_of_every_platform_give_the_day_in_utc(date):
    dates = find_dates(to_table([{"created_at": date}, {}]))
    assert periods(dates, "day").to_pylist() == ["2023-09-12", None]
    assert periods(dates, "week")[0].as_py() == "2023-09-11"


def test_a_date_that_could_be_read_two_ways_needs_its_format():
    table = to_table([{"date": "12/09/23"}])
    with pytest.raises(SailError, match=r"day or month first.*`date_format"):
        find_dates(table)
    assert periods(find_dates(table, format="%d/%m/%y"), "month").to_pylist() == ["2023-09"]


@pytest.mark.parametrize(
    ("date", "zone", "hour"),
    [
        ("2023-07-01T23:30:00Z", "Europe/London", "2023-07-02 00:00"),
        ("2023-01-01T23:30:00Z", "Europe/London", "2023-01-01 23:00"),
        ("2023-07-01 12:00:00+01:00", "+05:30", "2023-07-01 16:00"),
        ("2023-07-01 12:00", "America/New_York", "2023-07-01 12:00"),
        (1688212800, "UTC-03", "2023-07-01 09:00"),
    ],
)
def test_dates_are_given_in_the_zone_asked_for(date, zone, hour):
    dates = find_dates(to_table([{"date": date}]), zone=zone_named(zone))
    assert periods(dates, "hour").to_pylist() == [hour]


@pytest.mark.parametrize(
    "wild", ["1900-12-31T23:00:00Z", "0001-01-01T00:00:00Z", "9999-12-31", "2024-13-45", "2 pm", 0]
)
def test_a_wild_date_is_no_date(wild):
    dates = find_dates(to_table([{"date": "2024-02-01"}, {"date": wild}]))
    assert periods(dates, "day").to_pylist() == ["2024-02-01", None]


def test_a_typed_timestamp_keeps_its_moment():
    table = pa.table({"date": pa.array([1688254200123], pa.timestamp("ms", "Asia/Tokyo"))})
    dates = find_dates(table, zone=zone_named("Europe/London"))
    assert periods(dates, "hour").to_pylist() == ["2023-07-02 00:00"]


def test_a_format_may_name_the_zone():
    table = to_table([{"date": "01/02/2024 23:30:00 -0100"}])
    dates = find_dates(table, format="%d/%m/%Y %H:%M:%S %z")
    assert periods(dates, "day").to_pylist() == ["2024-02-02"]


def test_tombstones_errors_and_likes_are_not_posts(save, read):
    notices = [
        {"_type": "snscrape.modules.twitter.Tombstone", "id": 2, "text": "Account suspended"},
        {"_type": "snscrape.modules.twitter.TweetRef", "id": 3},
        {"$type": "error", "error": "TooSlow", "message": "read faster"},
        {"error": "rate limit", "message": "try later"},
        {"data": {"__typename": "TweetTombstone", "tombstone": {"text": {"text": "Withheld"}}}},
        {"uri": "at://a", "cid": "c", "value": {"$type": "app.bsky.feed.like"}},
        {"type": "Announce", "object": "https://a.test/1"},
        {"type": "mock_tweet", "id": -1, "text": "This row only fills the page"},
    ]
    for post in (POSTS["snscrape"], {"body": WHOLE}):
        for notice in notices:
            result = read(save("a.jsonl", [notice, post]))
            assert (result.texts, result.log.skipped) == ([WHOLE], {"not a post": 1})


@pytest.mark.parametrize(
    "kind", [kind for kind in RETWEETS if kind not in ("v2 page", "Zeeschuimer")]
)
@pytest.mark.parametrize("spell", [repr, json.dumps])
def test_a_dump_saved_as_a_table_still_gives_the_original(save, read, kind, spell):
    cells = {n: spell(v) if isinstance(v, dict | list) else v for n, v in RETWEETS[kind].items()}
    csv.writer(text := io.StringIO()).writerows([cells, cells.values()])
    assert read(save("a.csv", text.getvalue())).texts == [WHOLE]


def test_a_status_has_its_warning_and_no_link_to_the_quoted_post(save, read):
    quote = '<p class="quote-inline">RE: <a href="x"><span>a.test/1</span></a></p>'
    statuses = [
        {"spoiler_text": "Trams", "content": f"{quote}<h1>Late</h1>again", "reblog": None},
        {"spoiler_text": "", "content": "", "reblog": {"spoiler_text": "Buses", "content": ""}},
    ]
    assert read(save("a.jsonl", statuses)).texts == ["Trams\nLate\nagain", "Buses"]


def test_a_bluesky_repost_is_a_retweet_but_a_pinned_post_is_not(save, read):
    feed = [
        {"post": {"record": {"text": why}}, "reason": {"$type": f"app.bsky.feed.defs#reason{why}"}}
        for why in ("Repost", "Pin")
    ]
    assert read(save("a.jsonl", [{"feed": feed}]), drop_retweets=True).texts == ["Pin"]


def test_reddit_gives_titles_bodies_and_comments(save, read):
    records = [
        {"title": "Trams", "selftext": "are late", "link_flair_text": "Rant"},
        {"title": "Buses", "selftext": "[removed]"},
        {"body": "so true", "link_id": "t3_a"},
        {"body": "[deleted]", "link_id": "t3_a"},
    ]
    assert read(save("a.jsonl", records)).texts == ["Trams\nare late", "Buses", "so true", ""]
    listing = {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": records[2]}]}}
    assert read(save("a.json", json.dumps(listing))).texts == ["so true"]


def test_records_may_each_have_their_own_key_for_the_text(save, read, small_blocks):
    records = [{"text": "a"}, {"body": "b"}, {"Tweet": "c"}, {"said": "d"}]
    assert read(save("a.jsonl", records * 20)).texts == ["a", "b", "c", ""] * 20
    noted = [{"text": "a", "comment": "checked"}, {"comment": "lost"}]
    assert read(save("a.jsonl", noted)).texts == ["a", ""]


def test_where_no_text_is_found_the_nested_columns_are_listed(save, read):
    path = save("a.jsonl", [{"n": 1, "doc": {"inner": {"said": "fine"}}}])
    with pytest.raises(SailError, match=r"doc\.inner\.said"):
        read(path)
    assert read(path, text_column="doc.inner.said").texts == ["fine"]


def test_objects_with_data_for_keys_take_little_memory(save, read):
    records = [{"text": "a", "m": {f"k{n % 100}": {f"j{n // 100}": 1}}} for n in range(5000)]
    row = read(save("a.jsonl", records)).rows[-1]
    assert json.loads(row["m"]) == records[-1]["m"]
