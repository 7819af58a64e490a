"""Files that could be misread. Each is read rightly, or a message names the line and the cause."""

import zipfile

import openpyxl
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core.errors import SailError
from sail.io.dates import find_dates

MEANT = "it wasn’t fun 😡"
BYTES = MEANT.encode()


def test_a_stray_byte_touches_no_other_row(save, read, small_blocks):
    path = save("a.txt", b"caf\xe9 \x93open\x94 \x81\n" + (BYTES + b"\n") * 200 + b"caf\xe9")
    assert read(path).texts == ["café “open” \x81", *[MEANT] * 200, "café"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_is_named(save, read, encoding):
    path = save("a.csv", f"id,text\n1,{MEANT}\n".encode(encoding))
    with pytest.raises(SailError, match=f"UTF-16 without a byte-order mark.*{encoding}"):
        read(path)
    assert read(path, encoding=encoding).texts == [MEANT]


@pytest.mark.parametrize(
    "written",
    [
        repr(BYTES),
        repr(BYTES)[2:-1],
        ascii(MEANT)[1:-1],
        r"it wasn\u2019t fun \ud83d\ude21",
        "it wasn<U+2019>t fun <U+0001F621>",
        "it wasn<e2><80><99>t fun <f0><U+009F><U+0098><U+00A1>",
        "it wasn’t fun <ed><a0><bd><ed><b8><a1>",
        BYTES.decode("cp1252"),
        BYTES.decode("latin-1"),
        BYTES.decode("mac-roman"),
        BYTES.decode("latin-1").encode().decode("latin-1"),
        f"<p>{MEANT}</p>",
    ],
)
def test_escapes_are_undone_for_scoring_and_the_column_stays(save, read, written):
    result = read(save("a.tsv", f"id\ttext\n1\t{written}\n"))
    assert (result.texts, result.rows) == ([MEANT], [{"id": "1", "text": written}])


@pytest.mark.parametrize(
    "text", ["b'day cake", r"C:\new ¯\_(ツ)_/¯", "<33 <ad>", "NÃO é…", "café’s"]
)
def test_a_text_that_only_looks_escaped_is_left_alone(save, read, text):
    assert read(save("a.jsonl", [{"text": text}])).texts == [text]


@given(st.lists(st.sampled_from([*"b'\\xuU<+>0dDfF8Ãâ€", "\\x", "\\ud83d", "<U+", "<ed>", "FFFF"])))
def test_any_escapes_give_a_text(save, read, parts):
    assert len(read(save("a.jsonl", [{"text": "".join(parts)}])).texts) == 1


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.csv",
            "ann,what a fine tweet this is\nbo,late again\n",
            ["what a fine tweet this is", "late again"],
        ),
        ("a.csv", "7,great tweet\n8,late again\n", ["great tweet", "late again"]),
        ("a.txt", "Post, date\nfine\nWell, no\n", ["Post, date", "fine", "Well, no"]),
        ("a.csv", "```csv\ntext\nfine\n```\n", ["fine"]),
        ("a.csv", "Customer Name,Review Text\nAnn Lee,fine\n", ["fine"]),
        (
            "a.csv",
            "text,Why did you choose this post?\nthe tram is late,no idea\n",
            ["the tram is late"],
        ),
        ("a.csv", "error,message,Value Type\nE1,fine,a.b.c\n", ["fine"]),
        ("a.csv", "text,retweet_text\nmine,NA\nRT cut,whole\n", ["mine", "whole"]),
        ("a.csv", "user,text,note\nbo,fine\nAnn Lee,late\n", ["fine", "late"]),
        ("a.jsonl", '{"comment_text": "fine", "children": [7]}', ["fine"]),
        ("a.csv", "id,text\n1,don&amp;#39;t\n2,#NAME?\n", ["don&#39;t", ""]),
        ("a.txt", "Tweet!\nfine\n", ["Tweet!", "fine"]),
        ("a.txt", "#post\nfine\n", ["#post", "fine"]),
        ("a.txt", "10,000 people came\n20,000 left\n", ["10,000 people came", "20,000 left"]),
        ("a.csv", "id,Post,Caption\n1,4,late again\n", ["late again"]),
        ("a.csv", "Tweet,Body\nhttps://a.test/1,late\n", ["late"]),
        ("a.csv", "Content,Message\nvideo,the tram is late\n", ["the tram is late"]),
        ("a.csv", "text,sail_text,sail_label\nnew,old,positive\n", ["new"]),
        ("a.csv", "sail_id,sail_text\n1,only\n", ["only"]),
        ("a.csv", 'id,text\n1,"cases\n1,200 more"\n', ["cases\n1,200 more"]),
        ("a.csv", 'user,text\nann,"hi\nyes,no"\n', ["hi\nyes,no"]),
        ("a.csv", "id,text,note\n1,fine\n2,late\n", ["fine", "late"]),
        ("a.csv", "text,note\nfine,check\nlate\nok\n", ["fine", "late", "ok"]),
        ("a.csv", "text,city\nfine, Leeds\nlate,York\n", ["fine", "late"]),
        ("a.csv", "id,text,note\n1,fine\n2,late\n3,ok,check\n", ["fine", "late", "ok"]),
        ("a.csv", "id,text\n1,#VALUE!\n2,NA\n", ["", "NA"]),
        ("a.json", '{"features": [], "rows": [{"row_idx": 0, "row": {"text": "fine"}}]}', ["fine"]),
        ("a.jsonl", '{"index": {"_id": "1"}}\n{"text": "fine"}\n', ["fine"]),
        (
            "a.csv",
            "text,retweetedTweet\nRT cut,Tweet(rawContent='whole')\nown,\n",
            ["whole", "own"],
        ),
        ("a.csv", "content,spoiler_text\n<h6>so</h6><td>very</td>late,\n", ["so\nvery\nlate"]),
        ("a.csv", "kind,text\ntweet,fine\ntext,late\n", ["fine", "late"]),
        ("a.csv", "id,text\n1,fine\ntext,id\nlate,2\nid,text\n3,ok\n", ["fine", "late", "ok"]),
    ],
)
def test_the_right_texts_are_read(save, read, name, content, texts):
    result = read(save(name, content))
    assert (result.texts, result.errors) == (texts, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "4,fine day\nlabel,text\n0,late again\n"),
        ("a.csv", "ann,such a fine day\nuser,text\nbo,late again\n"),
        ("a.csv", "such a fine day\ntext\nlate again\n"),
        ("a.csv", "post,I love it\ncomment,late\ncomment,fine\n"),
        ("a.csv", "ann,no comment\nbo,the tram is late\ncy,late again\n"),
    ],
)
def test_a_header_that_may_be_a_post_is_asked_about(save, read, name, content):
    with pytest.raises(SailError, match="which line is the header"):
        read(save(name, content))
    assert len(read(save(name, content), header=0).texts) == 3
    assert read(save(name, content), header=2, text_column="1").log.kept == 1


@pytest.mark.parametrize(
    "content",
    [
        "shop,text\nBest Bakery,closed at noon\n",
        "Title\n\nshop;Comment\nBest Bakery;closed, sadly\n",
        "good tea,pos\nstale bread,neg\n",
        "ann,what a fine day it is\nbo,late again\ncy,so so\n",
        '"4","12","Mon Apr 06 22:10:05 PDT 2009","NO_QUERY","ann","yay"\n',
        "17\tfine, thanks\n18\tlate\n",
        'text\n"two\nlines"\n"well, no"\n',
        "well, yes\nwell, no\n",
        "text,likes\nfirst line\nsecond line,3\nok then,4\n",
        "My tweets\n\ntext\nfine\n",
    ],
)
def test_a_file_reads_the_same_without_its_extension(save, read, content):
    assert read(save("piped", content)).rows == read(save("a.csv", content)).rows


def test_printed_python_records_are_not_scored_as_texts(save, read):
    with pytest.raises(SailError, match="Python's dicts"):
        read(save("a.txt", "{'id': 1, 'text': 'fine'}\n"))


def test_a_reddit_thread_gives_its_replies_and_not_the_ids_of_those_unsent(save, read):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": children}}

    def comment(body, replies=""):
        return {"kind": "t1", "data": {"body": body, "subreddit": "tea", "replies": replies}}

    unsent = {"kind": "more", "data": {"count": 2, "children": ["k1", "k2"]}}
    thread = listing(comment("fine", listing(comment("late"), unsent)), comment("ok"))
    result = read(save("a.json", [thread]))
    assert (result.texts, result.log.skipped) == (["fine", "late", "ok"], {"not a post": 1})


@pytest.mark.parametrize(
    "mark", [{"Tweet Type": "Retweet"}, {"reason": {"py_type": "app.bsky.feed.defs#reasonRepost"}}]
)
def test_a_repost_is_known_by_its_type(save, read, mark):
    path = save("a.jsonl", [{"text": "passed on", **mark}, {"text": "own"}])
    assert read(path, drop_retweets=True).texts == ["own"]


def test_times_on_a_twelve_hour_clock_are_read():
    dates = find_dates(pa.table({"date": ["2024-01-02 3:04 PM", "Jan 2, 2024 12:04:05 AM UTC"]}))
    assert list(map(str, dates)) == ["2024-01-02 15:04:00", "2024-01-02 00:04:05"]


def test_a_text_column_that_holds_no_posts_is_refused(save, read):
    with pytest.raises(SailError, match="no posts in Tweet"):
        read(save("a.csv", "Tweet,Said\n1700000000000000001,late again\n"))
    with pytest.raises(SailError, match="only numbers"):
        read(save("a.txt", "1700000000000000001\n1700000000000000002\n1700000000000000003\n"))


@pytest.mark.parametrize(
    ("content", "texts", "line"),
    [
        ('id,text\n1,"fine\n2,late, again\n3,27"\n4,ok\n', ['"fine', '27"', "ok"], 2),
        ('text,label\n"fine,pos\n27",neg\n', ['"fine', '27"'], 2),
        ('user,text\nann,"fine\nbo,late\ncy,27"\n', ['"fine', "late", '27"'], 2),
        ("id\ttext\tuser\n1\tfirst\nsecond line\tbo\n2\tok\tcy\n", ["first", "ok"], 3),
        ("id,text\n1,first\nsecond line, too\n2,ok\n", ["first", "ok"], 3),
        ("text,label\nfirst\nsecond,pos\nok,neg\n", ["first", "second", "ok"], 2),
        ("text\tuser\nok\tbo\none\n\ntwo\nthree\tcy\n", ["ok", "one", "two", "three"], 3),
        ("text,likes\nok,1\nwell, first\nsecond,2\n", ["ok", "well", "second"], 3),
        ("text,user,city\nwell, first\nsecond,bo,Leeds\n", ["well", "second"], 2),
        ("user,text,likes\nann,first\nsecond,3\nbo,ok,4\n", ["first", "3", "ok"], 2),
        ("date,text\n2024-01-01,first\nwell, second\n2024-01-02,ok\n", ["first", "ok"], 3),
        ("user,text\nann,first\nand so on, too\nbo,ok\n", ["first", "ok"], 3),
        ("it is ok,pos\nand so\nit ends,pos\nno,neg\n", ["it is ok", "and so", "it ends", "no"], 2),
        ("id,text\n1,fine\nid;text\n2;late\n", ["fine"], 3),
        ("id\ttext\n1\tfine\nid\tuser\ttext\n", ["fine"], 3),
    ],
)
def test_the_lines_of_a_broken_table_are_reported(save, read, content, texts, line):
    result = read(save("a.csv", content))
    assert result.texts == texts
    assert f"line {line}" in result.errors[0]


def test_a_broken_first_column_is_reported_wherever_the_blocks_end(save, read, small_blocks):
    for n_above in range(30, 50):
        result = read(save("a.csv", "text,likes\n" + "all fine,1\n" * n_above + "one\ntwo,2\n"))
        (error,) = result.errors
        assert f"line {n_above + 2}: read as a row, but the text may go on" in error


def test_a_later_header_with_other_columns_is_followed_and_reported(save, read):
    result = read(save("a.csv", "id,text\n1,fine\ntext,shop\nlate,Bakery\n"))
    assert result.texts == ["fine", "late"]
    assert "left out: shop" in result.errors[0]


def test_every_file_of_a_folder_is_read_or_named(save, read, tmp_path):
    for name in ("a.jsonl", "b.jsonl.1", "part-00000"):
        save(f"in/{name}", [{"text": name}])
    for name in ("c.dat", "_SUCCESS", "plot.png", "run.py", "data/account.js"):
        save(f"in/{name}", "fine")
    with zipfile.ZipFile(tmp_path / "in/z.zip", "w") as archive:
        archive.writestr("d.txt", "zipped")
        archive.writestr("inner.zip", "PK")
    result = read(tmp_path / "in")
    assert result.texts == ["a.jsonl", "b.jsonl.1", "part-00000", "zipped"]
    assert [error.split(":")[0].rpartition("/")[2] for error in result.errors] == [
        "c.dat",
        "inner.zip",
    ]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_every_sheet_is_read_or_named(tmp_path, read):
    path = workbook(
        tmp_path / "a.xlsx",
        Notes=[["Collected in May"]],
        May=[["id", "text"], [1, "fine"]],
        June=[["Handle", "Customer comment"], ["ann", "late"]],
        More=[[3, "no header here"]],
        Old=[["text"], ["hidden"]],
    )
    result = read(path)
    assert result.texts == ["fine", "late"]
    assert [error.split("'")[1] for error in result.errors] == ["More", "Old"]


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_the_memory(tmp_path, read):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active["XFD1000000"] = " "
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SailError, match="XFD1000000"):
        read(tmp_path / "a.xlsx")


def test_polars_categories_are_read(tmp_path, read):
    frame = pl.DataFrame({"text": ["fine", None]}, {"text": pl.Categorical})
    frame.write_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").texts == ["fine", ""]


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,we paid\nabout 1,000 dollars\n2,fine\n",
        "id,text\n1,we paid\nsee you at 5, ok\n2,fine\n",
        "date,text\n2024-01-02,we paid\nand then,we left\n2024-01-03 9:30 am,fine\n",
    ],
)
def test_words_in_place_of_an_id_or_a_date_are_reported(save, read, content):
    result = read(save("a.csv", content))
    assert result.texts[::2] == ["we paid", "fine"]
    (error,) = result.errors
    assert "line 3: kept, but it seems to continue" in error


def test_ids_and_dates_that_are_all_words_are_rows(save, read):
    result = read(save("a.csv", "date,text\n2 days ago,late\nlast week,fine\n"))
    assert (result.texts, result.errors) == (["late", "fine"], [])


@pytest.mark.parametrize(
    "foot",
    ["Total,,7", 'TOTAL:,2 posts,"1,207"', ",Grand total,7\n,Average,3.5", "Total: 2 tweets,,"],
)
def test_the_totals_under_a_table_are_not_posts(save, read, foot):
    result = read(save("a.csv", f"id,text,likes\n1,late,3\n2,fine,4\n{foot}\n"))
    assert (result.texts, result.errors) == (["late", "fine"], [])
    assert result.log.skipped == {"not a post": 1 + foot.count("\n")}


@pytest.mark.parametrize(
    "last", ["3,Total,7", ",Total disaster,7", "Total,we sell fuel,7", ",Average,3"]
)
def test_a_last_post_may_say_total(save, read, last):
    assert len(read(save("a.csv", f"id,text,likes\n1,late,3\n{last}\n")).texts) == 2
