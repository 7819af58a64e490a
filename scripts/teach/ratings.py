"""What the openly licensed lexica, and our model-labelled slang list, say of each word."""

from scripts import corpora
from scripts.language.idioms import read_valences

OPEN_LEXICA = (
    "vader/vader_lexicon.txt",
    "afinn/AFINN-en-165.txt",
    "bing-liu/positive-words.txt",
    "bing-liu/negative-words.txt",
)


def open_ratings() -> list[dict[str, float]]:
    tables = []
    for name in OPEN_LEXICA:
        lines = (corpora.DATA / "lexica" / name).read_text("latin-1").splitlines()
        rows = [line.split("\t") for line in lines if line and not line.startswith("; ")]
        tables.append({row[0].lower(): float(row[1]) if row[1:] else 2.0 for row in rows})
    return tables


def slang() -> dict[str, float]:
    """Today's slang and emoji, from -4 to 4."""
    return read_valences("slang.txt")
