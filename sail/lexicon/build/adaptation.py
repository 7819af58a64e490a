"""Choosing the part of a large corpus that resembles a task's texts (section 2.2.2)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import rel_entr

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.vectors import find_terms
from sail.text.tokens import Kind

KEPT_SHARE = 0.5
N_KEYWORDS = 200
_ORDER_WEIGHTS = (0.3, 0.45, 0.25)  # of the unigram, bigram and trigram estimates
_MOST_TEXTS_WITH_A_KEYWORD = 0.05  # "the" and "i" tell the classes apart, but filter nothing out


def perplexities(corpus: Corpus, task: Corpus) -> Floats:
    """Return each text's perplexity under a trigram model of the task, or infinity if empty.

    The maximum-likelihood estimates are interpolated, or most texts would have probability zero.
    Only words count: mentions and links are so predictable that they would decide the ranking.
    """
    corpus, task = (c.only_tokens((c.kinds == Kind.WORD)[c.ids]) for c in (corpus, task))
    if not len(task.ids):
        raise SailError("The texts to adapt to have no words.")
    unknown, start = len(task.words), len(task.words) + 1
    ids = find_terms(corpus.words, task.words)[corpus.ids] % (unknown + 1)
    # The unknown word stands for about as many different ones as the task has shown.
    unigram = (np.append(task.counts, 0) + 0.5) / (len(task.ids) + 0.5 * (unknown + 1))
    likelihood = _ORDER_WEIGHTS[0] * unigram[ids]
    history, task_history = np.zeros(len(ids), np.int64), np.zeros(len(task.ids), np.int64)
    for back, weight in enumerate(_ORDER_WEIGHTS[1:], 1):
        history = history * (start + 1) + _earlier(ids, corpus.texts, back, start)
        task_history = task_history * (start + 1) + _earlier(task.ids, task.texts, back, start)
        followed = _occurrences(history * (start + 1) + ids, task_history * (start + 1) + task.ids)
        seen = followed > 0
        likelihood[seen] += weight * followed[seen] / _occurrences(history[seen], task_history)
    lengths = np.bincount(corpus.texts, minlength=corpus.n_texts)
    surprise = np.bincount(corpus.texts, -np.log(likelihood), corpus.n_texts)
    return np.where(lengths > 0, np.exp(surprise / np.maximum(lengths, 1)), np.inf)


def _earlier(ids: Ints, texts: Ints, back: int, start: int) -> Ints:
    """Return the word ``back`` places before each one, or ``start`` near the start of its text."""
    earlier = np.full(len(ids), start)
    earlier[back:] = np.where(texts[back:] == texts[:-back], ids[:-back], start)
    return earlier


def _occurrences(codes: Ints, among: Ints) -> Ints:
    distinct, counts = np.unique(among, return_counts=True)
    at = np.minimum(np.searchsorted(distinct, codes), len(distinct) - 1)
    return counts[at] * (distinct[at] == codes)


def keywords(task: Corpus, labels: Sequence[str], n: int = N_KEYWORDS) -> list[str]:
    """Find the words whose presence in a text has the most mutual information with its label."""
    classes, which = np.unique(np.asarray(labels), return_inverse=True)
    members = np.eye(len(classes))[which] / task.n_texts
    priors = members.sum(axis=0)
    present = task.incidence().T @ members
    information = np.zeros(len(task.words))
    for joint in (present, np.maximum(priors - present, 0)):
        information += rel_entr(joint, joint.sum(axis=1, keepdims=True) * priors).sum(axis=1)
    most = max(_MOST_TEXTS_WITH_A_KEYWORD, 50 / task.n_texts)
    information[~task.is_content | (present.sum(axis=1) > most)] = 0
    best = np.argsort(-information, kind="stable")[:n]
    return [task.words[word] for word in best if information[word] > 1e-12]


def adapted(
    corpus: Corpus, task: Corpus, labels: Sequence[str] | None = None, share: float = KEPT_SHARE
) -> Corpus:
    """Keep the ``share`` of lowest perplexity and, given labels, only the texts with a keyword."""
    scores = perplexities(corpus, task)
    finite = scores[np.isfinite(scores)]
    likely = corpus.only_texts(scores <= (np.quantile(finite, share) if len(finite) else 0))
    return likely if labels is None else with_keywords(likely, task, labels)


def with_keywords(corpus: Corpus, task: Corpus, labels: Sequence[str]) -> Corpus:
    telling = keywords(task, labels)
    if not telling:
        raise SailError("No word tells the labels apart: give more texts, of two classes or more.")
    return corpus.only_texts(corpus.holding(corpus.is_among(telling)))
