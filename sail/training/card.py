"""What a model says about itself. It names no text, no user and no path."""

from typing import Any

import numpy as np

from sail import __version__
from sail.training.pool import Pool

BUNDLED_CREDIT = (
    "Builds on sail's bundled lexica, CC BY-SA 4.0; lexica/README.md credits their sources."
)


def model_card(pool: Pool, without: frozenset[str], leaning: float) -> dict[str, Any]:
    examples, settings = pool.examples, pool.settings
    counts = np.bincount(examples.y).tolist()
    card = {
        "sail version": __version__,
        "recipe": settings.recipe.name,
        "rows": len(examples.y),
        "class counts": dict(zip(map(str, examples.classes), counts, strict=True)),
        "candidate features": len(pool.features),
        "seed": int(settings.seed),
        "credits": list(dict.fromkeys([BUNDLED_CREDIT, *pool.credits])),
    }
    if without:
        card["without"] = sorted(without)
    if pool.base:
        card["share of the bundled tree"] = round(leaning, 2)
    return card
