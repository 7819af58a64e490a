"""The ancestors of words in WordNet, from which path similarity follows."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from sail.lexicon.build.wordnet import read_synsets

MAX_STEPS = 3  # up from each word; words that meet no lower count as unrelated


def read_ancestors(path: Path) -> dict[str, dict[int, int]]:
    """For each single word, count the fewest hypernym steps from a sense of it to each synset."""
    senses: defaultdict[str, list[int]] = defaultdict(list)
    parents: dict[int, list[int]] = {}
    for synset in read_synsets(path):
        parents[synset.number] = synset.hypernyms
        for word in filter(str.isalpha, synset.lemmas):
            senses[word].append(synset.number)
    return {word: _climb(start, parents) for word, start in senses.items()}


def _climb(level: Iterable[int], parents: dict[int, list[int]]) -> dict[int, int]:
    steps: dict[int, int] = {}
    for step in range(MAX_STEPS + 1):
        reached = {synset: step for synset in level if synset not in steps}
        steps |= reached
        level = [parent for synset in reached for parent in parents[synset]]
    return steps
