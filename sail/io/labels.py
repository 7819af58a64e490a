"""From labels as people spell or code them to the names of classes."""

import math
from collections.abc import Iterable, Sequence

from sail._core.errors import SailError
from sail.io.cells import ANSWERS, POLARITIES, number, spelling
from sail.io.columns import listed

_SIGNS = {"-1": "negative", "0": "neutral", "1": "positive"}
SENTIMENT140_CODES = {"0": "negative", "2": "neutral", "4": "positive"}
FIVE_POINTS = ("-2", "-1", "0", "1", "2")
_KEEP = "*"  # as a class in a label map: the label as it is
_BLANK = ("", "nan", "n/a", "na", "null", "#n/a")


def class_names(
    cells: Sequence[str],
    task: str = "polarity",
    label_map: str | None = None,
    where: str = "The file",
    coding: dict[str, str] | None = None,
) -> list[str]:
    """The class of each cell; empty for a blank one, and for one that ``label_map`` drops.

    ``coding`` gives the numbers' meaning where the file itself settles it.
    """
    known = ANSWERS if task == "sarcasm" else POLARITIES
    rules = _rules(label_map) if label_map else []
    names: dict[str, str] = {}
    unknown: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        spelled = spelling(cell)
        name = (coding or {}).get(spelled, cell)
        meant = spelling(name)
        fitting = (to for match, to in rules if _matches(match, spelled) or _matches(match, meant))
        mapped = next(fitting, None) if name else ""
        if mapped == _KEEP:
            names[cell] = known.get(meant, name.strip() if number(name) is None else meant)
        elif mapped is not None:
            names[cell] = known.get(spelling(mapped), mapped)
        elif meant in known or meant in _BLANK or name != cell:
            names[cell] = "" if meant in _BLANK else known.get(meant, name)
        else:
            unknown[cell] = spelled

    first: dict[str, str] = {}
    codes = {spelled for spelled in unknown.values() if number(spelled) is not None}
    if task == "sarcasm":
        if strange := [*unknown.values(), *({*names.values()} - {"yes", "no", ""})]:
            raise SailError(
                f"{where} has labels that are neither yes nor no "
                f"({listed(sorted({*strange}), 8)}): say which is which, as in "
                "`label_map='0=no,1..3=yes'`."
            )
    elif task == "target" and {*unknown.values()} == {"conflict"} and any(names.values()):
        first = {"conflict": ""}  # Aspect corpora give this to a target both praised and blamed.
    elif codes:
        first = {} if rules else dict(_coding(codes, any(names.values())))
        if not first:
            raise _ambiguous(sorted(codes, key=float), where, bool(rules))
    # Other classes keep their names, in the first spelling that the file has of each.
    names |= {cell: first.setdefault(spelled, cell.strip()) for cell, spelled in unknown.items()}
    return [names[cell] for cell in cells]


def is_five_point(labels: Iterable[str]) -> bool:
    """Whether labels run from -2 to 2. Without a -2, such numbers could mean other things."""
    found = set(labels)
    return "-2" in found and found <= set(FIVE_POINTS)


def polarity_of(label: str) -> str:
    """The polarity of one of the five points. Any other label stays as it is."""
    return {"-2": "negative", "2": "positive", **_SIGNS}.get(label, label)


def _coding(codes: set[str], among_words: bool) -> dict[str, str]:
    """What numbers mean, if they can mean only one thing."""
    if "-1" in codes and codes <= _SIGNS.keys():
        return _SIGNS
    if is_five_point(codes) and not among_words:
        return {code: code for code in codes}
    if {"0", "4"} <= codes <= SENTIMENT140_CODES.keys():
        return SENTIMENT140_CODES
    if codes <= {"-1", "1", "4"} and among_words:
        return {**_SIGNS, "4": "positive"}
    return {}


def _ambiguous(codes: list[str], where: str, mapped: bool) -> SailError:
    if mapped:
        return SailError(f"{where} has labels that `label_map` leaves out: {listed(codes, 8)}.")
    classes = ["negative", "neutral", "positive"][:: 2 if len(codes) == 2 else 1]
    example = ",".join(map("=".join, zip(codes, classes, strict=False)))
    if len(codes) > 3:
        middle = (float(codes[0]) + float(codes[-1])) / 2
        example = f"..{middle - 0.5:.4g}=negative,{middle + 0.5:.4g}..=positive,*=neutral"
    return SailError(
        f"{where} has numbers for labels ({listed(codes, 8)}), which could mean several things: "
        f"say which, as in `label_map='{example}'`, or keep them with `label_map='keep'`."
    )


def _rules(label_map: str) -> list[tuple[str, str]]:
    parts = (f"*={_KEEP}" if p.strip().lower() == "keep" else p for p in label_map.split(","))
    rules = [part.rpartition("=") for part in parts if part.strip()]
    for match, _, name in rules:
        low, dots, high = match.partition("..")
        bad_range = dots and any(end.strip() and number(end) is None for end in (low, high))
        if not match.strip() or bad_range:
            raise SailError(
                f"`label_map` has {match + '=' * bool(match) + name!r}, which is not like "
                "'4=positive', '1..3=yes' or '*=neutral'."
            )
    return [(match.strip(), name.strip()) for match, _, name in rules]


def _matches(match: str, spelled: str) -> bool:
    low, dots, high = match.partition("..")
    if not dots:
        return spelling(match) == spelled or (match == "*" and spelled not in _BLANK)
    value, start, stop = number(spelled), number(low), number(high)
    start, stop = -math.inf if start is None else start, math.inf if stop is None else stop
    return value is not None and start <= value <= stop
