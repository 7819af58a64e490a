"""The lexica that ship with sail. ``scripts/lexica/build.py`` makes them."""

from sail._core import archive
from sail._core.bundled import LEXICA
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.packing import unpack_lexicon

VALENCE = LEXICA / "valence.sail"
PMI = LEXICA / "pmi.sail"
VECTORS = LEXICA / "valence-vectors.sail"


def valence_lexicon() -> Lexicon:
    """Valence from -1 to 1, for any word: those that it does not list have listed subwords."""
    return archive.read(VALENCE, "lexicon", unpack_lexicon)


def bundled_lexica() -> list[Lexicon]:
    """The valence lexicon, and the PMI lexicon with its separate ratings under negation."""
    return [valence_lexicon(), archive.read(PMI, "lexicon", unpack_lexicon)]
