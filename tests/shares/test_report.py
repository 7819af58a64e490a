"""What the report says. tests/evaluation/test_pages.py opens it in a browser."""

import html
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import sail
from sail.analysis.findings import Findings
from sail.analysis.summary import Summary
from sail.io.fields import Fields
from sail.io.provenance import find_authors, find_links, find_reach


@pytest.fixture
def report(dump, model):
    """Writes the page, and gives the text that a reader sees."""

    def report(files="posts.csv", **options):
        sail.classify_files(files, "o.csv", report="r.html", **{"model": model} | options)
        body = Path("r.html").read_text().partition("<main>")[2].partition("</main>")[0]
        body = re.sub(r"</p>|<span>|<a ", lambda tag: f" {tag[0]}", body)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())

    return report


def test_the_opening_names_what_was_planted(report):
    text = report(by=["shop", "day"], title="Our shops")
    assert "Our shops Of 430 posts from 3 March 2025 to 5 March 2025, about " in text
    assert re.search(r"By shop, North does worst, .* and South does best, [^.]*\. The main", text)
    assert "complaints are about “coffee” (120 negative posts) and “parking” (70)." in text
    assert "The most praise is for “music” (240 positive posts)." in text
    assert re.search(r"Wednesday 5 March 2025 stands out: [^.]*\. The rise is .* “parking”\.", text)
    assert re.search(r"By shop and day .*3 Mar.*4 Mar.*5 Mar North.* South", text)
    assert "nobody has checked" in text


def test_thin_groups_are_marked_and_chance_is_not_news(report, dump):
    posts = pd.DataFrame(dump[:240]).assign(shop=["East", "West"] * 120)
    posts.loc[:2, "shop"] = "Kiosk"
    posts.to_csv("even.csv")
    text = report("even.csv", by="shop")
    assert "That gap could be chance." in text
    assert "No day stands out beyond chance." in text
    assert "Kiosk does" not in text
    assert text.index("Kiosk 3 posts · too few to rank") > text.index("West 119 posts")


def test_posts_are_read_by_reach_with_copies_collapsed(report, dump):
    posts = pd.DataFrame(dump).assign(likes=0, username="someone", url="javascript:alert(1)")
    loud = {
        "text": "Rude &amp; awful staff",
        "likes": 900,
        "username": "ann",
        "url": "https://a.b/1",
    }
    copies = [{"text": f"RT @user{n}: the worst day, horrible", "likes": 0} for n in range(300)]
    pd.concat([posts, pd.DataFrame([loud | {"date": "2025-03-04"}, *copies])]).to_csv("p.csv")
    text = report("p.csv").partition("Posts to read first")[2]
    assert re.search(r"negative Rude & awful staff ann 4 March 2025 reactions: 900 open the", text)
    assert text.count("the worst day, horrible") == text.count("300 copies") == 1
    assert re.findall(r'href="([^"]*)"', Path("r.html").read_text()) == ["https://a.b/1"]


def test_the_methods_say_what_was_done(report, model):
    with Path("posts.csv").open("a") as file:
        file.write("2025-03-03,North,RT @a: so bad\n2025-03-03,North,\n")
    sail.sample_files("posts.csv", "sheet.csv", n=50, model=model, drop_retweets=True)
    pd.read_csv("sheet.csv").assign(label=["neg"] * 30 + ["pos"] * 15 + [""] * 5).to_csv(
        "sheet.csv"
    )
    text = report(labels="sheet.csv", drop_retweets=True, timezone="Europe/London")
    assert re.search(r"are negative \(likely \d+% to \d+%\)", text)
    for fact in (
        f"sail {sail.__version__} (model digest {model.digest[:12]};",
        "options --drop-retweets --labels sheet.csv --timezone Europe/London)",
        "Records left out: 1 (retweet) and 1 (no text).",
        "45 distinct texts",
        "5 were left blank",
        "prediction-powered inference",
    ):
        assert fact in text.partition("Methods")[2]


def test_each_named_target_is_summed_up_over_the_posts_that_name_it(report):
    text = report(model=None, about=["parking", "music", "nobody"], shares="s.csv")
    assert re.search(r"are \d+% negative towards parking and \d+% negative towards music\.", text)
    assert "No post names nobody." in text
    found = pd.read_csv("s.csv").fillna({"about": ""})
    assert dict(zip(found["about"], found["n"], strict=True)) == {
        "": 430,
        "parking": 70,
        "music": 240,
    }


def test_any_classes_get_a_report(report, dump):
    texts = [row["text"] for row in dump]
    own = sail.SailClassifier().fit(texts, ["gripe" if "hate" in t else "cheer" for t in texts])
    assert re.search(r"South is highest, with \d+% “cheer”", report(model=own.model_, by="shop"))


@pytest.mark.parametrize(
    ("hours", "period", "first"),
    [
        (10, "hour", datetime(2025, 3, 5, 6)),
        (24 * 30, "day", datetime(2025, 3, 5)),
        (24 * 300, "week", datetime(2025, 3, 3)),
        (24 * 2000, "month", datetime(2025, 3, 1)),
        (24 * 9000, "year", datetime(2025, 1, 1)),
    ],
)
def test_the_period_suits_the_span_of_the_dates(hours, period, first):
    dates = np.datetime64("2025-03-05T06") + np.linspace(0, hours, 3000).astype(int)
    dates[5] = "NaT"
    summary, keys = Summary(["a", "b"]), np.arange(3000, dtype=np.uint64)
    summary.add(keys, np.full((3000, 2), 0.5), dates=pa.array(dates.astype("M8[s]")))
    found, groups = Findings.of(summary, []).timeline
    assert (found, groups.names[0], groups.n_posts.sum()) == (period, (first,), 2999)


@pytest.mark.parametrize(
    ("record", "reach", "author", "link"),
    [
        (
            {"id_str": "1700000000000000001", "user": {"screen_name": "a"}, "favorite_count": 2},
            ("reactions", 2),
            "a",
            "https://x.com/i/status/1700000000000000001",
        ),
        (
            {"user": {"screen_name": "a"}, "retweeted_status": {"user": {"screen_name": "b"}}},
            None,
            "b",
            None,
        ),
        (
            {"public_metrics": {"like_count": 2, "retweet_count": 3}, "author": {"username": "a"}},
            ("reactions", 5),
            "a",
            None,
        ),
        (
            {"uri": "at://did:plc:x/app.bsky.feed.post/3k", "likeCount": 4},
            ("reactions", 4),
            None,
            "https://bsky.app/profile/did:plc:x/post/3k",
        ),
        (
            {"author": "a", "permalink": "/r/tea/1", "ups": 7},
            ("reactions", 7),
            "a",
            "https://www.reddit.com/r/tea/1",
        ),
        ({"id": "1700000000000000001", "Views": "1.2K"}, ("views", 1200), None, None),
        ({"Followers": "12,500", "link": "data:text/html,x"}, ("followers", 12500), None, None),
    ],
)
def test_reach_authors_and_links_are_found(record, reach, author, link):
    fields = Fields(pa.Table.from_pylist([record]))
    found = find_reach(fields)
    assert (found and (found[0], found[1][0])) == reach
    for column, expected in ((find_authors(fields), author), (find_links(fields), link)):
        assert (column and column[0].as_py()) == expected
