import pytest

from sail._core.errors import SailError
from sail.evaluation.predictions import read_predictions, write_submission

CLASSES = ["negative", "neutral", "positive"]
IDS = ["30", "10", "20"]
EXPECTED = ["positive", "negative", "neutral"]


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return read_predictions(tmp_path / name, IDS, CLASSES, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bare.txt", "positive\nnegative\nneutral\n"),
        ("spelt.txt", "\ufeffPOS\r\nNeg\r\n\r\nneu\r\n"),
        ("headed.csv", "prediction\npositive\nnegative\nneutral\n"),
        ("named.csv", "vader\npositive\nnegative\nneutral\n"),
        ("signs.txt", "1\n-1\n0\n"),
        ("by_id.tsv", "10\tnegative\n20\tneutral\n30\tpositive\n40\tneutral\n"),
        ("excel.csv", "Run 3\n\nID;Label\n10;negative\n20;neutral\n30;positive\n"),
        ("with_gold.csv", "label,pred\nneutral,positive\nneutral,negative\nneutral,neutral\n"),
        ("submission.txt", "NA\t1\tpositive\nNA\t2\tnegative\nNA\t3\tneutral\n"),
        ("ours.jsonl", "".join(f'{{"label": "neutral", "sail_label": "{e}"}}\n' for e in EXPECTED)),
    ],
)
def test_predictions_are_read_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, name, content) == EXPECTED


def test_a_row_without_a_label_is_named(tmp_path):
    with pytest.raises(SailError, match=r"no label .* for text 2 "):
        read(tmp_path, "gap.csv", "id,label\n30,positive\n10,\n20,neutral\n")


def test_a_label_map_reads_codes_and_leaves_names_alone(tmp_path):
    options = {"label_map": "2=positive,0=negative,*=neutral"}
    assert read(tmp_path, "codes.txt", "2\n0\n1\n", **options) == EXPECTED
    assert read(tmp_path, "names.txt", "\n".join(EXPECTED), **options) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("label\npositive\nnegative\n", "2 predictions for 3"),
        ("id,label\n7,pos\n8,neg\n9,neu\n", "other ids"),
        ("label,vader\npos,pos\nneg,pos\nneu,neg\n", "`predictions_column`"),
        ("label\npositive\nmixed\nneutral\n", "'mixed'"),
        ("label\n0\n1\n2\n", "`label_map"),
    ],
)
def test_doubtful_predictions_are_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(SailError, match=cause):
        read(tmp_path, "other.csv", content)


@pytest.mark.parametrize(
    ("ids", "order"), [(IDS, EXPECTED), (["3", "1", "2"], ["negative", "neutral", "positive"])]
)
def test_a_submission_has_numbered_lines_and_reads_back(tmp_path, ids, order):
    path = tmp_path / "submission.tsv"
    write_submission(path, ids, EXPECTED)
    assert path.read_text() == "NA\t1\t{}\nNA\t2\t{}\nNA\t3\t{}\n".format(*order)
    assert read_predictions(path, ids, CLASSES) == EXPECTED
