"""What a single typed cell holds: a number, a date or the name of a class."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence

POLARITIES = {
    **dict.fromkeys(["negative", "neg"], "negative"),
    **dict.fromkeys(["neutral", "neu", "neut", "objective", "objective-or-neutral"], "neutral"),
    **dict.fromkeys(["positive", "pos"], "positive"),
}
ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "t", "1"], "yes"),
    **dict.fromkeys(["no", "n", "false", "f", "0", "regular", "literal"], "no"),
    **{
        prefix + word: "no" if prefix else "yes"
        for word in ("sarcastic", "sarcasm", "sarc", "ironic", "irony")
        for prefix in ("", "not", "not-", "non", "non-", "no-")
    },
}
DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T]\d[\w:.+\- ]*)?|\w{3} \w{3} \d\d \d\d:.{,20}")
# What a spreadsheet calls the rows that sum a table up.
TOTAL = r"(grand |sub-?)?totals?|sum"
STATISTIC = r"average|mean|median|count"


def number(cell: str) -> float | None:
    """The value of ``-1.5``, ``−1,5`` or ``+2``; None for anything else."""
    cell = cell.strip().replace("−", "-").replace("–", "-").replace(",", ".")
    if len(cell) > 40 or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", cell):
        return None
    return float(cell) if math.isfinite(float(cell)) else None


def spelling(cell: str) -> str:
    """A label without its letter case, quotes and spaces; a number in its shortest form."""
    cell = unicodedata.normalize("NFKC", cell).removeprefix("__label__")  # as fastText marks one
    if (value := number(cell)) is not None:
        return f"{value + 0:.15g}"
    return re.sub(r"[\s_]+", "-", cell.strip().strip("\"'.").casefold())


def is_class(cell: str) -> bool:
    return len(cell) < 30 and (spelling(cell) in POLARITIES or spelling(cell) in ANSWERS)


def is_value(cell: str) -> bool:
    """Whether a cell is of a kind that is neither a column's name nor a tweet."""
    return (
        number(cell) is not None
        or bool(DATE.fullmatch(cell.strip()))
        or (len(cell) < 30 and spelling(cell) in POLARITIES)
    )


def mostly(cells: Sequence[str], holds: Callable[[str], object], share: float = 0.5) -> bool:
    return sum(bool(holds(cell)) for cell in cells) >= share * len(cells) > 0
