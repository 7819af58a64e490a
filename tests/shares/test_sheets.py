"""From files to a sheet, and from the labelled sheet to shares."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import sail
from sail.cli import app


def people(text):
    """They find praise of the music neutral, which no model does."""
    return "negative" if "hate" in text else "neutral"


@pytest.fixture
def sheet(dump, model):
    sail.sample_files("posts.csv", "sheet.csv", n=100, model=model)
    sheet = pd.read_csv("sheet.csv")
    return sheet.assign(label=sheet["text"].map(people))


@pytest.fixture
def shares(model):
    def shares(labels="sheet.csv", files="posts.csv", **options):
        sail.classify_files(files, "o.csv", model=model, shares="s.csv", labels=labels, **options)
        return pd.read_csv("s.csv")

    return shares


def test_the_commands_go_from_a_dump_to_corrected_shares(dump):
    def run(line):
        assert CliRunner().invoke(app, line.split(), catch_exceptions=False).exit_code == 0

    run("sample posts.csv -n 150 -o sheet.xlsx --by shop --seed 3")
    sheet = pd.read_excel("sheet.xlsx", engine="openpyxl")
    assert (list(sheet), len(sheet)) == (["text", "label", "sail_draw"], 150)
    assert sheet["label"].isna().all()
    sheet.assign(label=sheet["text"].map(people)).to_excel("sheet.xlsx", index=False)
    run("classify posts.csv -o o.csv --shares s.csv --labels sheet.xlsx --by shop --by day")
    found = pd.read_csv("s.csv")
    assert found["shop"].tolist() == ["North"] * 3 + ["South"] * 3
    assert found["day"].tolist() == ["2025-03-03", "2025-03-04", "2025-03-05"] * 2
    truth = [1 / 2, 1 / 2, 30 / 130, 5 / 6, 5 / 6, 5 / 6]
    assert found["share_neutral"].tolist() == pytest.approx(truth, abs=0.06)
    assert (found["counted_neutral"] == 0).all()
    assert ((found["low_neutral"] < truth) & (found["high_neutral"] > truth)).all()


SAVED = {
    "sorted": lambda sheet: sheet.sort_values("text").to_csv("x.csv"),
    "semicolons": lambda sheet: sheet.to_csv("x.csv", sep=";", encoding="utf-8-sig"),
    "capitals": lambda sheet: sheet.map(str.upper).rename(columns=str.title).to_csv("x.csv"),
    "short": lambda sheet: sheet.assign(label=" " + sheet["label"].str[:3]).to_csv("x.csv"),
    "signs": lambda sheet: sheet.assign(label=-1 * (sheet["label"] == "negative")).to_csv("x.csv"),
    "texts lost": lambda sheet: sheet.assign(text="#NAME?", notes="hm").to_csv("x.csv"),
    "half sorted": lambda sheet: sheet.assign(sail_draw=sorted(sheet["sail_draw"])).to_csv("x.csv"),
    "pasted twice": lambda sheet: pd.concat([sheet, sheet]).to_csv("x.csv", index=False),
    "title": lambda sheet: Path("x.csv").write_text(
        f"My labels,,\n,,\n{sheet.to_csv(index=False)}"
    ),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_sheet_comes_back_from_a_spreadsheet(sheet, shares, save):
    sheet.to_csv("sheet.csv", index=False)
    save(sheet)
    assert shares("x.csv").equals(shares())


def test_blank_rows_are_left_out_and_counted(sheet, shares, caplog):
    caplog.set_level("INFO")
    sheet.loc[70:, "label"] = ""
    sheet.to_csv("sheet.csv")
    assert shares(margin=2)["n_labels"].tolist() == [70]
    assert "Blank rows left out: 30" in caplog.text
    assert "A margin of 2 points needs about" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.replace("negative", "negtive"), "'negtive' is none of negative, neu"),
        (lambda sheet: sheet.assign(label=1), "'1' is none of"),
        (lambda sheet: sheet.assign(label=""), "no labels yet"),
        (lambda sheet: sheet.drop(columns="sail_draw"), "not a sheet from sail sample"),
        (lambda sheet: sheet.assign(sail_draw="7"), "sail_draw is missing or changed"),
        (lambda sheet: pd.concat([sheet, sheet.assign(label="pos")]), "twice"),
    ],
)
def test_a_wrong_sheet_is_refused_before_the_work(sheet, shares, change, message):
    change(sheet).to_csv("sheet.csv", index=False)
    with pytest.raises(sail.SailError, match=message):
        shares()
    assert not Path("o.csv").exists()


def test_a_sheet_from_other_files_or_from_only_some_is_refused(sheet, shares):
    sheet.to_csv("sheet.csv", index=False)
    Path("more.txt").write_text("".join(f"a good day {n}\n" for n in range(430)))
    with pytest.raises(sail.SailError, match="100 of its 100 labelled texts are not among these"):
        shares(files="more.txt")
    with pytest.raises(sail.SailError, match="drawn from 430, and these are 860"):
        shares(files=["posts.csv", "more.txt"])


def test_a_sheet_for_training_trains_a_model_but_corrects_no_share(dump, model, shares):
    sail.sample_files("posts.csv", "sheet.csv", n=40, purpose="training", model=model)
    sheet = pd.read_csv("sheet.csv")
    sheet.assign(label=sheet["text"].map(people)).to_csv("sheet.csv", index=False)
    assert len(sail.read_labelled("sheet.csv").texts) == 40
    with pytest.raises(sail.SailError, match="drawn for training"):
        shares()


def test_a_sheet_for_training_has_more_of_a_rare_class(model):
    texts = [f"I love it, wonderful, visit {n}" for n in range(1000)]
    texts += [f"I hate it, awful, visit {n}" for n in range(40)]
    drawn = sail.sample(texts, 120, purpose="training", model=model)["text"]
    assert sum("hate" in text for text in drawn) == pytest.approx(20, abs=1)


def test_labels_are_never_lost(sheet, model, shares):
    sail.sample_files("posts.csv", "sheet.csv", n=100, model=model)  # It is still blank.
    sheet.to_csv("sheet.csv", index=False)
    with pytest.raises(sail.SailError, match="not a blank sheet"):
        sail.sample_files("posts.csv", "sheet.csv", model=model)
    with pytest.raises(sail.SailError, match="never replaces an input"):
        sail.classify_files("posts.csv", "sheet.csv", labels="sheet.csv", force=True)
    with pytest.raises(sail.SailError, match="never replaces an input"):
        sail.sample_files("posts.csv", "posts.csv", model=model, force=True)
    sail.sample_files("posts.csv", "larger.csv", n=160, labels="sheet.csv", model=model)
    larger = pd.read_csv("larger.csv").dropna()
    assert sorted(larger["text"] + larger["label"]) == sorted(sheet["text"] + sheet["label"])
    assert shares("larger.csv", files=".")["n"].tolist() == [430]  # The sheets are not posts.


@pytest.mark.parametrize("container", [dict, pd.DataFrame, pl.DataFrame])
def test_texts_in_memory_give_what_files_give(dump, sheet, shares, model, container):
    posts = pd.DataFrame(dump)
    drawn = sail.sample(posts["text"], 100, model=model)
    assert drawn["sail_draw"] == sheet["sail_draw"].tolist()
    sheet.to_csv("sheet.csv")
    labelled = container(drawn | {"label": sheet["label"].tolist()})
    found = sail.shares(posts["text"], labelled, by={"shop": posts["shop"]}, model=model)
    assert found == shares(by="shop").to_dict("list")


def test_a_sheet_has_each_text_once_as_it_was_read(model):
    texts = ["Tea &amp; toast, lovely", "RT @a: tea &amp; toast, lovely!", "", "=1+1 is so bad"]
    drawn = sail.sample(texts, model=model)["text"]
    assert (len(drawn), set(drawn) <= set(texts), texts[3] in drawn) == (2, True, True)


def test_a_text_is_labelled_once_for_each_target(dump):
    Path("t.csv").write_text(
        "text,who\n" + "I love Ann but hate Bob,Ann\nI love Ann but hate Bob,Bob\n" * 2
    )
    sail.sample_files("t.csv", "sheet.csv", target_column="who")
    sheet = pd.read_csv("sheet.csv")
    sheet.assign(label=sheet["target"].map({"Ann": "pos", "Bob": "neg"})).to_csv("sheet.csv")
    options = {"target_column": "who", "by": "who", "labels": "sheet.csv", "report": "r.html"}
    sail.classify_files("t.csv", "o.csv", shares="s.csv", **options)
    assert pd.read_csv("s.csv")["share_negative"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "from 1 to"),
        ({"seed": -1}, "from 0 up"),
        ({"purpose": "fun"}, "shares or training"),
        ({"n": 5, "by": "text"}, "more groups than the 5"),
    ],
)
def test_impossible_draws_are_refused(dump, model, options, message):
    with pytest.raises(sail.SailError, match=message):
        sail.sample_files("posts.csv", "sheet.csv", model=model, **options)


def test_a_sheet_about_named_targets_corrects_the_shares_towards_them(dump, shares):
    about = {"Music": [], "Drinks": ["coffee"]}
    sail.sample_files("posts.csv", "sheet.csv", n=120, about=about)
    sheet = pd.read_csv("sheet.csv")
    assert set(sheet["target"]) == {"Music", "Drinks"}
    sheet.assign(label=sheet["text"].map(people)).to_csv("sheet.csv", index=False)
    sail.classify_files("posts.csv", "o.csv", shares="s.csv", labels="sheet.csv", about=about)
    whole, drinks, music = pd.read_csv("s.csv").to_dict("records")
    assert [row["n"] for row in (whole, drinks, music)] == [430, 120, 240]
    assert (whole["n_labels"], drinks["n_labels"] + music["n_labels"]) == (0, 120)
    assert music["low_neutral"] > 0.85 and music["counted_neutral"] < 0.5
    with pytest.raises(sail.SailError, match="drawn with `about`"):
        shares()


def test_texts_in_memory_may_have_targets():
    texts, names = ["I love Ann but hate Bob"] * 2, ["Ann", "Bob"]
    sheet = sail.sample(texts, targets=names)
    sheet["label"] = ["positive" if name == "Ann" else "negative" for name in sheet["target"]]
    assert sail.shares(texts, sheet, targets=names, by={"who": names})["share_negative"] == [0, 1]
