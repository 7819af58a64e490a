"""One topic for one person: "Ada Lovelace" and "Countess Lovelace" belong to "Lovelace"."""

from collections import Counter, defaultdict

from sail.analysis.topics.terms import Term

MIN_BEARER = 0.7  # A surname stands for the full name that has this share of its full names.
MIN_GIVEN = 0.2  # A word is a given name if this share of its uses come before a commoner name.


def join_names(topics: list[list[Term]]) -> list[list[Term]]:
    """Move each full name into the topic of its surname, and drop topics that are given names.

    Namesakes keep their own topics beside that of their surname.
    """
    names = {lead.stems[0]: [lead, *others] for lead, *others in topics if _is_one_name(lead)}
    longer: defaultdict[int, list[list[Term]]] = defaultdict(list)
    joined = []
    for topic in topics:
        lead = topic[0]
        if _is_one_name(lead):
            continue
        if not lead.is_loose and lead.stems[-1] in names:
            longer[lead.stems[-1]].append(topic)
        else:
            joined.append(topic)

    given_names = set()
    for surname, compounds in longer.items():
        bearers: Counter[int] = Counter()  # the uses of each given name before this surname
        for lead, *_ in compounds:
            bearers[lead.stems[-2]] += lead.uses * lead.is_name
        for topic in compounds:
            lead = topic[0]
            is_namesake = lead.is_name and bearers[lead.stems[-2]] < MIN_BEARER * bearers.total()
            if is_namesake:
                joined.append(topic)
            else:
                names[surname] += topic
            first = lead.stems[0]
            if first in names and _is_given_name(names[first][0], lead, names[surname][0]):
                given_names.add(first)
    return joined + [topic for stem, topic in names.items() if stem not in given_names]


def _is_given_name(first: Term, full_name: Term, surname: Term) -> bool:
    """In "Acme Cloud", "Acme" is the commoner word, so it is a topic of its own."""
    return first.uses < surname.uses and full_name.uses >= MIN_GIVEN * first.uses


def _is_one_name(term: Term) -> bool:
    return len(term.stems) == 1 and term.is_name
