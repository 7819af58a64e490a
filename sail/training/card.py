"""What a model says about itself. It names no text, no user and no path."""

from typing import Any

import numpy as np

from sail import __version__
from sail.text.identification import other_languages
from sail.training.candidates import CandidateFeatures

BUNDLED_CREDIT = (
    "Builds on sail's bundled lexica, CC BY-SA 4.0; lexica/README.md credits their sources."
)


def model_card(
    candidates: CandidateFeatures, without: frozenset[str], bundled_share: float
) -> dict[str, Any]:
    examples, settings = candidates.examples, candidates.settings
    counts = np.bincount(examples.y).tolist()
    card = {
        "sail version": __version__,
        "recipe": settings.recipe.name,
        "rows": len(examples.y),
        "class counts": dict(zip(map(str, examples.classes), counts, strict=True)),
        "other languages": other_languages(examples.batch, candidates.scorer.language),
        "candidate features": len(candidates.features),
        "seed": int(settings.seed),
        "credits": list(dict.fromkeys([BUNDLED_CREDIT, *candidates.credits])),
    }
    if candidates.is_ordered:
        card["ordered classes"] = True
    if without:
        card["without"] = sorted(without)
    if candidates.bundled_model:
        card["share of the bundled tree"] = round(bundled_share, 2)
    return card
