import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sail._core.errors import SailError
from sail.io.labelled import read_labelled
from sail.io.labels import class_names
from sail.lexicon.terms import read_scores

THREE = ["negative", "neutral", "positive"]
SCORES = "..-0.5=negative,0.5..=positive,*=neutral"


@pytest.mark.parametrize(
    ("cells", "task", "label_map", "classes"),
    [
        (["NEG", " Neutral.", "pos"], "polarity", None, THREE),
        (["-1", "0.0", "+1"], "polarity", None, THREE),
        (["0", "2", "4"], "polarity", None, THREE),
        (["-1", "objective", "4"], "polarity", None, THREE),
        (["0", "1", "2"], "polarity", "0=neg,1=neutral,2=POS", THREE),
        (["-0,5", "0.49", "3"], "polarity", SCORES, THREE),
        (["Joy", "joy ", "Irrelevant", ""], "polarity", None, ["Joy", "Joy", "Irrelevant", ""]),
        (["1", "5.0", "-1", ""], "polarity", "keep", ["1", "5", "-1", ""]),
        (["1", "3", "5"], "polarity", "3=,1..5=*", ["1", "", "5"]),
        (["Irrelevant", "pos"], "polarity", "irrelevant=", ["", "positive"]),
        (["0", "TRUE", "not_sarcastic", "Irony"], "sarcasm", None, ["no", "yes", "no", "yes"]),
        (["0", "1", "3"], "sarcasm", "0=no,1..3=yes", ["no", "yes", "yes"]),
    ],
)
def test_labels_become_classes(cells, task, label_map, classes):
    assert class_names(cells, task, label_map) == classes


@pytest.mark.parametrize(
    ("cells", "task", "label_map"),
    [
        (["0", "1"], "polarity", None),
        (["0", "1", "2"], "polarity", None),
        (["1", "2", "4", "5"], "polarity", None),
        (["0", "1", "2"], "polarity", "0=negative,1=positive"),
        (["0", "2"], "sarcasm", None),
        (["0"], "polarity", "negative"),
        (["0"], "polarity", "a..b=negative"),
    ],
)
def test_a_coding_that_could_mean_two_things_names_the_option(cells, task, label_map):
    with pytest.raises(SailError, match="`label_map"):
        class_names(cells, task, label_map)


def test_files_of_different_layouts_are_read_together(save, caplog):
    files = [
        save("a.txt", "good tea,pos\nstale bread,neg\n"),
        save("b.csv", '"0","12","Mon Apr 06 22:10:05 PDT 2009","NO_QUERY","ann","boo"\n'),
        save(
            "c.jsonl", [{"id": 2**60 + 1, "Tweet": "yay", "Sentiment": "Positive"}, {"Tweet": "?"}]
        ),
    ]
    data = read_labelled(files)
    assert data.texts == ["good tea", "stale bread", "boo", "yay"]
    assert data.labels.tolist() == ["positive", "negative", "negative", "positive"]
    assert data.ids == ["1", "2", "12", str(2**60 + 1)]
    assert data.column("USER") == ["", "", "ann", ""]
    assert "1 skipped (no label)" in caplog.text


def test_the_task_picks_the_label_column_and_cues_leave_no_gap(save):
    path = save(
        "a.csv", "text,label,sarcastic,user\nlovely #Sarcasm day #not,neg,1,\n#nothing,pos,0,\n"
    )
    data = read_labelled(path, "sarcasm", group_column="user", strip_cues=True)
    assert (data.texts, data.labels.tolist()) == (["lovely day", "#nothing"], ["yes", "no"])
    assert data.groups[0] != data.groups[1]


@pytest.mark.parametrize(
    "content",
    [
        '51\tT1\t2\t3\tpositive\t"Tea\\u002c it\\u2019s very good #not today"\n',
        "text,start,end,label\nTea é it very good today,9,18,pos\n",
        "text,phrase,label\nTea is Very good; very good,very good,pos\n",
    ],
)
def test_a_phrase_is_a_span_of_the_cleaned_text(save, content):
    data = read_labelled(save("a.tsv", content), "phrase", strip_cues=True)
    ((start, end),) = data.spans
    assert data.texts[0][start:end].lower() == "very good"


def test_a_phrase_outside_its_text_is_reported(save, caplog):
    path = save("a.csv", "text,phrase,label\nfine,fine,pos\nfine,poor,neg\n")
    assert read_labelled(path, "phrase").spans.tolist() == [[0, 4]]
    assert "record 2: left out" in caplog.text


@pytest.mark.parametrize(
    ("name", "task", "label_map", "counts"),
    [
        ("polarity/train/twitter-2016test-A.tsv", "polarity", None, [3231, 10342, 7059]),
        ("polarity/other/extraction-train.csv.xz", "polarity", None, [7781, 11118, 8582]),
        ("phrases/train/twitter-2013train.tsv", "phrase", None, [3120, 466, 5865]),
        ("sarcasm/train/figurative-2015.tsv", "polarity", SCORES, [6150, 302, 454]),
        ("sarcasm/train/irony-2018.tsv", "sarcasm", "0=no,1..3=yes", [1923, 1911]),
        ("sarcasm/train/isarcasm.csv", "sarcasm", None, [2601, 867]),
    ],
)
def test_the_public_sets_are_read_whole(data, name, task, label_map, counts):
    labels = read_labelled(data / name, task, label_map=label_map).labels
    assert [count for _, count in sorted(Counter(labels).items())] == counts


@pytest.mark.parametrize(
    "content",
    [
        "zorbly\t4\nfed up\t-1.5\n",
        "zorbly 4\nfed up  -1,5\n",
        "zorbly\t4\nfed up −1.5",
        "zorbly, +4\nfed up, -1.5\n",
        "zorbly: 4\nfed up: -1.5\n",
        'zorbly,4\n"fed up","-1,5"\n',
        "# mine\nzorbly 4\n\n# moods, 2\nfed up -1.5\n",
        "My words;\n;\nTerm;Valence\nzorbly;4\nfed up;-1,5\n;\n".encode("utf-16"),
        "Exported,2024\nn,score,word\n1,4,zorbly\n2,-1.5,fed up\n",
    ],
)
def test_a_table_of_terms_reads_the_same_however_it_was_typed(save, content):
    assert read_scores(save("words.txt", content)) == {"zorbly": 4, "fed up": -1.5}


def test_terms_may_be_emoticons_hashtags_and_numbers(save):
    terms = {':-"': 1, ";)": 2, "#fail": -2, "1337": 3, '"_"': -1, ":,(": -2}
    content = "".join(f"{term}\t{score}\n" for term, score in terms.items())
    assert read_scores(save("words.tsv", content.replace('"_"', '"""_"""'))) == terms


@pytest.mark.parametrize(
    ("line", "cause"),
    [("meh", "a term and a number"), ("meh 9", "-4 to 4"), ("zorbly 1", "listed again")],
)
def test_a_bad_score_is_refused_with_its_line(save, line, cause):
    with pytest.raises(SailError, match=f"line 2: .*{cause}"):
        read_scores(save("words.txt", f"zorbly 4\n{line}\n"), within=(-4, 4))


def test_fasttext_labels_are_read(save, read):
    lines = "__label__pos nice, tram\n\n__label__neg , late\nso so __label__a __label__b\nbare\n"
    data = read_labelled(save("a.txt", lines))
    assert data.texts == ["nice, tram", "late", "so so"]
    assert data.labels.tolist() == ["positive", "negative", "a+b"]
    assert read(save("a.train", lines)).texts == [*data.texts, "bare"]


@pytest.mark.parametrize(
    ("label_map", "labels"),
    [
        (None, ["positive", "negative"]),
        ("0=low,1=high", ["high", "low"]),
        ("neg=,*=*", ["positive"]),
    ],
)
def test_hugging_face_class_names_are_used(tmp_path, label_map, labels):
    features = {"label": {"names": ["neg", "pos"], "_type": "ClassLabel"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    table = pa.table({"text": ["a", "b", "c"], "label": [1, -1, 0]}, metadata=metadata)
    pq.write_table(table, tmp_path / "a.parquet")
    assert read_labelled(tmp_path / "a.parquet", label_map=label_map).labels.tolist() == labels


def test_ids_that_pandas_wrote_as_floats_are_whole_again(save):
    path = save("a.csv", "id,text,label\n101.0,fine,pos\n1.10,late,neg\n")
    assert read_labelled(path).ids == ["101", "1.10"]


def test_fasttexts_prefix_is_read_in_a_column_too(save):
    path = save("a.csv", "label,text\n__label__pos,fine\n__label__neg,late\n")
    assert read_labelled(path).labels.tolist() == ["positive", "negative"]
