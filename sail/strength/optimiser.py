"""The paper's optimiser: nudge one term's strength at a time, and keep what helps."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints, Records
from sail._core.errors import SailError
from sail._core.kernel import kernel, step
from sail.strength.lists import MAX_VALENCE
from sail.strength.model import StrengthModel
from sail.strength.scoring import HALF, rate, rate_text, rounded
from sail.strength.words import WORD, ListedWords
from sail.text.batch import Texts, as_batch
from sail.text.keys import MISSING
from sail.text.tokenizer import scan

_LOWEST_MIN_GAIN = 0.001


class SearchSettings(NamedTuple):
    """The paper's search by default: whole steps that add at least two exact answers."""

    min_gain: float = 2.0
    step: float = 1.0
    squared: float = False  # gain is the fall in squared error, not the rise in exact answers
    penalty: float = 0.0  # on a term's squared distance from where it started
    floor: float = 1.0  # no term is weakened below this valence, nor changes sign


SEARCHES = {
    "exact": SearchSettings(),
    # The steps are small, and a penalty keeps rare terms near where they started.
    "correlation": SearchSettings(min_gain=0.02, step=0.2, squared=True, penalty=10.0, floor=0.0),
}


def search_for(objective: str, min_gain: float | None = None) -> SearchSettings:
    if objective not in SEARCHES:
        raise SailError(f"The objective is {' or '.join(SEARCHES)}, not {objective!r}.")
    if min_gain is None:
        return SEARCHES[objective]
    if not (
        isinstance(min_gain, Real) and min_gain >= _LOWEST_MIN_GAIN
    ):  # or the search never ends
        raise SailError(f"The minimum gain must be at least {_LOWEST_MIN_GAIN}, not {min_gain!r}.")
    return SEARCHES[objective]._replace(min_gain=min_gain)


class IndexedTexts(NamedTuple):
    """Texts that have been looked up, once, so that only the rules run again."""

    words: ListedWords
    terms: Ints  # with ``texts``: each pair of a term and a text that holds it, sorted
    texts: Ints

    @classmethod
    def of(cls, model: StrengthModel, texts: Texts) -> "IndexedTexts":
        batch = as_batch(texts)
        if not batch.n_texts:
            raise SailError("There are no texts to learn from.")
        parts = [model.look_up(scan(chunk)) for _, chunk in batch.chunks()]
        items = np.concatenate([part.items for part in parts], dtype=WORD)
        counts = np.concatenate([np.diff(part.first) for part in parts])
        n_tokens = np.concatenate([part.n_tokens for part in parts])
        owners = np.repeat(np.arange(batch.n_texts), counts)
        held = items["term"] != MISSING
        pairs = np.unique(items["term"][held].astype(np.int64) * batch.n_texts + owners[held])
        words = ListedWords(items, np.append(0, np.cumsum(counts)), n_tokens)
        return cls(words, *np.divmod(pairs, batch.n_texts))


def as_sizes(strengths: Any, n_texts: int) -> Floats:
    """Check people's ratings, n x 2. The negative column may have either sign."""
    try:
        sizes = np.array(strengths, float)
    except (TypeError, ValueError):
        raise SailError(
            "The strengths must be numbers: positive, negative for each text."
        ) from None
    if not n_texts:
        raise SailError("There are no texts.")
    if sizes.shape != (n_texts, 2):
        raise SailError(f"Expected strengths of shape ({n_texts}, 2) but got {sizes.shape}.")
    sizes[:, 1] = np.abs(sizes[:, 1])
    wrong = np.flatnonzero(~((sizes >= 1) & (sizes <= MAX_VALENCE + 1)).all(axis=1))
    if len(wrong):
        raise SailError(
            f"Text {wrong[0]} has the strengths {np.array(strengths)[wrong[0]].tolist()}: "
            "expected positive 1 to 5, then negative -1 to -5 (or 1 to 5)."
        )
    return np.ascontiguousarray(sizes)


def optimise(
    corpus: IndexedTexts,
    targets: Floats,
    start: Floats,
    settings: Records,
    search: SearchSettings,
    rng: np.random.Generator,
    used: Ints | None = None,
) -> Floats:
    """Search for better valences from ``start``, judging them on the ``used`` texts only."""
    kept = slice(None) if used is None else np.isin(corpus.texts, used)
    terms, holders = corpus.terms[kept], corpus.texts[kept]
    bounds = np.searchsorted(terms, np.arange(len(start) + 1))
    present, valences = np.unique(terms), start.copy()
    changed = True
    while changed:
        order = rng.permutation(present)
        texts = (bounds, holders, *corpus.words, targets)
        changed = _sweep(
            order, *texts, start, valences, settings, SearchSettings(*map(float, search))
        )
    return valences


def cross_validate(
    model: StrengthModel,
    corpus: IndexedTexts,
    targets: Floats,
    search: SearchSettings,
    n_folds: int,
    seed: int,
) -> Ints:
    """Return each text's strengths by lists that were optimised on the other folds."""
    if not 2 <= n_folds <= len(targets):
        raise SailError(f"{len(targets)} texts cannot be split into {n_folds} folds.")
    rng = np.random.default_rng(seed)
    folds = rng.permutation(len(targets)) % n_folds
    sizes = np.empty_like(targets)
    for fold in range(n_folds):
        used = np.flatnonzero(folds != fold)
        valences = optimise(corpus, targets, model.valences, model.settings, search, rng, used)
        sizes[folds == fold] = rate(corpus.words, valences, model.settings)[folds == fold]
    return rounded(sizes)


@step
def _error(strength: float, target: float, squared: float) -> float:
    if squared:
        return (strength - target) ** 2
    return 0.0 if int(strength + HALF) == int(target + HALF) else 1.0


@kernel
def _sweep(
    order: Ints,
    bounds: Ints,
    holders: Ints,
    words: Records,
    first: Ints,
    n_tokens: Ints,
    targets: Floats,
    start: Floats,
    valences: Floats,
    settings: Records,
    search: SearchSettings,
) -> bool:
    """Offer each term a step up and a step down, rescoring only the texts that hold it."""
    changed = False
    for term in order:
        current = best = valences[term]
        to_beat = 0.0
        for trial in range(3):  # as it is, one step up, one step down
            valence = current + search.step * (0, 1, -1)[trial]
            flips = valence * start[term] < 0 or abs(valence) < min(search.floor, abs(start[term]))
            if trial and (flips or abs(valence) > MAX_VALENCE):
                continue
            valences[term] = valence
            loss = search.penalty * (valence - start[term]) ** 2
            for at in range(bounds[term], bounds[term + 1]):
                text = holders[at]
                up, down = rate_text(
                    words, first[text], first[text + 1], n_tokens[text], valences, settings[0]
                )
                loss += _error(up, targets[text, 0], search.squared)
                loss += _error(down, targets[text, 1], search.squared)
            if trial == 0:
                to_beat = loss - search.min_gain
            elif loss <= to_beat:
                best, to_beat = valence, loss
        valences[term] = best
        changed |= best != current
    return changed
