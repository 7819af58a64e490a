"""From ``--model``, ``--words`` and ``--priors`` to a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sail._core.errors import SailError

if TYPE_CHECKING:
    from sail.model import Model


def load_model(
    path: Path | None, task: str = "polarity", words: Path | None = None, priors: str | None = None
) -> "Model":
    from sail.model import load

    model = load(path, task=str(task))
    if words:
        from sail.lexicon.readers import read_words

        model = model.with_words(read_words(words))
    if priors:
        model = model.with_priors(_shares(priors))
    return model


def check_not_replaced(outputs: Sequence[str | Path | None], inputs: Sequence[Path | None]) -> None:
    """The library sees a model and its words, but not the files that they came from."""
    from sail.io.ownership import check_not_input

    check_not_input(map(Path, filter(None, outputs)), filter(None, inputs))


def _shares(priors: str) -> dict[str, float]:
    pairs = [part.rpartition("=") for part in priors.split(",")]
    try:
        if all(name.strip() for name, _, _ in pairs):
            return {name.strip(): float(share) for name, _, share in pairs}
    except ValueError:
        pass
    raise SailError(f"--priors {priors!r} is not like 'negative=0.2,neutral=0.5,positive=0.3'.")
