import gzip
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core.errors import SailError
from sail.lexicon.lexicon import Condition, Lexicon
from sail.lexicon.readers import read_lexicon, read_words
from sail.lexicon.tsv import write_lexicon

# Invented rows in the published layouts.
SENTIWORDNET = """# SentiWordNet v3.0.0 (1 June 2010)
#
# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss
a\t00000001\t0.75\t0\tfine#1 all_right#2\tgood enough; "a fine day"; "it is
a\t00000002\t0.25\t0\tfine#2\tthin
n\t00000003\t0\t0.75\tfine#1\tmoney to pay
\t\t\t\t#\t
"""
LAYOUTS = {
    "afinn": ("fed up\t-3\nyay\t2\n", {"fed up": [-3], "yay": [2]}),
    "vader": (':")\t1.5\t0.8\t[1, 2]\nugh\t-1.75\t0.4\t[-2, -2]\n', {':")': [1.5], "ugh": [-1.75]}),
    "nrc": ('#yay\t2.5\t30\t1\n" no\t-1\t3\t9\n@ann\t5\t6\t0\n', {"#yay": [2.5], '" no': [-1]}),
    "anew": (
        "gloom\t7\t1.00\t1.1\t3.00\t2.0\t5.00\t2.1\t.\r\nglee\t8\t9.00\t1\t7.00\t2\t6.00\t2\t4\r\n",
        {"gloom": [-1, -0.5, 0], "glee": [1, 0.5, 0.25]},
    ),
    "anew with a header": (
        "Description,Word No.,Valence Mean,Valence SD,Arousal Mean,Arousal SD,Dominance Mean\n"
        "glee,8,9,1,7,2,6\n",
        {"glee": [1, 0.5, 0.25]},
    ),
    "warriner": (
        ",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum,D.Mean.Sum\n1,null,3,1,5,7\n",
        {"null": [-0.5, 0, 0.5]},
    ),
    "emoji ranking": (
        "Emoji,Unicode codepoint,Occurrences,Position,Negative,Neutral,Positive\n"
        "🎉,0x1f389,7,0.8,1,0,6\n",
        {"🎉": [0.5]},
    ),
    "emolex": (
        "yay\tjoy\t1\nyay\tnegative\t0\nyay\tpositive\t1\nyay\ttrust\t0\n"
        "ugh\tnegative\t1\nugh\tpositive\t0\nugh\ttrust\t1\n",
        {"yay": [1], "ugh": [-1]},
    ),
    "emolex, wide": (
        "Word,anger,negative,positive\nugh,1,1,0\nyay,0,0,1\n",
        {"ugh": [-1], "yay": [1]},
    ),
    "labmt": (
        "word\thappiness_rank\thappiness_average\ttwitter_rank\nyay\t1\t8\t--\nugh\t90\t2\t7\n",
        {"yay": [0.75], "ugh": [-0.75]},
    ),
    "json": ('{\n "yay": 3,\n "fed up": -1.5\n}', {"yay": [3], "fed up": [-1.5]}),
    "a total": ("word,score\nyay,3\nugh,-1\n\nTotal,2\n", {"yay": [3], "ugh": [-1]}),
    "a total of numbered rows": ("1;yay;3\n2;ugh;-1\n;Sum:;2\n", {"yay": [3], "ugh": [-1]}),
    "the word total": ("yay\t3\nugh\t-1\ntotal\t1\n", {"yay": [3], "ugh": [-1], "total": [1]}),
    "the word average": ("Yay,2\nUgh,-2\nAverage,0\n", {"Yay": [2], "Ugh": [-2], "Average": [0]}),
    "numbered rows": ("1,yay,2\n2,meh,-0.5\n", {"yay": [2], "meh": [-0.5]}),
    "two dimensions": ("Word;Valence;Arousal\nzen;0,5;-1\n", {"zen": [0.5, -1]}),
    "any table": ("My words\n\nid,term,score\n1,yay,2\n2,meh,-0.5\n", {"yay": [2], "meh": [-0.5]}),
    "ours, format 1": (
        "\ufeffterm\tvalence\tcondition\tcredit (sail lexicon format 1)\n'=)\t2\t\tMe\n",
        {"=)": [2]},
    ),
    "ours, ending in Total": (
        "term\tvalence\tcondition\tcredit (sail lexicon format 1)\nyay\t2\nTotal\t1\n",
        {"yay": [2], "Total": [1]},
    ),
    "ours, edited": (
        "Term;valence;note;Condition\nyay;1,5;sure\n\nmeh;-1\n",
        {"yay": [1.5], "meh": [-1]},
    ),
}


def entries(lexicon, condition=Condition.ANY):
    rows = np.flatnonzero(lexicon.conditions == condition)
    return {lexicon.terms[row]: lexicon.values[row].tolist() for row in rows}


def saved(folder, text, name="words.txt"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(("text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_is_recognised(tmp_path, text, expected):
    assert entries(read_lexicon(saved(tmp_path, text))) == expected


def test_sentiwordnet_is_averaged_by_word_or_by_word_and_tag(tmp_path):
    path = tmp_path / "swn.txt.gz"
    path.write_bytes(gzip.compress(SENTIWORDNET.encode()))
    by_word, by_tag = read_lexicon(path), read_lexicon(path, by_tag=True)
    assert by_word.name == "swn"
    assert entries(by_word)["fine"] == pytest.approx([1 / 3, 0.25, 5 / 12])
    assert entries(by_tag, Condition.NOUN) == {"fine": [0, 0.75, 0.25]}
    assert entries(by_tag, Condition.ADJECTIVE) == {
        "fine": [0.5, 0, 0.5],
        "all right": [0.75, 0, 0.25],
    }


def test_nltks_copy_of_sentiwordnet_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with pytest.raises(SailError, match=r"nltk\.downloader"):
        read_lexicon("nltk:sentiwordnet")
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/sentiwordnet.zip", "w") as archive:
        archive.writestr("sentiwordnet/README.txt", "About this lexicon")
        archive.writestr("sentiwordnet/SentiWordNet_3.0.0.txt", SENTIWORDNET)
    assert read_lexicon("nltk:sentiwordnet").terms == ["fine", "all right"]


def test_negated_terms_are_merged_by_their_counts(tmp_path):
    text = "ok\t1\t9\t1\nok_NEG\t-1\t1\t2\nok_NEGFIRST\t-3\t0\t1\nnot ok_NEG\t-2\t1\t5\n"
    lexicon = read_lexicon(saved(tmp_path, text))
    assert entries(lexicon) == {"ok": [1], "not ok": [-2]}
    assert entries(lexicon, Condition.NEGATED) == {"ok": [-1.5]}


def test_a_folder_of_word_lists_is_one_lexicon(tmp_path):
    saved(tmp_path, "; a comment\n\nneat\n", "positive-words.txt")
    saved(tmp_path, "; a comment\r\n\r\ndire\r\n", "negative-words.txt")
    assert entries(read_lexicon(tmp_path)) == {"dire": [-1], "neat": [1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no terms"),
        ("yay\t1\nmeh\tlow\n", "line 2"),
        ("yay\t3\nugh\t-1\nTOTAL\t4\n", "line 3: 'TOTAL' may sum up"),
        ("yay\t3\nugh\t-1\nAverage\t1\nTotal\t2\n", "may sum up"),
        ("yay\tpositive\nugh\tnegative\n", "no scores"),
        ("yay\t1e30\n", "beyond"),
        ("yay\tjoy\t0.9\nyay\ttrust\t0.4\n", "listed again"),
        ("yay\t40\t2\nugh\t7\t-2\n", "none is plainly the score"),
        ("word,rank\nyay,1\nugh,900\n", "none is plainly the score"),
        ("word,polarity,strength\nugh,negative,3\n", "only sizes"),
        ("@ann\t1\n", "user names"),
        ("term\tvalence\tcondition\nyay\t1\tsunday\n", "'sunday' is none of negated"),
        ("term\tvalence\tcondition\nyay\t1\t\nmeh\tlow\t\n", "line 3"),
        ("term\tvalence\tcondition\tcredit (sail lexicon format 2)\nyay\t1\n", "newer sail"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(SailError, match=message):
        read_lexicon(saved(tmp_path, text))


TERMS = st.text("ab1 =+-'\"#<>:;,|()😀", min_size=1, max_size=6).map(lambda t: " ".join(t.split()))
RATINGS = st.integers(-4000, 4000).map(lambda n: n / 100)


@given(
    st.lists(
        st.tuples(
            TERMS.filter(bool), RATINGS, RATINGS | st.just(np.nan), st.sampled_from(Condition)
        ),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from([".tsv", ".csv"]),
)
def test_our_table_round_trips(tmp_path, rows, suffix):
    terms, *values, conditions = zip(("good", 1, 2, Condition.ANY), *rows, strict=True)
    values = np.array(values, np.float32).T
    lexicon = Lexicon("x", ("joy", "=fear"), list(terms), values, np.array(conditions), "A, 'B'")
    write_lexicon(lexicon, tmp_path / f"x{suffix}")
    read = read_lexicon(tmp_path / f"x{suffix}")
    assert (read.name, read.ratings, read.credit) == ("x", lexicon.ratings, lexicon.credit)
    assert read.terms == lexicon.terms
    np.testing.assert_array_equal(read.values, values)
    np.testing.assert_array_equal(read.conditions, conditions)


def test_a_spreadsheet_takes_every_term_as_text(tmp_path):
    terms = ["=1+1", "-_-", "+1", "@user", "1/2", "may 4", "true", "plain"]
    zeros = np.zeros(len(terms), np.int8)
    write_lexicon(Lexicon("x", ("v",), terms, zeros[:, None] + 1.0, zeros), tmp_path / "x.tsv")
    lines = (tmp_path / "x.tsv").read_text("utf-8-sig").splitlines()[1:]
    assert [line.split("\t")[0] for line in lines] == [f"'{t}" for t in terms[:-1]] + ["plain"]


@pytest.mark.parametrize(
    ("path", "n_terms", "n_ratings"),
    [
        ("anew/anew.tsv", 1034, 3),
        ("warriner/Ratings_Warriner_et_al.csv.gz", 13_915, 3),
        ("afinn/AFINN-en-165.txt", 3382, 1),
        ("vader/vader_lexicon.txt", 7506, 1),
        ("emoji-sentiment-ranking", 969, 1),
        ("bing-liu", 6786, 1),
    ],
)
def test_the_published_files_are_read_whole(data, path, n_terms, n_ratings):
    assert read_lexicon(data / "lexica" / path).values.shape == (n_terms, n_ratings)


def test_the_column_of_scores_can_be_chosen(tmp_path):
    path = saved(tmp_path, "word,ours,theirs\nyay,3,2\n")
    assert entries(read_lexicon(path, score_column="theirs")) == {"yay": [2]}


def test_a_table_that_sail_wrote_serves_as_ones_own_words(tmp_path):
    def words(terms, values, conditions):
        lexicon = Lexicon("x", ("valence",), terms, np.array(values)[:, None], np.array(conditions))
        write_lexicon(lexicon, tmp_path / "x.tsv")
        return read_words(tmp_path / "x.tsv")

    conditions = [Condition.ANY, Condition.ANY, Condition.NEGATED, Condition.SUBWORD]
    assert words(["=)", "ok", "ok", "<ok"], [3, 0.5, -1, 9], conditions) == {"=)": 3, "ok": 0.5}
    built = ["yay", "ugh", *(f"plain{n}" for n in range(300))]
    assert words(built, [0.9, -0.9, *[0.01] * 300], [0] * 302) == {"yay": 4, "ugh": -4}
