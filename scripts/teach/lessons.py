"""Everything that the student learns from, as texts with the answers that are wanted for them."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.utils.class_weight import compute_sample_weight

from sail._core.arrays import Floats, Ints
from scripts import corpora
from scripts.corpora import CLASSES, CUES
from scripts.teach.examples import intensities
from scripts.teach.grades import VALENCE_PER_POINT, graded_sentences
from scripts.teach.labels import teacher_labels, training_tweets
from scripts.teach.posts import training_posts
from scripts.teach.retyping import retyped
from scripts.teach.synthetic import polarity_of, synthetic_examples
from scripts.teach.teacher import Output
from scripts.teach.words import Words

COMMON_LINE = ("posts", "synthetic", "teacher", "tweets", "financial", "figurative")
SMOOTHING = 0.06  # This share of a label's probability is spread over all the classes.
COPIES_OF_POST = 4  # Each is typed in another way.
GRADE_SHOWINGS = 4
TYPICAL_CORPUS = 12_000  # The texts of a smaller corpus are shown more often.


class Lessons(NamedTuple):
    """The texts of one source."""

    kind: str  # the field of ``student.Plan`` that says how often they are shown
    source: str
    texts: list[str]
    answers: Floats  # texts x ``Output``, with probabilities for logits; NaN if unknown
    showings: Floats  # of each text, beside the others of its kind
    targets: list[str] | None = None

    @classmethod
    def of(
        cls,
        kind: str,
        texts: list[str],
        polarity: ArrayLike = np.nan,
        sarcasm: ArrayLike = np.nan,
        intensity: ArrayLike = np.nan,
    ) -> "Lessons":
        answers = np.empty((len(texts), len(Output)))
        answers[:, : len(CLASSES)] = polarity
        answers[:, Output.SARCASM], answers[:, Output.INTENSITY] = sarcasm, intensity
        return cls(kind, kind, texts, answers, np.ones(len(texts)))

    @property
    def has_offset(self) -> bool:
        """Whether this source may draw its own line around neutral."""
        return self.targets is None and self.source not in COMMON_LINE

    def take(self, rows: Ints) -> "Lessons":
        return self._replace(
            texts=[self.texts[row] for row in rows],
            answers=self.answers[rows],
            showings=self.showings[rows],
            targets=self.targets and [self.targets[row] for row in rows],
        )


def all_lessons(words: Words) -> list[Lessons]:
    return [
        from_teacher(),
        *from_corpora(),
        from_sarcasm_corpora(),
        from_posts(),
        Lessons.of("tweets", *training_tweets()),
        from_synthetic(words),
        from_grades(),
    ]


def smoothed(labels: list[str]) -> Floats:
    return SMOOTHING / len(CLASSES) + (1 - SMOOTHING) * np.equal.outer(labels, CLASSES)


def from_teacher() -> Lessons:
    texts, answers = teacher_labels()
    polarity, sarcasm = softmax(answers[:, : Output.SARCASM], 1), expit(answers[:, Output.SARCASM])
    return Lessons.of("teacher", texts, polarity, sarcasm, answers[:, Output.INTENSITY])


def from_corpora() -> Iterator[Lessons]:
    """People's labels, with the classes shown about equally often. Praise is taken as sincere."""
    rated = intensities()
    for name, labelled in corpora.polarity_corpora().items():
        texts, labels = corpora.for_student(labelled)
        sarcasm = np.where(np.equal(labels, "positive"), 0.0, np.nan)
        intensity = [rated.get(text, np.nan) for text in texts]
        showings = compute_sample_weight("balanced", labels).clip(max=3)
        if name == "figurative":  # Its positive tweets are too few and too doubtful to repeat.
            showings[:] = 0.6
        showings *= min((TYPICAL_CORPUS / len(texts)) ** 0.3, 1.5)
        if name == "valence-2018":  # No other tweets have a fine rating of their intensity.
            showings *= 2
        lessons = Lessons.of("corpora", texts, smoothed(labels), sarcasm, intensity)
        yield lessons._replace(source=name, showings=showings)


def from_sarcasm_corpora() -> Lessons:
    """One text in ten keeps its cue hashtag. In the others, the words must carry the label.

    They teach no polarity, because half of them read as sincere or neutral without the cue.
    """
    figurative = corpora.for_student(corpora.for_training(corpora.figurative("train"))).texts
    rows = [(text, "yes") for text in figurative if CUES.search(text)]
    for labelled in (corpora.ghosh(), corpora.isarcasm("train")):
        rows += corpora.for_student(corpora.for_training(labelled)).rows()
    rows = [(text, label) for text, label in rows if label == "yes" or not CUES.search(text)]
    texts = [CUES.sub("", text) if n % 10 else text for n, (text, _) in enumerate(rows)]
    sarcasm = np.array([0.9 * (label == "yes") for _, label in rows])
    return Lessons.of("sarcasm", texts, sarcasm=sarcasm)


def from_posts() -> Lessons:
    rng, posts = random.Random(0), training_posts()
    texts = [post.text for post in posts]
    texts += [retyped(text, rng) for text in texts * (COPIES_OF_POST - 1)]
    posts *= COPIES_OF_POST
    sarcasm = np.array([float(post.sarcastic) for post in posts])
    lessons = Lessons.of("posts", texts, smoothed([post.label for post in posts]), sarcasm)
    # Sarcasm and its sincere foils are the slowest to learn.
    return lessons._replace(showings=np.array([1.0 + (post.kind == "sarcasm") for post in posts]))


def from_synthetic(words: Words) -> Lessons:
    texts, valences, sarcasm = zip(*synthetic_examples(words), strict=True)
    polarity, intensity = polarity_of(np.array(valences)), np.array(valences) / VALENCE_PER_POINT
    return Lessons.of("synthetic", list(texts), polarity, sarcasm, intensity)


def from_grades() -> Lessons:
    graded = graded_sentences()
    intensity = np.array(list(graded.values()))
    # A mild opinion is still clearly one, so the polarity is surer than the intensity.
    polarity = polarity_of(2 * VALENCE_PER_POINT * intensity)
    lessons = Lessons.of("synthetic", list(graded), polarity, 0, intensity)
    # A word alone is the commonest way to try a score.
    showings = [GRADE_SHOWINGS * (1 if " " in text else 4) for text in graded]
    return lessons._replace(showings=np.array(showings, float))
