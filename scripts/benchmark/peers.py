"""What sail is measured against, each as a function from raw texts to labels."""

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from scripts import corpora

Labeller = Callable[[list[str]], Sequence[str]]
_LABEL = "__label__"
# This runs in a new process. In one that has freed large arrays, training can end in NaN.
_TRAIN_FAST_TEXT = """
import sys, fasttext
settings = dict(wordNgrams=2, dim=20, bucket=500_000, thread=1, verbose=0)
fasttext.train_supervised(sys.argv[1], **settings).save_model(sys.argv[2])
"""


@cache
def vader() -> Labeller:
    scores = SentimentIntensityAnalyzer().polarity_scores

    def label(text: str) -> str:
        compound = scores(text)["compound"]
        return corpora.CLASSES[1 + (compound >= 0.05) - (compound <= -0.05)]

    return lambda texts: list(map(label, texts))


def _split(text: str) -> str:
    """As fastText's tutorial prepares text. ``replace`` is faster than a regular expression."""
    text = text.lower().replace("\n", " ").replace(".", " . ").replace("!", " ! ")
    text = text.replace("?", " ? ").replace(",", " , ").replace("'", " ' ").replace("/", " / ")
    return text.replace("(", " ( ").replace(")", " ) ")


@cache
def _fast_text_of_semeval() -> tuple[Any, Counter[str]]:
    return _trained_fast_text(corpora.trainable(corpora.semeval("train/*")))


def _trained_fast_text(training: corpora.Labelled) -> tuple[Any, Counter[str]]:
    """Return the model and its training labels' counts.

    It has bigrams. Vectors this small are as accurate as the default ones, and much quicker.
    """
    rows = training.rows()
    rows.sort(key=lambda row: row[0][::-1])  # it learns in the order of the file: mix the years
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(f"{_LABEL}{label} {_split(text)}\n" for text, label in rows))
        saved = str(Path(folder, "model.bin"))
        subprocess.run([sys.executable, "-c", _TRAIN_FAST_TEXT, path, saved], check=True)
        model = fasttext.load_model(saved)
    return model, Counter(_LABEL + label for _, label in rows)


def fast_text(training: corpora.Labelled | None = None) -> Labeller:
    """fastText at its most accurate: its probabilities are divided by the classes' priors."""
    model, counts = _trained_fast_text(training) if training else _fast_text_of_semeval()

    def label(names: list[str], probabilities: list[float]) -> str:
        balanced = np.divide(probabilities, [counts[name] for name in names])
        return names[balanced.argmax()].removeprefix(_LABEL)

    return lambda texts: list(map(label, *model.predict(list(map(_split, texts)), k=-1)))


def fastest_fast_text() -> Labeller:
    """fastText at its quickest: it gives only the most probable label."""
    model, _ = _fast_text_of_semeval()
    return lambda texts: [best[0] for best in model.predict(list(map(_split, texts)))[0]]


def teacher() -> Labeller:
    """RoBERTa-large in 8 bits, on one thread. It needs the rebuild extra."""
    import torch

    from scripts.teach.teacher import Output, Teacher

    torch.set_num_threads(1)
    answers = Teacher().load().answers
    return lambda texts: [corpora.CLASSES[c] for c in answers(texts)[:, : Output.SARCASM].argmax(1)]


def tf_idf(training: corpora.Labelled) -> Labeller:
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(class_weight="balanced", solver="newton-cg"),
    )
    return model.fit(*training).predict
