"""From terms to topics. A topic is a list of terms, and the first of them names it."""

from sail.analysis.topics.aliases import join_names
from sail.analysis.topics.names import addressees, is_addressee, is_search_tag
from sail.analysis.topics.stems import MIN_LIFT
from sail.analysis.topics.terms import Term
from sail.text.batch import Batch

MIN_INSIDE = 0.6  # A term with this share of its uses inside a longer one gives way to that.
MAX_OVERLAP = 0.7  # Two topics that share more of their posts (Jaccard's index) are one.
SHARE_FOR_SUBTOPIC = 0.1  # A noun may have a subtopic for each such share of posts that it is in.


def choose_topics(
    names: dict[Term, str], sample: Batch, min_posts: int, top: int
) -> list[list[Term]]:
    """Return the ``top`` most distinctive topics that the named terms of a sample make."""
    handles = addressees(sample)
    topics = [
        [lead, *others]
        for lead, *others in join_names(_grouped(list(names), min_posts))
        if not (is_addressee(lead, names[lead], handles) or is_search_tag(lead, sample.n_texts))
    ]
    topics.sort(key=lambda topic: -max(term.keyness for term in topic))
    return _distinct(topics, top, sample.n_texts)


def _grouped(terms: list[Term], min_posts: int) -> list[list[Term]]:
    """Make each term a topic, unless it is mostly part of another.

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
    return list(topics.values())


def _precedence(term: Term) -> tuple[int, float]:
    """Longer terms come first, and a compound before the loose pair that it is most of."""
    return -len(term.stems), -term.uses * (MIN_INSIDE if term.is_loose else 1)


def _is_part(term: Term, other: Term) -> bool:
    """A loose pair does not take in its noun, since other things are said of that as well."""
    is_its_noun = other.is_loose and term.stems == (other.noun,)
    return set(term.stems) <= set(other.stems) and not is_its_noun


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
        if len(kept) >= top:
            break
        if noun in room:
            room[noun] -= 1
        for word in words:
            room[word] = int(len(posts) / n_posts / SHARE_FOR_SUBTOPIC)
    return list(kept.values())
