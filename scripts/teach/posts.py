"""The model-labelled posts in ``teaching/posts/``, which were written for this project.

A file holds one kind of post. A line is a mark, a space and a post, and a blank line ends a group
of posts that differ only where it matters. A fifth of the groups is held back for development.
"""

import zlib
from functools import cache
from typing import NamedTuple

from scripts import corpora

TEACHING = corpora.ROOT / "teaching"
LABELS = {"-": "negative", "0": "neutral", "+": "positive", "s": "negative"}
SARCASTIC = "s"


class Post(NamedTuple):
    text: str
    label: str
    sarcastic: bool
    kind: str
    held_back: bool


@cache
def _all_posts() -> list[Post]:
    posts: dict[str, Post] = {}
    for path in sorted((TEACHING / "posts").glob("*.txt")):
        for group in path.read_text("utf-8").strip().split("\n\n"):
            lines = group.strip().split("\n")
            held_back = zlib.crc32(lines[0].encode()) % 5 == 0
            for line in lines:
                mark, _, text = line.partition(" ")
                post = Post(text, LABELS[mark], mark == SARCASTIC, path.stem, held_back)
                posts.setdefault(text, post)
    return [post for post in posts.values() if not corpora.is_held_out(post.text)]


def training_posts() -> list[Post]:
    return [post for post in _all_posts() if not post.held_back]


def development_posts() -> list[Post]:
    return [post for post in _all_posts() if post.held_back]


def sarcasm_and_praise(posts: list[Post]) -> list[Post]:
    """The sarcastic posts, and the sincere ones that were written in the same style."""
    return [post for post in posts if post.kind in ("sarcasm", "thanks", "praise")]
