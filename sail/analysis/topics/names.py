"""What a topic is called, and which names are no topic because every post is sent to them."""

import re
from collections import Counter

import numpy as np

from sail._core.arrays import Ints
from sail.analysis.topics.stems import NOUN_TAGS, Stems
from sail.analysis.topics.terms import Term, mostly
from sail.analysis.topics.words import Words
from sail.text.batch import Batch
from sail.text.tokens import Flag

MIN_ADDRESSED = 0.02  # An account that this share of the posts mention is their addressee.
MIN_TAGGED = 0.2  # A hashtag in this share of the posts is the one that they were collected by.
_HANDLE = re.compile(r"(?<!\w)@(\w+)")


def name_of(term: Term, stems: Stems) -> str:
    """The commonest wording, or for a loose pair one like "cold soup" or "app not working"."""
    words, (_, first, last) = term.words, term.mentions
    if len(term.stems) == 1:
        as_noun = first[words.tagged(NOUN_TAGS, first)]
        return _commonest_spelling(words, as_noun if len(as_noun) else first)
    if term.noun is None:
        return term.wordings().most_common(1)[0][0]
    noun_is_first = stems.of_form[words.forms[first]] == term.noun
    nouns, others = np.where(noun_is_first, [first, last], [last, first])
    noun, other = _commonest_spelling(words, nouns), _commonest_spelling(words, others)
    if mostly(words.flagged(Flag.NEGATED, others)):
        return f"{noun} not {other}" if mostly(noun_is_first) else f"not {other} {noun}"
    describes = mostly(words.tagged("A", others)) or other.endswith("ed")
    return f"{noun} {other}" if mostly(noun_is_first) and not describes else f"{other} {noun}"


def _commonest_spelling(words: Words, tokens: Ints) -> str:
    counts = np.bincount(words.forms[tokens])
    commonest = [words.spellings[form] for form in np.flatnonzero(counts == counts.max())]
    return min(commonest, key=len).removesuffix("'s")


def addressees(sample: Batch) -> dict[str, int]:
    """Count the posts that mention each common handle, in lower case and without underscores."""
    texts = map(str.lower, sample.strings())
    counts = Counter(handle for text in texts for handle in set(_HANDLE.findall(text)))
    least = max(2, MIN_ADDRESSED * sample.n_texts)
    return {handle.replace("_", ""): n for handle, n in counts.items() if n >= least}


def is_addressee(term: Term, name: str, handles: dict[str, int]) -> bool:
    """For @AcmeBankHelp that is "Acme" and "Acme Bank". For @PizzaPlace it is not "pizza".

    Someone whom more posts talk about than talk to is still a topic.
    """
    *start, end = name.split()
    before_end, whole = "".join(start), "".join([*start, end])
    is_name = bool(start) or mostly(term.words.tagged("^Z", term.mentions.first))

    def spells(handle: str) -> bool:
        is_cut_short = whole.startswith(handle) and len(handle) > len(before_end)
        return handle == whole or (is_name and (handle.startswith(whole) or is_cut_short))

    return sum(n for handle, n in handles.items() if spells(handle)) >= len(term.posts)


def is_search_tag(term: Term, n_posts: int) -> bool:
    in_hashtag = term.words.flagged(Flag.FROM_HASHTAG, term.mentions.first)
    return len(term.posts) >= MIN_TAGGED * n_posts and mostly(in_hashtag)
