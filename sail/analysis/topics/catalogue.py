"""The topics of a sample, and finding them in any texts."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Ints
from sail.analysis.topics.mentions import find_mentions
from sail.analysis.topics.names import addressees, is_addressee, is_search_tag, name_of
from sail.analysis.topics.stems import MIN_LIFT, Stems
from sail.analysis.topics.terms import Term, find_terms
from sail.analysis.topics.words import Words, places_of
from sail.text.batch import Batch
from sail.text.keys import MISSING, Index, build_index, rows_of
from sail.text.language import english

MIN_POSTS = 3  # distinct ones. A sample of a few dozen texts needs fewer.
MIN_INSIDE = 0.6  # A term with this share of its uses inside a longer one gives way to that.
MAX_OVERLAP = 0.7  # Two topics that share more of their posts (Jaccard's index) are one.
SHARE_FOR_SUBTOPIC = 0.1  # A noun may have a subtopic for each such share of posts that it is in.
MAX_PHRASES = 3
MAX_WORDINGS = 10


class Found(NamedTuple):
    """Text ``texts[i]`` has the topic ``topics[i]``. They are sorted by text, and then by topic."""

    texts: Ints
    topics: Ints


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Topic ``i`` is called ``names[i]``, and people mostly type it as ``wordings[i]``.

    ``phrases[i]`` holds what people keep saying of it, such as "slow service" for "service".
    """

    names: list[str]
    wordings: list[list[str]]
    phrases: list[list[str]]
    forms: Index  # the words that are part of some term
    stems: Ints  # of each of those, and last ``MISSING`` for any other word
    codes: Ints  # of the terms, sorted
    topics: Ints  # of each of those

    @classmethod
    def learn(cls, sample: Batch, top: int) -> "Catalogue":
        """Find the ``top`` most distinctive topics of some distinct texts."""
        words = Words.of(sample)
        stems = Stems.of(words)
        min_posts = min(1 + sample.n_texts // 20, MIN_POSTS)
        handles = addressees(sample)
        terms = find_terms(words, stems, min_posts)
        names = {term: name_of(term) for term in terms}
        topics = [
            [lead, *others]
            for lead, *others in _grouped(terms, min_posts)
            if not (is_addressee(lead, names[lead], handles) or is_search_tag(lead, sample.n_texts))
        ]
        topics = _distinct(topics, top, sample.n_texts)

        topic_of = {term.code: number for number, topic in enumerate(topics) for term in topic}
        codes = sorted(topic_of)
        is_used = np.isin(stems.of_form, [s for topic in topics for t in topic for s in t.stems])
        return cls(
            [names[topic[0]] for topic in topics],
            [_wordings(topic) for topic in topics],
            [_phrases(topic, names) for topic in topics],
            build_index(words.keys[is_used]),
            np.append(stems.of_form[is_used], MISSING),
            np.array(codes, np.int64),
            np.array([topic_of[code] for code in codes], np.int64),
        )

    def find(self, batch: Batch) -> Found:
        """A text has a topic if it has one of the topic's terms."""
        n_topics, found = max(len(self.names), 1), []
        for rows, chunk in batch.chunks():
            tokens = english().reader.read(chunk)
            texts, clauses = places_of(tokens)
            mentions = find_mentions(self.stems[rows_of(self.forms, tokens.items["key"])], clauses)
            mentions = mentions.take(np.isin(mentions.codes, self.codes))
            topics = self.topics[self.codes.searchsorted(mentions.codes)]
            found.append(np.unique((texts[mentions.first] + rows.start) * n_topics + topics))
        return Found(*np.divmod(np.concatenate(found), n_topics))


def _grouped(terms: list[Term], min_posts: int) -> list[list[Term]]:
    """Make each term a topic, unless it is mostly part of another. A topic's first term names it.

    Such a term is dropped, or joins the other if its remaining uses are distinctive too: so
    "battery" may join "battery life", but "york" adds nothing to "new york".
    """
    topics: dict[Term, list[Term]] = {}
    with_stem: dict[int, list[Term]] = {}
    for term in sorted(terms, key=_precedence):
        hosts = [other for other in with_stem.get(term.stems[0], []) if _is_part(term, other)]
        host = max(hosts, key=lambda other: other.uses, default=None)
        if host is None or host.uses < MIN_INSIDE * term.uses:
            topics[term] = [term]
            for stem in term.stems:
                with_stem.setdefault(stem, []).append(term)
        elif term.uses - host.uses >= max(min_posts, MIN_LIFT * term.expected):
            topics[host].append(term)
    return sorted(topics.values(), key=lambda topic: -max(term.keyness for term in topic))


def _precedence(term: Term) -> tuple[int, float]:
    """Longer terms come first, and a compound before the loose pair that it is most of."""
    return -len(term.stems), -term.uses * (MIN_INSIDE if term.is_loose else 1)


def _is_part(term: Term, other: Term) -> bool:
    """A loose pair does not take in its noun, since other things are said of that as well."""
    return set(term.stems) <= set(other.stems) and not (
        other.is_loose and term.stems == (other.noun,)
    )


def _distinct(topics: list[list[Term]], top: int, n_posts: int) -> list[list[Term]]:
    """Keep the first topics that are neither a repeat of an earlier one nor a mere detail of it.

    "Cold soup" is a topic beside "soup" only if that is in so many posts that it says little, or
    if the pair has taken in a word that would have been a topic, as "app crashed" may.
    """
    kept: dict[frozenset[int], list[Term]] = {}
    room: dict[int | None, int] = {}  # for subtopics, of each noun that has been kept
    for topic in topics:
        posts, noun = frozenset().union(*(term.posts for term in topic)), topic[0].noun
        is_repeat = any(len(posts & other) > MAX_OVERLAP * len(posts | other) for other in kept)
        words = [term.stems[0] for term in topic if len(term.stems) == 1]
        if is_repeat or (not words and room.get(noun, 1) <= 0):
            continue
        kept[posts] = topic
        if len(kept) == top:
            break
        if noun in room:
            room[noun] -= 1
        for word in words:
            room[word] = int(len(posts) / n_posts / SHARE_FOR_SUBTOPIC)
    return list(kept.values())


def _phrases(topic: list[Term], names: dict[Term, str]) -> list[str]:
    """Name the commonest pairs in which one of a topic's words is the noun."""
    words = {term.stems for term in topic}
    pairs = [term for term in names if term.is_loose and (term.noun,) in words]
    pairs.sort(key=lambda pair: -len(pair.posts))
    return [names[pair] for pair in pairs if pair not in topic][:MAX_PHRASES]


def _wordings(topic: list[Term]) -> list[str]:
    counts = sum((term.wordings() for term in topic), Counter[str]())
    return [wording for wording, _ in counts.most_common(MAX_WORDINGS)]
