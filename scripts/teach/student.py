"""Fit the taught lexicon to the teacher's labels: ``python -m scripts.teach.student``.

``Student`` is ``sail.scorers.network`` in a form that PyTorch can differentiate. Each word's
vector comes from a small network that reads its description; common words add one of their own.
"""

import argparse
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit, softmax
from sklearn.metrics import f1_score, recall_score
from torch import Tensor, nn
from torch.nn import functional

from sail._core import archive
from sail._core.arrays import Floats, Ints
from sail.scorers import network
from sail.scorers.base import Rating
from sail.scorers.network import CHANNELS, OPEN_GATE, STYLES, Channels, ContextLexicon, WordRow
from sail.text.batch import as_batch
from sail.text.keys import Index, build_index
from sail.text.language import english
from sail.text.preprocess import forms, preprocess
from sail.text.tokens import Kind
from scripts import corpora
from scripts.strength.corpora import as_polarity
from scripts.teach.drills import drills, of_valence
from scripts.teach.label import taught
from scripts.teach.ratings import open_ratings
from scripts.teach.words import Words, described

STEPS = 32  # of a row's bytes, to one unit of the network
GATES = (WordRow.ONWARD_GATE, WordRow.BACKWARD_GATE)
OUTPUTS = {  # each rating, from the logits of negative, neutral, positive and sarcastic
    "valence": (-1, 0, 1, 0),
    "subjectivity": (0.5, -1, 0.5, 0),
    "sarcasm": (0, 0, 0, 1),
}


class Plan(NamedTuple):
    epochs: int = 7
    batch: int = 256
    rate: float = 5e-3
    decay: float = 0.05
    dimensions: int = 48
    hidden: int = 256
    own_words: int = 3000
    own_decay: float = 0.3
    temperature: float = 1.25
    dropout: float = 0.05
    drills: int = 2500  # of each kind
    single_words: float = 0.1  # the weight of a lesson that is one word
    figurative: float = 0.4  # and of one from SemEval-2015 Task 11
    sarcasm: float = 1.0  # of the sarcasm output, beside polarity


class Lessons(NamedTuple):
    found: Ints  # tokens x (word, style)
    first: Ints
    targets: Floats  # texts x (negative, neutral, positive, sarcastic), as probabilities
    weights: Floats
    accents: Floats  # 1 where the first teacher gave the lesson


class Student(nn.Module):
    def __init__(self, words: Words, plan: Plan) -> None:
        super().__init__()
        self.plan = plan
        self.descriptions = torch.tensor(np.pad(words.descriptions, ((len(Kind), 0), (0, 0))))
        self.reader = nn.Sequential(
            nn.Dropout(plan.dropout),
            nn.Linear(self.descriptions.shape[1], plan.hidden),
            nn.GELU(),
            nn.Linear(plan.hidden, plan.dimensions),
        )
        self.own = nn.Parameter(torch.zeros(plan.own_words + 1, plan.dimensions))
        self.rows = nn.Linear(plan.dimensions, len(WordRow) * CHANNELS)
        self.styles = nn.Parameter(torch.zeros(STYLES.bit_length() - 1, CHANNELS))
        self.head = nn.Linear(2 * CHANNELS, 4)
        self.accent = nn.Linear(2 * CHANNELS, 4)  # how the first teacher differs; it is not kept
        with torch.no_grad():
            self.accent.weight.zero_()
            weights = self.rows.weight.view(len(WordRow), CHANNELS, -1)
            weights[WordRow.NEGATED] = weights[WordRow.OWN]
            weights[WordRow.ONWARD :] *= 0.4
            for gate in GATES:  # from channels that see only neighbours to those that see far
                self.rows.bias.view(len(WordRow), -1)[gate] = torch.linspace(0.4, 3.4, CHANNELS)

    def vectors(self, words: Tensor) -> Tensor:
        has_own = (words < self.plan.own_words)[:, None]
        own = functional.embedding(words.clamp(max=self.plan.own_words), self.own)
        vectors = self.reader(self.descriptions[words]) + has_own * own
        return 3 * (vectors / 3).tanh()  # bounded, so that a byte holds each number well

    def style_rows(self) -> Tensor:
        bits = torch.arange(STYLES)[:, None] >> torch.arange(len(self.styles)) & 1
        return bits.float() @ self.styles

    def forward(self, found: Tensor, accents: Tensor) -> Tensor:
        """``found`` is tokens x texts x (word, style), for texts of one length."""
        distinct, which = found[..., 0].unique(return_inverse=True)
        rows = self.rows(self.vectors(distinct)).view(len(distinct), len(WordRow), CHANNELS)
        rows = rows.clamp(-127 / STEPS, 127 / STEPS).transpose(0, 1)
        own = rows[: WordRow.ONWARD].flatten(0, 1)
        passed = rows[[WordRow.ONWARD, WordRow.BACKWARD]].flatten(0, 1)
        gates = rows[list(GATES)].flatten(0, 1).relu() * (STEPS / OPEN_GATE)
        both_ways = torch.cat([which, which.flip(0) + len(distinct)], 1)[:-1]
        states = [torch.zeros(2 * which.shape[1], CHANNELS)]
        for gate, message in zip(*(functional.embedding(both_ways, t) for t in (gates, passed))):  # noqa: B905
            states.append(torch.addcmul(message, states[-1], gate))
        onward, backward = torch.stack(states).chunk(2, 1)
        hidden = functional.embedding(which + len(distinct) * (found[..., 1] & 1), own)
        hidden = hidden + functional.embedding(found[..., 1], self.style_rows())
        hidden = (hidden + onward + backward.flip(0)).relu()
        totals = hidden.sum(0)
        pools = totals / len(found), hidden.square().sum(0) / (totals + 1 / STEPS)
        pooled = torch.cat(pools, 1)
        return self.head(pooled) + accents[:, None] * self.accent(pooled)

    @torch.no_grad()
    def lexicon(self, words: Words) -> tuple[ContextLexicon, Floats]:
        """In whole numbers, and what each rating's total lacks of the logits."""
        vectors = self.eval().vectors(torch.arange(len(self.descriptions))).numpy()
        centre = vectors.mean(0)
        unit = np.abs(vectors - centre).max(0) / 127
        weights, bias = self.rows.weight.numpy().T, self.rows.bias.numpy()
        weights = np.vstack([weights * unit[:, None], (bias + centre @ weights) / 127])
        weights = np.rint(weights * STEPS * network.WEIGHT_UNIT)
        if np.abs(weights).max() > network.MAX_WEIGHT:
            raise SystemExit("A weight is too large for the lexicon's file: raise the decay.")
        steps = np.pad(np.rint((vectors - centre) / unit), ((0, 0), (0, 1)), constant_values=127)
        styles = STEPS * self.style_rows().numpy()
        channels = Channels(words.keys, steps.astype(np.int8), weights.astype(np.int16), styles)
        outputs = np.array(list(OUTPUTS.values()), np.float32).T
        ratings = tuple(Rating(network.TAUGHT, name) for name in OUTPUTS)
        head = self.head.weight.numpy().T @ outputs / STEPS
        return ContextLexicon(channels, ratings, head), self.head.bias.numpy() @ outputs


def as_lessons(texts: list[str], targets: Floats, weight: float | Floats, index: Index) -> Lessons:
    chunks = [preprocess(chunk, english(), tags=False) for _, chunk in as_batch(texts).chunks()]
    found = np.concatenate([network.look_up(tokens, index) for tokens in chunks])
    first = np.concatenate([[0], *(np.diff(tokens.first) for tokens in chunks)]).cumsum()
    return Lessons(found, first, targets, np.full(len(texts), weight), np.zeros(len(texts)))


def praise() -> tuple[list[str], Floats]:
    """The figurative tweets whose words are positive, which most of them do not mean.

    From the others, the student would learn that their collection's style is negative.
    """
    texts, labels = corpora.split(corpora.figurative("train"), 6)[0]
    polarity = 0.1 + 0.7 * np.equal.outer(labels, corpora.CLASSES)
    cued = np.array([0.95 if corpora.CUES.search(text) else 0.3 for text in texts])
    # Mostly without the cues, so that the words must carry the label.
    texts = [corpora.CUES.sub("", text) if row % 5 else text for row, text in enumerate(texts)]
    vader = open_ratings()[0]
    kept = np.flatnonzero(
        [max(vader.get(w, 0) for w in ["", *words]) >= 1.5 for words in forms(texts)]
    )
    return [texts[row] for row in kept], np.c_[polarity, cued][kept]


def all_lessons(words: Words, plan: Plan) -> Lessons:
    def softened(logits: Floats) -> Floats:
        polarity = softmax(logits[:, :-1] / plan.temperature, axis=1)
        return np.c_[polarity, expit(logits[:, -1] / plan.temperature)]

    index, (earlier, of_first), (texts, logits) = build_index(words.keys), taught(0), taught(1)
    print(f"The teachers labelled {len(earlier):,} and {len(texts):,} texts")
    first = as_lessons(earlier, softened(of_first), 1, index)
    parts = [
        first._replace(accents=np.ones(len(earlier))),
        as_lessons(texts, softened(logits), 1, index),
    ]
    sincere = np.flatnonzero(logits[:, -1] < 0)
    texts, logits = [texts[row] for row in sincere], logits[sincere]
    if plan.drills:
        drilled, verdicts = zip(*drills(texts, logits, words, plan.drills), strict=True)
        parts.append(as_lessons(list(drilled), softened(np.array(verdicts)), 0.7, index))
    if plan.single_words:
        # The teacher finds any word neutral when it stands alone.
        rows = [row for row, word in enumerate(words.spellings) if word.isalpha()]
        verdicts = softened(np.array([of_valence(1.2 * words.valences[row]) for row in rows]))
        weights = plan.single_words * np.where(np.array(rows) < 4000, 5, 1)
        parts.append(as_lessons([words.spellings[row] for row in rows], verdicts, weights, index))
    if plan.figurative:
        parts.append(as_lessons(*praise(), plan.figurative, index))
    found, _, *of_texts = map(np.concatenate, zip(*parts, strict=True))
    starts = np.concatenate([[0], *(np.diff(part.first) for part in parts)]).cumsum()
    return Lessons(found, starts, *(column.astype(np.float32) for column in of_texts))


def batches(sizes: Ints, most: int, random: np.random.Generator) -> list[Ints]:
    """Texts of one length, so that nothing is padded. Rare lengths are left out."""
    cut = []
    for size in np.flatnonzero(np.bincount(sizes[sizes > 0]) > most // 4):
        rows = random.permutation(np.flatnonzero(sizes == size))
        cut += np.array_split(rows, -(-len(rows) // most))
    return [cut[at] for at in random.permutation(len(cut))]


def fit(student: Student, lessons: Lessons) -> None:
    plan, random, sizes = student.plan, np.random.default_rng(0), np.diff(lessons.first)
    order = [rows for _ in range(plan.epochs) for rows in batches(sizes, plan.batch, random)]
    shared = [p for p in student.parameters() if p is not student.own]
    groups = [{"params": shared}, {"params": [student.own], "weight_decay": plan.own_decay}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=plan.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, plan.rate, len(order), pct_start=0.05, anneal_strategy="linear"
    )
    for rows in order:
        places = np.arange(sizes[rows[0]])[:, None] + lessons.first[rows]
        found = torch.tensor(lessons.found[places].astype(int))
        logits = student(found, torch.tensor(lessons.accents[rows])) / plan.temperature
        targets = torch.tensor(lessons.targets[rows])
        losses = functional.cross_entropy(logits[:, :-1], targets[:, :-1], reduction="none")
        losses += plan.sarcasm * functional.binary_cross_entropy_with_logits(
            logits[:, -1], targets[:, -1], reduction="none"
        )
        optimiser.zero_grad()
        (losses @ torch.tensor(lessons.weights[rows]) / plan.batch).backward()
        nn.utils.clip_grad_norm_(shared, 1.0, foreach=True)
        optimiser.step()
        schedule.step()


def report(lexicon: ContextLexicon, offsets: Floats) -> None:
    """The finished lexicon by itself, on the development sets."""

    def labelled(texts: list[str]) -> list[str]:
        totals = lexicon.pooled(preprocess(as_batch(texts), english(), tags=False)) @ lexicon.head
        valence, subjectivity, _ = (totals + offsets).T
        return np.take(corpora.CLASSES, np.c_[-valence / 2, -subjectivity, valence / 2].argmax(1))

    for name, (texts, labels) in (corpora.development() | as_polarity()).items():
        print(f"{name}: macro recall {recall_score(labels, labelled(texts), average='macro'):.4f}")
    texts, labels = corpora.without_cues(corpora.split(corpora.figurative("train"), 6)[1])
    f1 = f1_score(labels, labelled(texts), labels=corpora.CLASSES[::2], average="macro")
    print(f"figurative, no cues: F1 {f1:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in Plan._field_defaults.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    parser.add_argument("--output", default=network.PATH)
    options = vars(parser.parse_args())
    output, plan, words = options.pop("output"), Plan(**options), described()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    student = Student(words, plan)
    fit(student, all_lessons(words, plan))
    lexicon, offsets = student.lexicon(words)
    report(lexicon, offsets)
    archive.write(output, "lexicon in context", lexicon.pack())


if __name__ == "__main__":
    main()
