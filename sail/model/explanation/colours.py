"""A colour for each class, the same on a terminal, in a notebook and in a report."""

from collections.abc import Sequence
from itertools import cycle

# After Okabe and Ito's palette, which stays distinct for colour-blind readers.
_RED, _GREY, _BLUE = "#d55e00", "#8a8f98", "#1f83c4"
_USUAL = {"negative": _RED, "neutral": _GREY, "positive": _BLUE, "no": _GREY, "yes": _RED}
_OTHERS = (_BLUE, _RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5cc6", _GREY)


def colours(classes: Sequence[object]) -> list[str]:
    """Return the colour that sail's reports give each class, for your own charts.

    Examples
    --------
    >>> colours(["negative", "positive"])
    ['#d55e00', '#1f83c4']
    """
    usual = [_USUAL.get(str(name).lower(), "") for name in classes]
    if all(usual) and len(set(usual)) == len(usual):
        return usual
    return [colour for _, colour in zip(classes, cycle(_OTHERS))]
