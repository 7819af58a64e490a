"""What a topic is called, and which names are no topic because every post is sent to them."""

import re
from collections import Counter
from dataclasses import replace

from sail.analysis.topics.stems import NOUN_TAGS
from sail.analysis.topics.terms import Term, mostly
from sail.text.batch import Batch
from sail.text.tokens import Flag

MIN_ADDRESSED = 0.02  # An account that this share of the posts mention is their addressee.
MIN_TAGGED = 0.2  # A hashtag in this share of the posts is the one that they were collected by.
_HANDLE = re.compile(r"(?<!\w)@(\w+)")


def name_of(term: Term) -> str:
    """The commonest wording, with a liking for short ones and for nouns."""
    occurrences = term.occurrences
    as_noun = term.words.tagged(NOUN_TAGS, occurrences.first)
    if len(term.stems) == 1 and as_noun.any():
        term = replace(term, occurrences=occurrences.take(as_noun))
    counts = term.wordings()
    name = max(
        counts, key=lambda wording: (counts[wording] / 2 ** wording.count(" "), -len(wording))
    )
    return name.removesuffix("'s")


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
    is_name = bool(start) or term.is_name

    def spells(handle: str) -> bool:
        is_cut_short = whole.startswith(handle) and len(handle) > len(before_end)
        return handle == whole or (is_name and (handle.startswith(whole) or is_cut_short))

    return sum(n for handle, n in handles.items() if spells(handle)) >= len(term.posts)


def is_search_tag(term: Term, n_posts: int) -> bool:
    in_hashtag = term.words.flagged(Flag.FROM_HASHTAG, term.occurrences.first)
    return len(term.posts) >= MIN_TAGGED * n_posts and mostly(in_hashtag)
