"""How far a prediction moves when a piece of the text is deleted: the top-ranked, or any.

python -m scripts.evaluation.faithfulness [MODEL]
"""

import sys
from typing import Any

import numpy as np

import sail
from sail.model.explanation.explanation import Explanation
from sail.model.explanation.parts import Piece
from scripts import corpora

TEXTS = 2000
WORDS = ("word", "phrase", "hashtag", "emoji", "emoticon")


def without(text: str, piece: Piece) -> str:
    return f"{text[: piece.start]} {text[piece.end :]}"


def row(model: sail.Model, name: str, explained: list[Explanation]) -> str:
    rng = np.random.default_rng(0)
    drops, changes = [], []  # for each text, of deleting each of its words, in ranked order
    for each in explained:
        pieces = [piece for piece in each.ranked() if piece.kind in WORDS]
        label = each.classes.index(each.label)
        after = model.predict_proba([without(each.text, piece) for piece in pieces])
        drops.append(each.probabilities[label] - after[:, label])
        changes.append(after.argmax(1) != label)
    choices: list[list[Any]] = [
        [0] * len(drops),
        [rng.integers(len(drop)) for drop in drops],
        [drop.argmax() for drop in drops],
    ]
    cells = []
    for chosen in choices:
        drop = np.mean([of[i] for of, i in zip(drops, chosen, strict=True)])
        changed = np.mean([of[i] for of, i in zip(changes, chosen, strict=True)])
        cells.append(f"{drop:z.3f}; {changed:.0%}")
    return f"| {name} | {len(drops):,} | {' | '.join(cells)} |"


def main() -> None:
    model = sail.load(*sys.argv[1:])
    texts = corpora.semeval("test/Twitter2017*").texts
    texts = [texts[i] for i in np.random.default_rng(0).permutation(len(texts))[:TEXTS]]
    explained = model.explain_many(texts)
    explained = [each for each in explained if any(p.kind in WORDS for p in each.pieces)]
    print("| Label | Tweets | Top-ranked word | Random word | Best possible word |")
    print("|---|---|---|---|---|")
    for label in model.classes_:
        print(row(model, label, [each for each in explained if each.label == label]))
    print(row(model, "any", explained))


if __name__ == "__main__":
    main()
