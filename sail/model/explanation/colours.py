"""A colour for each class, the same on a terminal, in a notebook and in a report."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from sail.model.scale import ordered_values

# After Okabe and Ito's palette, which stays distinct for colour-blind readers.
_RED, _GREY, _BLUE = "#d55e00", "#8a8f98", "#1f83c4"
_USUAL = {"negative": _RED, "neutral": _GREY, "positive": _BLUE, "no": _GREY, "yes": _RED}
_OTHERS = (_BLUE, _RED, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5cc6", _GREY)


def colours(classes: Sequence[object]) -> list[str]:
    """Return the colour that sail's reports give each class, for your own charts.

    Ordered numbers run from the colour of negative, through grey, to that of positive.

    Examples
    --------
    >>> colours(["negative", "positive"])
    ['#d55e00', '#1f83c4']
    """
    usual = [_USUAL.get(str(name).lower(), "") for name in classes]
    if all(usual) and len(set(usual)) == len(usual):
        return usual
    if (values := ordered_values(np.array(classes))) is not None:
        return [_on_the_scale(value) for value in values]
    return [colour for _, colour in zip(classes, cycle(_OTHERS))]


def _on_the_scale(value: float) -> str:
    """Return the colour of a value from -1 to 1."""
    channels = zip(*(bytes.fromhex(colour[1:]) for colour in (_RED, _GREY, _BLUE)), strict=True)
    return "#" + bytes(round(np.interp(value, (-1, 0, 1), each)) for each in channels).hex()
