"""The ancestors of words in WordNet, from which path similarity follows."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from sail._core.errors import SailError

MAX_STEPS = 3  # up from each word; words that meet no lower count as unrelated
_PARTS = ("noun", "verb", "adj", "adv")


def read_ancestors(path: Path) -> dict[str, dict[int, int]]:
    """For each single word, the fewest hypernym steps from any of its senses to each synset."""
    senses: defaultdict[str, list[int]] = defaultdict(list)
    parents: dict[int, list[int]] = {}
    try:
        root = path if path.is_dir() else zipfile.Path(path, "wordnet/")
        for number, part in enumerate(_PARTS):
            lines = (root / f"data.{part}").read_text("utf-8").lower().split("\n")
            for fields in (line.split(" | ")[0].split() for line in lines if line[:1].isdigit()):
                synset, end = int(fields[0]) * len(_PARTS) + number, 4 + 2 * int(fields[3], 16)
                for lemma in fields[4:end:2]:
                    senses[lemma.split("(")[0]].append(synset)  # "galore(ip)"
                parents[synset] = [
                    int(fields[at + 1]) * len(_PARTS) + number
                    for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                    if fields[at].startswith("@")
                ]
        return {word: _climb(start, parents) for word, start in senses.items() if word.isalpha()}
    except (zipfile.BadZipFile, FileNotFoundError, ValueError, LookupError):
        raise SailError(f"{path} is not WordNet: give wordnet.zip or its folder.") from None


def _climb(level: Iterable[int], parents: dict[int, list[int]]) -> dict[int, int]:
    steps: dict[int, int] = {}
    for step in range(MAX_STEPS + 1):
        reached = {synset: step for synset in level if synset not in steps}
        steps |= reached
        level = [parent for synset in reached for parent in parents[synset]]
    return steps
