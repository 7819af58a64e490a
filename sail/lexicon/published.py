"""The layouts of published lexica. Each reader gives None for a table that is not in its own."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sail._core.errors import SailError
from sail.io.cells import number
from sail.lexicon.lexicon import Condition, Lexicon
from sail.lexicon.terms import TermTable

Entry = tuple[str, Condition, float, Sequence[float]]  # term, condition, weight, ratings

_TAGS = {"n": Condition.NOUN, "v": Condition.VERB, "r": Condition.ADVERB}
_TAGS |= dict.fromkeys("as", Condition.ADJECTIVE)
_NEGATION_MARK = re.compile(r"_NEG(?:FIRST)?(?= |$)", re.IGNORECASE)
_DIMENSIONS = ("valence", "arousal", "dominance")
_ANEW = "ANEW, Bradley and Lang (1999); research only"
# The headings of the three means, in letters only, on a scale from 1 to 9.
_NORMS = {
    ("vmeansum", "ameansum", "dmeansum"): "Warriner, Kuperman and Brysbaert (2013); CC BY-NC-ND",
    ("valencemean", "arousalmean", "dominancemean"): _ANEW,
}
_EMOTIONS = "anger anticipation disgust fear joy negative positive sadness surprise trust".split()
_HAPPINESS = ("happinessaverage", "happinessscore", "happs")
_SAMPLE = 50


def sentiwordnet(cells: TermTable, path: str, by_tag: bool = False) -> Lexicon | None:
    """Ratings averaged over all senses of a word, or over its senses in each part of speech."""
    first = cells.rows[0]
    if len(first) < 5 or first[0].lower() not in _TAGS or not re.match(r"\S+#\d", first[4]):
        return None

    def entries() -> Iterator[Entry]:
        for row, line in zip(cells.rows, cells.lines, strict=True):
            if row[0]:  # the published file ends with a row that holds only "#"
                positive, negative = _numbers(row, (2, 3), path, line)
                if len(row) < 5 or row[0].lower() not in _TAGS:
                    raise SailError(f"{path}, line {line}: expected a synset of SentiWordNet.")
                condition = _TAGS[row[0].lower()] if by_tag else Condition.ANY
                for sense in row[4].split():
                    term = sense.rsplit("#", 1)[0].replace("_", " ")
                    yield term, condition, 1, (positive, negative, 1 - positive - negative)

    credit = "SentiWordNet 3.0, Baccianella, Esuli and Sebastiani (2010); CC BY-SA 3.0"
    return _averaged(path, ("positivity", "negativity", "objectivity"), entries(), credit)


def nrc(cells: TermTable, path: str) -> Lexicon | None:
    """NRC Hashtag and Sentiment140: term, score, and counts in positive and negative tweets."""
    counted = (len(r) == 4 and r[2].isdigit() and r[3].isdigit() for r in cells.rows[:_SAMPLE])
    if cells.header or 2 * sum(counted) <= len(cells.rows[:_SAMPLE]):
        return None

    def entries() -> Iterator[Entry]:
        for row, line in zip(cells.rows, cells.lines, strict=True):
            score, positive, negative = _numbers(row, (1, 2, 3), path, line)
            negated = _NEGATION_MARK.search(row[0].partition(" ")[0])
            condition = Condition.NEGATED if negated else Condition.ANY
            yield _NEGATION_MARK.sub("", row[0]), condition, max(positive + negative, 1), (score,)

    credit = "Mohammad, Kiritchenko and Zhu (2013), National Research Council Canada; research only"
    return _averaged(path, ("polarity",), entries(), credit)


def norms(cells: TermTable, path: str) -> Lexicon | None:
    """ANEW and Warriner's norms, moved from their scale of 1 to 9 onto -1 to 1."""
    headings = _headings(cells)
    names = next((names for names in _NORMS if set(names) <= set(headings)), None)
    if names:
        term_at = headings.index("word") if "word" in headings else 0
        columns, credit = [headings.index(name) for name in names], _NORMS[names]
    elif not cells.header and all(map(_is_anew, cells.rows[:3])):
        term_at, columns, credit = 0, [2, 4, 6], _ANEW
    else:
        return None
    means = _entries(cells, term_at, columns, path)
    rescaled = ((term, when, 1, [(x - 5) / 4 for x in row]) for term, when, _, row in means)
    return _averaged(path, _DIMENSIONS, rescaled, credit)


def _is_anew(row: list[str]) -> bool:
    means = (1 <= (number(cell) or 0) <= 9 for cell in row[2:7:2])
    return len(row) in (8, 9) and row[1].isdigit() and all(means)


def dimensions(cells: TermTable, path: str) -> Lexicon | None:
    """Any table with columns for two or all of valence, arousal and dominance."""
    headings = _headings(cells)
    names = tuple(name for name in _DIMENSIONS if name in headings)
    if len(names) < 2:
        return None
    term_at = next((at for at, cell in enumerate(cells.rows[0]) if number(cell) is None), 0)
    return _averaged(path, names, _entries(cells, term_at, map(headings.index, names), path))


def emoji_ranking(cells: TermTable, path: str) -> Lexicon | None:
    """The Emoji Sentiment Ranking: the positive less the negative share, with add-one smoothing."""
    headings, classes = _headings(cells), ("negative", "neutral", "positive")
    if not {"emoji", "occurrences", *classes} <= set(headings):
        return None
    counts = _entries(cells, headings.index("emoji"), map(headings.index, classes), path)
    scores = ((t, c, sum(n) + 1, [(n[2] - n[0]) / (abs(sum(n)) + 3)]) for t, c, _, n in counts)
    credit = "Emoji Sentiment Ranking, Kralj Novak et al. (2015); CC BY-SA 4.0"
    return _averaged(path, ("valence",), scores, credit)


def vader(cells: TermTable, path: str) -> Lexicon | None:
    """VADER: term, mean, standard deviation and a list of ratings. A later row overrides."""
    if cells.header or not all(len(r) == 4 and r[3][:1] == "[" for r in cells.rows[:_SAMPLE]):
        return None
    latest = {entry[0]: entry for entry in _entries(cells, 0, [1], path)}
    return _averaged(path, ("valence",), latest.values())


def emolex(cells: TermTable, path: str) -> Lexicon | None:
    """NRC's emotion lexicon, with a row or a column for each emotion: positive less negative."""
    signs, headings = {"positive": 1, "negative": -1}, _headings(cells)
    valences: dict[str, float] = {}
    if set(signs) <= set(headings) and not {"valence", "score"} & set(headings):
        term_at = next((at for at, cell in enumerate(cells.rows[0]) if number(cell) is None), 0)
        for term, _, _, flags in _entries(cells, term_at, map(headings.index, signs), path):
            if term in valences or not 0 <= min(flags) <= max(flags) <= 1:
                return None
            valences[term] = flags[0] - flags[1]
    elif all(len(r) == 3 and r[1].lower() in _EMOTIONS and r[2] in ("0", "1") for r in cells.rows):
        for term, emotion, flag in cells.rows:
            valences[term] = valences.get(term, 0) + signs.get(emotion.lower(), 0) * int(flag)
        if not {row[1].lower() for row in cells.rows} > set(signs):
            return None
    else:
        return None
    entries = ((term, Condition.ANY, 1, [valence]) for term, valence in valences.items())
    return _averaged(path, ("valence",), entries, "NRC Emotion Lexicon, Mohammad and Turney (2013)")


def labmt(cells: TermTable, path: str) -> Lexicon | None:
    """labMT's happiness, moved from its scale of 1 to 9 onto -1 to 1."""
    headings = _headings(cells)
    name = next((name for name in _HAPPINESS if name in headings), None)
    if name is None or "word" not in headings:
        return None
    means = _entries(cells, headings.index("word"), [headings.index(name)], path)
    rescaled = ((term, when, 1, [(mean - 5) / 4]) for term, when, _, (mean,) in means)
    return _averaged(path, ("valence",), rescaled, "labMT, Dodds and colleagues (2011)")


def _headings(cells: TermTable) -> list[str]:
    return [re.sub("[^a-z]", "", heading.lower()) for heading in cells.header or ()]


def _entries(cells: TermTable, term_at: int, columns: Iterable[int], path: str) -> Iterator[Entry]:
    columns = list(columns)
    for row, line in zip(cells.rows, cells.lines, strict=True):
        ratings = _numbers(row, columns, path, line)
        yield "".join(row[term_at : term_at + 1]), Condition.ANY, 1, ratings


def _numbers(row: list[str], columns: Sequence[int], path: str, line: int) -> list[float]:
    values = [number(row[at]) for at in columns if at < len(row)]
    numbers = [value for value in values if value is not None]
    if len(numbers) < len(columns):
        raise SailError(f"{path}, line {line}: a number is missing from {' '.join(row)[:60]!r}.")
    return numbers


def _averaged(
    name: str, ratings: tuple[str, ...], entries: Iterable[Entry], credit: str = ""
) -> Lexicon:
    """One entry for each term and condition. The heaviest come first, and so prevail over those
    that differ from them only as "sooo" does from "so"."""
    places: dict[tuple[str, Condition], int] = {}
    rows, weights, values = [], [], []
    for term, condition, weight, row in entries:
        if term:
            rows.append(places.setdefault((term, condition), len(places)))
            weights.append(weight)
            values.append(row)
    if not rows:
        raise SailError(f"{name} has no terms.")
    totals = np.bincount(rows, weights)
    means = [np.bincount(rows, column * weights) / totals for column in np.transpose(values)]
    order = np.argsort(-totals, kind="stable")
    terms, conditions = zip(*places, strict=True)
    return Lexicon(
        name,
        ratings,
        [terms[at] for at in order],
        np.transpose(means)[order],
        np.array(conditions, np.int8)[order],
        credit,
    )
