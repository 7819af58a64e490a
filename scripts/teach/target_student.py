"""Fit the target lexicon to its lessons: ``python -m scripts.teach.target_student``."""

import numpy as np

from sail._core import archive
from sail.scorers.network import TARGET_PATH, TARGET_ROWS, TARGET_VALENCE, taught
from sail.text.targets import TARGET_KEY
from sail.text.tokens import Kind
from scripts.teach.development import report_targets
from scripts.teach.student import Plan, fit, labeller, parsed
from scripts.teach.target_lessons import target_lessons
from scripts.teach.words import Words, words

PLAN = Plan(teacher=18, corpora=24, posts=12, synthetic=4, own_words=3000, batch=512, rate=5e-3)
RATINGS = ("valence", "subjectivity", "intensity")


def with_target(described: Words) -> Words:
    """Put the target's placeholder first, and describe each word by its taught vector too."""
    vectors = taught().channels.vectors[len(Kind) :, :-1]
    descriptions = np.hstack([described.descriptions, vectors / vectors.std(0)], dtype=np.float32)
    return Words(
        ["", *described.spellings],
        np.append(TARGET_KEY, described.keys),
        np.pad(descriptions, ((1, 0), (0, 0))),
        np.append(0, described.valences),
    )


def main() -> None:
    plan, output = parsed(PLAN, TARGET_PATH, __doc__)
    student = fit(with_target(words()), target_lessons(), plan, TARGET_ROWS, taught())
    lexicon, biases = student.lexicon(TARGET_VALENCE.lexicon, RATINGS)
    archive.write(output, "lexicon in context", lexicon.pack())
    report_targets(labeller(lexicon, biases))


if __name__ == "__main__":
    main()
