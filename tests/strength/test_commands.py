import json

import pytest
from typer.testing import CliRunner

import sail
from sail._core.errors import SailError
from sail.cli import app
from sail.strength.lists import WordLists


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_strength_keeps_the_columns_and_adds_those_asked_for(folder, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n7,are you angry?\n8,\n")
    options = ["--preset", "paper", "--rule", "questions=off", "--summed", "--trace"]
    run("strength", tmp_path / "in.csv", "--data", folder, *options, "-o", tmp_path / "out.jsonl")
    first, empty = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first == {
        "id": "7",
        "text": "are you angry?",
        "sail_positive": 1,
        "sail_negative": -3,
        "sail_summed": -2,
        "sail_trace": "angry[-3] = 1 -3",
        "sail_skipped": None,
    }
    assert (empty["sail_positive"], empty["sail_skipped"]) == (None, "no text")


def test_one_call_rates_files_and_replaces_none_of_its_word_lists(folder, tmp_path):
    posts, output, words = (tmp_path / name for name in ("in.csv", "out.csv", "words.tsv"))
    posts.write_text("id,text\n7,love the glorp\n8,\n")
    words.write_text("glorp\t-4\n")
    for own in (words, {"glorp": -4}):
        outcome = sail.strength_files(
            posts, output, data=folder, preset="paper", words=own, scales=["summed"]
        )
        assert outcome == (2, {"no text": 1}, [], {})
        assert output.read_text().splitlines()[1:] == ["7,love the glorp,3,-5,-2,", "8,,,,,no text"]
    for taken in (words, folder / "BoosterWordList.txt"):
        with pytest.raises(SailError, match="never replaces an input"):
            sail.strength_files(posts, taken, data=folder, words=words, force=True)


@pytest.mark.parametrize(
    "rated",
    [
        "mean pos\tmean neg\tComment (All)\n" + "4\t1\tlove it\n" * 4,
        "Text;Negative;Positive\n" + "love it;-1;4\n" * 4 + "not rated;;\n",
    ],
)
def test_optimise_measures_and_writes_a_new_folder(folder, tmp_path, rated):
    (tmp_path / "rated.txt").write_text(rated)
    options = ["--data", folder, "--folds", 2, "-o", tmp_path / "new"]
    table = run("optimise", tmp_path / "rated.txt", *options).splitlines()
    assert [line.split()[-4] for line in table if "positive" in line] == ["0.0%", "100.0%"]
    assert WordLists.read(tmp_path / "new").terms == WordLists.read(folder).terms | {"love": 3}


def test_optimise_names_a_bad_rating_and_writes_nothing(tmp_path):
    (tmp_path / "rated.csv").write_text("text,positive,negative\nfine,2,1\nodd,0,1\n")
    with pytest.raises(SailError, match="record 2"):
        run("optimise", tmp_path / "rated.csv", "-o", tmp_path / "new")
    assert not (tmp_path / "new").exists()
