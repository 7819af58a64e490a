import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core.errors import SailError

ROWS = [
    ["id", "text", "label"],
    ["1700000000000000001", 'the café, "so" good', "positive"],
    ["007", "two\nlines; bad", "negative"],
    ["3", "", "neutral"],
    ["4", "NA", "neutral"],
]
EXPECTED = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


VARIANTS = {
    "clean": saved(lineterminator="\n"),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "byte-order mark": saved().encode("utf-8-sig"),
    "Windows-1252": saved(delimiter=";").encode("cp1252"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "UTF-32": saved().encode("utf-32"),
    "joined with marks": (saved(ROWS[:3]) + "\ufeff" + saved([ROWS[0], *ROWS[3:]])).encode(
        "utf-8-sig"
    ),
    "joined in another order": saved([*ROWS[:3], *(row[::-1] for row in [ROWS[0], *ROWS[3:]])]),
    "joined under other names": saved([*ROWS[:3], ["ID", "Tweet Text", "Label"], *ROWS[3:]]),
    "old Mac": saved().replace("\r\n", "\r").replace("\n", "\r"),
    "no last newline": saved().rstrip(),
    "title": "Tweets, by day\n\n" + saved(delimiter=";"),
    "padded title": "Tweets,,\n,,\n" + saved(),
    "export details": "Query,tweet\nDate,2024-01-01\n" + saved(),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "empty rows": saved([ROWS[0], [], ROWS[1], ["", "", ""], [" "], *ROWS[2:], ["", "", ""]]),
    "trailing separators": saved([[*row, "", ""] for row in ROWS]),
    "joined files": saved([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "code fence": f"```csv\n{saved()}```\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_reads_the_same_however_it_was_saved(save, read, variant):
    result = read(save("a.csv", VARIANTS[variant]))
    assert (result.rows, result.errors) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", 'well, yes\n\n"no" then\nwell, no\r\n', ["well, yes", '"no" then', "well, no"]),
        ("a.txt", "hello, tweet\ngood,pos\n", ["hello, tweet", "good,pos"]),
        ("a.txt", "fine\ntext\nday\n", ["fine", "text", "day"]),
        ("a.txt", "date\nnight\n", ["date", "night"]),
        ("a.txt", "Text\nfine, thanks\n", ["fine, thanks"]),
        ("a.txt", "ID\tTweet\n1\tfine\n", ["fine"]),
        ("a.txt", "mean pos\tmean neg\tComment (All)\n1\t2\tfine\n", ["fine"]),
        ("a.txt", '51\tpositive\t"Yes\\u002c ""it"" is"\n', ['Yes, "it" is']),
        ("a.tsv", '51\tneutral\t"opens\n52\tneutral\tcloses"\t\n', ['"opens', 'closes"']),
        ("a.tsv", 'id\ttext\n1\t"opens\n2\tcloses"\n3\ta\tb\n', ['"opens', 'closes"', "a\tb"]),
        ("a.csv", "good tea,pos\nstale bread,neg\n", ["good tea", "stale bread"]),
        ("a.csv", "well, yes\nwell, no\nmaybe\n", ["well, yes", "well, no", "maybe"]),
        ("a.csv", 'text\nwell, yes\n"well, no"\n', ["well, yes", "well, no"]),
        ("a.csv", 'text,\n"well, no",\n', ["well, no"]),
        ("a.csv", 'id, text\n1, "well, no"\n', ["well, no"]),
        ("a.csv", 'id,text\n1,a 5" disk\n2,"Hi" to you\n', ['a 5" disk', '"Hi" to you']),
        ("a.csv", "id,text,note\n1,fine\n", ["fine"]),
        ("a.csv", "id,Tweet Text,comment\n1,fine,check\n", ["fine"]),
        ("a.csv", "text,full_text\ncut,whole\nshort,\n", ["whole", "short"]),
        ("a.csv", "textID,text,selected_text\na1,I can`t,can`t\n", ["I can't"]),
        ("a.csv", "text,__twarc.version\none\\ntwo,2.14\n", ["one\ntwo"]),
        (
            "a.csv",
            "7,Game,Positive,the new map is fun\n7,Game,Irrelevant,\n",
            ["the new map is fun", ""],
        ),
        ("a.csv", '"4","12","Mon Apr 06 22:10:05 PDT 2009","NO_QUERY","ann","yay"\n', ["yay"]),
        ("a.csv", "", []),
        ("a.csv", "id,text\n", []),
    ],
)
def test_the_texts_are_found(save, read, name, content, texts):
    result = read(save(name, content))
    assert (result.texts, result.errors) == (texts, [])


@pytest.mark.parametrize("header", ["text,tweet", "Text,text", "first,second"])
def test_a_doubtful_text_column_lists_the_columns_and_names_the_option(save, read, header):
    path = save("a.csv", f"{header}\none thing,another\n")
    with pytest.raises(SailError, match=f"`text_column`.*{header.replace(',', ', ')}"):
        read(path)
    assert read(path, text_column="2").texts == ["another"]


def test_a_named_column_marks_the_header_in_any_letter_case(save, read):
    path = save("a.csv", "Survey\nwho,Said\nann,fine\n")
    assert read(path, text_column="said").texts == ["fine"]
    with pytest.raises(SailError, match="no column 'told'"):
        read(path, text_column="told")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2,too,many,cells\n", "4 cells"),
        ("2\n", "only 1 of 3"),
        ("2,cut in ha", "only 2 of 3"),
        ('2,"cut in ha', "never closed"),
    ],
)
def test_a_damaged_row_is_reported_with_its_line(save, read, line, cause):
    result = read(save("a.csv", f'Title\nid,text,label\n1,"two\nlines",pos\n{line}'))
    assert result.texts == ["two\nlines"]
    (error,) = result.errors
    assert "file, line 5" in error
    assert cause in error


def test_a_stray_quote_swallows_no_rows(save, read, small_blocks):
    lines = [f'{n},"stray\n' if n in (20, 150) else f"{n},fine\n" for n in range(2, 300)]
    result = read(save("a.csv", "id,text\n" + "".join(lines)))
    assert result.texts == [line.split(",")[1].strip() for line in lines]


def test_an_encoding_that_shows_late_is_still_found(save, read, small_blocks):
    content = ("text\n" + "plain\n" * 200 + "don’t\n").encode("cp1252")
    assert read(save("a.csv", content)).texts[-1] == "don’t"


def test_the_encoding_can_be_given(save, read):
    path = save("a.txt", "fine\nпривет\n".encode("cp1251"))
    assert read(path, encoding="cp1251").texts == ["fine", "привет"]
    for wrong in ("klingon", "zip", "utf-16"):
        with pytest.raises(SailError, match="`encoding"):
            read(path, encoding=wrong)


@given(
    st.lists(st.text('ab ,;"\n\r\té😀\\', max_size=60), min_size=1, max_size=40),
    st.sampled_from(",;\t"),
)
def test_any_texts_survive_wherever_the_blocks_end(save, read, small_blocks, texts, separator):
    rows = [["id", "text", "n"], *([str(n), text, "x"] for n, text in enumerate(texts))]
    result = read(save("a.csv", saved(rows, delimiter=separator)))
    assert (result.texts, result.errors) == (texts, [])


@given(st.sampled_from(["a.csv", "a.txt", "a.json", "a.jsonl"]), st.data())
def test_a_mangled_file_is_read_or_refused_in_one_line(save, read, small_blocks, name, data):
    records = EXPECTED * 4
    clean = saved() * 4 if name < "a.j" or name == "a.txt" else json.dumps(records, indent=1)
    content = bytearray(save(name, records if name == "a.jsonl" else clean).read_bytes())
    for _ in range(data.draw(st.integers(1, 6))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + 3] = data.draw(
            st.sampled_from([b'"', b"\n", b"\r", b"\xff", b"\0", b"[", b"}", b""])
        )
    try:
        result = read(save(name, bytes(content)))
    except SailError as error:
        assert "\n" not in str(error)
    else:
        assert len(result.texts) == result.log.kept


def test_a_workbook_gives_every_sheet_of_posts(tmp_path, read):
    book = openpyxl.Workbook()
    book.active.append(["Collected in May"])
    for title, rows in (("May", [["Tweets"], [], *ROWS[:3], []]), ("June", [ROWS[0], *ROWS[3:]])):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["June"].append([5, 2024, "neutral"])
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").rows == [
        *EXPECTED,
        {"id": "5", "text": "2024", "label": "neutral"},
    ]


def test_parquet_keeps_its_types(tmp_path, read):
    table = pa.table({"id": [2**62 + 1, 2], "Tweet": pa.array(["fine", None]).dictionary_encode()})
    pq.write_table(table, tmp_path / "a.parquet")
    result = read(tmp_path / "a.parquet")
    assert (result.rows, result.texts) == (table.to_pylist(), ["fine", ""])


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.zip", "a.csv"])
def test_a_file_of_another_kind_is_refused(save, read, name):
    with pytest.raises(SailError, match=r"damaged|not text"):
        read(save(name, bytes(range(256)) * 4))
