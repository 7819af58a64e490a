"""The names and noun phrases in a text, which the teacher labels as targets."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import TAGS, Flag, Kind

NAME, NOUN = "name", "noun"
_HEADS = {"^": NAME, "Z": NAME, "N": NOUN}  # by ARK tag
SHORTEST, LONGEST = 3, 40  # in characters

Place = tuple[int, int]


def noun_phrases(texts: list[str]) -> Iterator[dict[Place, str]]:
    """Yield where each text has a run of proper nouns or of common nouns, and which it is."""
    for _, chunk in as_batch(texts).chunks():
        tokens = preprocess(chunk, english())
        items, spans = tokens.items, tokens.spans().tolist()
        is_word = (items["kind"] == Kind.WORD) & (items["flags"] & Flag.FROM_HASHTAG == 0)
        heads = [
            _HEADS.get(TAGS[tag]) if word else None
            for tag, word in zip(items["tag"].tolist(), is_word.tolist(), strict=True)
        ]
        for first, end in pairwise(tokens.first.tolist()):
            found = {}
            for head, run in groupby(range(first, end), heads.__getitem__):
                members = list(run)
                start, stop = spans[members[0]][0], spans[members[-1]][1]
                if head and SHORTEST <= stop - start <= LONGEST:
                    found[start, stop] = head
            yield found
