"""Opening a lexicon, whichever layout its file has."""

import logging
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from sail._core.arrays import Bools
from sail._core.errors import SailError
from sail.io.decoding import as_utf8
from sail.io.rows import ReadLog
from sail.io.sources import SHEETS, Source, find_sources, plain_name
from sail.lexicon import published, tsv
from sail.lexicon.bundled import bundled_lexica
from sail.lexicon.lexicon import Condition, Lexicon
from sail.lexicon.terms import read_cells, scores_of
from sail.text.language import english
from sail.text.preprocess import term_keys
from sail.text.tokens import LINK_FORM, MENTION_FORM

LARGEST_RATING = 1e6
MAX_VALENCE = 4  # of a user's own words
_LONGEST_TYPED_LIST = 200  # unless its valences are whole or half numbers
_WORD_LISTS = {"positive-words.txt": 1.0, "negative-words.txt": -1.0}
_LAYOUTS = (
    published.norms,
    published.emoji_ranking,
    published.dimensions,
    published.labmt,
    published.emolex,
    published.vader,
    published.nrc,
)


def read_lexicon(
    path: str | os.PathLike[str],
    name: str | None = None,
    by_tag: bool = False,
    encoding: str | None = None,
    score_column: str | None = None,
) -> Lexicon:
    """Read a table that sail wrote, a published lexicon, or any table of terms and scores.

    Terms that name a user or a link are left out, since a lexicon cannot tell those apart.

    Parameters
    ----------
    path : path
        It may also be ``nltk:sentiwordnet``, ``bundled:valence`` or ``bundled:pmi``.
    name : str, optional
        The default is the file's name.
    by_tag : bool
        Whether to keep SentiWordNet's parts of speech apart.
    encoding : str, optional
    score_column : str, optional
        The name or number of the column of scores, in a table that has several of numbers.

    Returns
    -------
    Lexicon
    """
    path = Path(path)
    if str(path).lower() == "nltk:sentiwordnet":
        path = _nltk_sentiwordnet()
    elif str(path).lower().startswith("bundled:") and not by_tag:
        lexicon = _bundled(str(path).partition(":")[2])
        return replace(lexicon, name=name or lexicon.name)
    lexicon = _read(path, by_tag, encoding, score_column)
    if np.any(np.abs(lexicon.values) > LARGEST_RATING):
        raise SailError(f"{path} has a rating beyond ±{LARGEST_RATING:,.0f}: is that column an id?")
    kept = np.flatnonzero(~_names_someone(lexicon) | (lexicon.conditions == Condition.SUBWORD))
    if not len(kept):
        raise SailError(f"{path} rates only user names and links, which sail does not tell apart.")
    if len(kept) < len(lexicon.terms):
        note = f"{path}: left out {len(lexicon.terms) - len(kept):,} terms with a user or a link."
        logging.getLogger("sail").info(note)
    return replace(
        lexicon,
        name=name or plain_name(path.absolute()).stem,
        terms=[lexicon.terms[row] for row in kept],
        values=lexicon.values[kept].astype(np.float32),
        conditions=lexicon.conditions[kept],
    )


def read_words(path: str | os.PathLike[str]) -> dict[str, float]:
    """A user's own terms with valences from -4 to 4, from a list or a lexicon of sail's."""
    cells, where = read_cells(Source(Path(path))), str(path)
    lexicon = tsv.read_ours(cells, where) if tsv.is_ours(cells) else published.vader(cells, where)
    if lexicon is None:
        return scores_of(cells, where, within=(-MAX_VALENCE, MAX_VALENCE))
    rating = lexicon.ratings.index("valence") if "valence" in lexicon.ratings else 0
    rows = np.flatnonzero(
        (lexicon.conditions == Condition.ANY) & ~np.isnan(lexicon.values[:, rating])
    )
    valences = lexicon.values[rows, rating]
    is_typed = len(rows) < _LONGEST_TYPED_LIST or np.all(2 * valences % 1 == 0)
    if tsv.is_ours(cells) and not is_typed:
        # A built lexicon has its own scale, and gives a faint rating to every plain word.
        # As one's own word, each of those would count as at least mildly positive or negative.
        valences = valences * MAX_VALENCE / max(np.quantile(np.abs(valences), 0.999), 1e-9)
        is_clear = np.abs(valences) >= 1
        rows, valences = rows[is_clear], valences[is_clear]
    valences = valences.clip(-MAX_VALENCE, MAX_VALENCE).tolist()
    return dict(zip((lexicon.terms[row] for row in rows), valences, strict=True))


def _bundled(name: str) -> Lexicon:
    lexica = {lexicon.name.lower(): lexicon for lexicon in bundled_lexica()}
    if name.lower() not in lexica:
        raise SailError(f"The bundled lexica are {' and '.join(lexica)}, not {name!r}.")
    return lexica[name.lower()]


def _nltk_sentiwordnet() -> Path:
    import nltk.data

    for folder in nltk.data.path:
        for path in sorted(Path(folder).glob("corpora/sentiwordnet*")):
            return path
    raise SailError("NLTK has no SentiWordNet: run python -m nltk.downloader sentiwordnet.")


def _read(path: Path, by_tag: bool, encoding: str | None, score_column: str | None) -> Lexicon:
    archived = path.suffix.lower() not in SHEETS and path.is_file() and zipfile.is_zipfile(path)
    if not (archived or path.is_dir() or path.name.lower() in _WORD_LISTS):
        return _read_table(Source(path), by_tag, encoding, score_column)
    sources = find_sources(path)
    if all(source.location.name.lower() in _WORD_LISTS for source in sources) and not by_tag:
        return _read_word_lists(sources, encoding)
    if len(sources) > 1:
        names = ", ".join(source.location.name for source in sources[:5])
        raise SailError(f"{path} holds several files ({names}): give one of them.")
    return _read_table(sources[0], by_tag, encoding, score_column)


def _read_table(
    source: Source, by_tag: bool, encoding: str | None, score_column: str | None
) -> Lexicon:
    cells, where = read_cells(source, encoding), str(source)
    if score_column:
        return from_scores(scores_of(cells, where, score_column=score_column))
    if lexicon := published.sentiwordnet(cells, where, by_tag):
        return lexicon
    if by_tag:
        raise SailError(f"{where} is not SentiWordNet, the one lexicon that can be read by tag.")
    if tsv.is_ours(cells):
        return tsv.read_ours(cells, where)
    for layout in _LAYOUTS:
        if lexicon := layout(cells, where):
            return lexicon
    return from_scores(scores_of(cells, where))


def _read_word_lists(sources: list[Source], encoding: str | None) -> Lexicon:
    """Hu and Liu's opinion lexicon: a file of positive words and one of negative words."""
    scores: dict[str, float] = {}
    for source in sources:
        text = b"".join(as_utf8(source.chunks(), encoding, ReadLog(str(source))))
        for word in dict.fromkeys(map(str.strip, text.decode().splitlines())):
            if word and not word.startswith(";"):
                scores[word] = scores.get(word, 0) + _WORD_LISTS[source.location.name.lower()]
    if not scores:
        raise SailError(f"{sources[0]} has no words: write one a line.")
    return from_scores(scores)


def from_scores(scores: dict[str, float], name: str = "seeds") -> Lexicon:
    """A lexicon with one rating, valence."""
    values = np.array(list(scores.values()), float)[:, None]
    return Lexicon(name, ("valence",), list(scores), values, np.zeros(len(scores), np.int8))


def _names_someone(lexicon: Lexicon) -> Bools:
    keys, first = english().term_words(lexicon.terms)
    found = np.zeros(len(lexicon.terms), np.bool_)
    for form in (MENTION_FORM, LINK_FORM):
        at = np.flatnonzero(keys == term_keys([form])[0])
        for row in np.searchsorted(first, at, "right") - 1:
            found[row] |= form not in lexicon.terms[row].split()
    return found
