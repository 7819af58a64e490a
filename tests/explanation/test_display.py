import io
import json
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from sail.model.explanation.colours import colours
from sail.model.explanation.explanation import SHOWN, SHOWN_CHARACTERS, SHOWN_PIECES, Explanation
from sail.model.explanation.parts import Contrast, Piece, Reason
from sail.strength.trace import Step, Trace

STEP = Step("bad", 14, 17, "bad", "bad", -2, 1.0, -3.0, ("booster",))


@dataclass
class Given(Explanation):
    """An explanation whose parts are given, and not read from a model's tables."""

    text: str = ""
    label: str = ""
    classes: tuple = ()
    probabilities: tuple = ()
    sarcasm: float | None = None
    baseline: tuple = ()
    pieces: list | None = None
    reasons: list | None = None
    contrast: Contrast | None = None
    path: list | None = None
    strength: Trace | None = None


EXAMPLE = Given(
    text="🙂 not good #sobad",
    label="negative",
    classes=("negative", "positive"),
    probabilities=(0.9, 0.1),
    sarcasm=0.25,
    baseline=(0.1, -0.1),
    pieces=[
        Piece("🙂", 0, 1, "emoji", "E", False, (), (-0.3, 0.3)),
        Piece("not", 2, 5, "word", "R", False, (), (0.0, 0.0)),
        Piece("good", 6, 10, "word", "A", True, (), (0.4, -0.4)),
        Piece("#sobad", 11, 17, "hashtag", "#", False, ("so", "bad"), (1.2, -1.2)),
    ],
    reasons=[Reason("lowest valence", -2.5, "#sobad", (0.5, -0.5))]
    + [Reason(f"feature {n}", None, "", (0.05, -0.05)) for n in range(10)],
    contrast=Contrast((0, 1), (2, 17), 1.0, -3.0),
    path=["highest valence > 0.31"],
    strength=Trace(1, -3, [STEP], (1.0, -3.0), ()),
)


def about(text):
    """An explanation that shows ``text`` wherever a user's text can appear."""
    piece = Piece(text, 0, len(text), "hashtag", "#", False, (text, text), (1.0, -1.0))
    reason = Reason("lowest valence", 1.0, text, (1.0, -1.0))
    contrast = Contrast((0, len(text)), (0, 1), 1, -1)
    changes = {"pieces": [piece], "reasons": [reason], "contrast": contrast}
    return replace(EXAMPLE, text=text, label=text, classes=(text, "other"), **changes)


@pytest.mark.parametrize("show", [str, Explanation._repr_html_])
@pytest.mark.parametrize(
    "part",
    [
        "negative 0.90, positive 0.10, sarcasm 0.25",
        "negated",
        "split: so bad",
        "lowest valence: #sobad",
        "“🙂” (+1.00) against “not good #sobad” (-3.00)",
        "0.31",
        str(EXAMPLE.strength),
    ],
)
def test_every_part_is_shown(show, part):
    assert part in show(EXAMPLE)


def test_the_rows_shown_add_up_to_all_the_features_and_the_baseline():
    rows = EXAMPLE.reason_rows()
    assert len(rows) == SHOWN + 2
    assert np.sum([pull for _, _, pull in rows], axis=0) == pytest.approx([1.1, -1.1])


def test_a_long_text_is_shown_briefly_and_its_rows_still_add_up():
    pieces = [Piece("word", 5 * i, 5 * i + 4, "word", "N", False, (), (i, -i)) for i in range(9000)]
    long = replace(EXAMPLE, text="word " * 9000, pieces=pieces)
    pulls = [pull[0] for _, _, pull in long.piece_rows()]
    assert pulls[:SHOWN_PIECES] == list(range(9000 - SHOWN_PIECES, 9000))
    assert sum(pulls) == pytest.approx(sum(range(9000)) + 0.1)
    assert len(str(long)) < 3 * SHOWN_CHARACTERS
    assert len(long.to_dict()["pieces"]) == 9000


def test_a_feature_that_played_no_part_is_not_shown():
    assert "idle" not in str(replace(EXAMPLE, reasons=[Reason("idle", 1.0, "", (0.0, 0.0))]))


def test_json_has_character_offsets_and_pulls_by_class():
    found = json.loads(json.dumps(EXAMPLE.to_dict()))
    last = found["pieces"][-1]
    assert found["text"][last["start"] : last["end"]] == "#sobad"
    assert last["pull"] == {"negative": 1.2, "positive": -1.2}
    assert found["probabilities"] == {"negative": 0.9, "positive": 0.1}
    assert found["strength"]["words"][0]["rules"] == ["booster"]


def test_pieces_rank_by_their_pull_towards_the_label():
    assert [piece.text for piece in EXAMPLE.ranked()] == ["#sobad", "good", "not", "🙂"]


def test_only_a_terminal_gets_colour():
    screen = io.StringIO()
    Console(file=screen, force_terminal=True, color_system="truecolor", no_color=False).print(
        EXAMPLE
    )
    assert "213;94;0m#sobad" in screen.getvalue()
    assert "\x1b" not in str(EXAMPLE)


@given(st.text("\x1b\x07\x9b\r\u202e\ud83d[]/b:", min_size=1))
def test_no_control_code_of_a_text_reaches_the_terminal(text):
    assert str(about(text)).replace("\n", "").isprintable()


def test_a_text_is_never_markup():
    assert str(about("[bold]a[/b] :smile:")).startswith("[bold]a[/b] :smile:")
    page = about('"><img src=x>')._repr_html_()
    assert "<img" not in page
    assert "&#34;&gt;&lt;img src=x&gt;" in page


@pytest.mark.parametrize("classes", [("no", "neutral"), (1, 2, 3), ("negative", "mixed")])
def test_classes_of_any_names_get_different_colours(classes):
    assert len(set(colours(classes))) == len(classes)


def test_ordered_numbers_run_from_negative_to_positive():
    assert colours((1, 2, 3, 4, 5))[::2] == colours(("negative", "neutral", "positive"))
