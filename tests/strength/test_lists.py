import pytest

from sail._core.errors import SailError
from sail.strength.lists import WordLists
from sail.strength.model import StrengthModel

TERMS = "EmotionLookupTable.txt"


@pytest.mark.parametrize(
    "saved",
    [
        b"caf\xc3\xa9\t3\nbad*\t-2.5\n",
        b"\xef\xbb\xbfcaf\xc3\xa9\t3\r\n\r\n\t\r\nbad* \t-2.5\ta comment",
        "café\t3\r\nbad*\t-2.5\r\n".encode("cp1252"),
        "café\t3\r\nbad*\t-2.5\r\n".encode("utf-16"),
        "café\t3\rbad*\t-2.5\r".encode(),
        "café;3\n;\nbad*;-2,5\n".encode(),
        '"café","+3"\n"bad*","−2.5"\n'.encode(),
        "My words\n\nTerm\tStrength\nCAFÉ\t3\nbad*  -2.5\n".encode(),
        "café,3\nbad*,-2.5\nTotal,0.5\n".encode(),
        "```tsv\nMy words\n\ncafé\t3\nbad*\t-2.5\n```\n".encode(),
        "# my words\ncafé\t-5\nbad*\t-2.5\ncafé\t3\n".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / TERMS.lower()).write_bytes(saved)
    assert WordLists.read(tmp_path).terms == {"café": 2, "bad*": -1.5}


@pytest.mark.parametrize("line", ["odd", "odd\tstrong", "odd\t7", "odd\tnan", "\t3"])
@pytest.mark.parametrize("before", [0, 2])
def test_a_bad_line_is_named_with_its_file_and_number(tmp_path, line, before):
    (tmp_path / TERMS).write_text("good\t2\n" * before + f"{line}\nbad\t-2\n")
    with pytest.raises(SailError, match=f"{TERMS}, line {before + 1}:"):
        WordLists.read(tmp_path)


def test_a_folder_without_one_clear_term_list_is_refused(tmp_path, folder):
    with pytest.raises(SailError, match="has no Sentiment"):
        WordLists.read(tmp_path)
    with pytest.raises(SailError, match="not a folder"):
        WordLists.read(folder / TERMS)
    (folder / "SentimentLookupTable.txt").write_text("good\t2\n")
    with pytest.raises(SailError, match="two term lists"):
        WordLists.read(folder)


def test_written_lists_read_back_equal(tmp_path, folder):
    for name, lists in (("own", WordLists.read(folder)), ("ours", StrengthModel.bundled().lists)):
        lists.write(tmp_path / name)
        assert WordLists.read(tmp_path / name) == lists


def test_writing_never_replaces_lists(folder):
    before = (folder / TERMS).read_bytes()
    with pytest.raises(SailError, match="already holds"):
        WordLists(terms={"good": 1}).write(folder)
    assert (folder / TERMS).read_bytes() == before


@pytest.mark.parametrize(("name", "n_terms"), [("data-2010", 890), ("data-2019", 2846)])
def test_both_published_layouts_load(data, name, n_terms):
    lists = WordLists.read(data / "sentistrength" / name)
    assert len(lists.terms) == n_terms
    assert len(lists.dictionary) > 58_000
    assert not any("\ufffd" in entry for entry in [*lists.emoticons, *lists.slang.values()])
    positive, negative = StrengthModel(lists).predict(["I love it", "I hate it"]).sum(axis=1)
    assert positive > 0 > negative


def test_an_empty_list_and_an_exponent_are_read(folder):
    (folder / "QuestionWords.txt").write_bytes(b"")
    (folder / "BoosterWordList.txt").write_text("very\t1E+00\n")
    lists = WordLists.read(folder)
    assert (lists.question_words, lists.boosters) == ([], {"very": 1})
