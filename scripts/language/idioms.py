"""Idioms whose feeling their words do not give. The valences, -4 to 4, are model-labelled."""

from sail.strength.model import StrengthModel
from scripts.corpora import ROOT


def read_valences(name: str) -> dict[str, float]:
    """The terms of a list in teaching/, whose lines read ``VALENCE: term, term``."""
    valences: dict[str, float] = {}
    for line in (ROOT / "teaching" / name).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            valence, terms = line.split(":", 1)
            valences |= {term.strip(): float(valence) for term in terms.split(",")}
    return valences


def idioms() -> dict[str, float]:
    """Those of teaching/idioms.txt, and those of SentiStrength's lists with a clear valence."""
    listed = {i: v for i, v in StrengthModel.bundled().lists.idioms.items() if abs(v) >= 1}
    return listed | read_valences("idioms.txt")
