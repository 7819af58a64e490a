"""What sail is measured against, each as a function from raw texts to labels."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import fasttext
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from scripts import corpora

Labeller = Callable[[list[str]], Sequence[str]]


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
def fast_text() -> Labeller:
    """With bigrams, and otherwise its defaults."""
    rows = corpora.trainable(corpora.semeval("train/*")).rows()
    rows.sort(key=lambda row: row[0][::-1])  # it learns in the order of the file: mix the years
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(f"__label__{label} {_split(text)}\n" for text, label in rows))
        model = fasttext.train_supervised(str(path), wordNgrams=2, thread=1, verbose=0)
    return lambda texts: [best[0][9:] for best in model.predict(list(map(_split, texts)))[0]]


def tf_idf(training: corpora.Labelled) -> Labeller:
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(class_weight="balanced", solver="newton-cg"),
    )
    return model.fit(*training).predict
