"""The reports, in a real browser."""

import csv
import shutil
from pathlib import Path

import pytest

MARKUP = '</script><img src="missing.png"><b id="mine">{{ 7 * 7 }}</b>'
# Playwright adds --no-sandbox itself.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page at a phone's width; it must fit, load nothing else and log no error."""
    page, requests, errors = browser.new_page(viewport={"width": 360, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def visit(name):
        page.goto(Path(name).resolve().as_uri())
        return page

    yield visit
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (len(requests), errors) == (1, [])
    page.close()


def append(name, row):
    with Path(name).open("a", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(row)


def test_errors_are_explained_and_can_be_filtered(sail, visit):
    text = f"{MARKUP} {'long' * 60} I love it, so happy, thank you all"
    append("labelled.csv", [301, text, "negative", MARKUP])
    options = "--slice", "sarcastic", "--against", "bundled", "--report", "page.html"
    (found,) = sail("evaluate", "labelled.csv", *options, "--json")
    page = visit("page.html")
    shown, confusion = page.locator(".error:visible"), found["confusion"]
    assert page.locator(".tile b").first.inner_text() == f"{100 * found['macro_recall']:.1f}"
    assert shown.count() == round(301 * (1 - found["accuracy"]))
    assert page.locator("img, #mine").count() == 0

    page.select_option("[name=truth]", label="negative")
    assert shown.count() == confusion[0][1] + confusion[0][2]
    page.select_option("[name=predicted]", label="positive")
    assert shown.count() == confusion[0][2]
    page.select_option("[name=slice]", label=f"sarcastic={MARKUP}")
    assert shown.count() == 1
    page.select_option("[name=slice]", label="any")
    page.fill("[name=words]", "<IMG")
    assert shown.locator(".sail-text").all_text_contents() == [text]
    shown.locator("summary").click()
    assert shown.get_by_text("baseline").first.is_visible()


def test_a_classified_file_is_summed_up(sail, visit):
    for _ in range(2):  # A post with copies is among the first to read.
        append("tweets.csv", [MARKUP, "", f"Awful, horrible, the worst {MARKUP}"])
    sail("classify", "tweets.csv", "-o", "out.csv", "--by", "id", "--report", "page.html")
    page = visit("page.html")
    shares = [float(share[:-1]) for share in page.locator(".tile b").all_inner_texts()]
    assert sum(shares) == pytest.approx(100, abs=1)
    assert page.locator(".column").count() == 7
    assert page.get_by_text("2 without a date").is_visible()
    assert "horrible" in page.locator(".cards .card").first.inner_text()
    assert page.locator("img, #mine").count() == 0


def test_a_file_without_texts_gets_a_page_that_says_so(sail, visit):
    Path("none.csv").write_text("id,text\n")
    sail("classify", "none.csv", "-o", "out.csv", "--report", "page.html")
    assert visit("page.html").get_by_text("no texts").is_visible()
