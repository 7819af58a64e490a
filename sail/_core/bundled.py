"""Where the bundled lexica and models are."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "lexica").is_dir() else _PACKAGE.parent

LEXICA = _ROOT / "lexica"
MODELS = _ROOT / "models"


@cache
def bundled_files() -> dict[str, Path]:
    """Return the bundled lexica and models that are in sail's binary format, by file name."""
    return {path.name: path for folder in (LEXICA, MODELS) for path in folder.glob("*.sail")}
