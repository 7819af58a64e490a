"""Feed the kernels hostile texts and models. ``test_fuzz.py`` runs this with bounds checking on."""

import contextlib
import random
import sys

import numpy as np

import sail
from sail._core import archive
from sail.features.similarity.overlap import Overlap
from sail.features.similarity.regressed import Regressed
from sail.scorers.tokens import SCORERS
from sail.text.batch import Batch

PIECES = [
    *"#@$&;:()._-'*/\\?!<3 \n\0xXaA1é😀🏽🇳\u200d\ufe0f\u20e3\u0301\u2066ツ",
    *["&amp", "&#", "&#x", "&#99999;", "http://", "www.", ".com", "#rainydayagain", "sooooo"],
    *[
        "not ",
        "can't wait",
        "fed up",
        "give",
        "North Korea ",
        "tone deaf",
        "she ",
        "#Trump",
        "Hope",
        "zorbly",
        "big deal",
        "but",
        "a" * 70,
        "1" * 70,
    ],
]
rng = random.Random(0)


def texts(n):
    return ["".join(rng.choices(PIECES, k=rng.randrange(14))) for _ in range(n)]


def fuzz_texts(model):
    corrected, phrases = model.with_words({"zorbly": 4, "big deal": -2}), sail.load(task="phrase")
    strength = sail.SentiStrength()
    for batch in [texts(20_000), *([text] for text in texts(2000)), *([p * 3000] for p in PIECES)]:
        assert np.isfinite(corrected.predict_proba(batch)).all()
        phrases.predict(batch, [sorted(rng.choices(range(len(t) + 1), k=2)) for t in batch])
        strength.predict(batch)
    model.explain_many(texts(500))
    names = [rng.choice(PIECES) + rng.choice(["", *PIECES]) for _ in range(5000)]
    sail.load(task="target").predict(texts(len(names)), targets=names)
    for _ in range(500):  # Arrow does not promise that its strings are UTF-8
        data = np.frombuffer(rng.randbytes(30), np.uint8)
        model.predict(Batch(data, np.array([0, *sorted(rng.sample(range(30), 3)), 30])))


def places(tree):
    for key, value in list(tree.items() if isinstance(tree, dict) else enumerate(tree[:8])):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


def spoilt(value):
    if not isinstance(value, np.ndarray) or not value.size:
        return [rng.choice([None, -1, 1 << 40, "x", [], {}, 0.5])]
    extremes = [np.inf, np.nan] if value.dtype.kind == "f" else [-1, (1 << 63) - 1, 127, 1 << 20]
    return [
        value[:-1],
        value[..., :0],
        *(np.full(value.shape, x).astype(value.dtype) for x in extremes),
    ]


def fuzz_model(path):
    """Spoil each array, and some other values. The model is refused or stays in bounds."""
    packed, some = (
        archive.read(path, "model", dict),
        [*texts(30), "love the good bus, not happy :) !"],
    )
    found = list(places(packed))
    arrays = [(tree, key) for tree, key in found if isinstance(tree[key], np.ndarray)]
    for tree, key in arrays + rng.sample(found, 60):
        sound = tree[key]
        for tree[key] in spoilt(sound):
            try:
                opened = sail.Model.unpack(packed)
            except archive.DAMAGE:
                continue
            with np.errstate(all="ignore"), contextlib.suppress(sail.SailError):
                opened.columns(
                    some, [(0, len(t)) for t in some] if opened.task == "phrase" else None
                )
        tree[key] = sound


if __name__ == "__main__":
    fuzz_texts(sail.load())
    models = [sail.load(path) for path in sys.argv[1:]]
    # Between them, the models must reach every kernel that reads a model's arrays.
    scorers = [scorer for model in models for scorer in model._label_scorer.scorers.values()]
    assert set(map(type, scorers)) == set(SCORERS.values())
    similarities = [model.predictor.feature_set.similarity for model in models]
    assert {type(each.measure) for each in similarities if each} == {Overlap, Regressed}
    for path, model in zip(sys.argv[1:], models, strict=True):
        assert np.isfinite(model.predict_proba([*texts(1000), *(p * 300 for p in PIECES)])).all()
        fuzz_model(path)
