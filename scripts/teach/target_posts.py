"""The model-labelled posts in ``teaching/targets/``, which were written for this project.

A line is a post. Each target is in square brackets with its mark, as in "[Delta+] is great". A
fifth of the posts is held back for development.
"""

import re
import zlib
from functools import cache

from scripts import target_corpora
from scripts.target_corpora import Opinion
from scripts.teach.posts import TEACHING

MARKED = re.compile(r"\[([^\[\]]+?)(\+\+|--|[-+=])\]")
RATINGS = {"--": -2, "-": -1, "=": 0, "+": 1, "++": 2}


@cache
def written_opinions(held_back: bool) -> dict[str, list[Opinion]]:
    """Return the opinions in each kind of post."""
    kinds: dict[str, list[Opinion]] = {}
    for path in sorted((TEACHING / "targets").glob("*.txt")):
        kinds[path.stem] = []
        for line in dict.fromkeys(path.read_text("utf-8").splitlines()):
            text = MARKED.sub(r"\1", line)
            is_wanted = (zlib.crc32(text.encode()) % 5 == 0) == held_back
            if is_wanted and not target_corpora.is_held_out(text):
                marked = MARKED.findall(line)
                kinds[path.stem] += [Opinion.rated(text, name, RATINGS[m]) for name, m in marked]
    return kinds
