"""The topics of a sample, and finding them in any texts."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Ints
from sail.analysis.topics.names import name_of
from sail.analysis.topics.occurrences import find_occurrences, stems_of
from sail.analysis.topics.selection import choose_topics
from sail.analysis.topics.stems import Stems
from sail.analysis.topics.terms import Term, find_terms, is_bad
from sail.analysis.topics.words import Words, places_of
from sail.text.batch import Batch
from sail.text.keys import MISSING, Index, build_index, rows_of
from sail.text.language import english
from sail.text.targets import Target

MIN_POSTS = 3  # distinct ones. A sample of a few dozen texts needs fewer.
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
    targets: list[Target]  # the topics as a target model knows them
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
        names = {term: name_of(term) for term in find_terms(words, stems, min_posts)}
        topics = choose_topics(names, sample, min_posts, top)

        topic_of = {term.code: number for number, topic in enumerate(topics) for term in topic}
        codes = sorted(topic_of)
        is_used = np.isin(stems.of_form, [stem for code in codes for stem in stems_of(code)])
        return cls(
            [names[topic[0]] for topic in topics],
            [_wordings(topic) for topic in topics],
            [_phrases(topic, names) for topic in topics],
            [_target(topic, stems) for topic in topics],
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
            stems = self.stems[rows_of(self.forms, tokens.items["key"])]
            occurrences = find_occurrences(stems, clauses)
            occurrences = occurrences.take(np.isin(occurrences.codes, self.codes))
            topics = self.topics[self.codes.searchsorted(occurrences.codes)]
            found.append(np.unique((texts[occurrences.first] + rows.start) * n_topics + topics))
        return Found(*np.divmod(np.concatenate(found), n_topics))


def _phrases(topic: list[Term], names: dict[Term, str]) -> list[str]:
    """Name the commonest pairs in which one of a topic's words is the noun."""
    words = {term.stems for term in topic}
    pairs = [term for term in names if term.is_loose and (term.noun,) in words]
    pairs.sort(key=lambda pair: -len(pair.posts))
    return [names[pair] for pair in pairs if pair not in topic][:MAX_PHRASES]


def _wordings(topic: list[Term]) -> list[str]:
    counts = sum((term.wordings() for term in topic), Counter[str]())
    return [wording for wording, _ in counts.most_common(MAX_WORDINGS)]


def _target(topic: list[Term], stems: Stems) -> Target:
    """The words that a target model is to hide. Those that carry the sentiment stay in view."""
    spellings: Counter[str] = Counter()
    for term in topic:
        words, (_, first, last) = term.words, term.occurrences
        if term.noun is not None:
            first = last = np.where(stems.of_form[words.forms[first]] == term.noun, first, last)
        plain = ~(is_bad(words.keys[words.forms[first]]) | is_bad(words.keys[words.forms[last]]))
        spellings.update(map(words.typed, first[plain], last[plain]))
    return Target("", [spelling for spelling, _ in spellings.most_common(MAX_WORDINGS)])
