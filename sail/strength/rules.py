"""SentiStrength's rules, each a named switch, and the presets that set them all."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from numbers import Real
from typing import Any

import numpy as np

from sail._core.arrays import Records
from sail._core.errors import SailError
from sail.io.cells import number

MAX_AMOUNT = 10
_POOLS = ("max", "mean")
_WORDS = {"on": 1.0, "true": 1.0, "yes": 1.0, "off": 0.0, "false": 0.0, "no": 0.0}


@dataclass(frozen=True)
class Rules:
    """A rule with an amount is off at 0 (or False); at 1 (or True) it acts as in the paper.

    docs/strength.md says what each does.
    """

    # Finding words in the lists
    wildcards: bool = True
    long_runs: bool = True
    rare_doubles: bool = True
    dictionary_doubles: bool = True
    slang: bool = True
    idioms: bool = True
    emoticons: bool = True
    emoji: bool = True
    hashtags: bool = True
    # A word among its neighbours
    miss: float = 1.0
    boosters: float = 0.5
    negation: bool = True
    negation_reach: int = 2
    negated_positive: float = 0.8
    negated_negative: float = 0.15
    repeated_letters: float = 0.6
    emphasised_neutral: float = 0.5
    capitals: float = 0.6
    consecutive: float = 0.0
    # A sentence
    exclamation: float = 0.7
    single_exclamation: float = 0.4
    repeated_punctuation: float = 1.0
    punctuation_reach: int = 10
    questions: float = 0.0
    over_words: str = "max"
    # The text
    over_sentences: str = "max"
    accumulation: float = 1.0
    opposition: float = 0.15
    dilution: float = 0.25

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            amount = isinstance(value, Real | np.bool_) and 0 <= float(value) <= MAX_AMOUNT
            if field.type is str:
                valid, expected = value in _POOLS, "max or mean"
            elif field.type is bool:
                valid, expected = amount and value in (0, 1), "on or off"
            elif field.type is int:
                valid, expected = amount and value % 1 == 0, f"a whole number up to {MAX_AMOUNT}"
            else:
                valid, expected = amount, f"on, off or an amount from 0 to {MAX_AMOUNT}"
            if not valid:
                raise SailError(f"The rule {field.name} is {expected}, not {value!r:.30}.")
            object.__setattr__(self, field.name, field.type(value))  # type: ignore[operator]

    def changed(self, switches: Mapping[str, Any]) -> "Rules":
        for name in switches:
            if name not in SETTINGS.fields:  # type: ignore[operator]
                raise SailError(f"No rule is named {name!r}. Rules: {', '.join(asdict(self))}.")
        return replace(self, **switches)

    def settings(self) -> Records:
        """Return the rules as one record of numbers, for kernels. "mean" is 1 and "max" is 0."""
        values = (value == "mean" if value in _POOLS else value for value in vars(self).values())
        return np.array([tuple(values)], SETTINGS)


SETTINGS = np.dtype([(field.name, np.float64) for field in fields(Rules)])

PRESETS = {
    "default": Rules(),
    "paper": Rules(
        emoji=False,
        hashtags=False,
        miss=1,
        boosters=1,
        negation_reach=0,
        negated_positive=1,
        negated_negative=1,
        repeated_letters=1,
        emphasised_neutral=1,
        capitals=0,
        consecutive=1,
        exclamation=1,
        single_exclamation=0,
        repeated_punctuation=1,
        punctuation_reach=0,
        questions=1,
        accumulation=0,
        opposition=0,
        dilution=0,
    ),
}


def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise SailError(f"No preset is named {name!r}. Presets: {', '.join(PRESETS)}.")
    return PRESETS[name]


def parse(changes: Iterable[str]) -> dict[str, Any]:
    """Read switches as they are typed: ``questions=on``, ``boosters=0.5``, ``over-words=mean``."""
    switches = {}
    for change in changes:
        name, equals, value = (part.strip() for part in change.lower().partition("="))
        if not equals:
            raise SailError(f"Write a rule as NAME=VALUE, such as questions=on, not {change!r}.")
        amount = _WORDS.get(value, number(value))
        switches[name.replace("-", "_")] = value if amount is None else amount
    return switches
