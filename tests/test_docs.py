"""Every example in the manual runs as written."""

import lzma
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS_MORE = re.compile(r"scripts\.|pip install")  # hours, or a new environment


def examples(page, with_data):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    wanted = [block for block in blocks if ("$SAIL_DATA" in block[1]) == with_data]
    return [(language, code) for language, code in wanted if not NEEDS_MORE.search(code)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page, with_data=False)], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    run(examples(page, with_data=False), tmp_path)


def test_every_block_of_code_says_its_language():
    """A block in any other language would silently not be run."""
    for page in PAGES:
        openings = re.findall(r"^ *```(.*)$", page.read_text("utf-8"), re.M)[::2]
        assert set(openings) <= {"sh", "python", "text", "mermaid"}, page.name


def test_examples_on_the_public_corpora_run(data, tmp_path):
    """With only the first unlabelled tweets, since all of them would take minutes."""
    small = tmp_path / "data"
    (small / "unlabelled").mkdir(parents=True)
    for folder in set(data.iterdir()) - {data / "unlabelled"}:
        (small / folder.name).symlink_to(folder.resolve())
    with lzma.open(data / "unlabelled/emoji-2023.txt.xz") as tweets:
        (small / "unlabelled/some.txt").write_bytes(b"".join(islice(tweets, 20_000)))
    blocks = [block for page in PAGES for block in examples(page, with_data=True)]
    assert len(blocks) >= 3
    run([(language, f"({code})") for language, code in blocks], tmp_path, SAIL_DATA=str(small))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_scripts_that_are_named_exist(page):
    names = re.findall(r"python -m (scripts[\w.]*\w)", page.read_text("utf-8"))
    paths = [ROOT / name.replace(".", "/") for name in names]
    runnable = [p.with_suffix(".py").exists() or (p / "__main__.py").exists() for p in paths]
    assert [name for name, found in zip(names, runnable, strict=True) if not found] == []


def run(blocks, folder, **environment):
    assert blocks
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, command in {
        "sh": ["bash", "-euo", "pipefail"],
        "python": [sys.executable],
    }.items():
        script = "\n".join(code for own, code in blocks if own == language)
        if not script:
            continue
        done = subprocess.run(
            [*command, "-c", script],
            cwd=folder,
            env=os.environ | environment | {"PATH": path},
            capture_output=True,
            text=True,
            input="",
        )
        if "gensim" in done.stderr and not find_spec("gensim"):
            pytest.skip("gensim has no wheel for this Python")
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
