"""The nouns, compounds and loose pairs that a sample uses far more than English does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from sail._core.arrays import Bools, Ints, Keys
from sail.analysis.topics.occurrences import Occurrences, find_occurrences, stems_of
from sail.analysis.topics.stems import MIN_LIFT, NOUN_TAGS, Stems
from sail.analysis.topics.words import Words
from sail.lexicon.bundled import valence_lexicon
from sail.text.keys import MISSING, Index, build_index, rows_of
from sail.text.preprocess import term_keys

MAX_CANDIDATES = 3000  # Only the commonest runs of words are looked at.
MIN_NOUN_SHARE = 0.3  # "Crash" is a noun even where most posts say "crashed".
MIN_ASSOCIATION = 0.3  # normalised pointwise mutual information
MIN_MISHAP_LIFT = 10
MAX_LIFT = 30  # Beyond this, a word ranks no higher for being rare in English.
MAX_BAD_VALENCE = -0.2  # on the valence lexicon's scale, from -1 to 1


@dataclass(frozen=True, eq=False)
class Term:
    """A word, compound or loose pair, and its occurrences in the sample."""

    code: int
    occurrences: Occurrences
    expected: float  # its occurrences in as much general English
    words: Words
    noun: int | None = None  # the stem that is described, in "cold soup" or "the soup was cold"

    @cached_property
    def stems(self) -> tuple[int, ...]:
        return stems_of(self.code)

    @property
    def is_loose(self) -> bool:
        return self.code < 0

    @property
    def uses(self) -> int:
        return len(self.occurrences.first)

    @cached_property
    def posts(self) -> frozenset[int]:
        return frozenset(self.words.places.texts[self.occurrences.first].tolist())

    @cached_property
    def is_name(self) -> bool:
        """Whether it mostly begins with a proper noun."""
        return mostly(self.words.tagged("^Z", self.occurrences.first))

    @property
    def keyness(self) -> float:
        """How much the term adds to the divergence of the sample from general English."""
        return len(self.posts) * float(np.log(min(self.uses / self.expected, MAX_LIFT)))

    def wordings(self) -> Counter[str]:
        """Count how the term is typed. A loose pair keeps its negator: "can't find the exit"."""
        _, first, last = self.occurrences
        if self.is_loose:
            first = self.words.from_negator(first)
        return Counter(map(self.words.typed, first.tolist(), last.tolist()))


def find_terms(words: Words, stems: Stems, min_posts: int) -> list[Term]:
    """Return the terms that are in ``min_posts`` posts or more, the most distinctive first."""
    occurrences = find_occurrences(stems.of_form[words.forms], words.places.clauses)
    judge = _Judge(words, stems)
    terms = [
        term
        for code, own in _commonest(occurrences, min_posts)
        if (term := judge.term(code, own))
        and term.uses >= MIN_LIFT * term.expected
        and len(term.posts) >= min_posts
    ]
    return sorted(terms, key=lambda term: -term.keyness)


def _commonest(occurrences: Occurrences, min_uses: int) -> Iterator[tuple[int, Occurrences]]:
    order = np.argsort(occurrences.codes, kind="stable")
    codes, sizes = np.unique(occurrences.codes, return_counts=True)
    starts = sizes.cumsum() - sizes
    for at in np.argsort(-sizes, kind="stable")[:MAX_CANDIDATES]:
        if sizes[at] >= min_uses:
            yield int(codes[at]), occurrences.take(order[starts[at] : starts[at] + sizes[at]])


class _Judge:
    """Says which runs of words are terms, by their parts of speech and their association."""

    def __init__(self, words: Words, stems: Stems) -> None:
        self.words, self.stems = words, stems
        self.token_stems = stems.of_form[words.forms]
        self.is_noun, self.is_verb = words.tagged(NOUN_TAGS), words.tagged("V")
        self.is_adjective, self.is_vague = words.tagged("A"), stems.is_vague[self.token_stems]
        # The tagger takes "late" in "the bus was late" for an adverb, as in "it came late".
        is_plain = np.array([not spelling.endswith("ly") for spelling in words.spellings], bool)
        is_quality = self.is_adjective | words.tagged("R") & is_plain[words.forms]
        self.describes = self.is_verb | is_quality & ~self.is_vague

    def term(self, code: int, occurrences: Occurrences) -> Term | None:
        stems = list(stems_of(code))
        if len(stems) == 1:
            noun = None
            is_term = self._is_topical_noun(stems[0]) or self._is_mishap(stems[0], occurrences)
        elif code > 0:
            noun = stems[-1] if mostly(self.is_adjective[occurrences.first]) else None
            is_term = self._is_compound(stems, occurrences)
        else:
            noun = self._described_noun(stems, occurrences)
            is_term = noun is not None
        if not is_term:
            return None
        # English has no counts for phrases, so each further word is taken to halve the rarest's.
        expected = self.stems.expected[stems].min() / 2 ** (len(stems) - 1)
        return Term(code, occurrences, float(expected), self.words, noun)

    def _is_topical_noun(self, stem: int) -> bool:
        return self.stems.noun_share[stem] >= MIN_NOUN_SHARE and not self.stems.is_vague[stem]

    def _is_mishap(self, stem: int, occurrences: Occurrences) -> bool:
        """A verb such as "froze" or "leaking" is a topic without a noun, if it is very common."""
        return (
            self.stems.uses[stem] >= MIN_MISHAP_LIFT * self.stems.expected[stem]
            and mostly(self.is_verb[occurrences.first])
            and mostly(is_bad(self.words.keys[self.words.forms[occurrences.first]]))
        )

    def _is_compound(self, stems: list[int], occurrences: Occurrences) -> bool:
        """A compound is a noun after nouns or adjectives, but not after a vague one like "new"."""
        _, first, last = occurrences
        return (
            not self.stems.is_vague[stems].all()
            and not mostly(self.is_adjective[first] & self.is_vague[first])
            and mostly(self.is_noun[last])
            and mostly(self.is_noun[first] | self.is_adjective[first])
            and self._are_associated(stems, len(first))
        )

    def _described_noun(self, stems: list[int], occurrences: Occurrences) -> int | None:
        """The noun of a loose pair, if its other word is an adjective or a verb."""
        _, first, last = occurrences
        for noun in sorted(stems, key=lambda stem: -self.stems.noun_share[stem]):
            other = np.where(self.token_stems[first] == noun, last, first)
            if (
                self._is_topical_noun(noun)
                and mostly(self.describes[other])
                and self._are_associated(stems, len(first))
            ):
                return noun
        return None

    def _are_associated(self, stems: list[int], together: int) -> bool:
        if len(set(stems)) < len(stems):
            return False
        return npmi(together, self.stems.uses[stems], len(self.token_stems)) >= MIN_ASSOCIATION


def is_bad(keys: Keys) -> Bools:
    """Whether each word names something bad in itself, as "outage" does."""
    return rows_of(_bad_words(), keys) != MISSING


@cache
def _bad_words() -> Index:
    lexicon = valence_lexicon()
    rows = np.flatnonzero((lexicon.values[:, 0] < MAX_BAD_VALENCE) & (lexicon.conditions == 0))
    return build_index(term_keys([lexicon.terms[row] for row in rows]))


def npmi(together: int, apart: Ints, total: int) -> float:
    """Bouma's (2009) score, as in gensim's phrases: 0 by chance, and 1 for inseparable words."""
    joint = np.log(together / total)
    return float((joint - np.log(apart / total).sum()) / (-joint * (len(apart) - 1)))


def mostly(holds: Bools) -> bool:
    return bool(holds.mean() > 0.5)
