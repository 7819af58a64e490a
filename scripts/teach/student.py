"""Fit the taught lexicon to its lessons: ``python -m scripts.teach.student``."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sail._core import archive
from sail._core.arrays import Floats, Ints
from sail.scorers.network import PATH, PLAIN_ROWS, TAUGHT, VALENCE, ContextLexicon, look_up
from sail.scorers.tokens import TokenScorer
from sail.text.batch import as_batch
from sail.text.keys import Index, build_index
from sail.text.language import english
from sail.text.masking import bundled_names
from sail.text.targets import Targets
from sail.text.tokens import Tokens
from scripts.corpora import CLASSES
from scripts.teach.development import report
from scripts.teach.lessons import Lessons, all_lessons
from scripts.teach.network import RATINGS, Shape, Student
from scripts.teach.recurrence import TextBatch
from scripts.teach.teacher import Output
from scripts.teach.words import Words, words

WARM_UP = 0.05
LEAST_SARCASM = 0.01  # A target of 0 would drive the rating of a plain text down without end.


class Plan(NamedTuple):
    dimensions: int = 63
    hidden: int = 256
    own_words: int = 8000
    dropout: float = 0.3
    batch: int = 1024
    rate: float = 7e-3
    decay: float = 0.1
    own_decay: float = 0.3
    sarcasm_weight: float = 1.0
    intensity_weight: float = 0.6
    seed: int = 1
    # How many times each text of a source is shown.
    teacher: float = 26
    corpora: float = 16
    sarcasm: float = 4
    posts: float = 8  # Each post also has several copies.
    tweets: float = 16
    synthetic: float = 3


class Examples(NamedTuple):
    """All the lessons in flat arrays. NaN stands for an answer that a source does not give."""

    texts: TextBatch
    answers: Floats  # texts x ``Output``
    sources: Ints


def tokens_of(texts: list[str], targets: list[str] | None = None) -> list[Tokens]:
    """The tokens as a model's scorers see them, a chunk at a time."""
    scorer = TokenScorer(english(), {}, VALENCE, tags=False, names=bundled_names())
    marks = None if targets is None else Targets.of(targets, len(texts))
    return [scored.tokens for _, scored in scorer.score_chunks(as_batch(texts), marks)]


def flattened(lessons: list[Lessons], index: Index) -> Examples:
    found, sizes = [], [np.zeros(1, np.int64)]
    for part in lessons:
        for tokens in tokens_of(part.texts, part.targets):
            found.append(look_up(tokens, index).astype(np.int64))
            sizes.append(np.diff(tokens.first))
    words, styles = np.ascontiguousarray(np.concatenate(found).T)
    return Examples(
        TextBatch(words, styles, np.concatenate(sizes).cumsum()),
        np.concatenate([part.answers for part in lessons], dtype=np.float32),
        np.repeat(np.arange(len(lessons)), [len(part.texts) for part in lessons]),
    )


def order_of(lessons: list[Lessons], plan: Plan) -> Ints:
    """List each text as often as it is shown, with its showings spread evenly over the run."""
    rng = np.random.default_rng(plan.seed)
    wanted = np.concatenate([getattr(plan, part.kind) * part.showings for part in lessons])
    counts = (wanted + rng.random(len(wanted))).astype(int)
    rows = np.repeat(np.arange(len(counts)), counts)
    showing = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
    return rows[np.argsort((showing + rng.random(len(rows))) / counts[rows])]


class SourceOffsets(nn.Module):
    """How each source's log-odds of polarity differ from the common ones. They are not kept."""

    def __init__(self, lessons: list[Lessons]) -> None:
        super().__init__()
        self.offsets = nn.Parameter(torch.zeros(len(lessons), len(CLASSES)))
        self.has_own = torch.tensor([[float(part.has_offset)] for part in lessons])

    def forward(self, sources: Tensor) -> Tensor:
        return (self.offsets * self.has_own)[sources]


def summed_loss(outputs: Tensor, differences: Tensor, answers: Tensor, plan: Plan) -> Tensor:
    known, answers = ~answers.isnan(), answers.nan_to_num()
    n_classes = len(CLASSES)
    polarity = functional.cross_entropy(
        outputs[:, :n_classes] + differences, answers[:, :n_classes], reduction="sum"
    )
    sarcasm = functional.binary_cross_entropy_with_logits(
        outputs[:, Output.SARCASM],
        answers[:, Output.SARCASM].clamp(LEAST_SARCASM, 1 - LEAST_SARCASM),
        known[:, Output.SARCASM].float(),
        reduction="sum",
    )
    intensity = ((outputs - answers).square() * known)[:, Output.INTENSITY].sum()
    return polarity + plan.sarcasm_weight * sarcasm + plan.intensity_weight * intensity


def fit(
    described: Words,
    lessons: list[Lessons],
    plan: Plan,
    n_rows: int,
    start: ContextLexicon | None = None,
) -> Student:
    torch.manual_seed(plan.seed)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("medium")  # 16 bits where the processor has them
    shape = Shape(plan.dimensions, plan.hidden, plan.own_words, plan.dropout, n_rows)
    student, offsets = Student(described, shape), SourceOffsets(lessons)
    if start:
        student.start_from(start)
    examples, order = flattened(lessons, build_index(described.keys)), order_of(lessons, plan)
    shared = [p for p in (*student.parameters(), *offsets.parameters()) if p is not student.own]
    optimiser = torch.optim.AdamW(shared, betas=(0.9, 0.99), weight_decay=plan.decay, fused=True)
    optimiser.add_param_group({"params": [student.own], "weight_decay": plan.own_decay})
    n_steps = len(order) // plan.batch
    for step, rows in enumerate(np.array_split(order, n_steps)):
        progress = (step + 0.5) / n_steps
        for group in optimiser.param_groups:
            group["lr"] = plan.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        outputs = student.head(student(examples.texts.take(rows)))
        differences = offsets(torch.tensor(examples.sources[rows]))
        answers = torch.tensor(examples.answers[rows])
        optimiser.zero_grad()
        loss = summed_loss(outputs, differences, answers, plan)
        torch.autograd.backward(loss / len(rows))
        nn.utils.clip_grad_norm_(shared, 1.0, foreach=True)
        optimiser.step()
    return student


def labeller(lexicon: ContextLexicon, biases: Floats) -> Callable[..., list[str]]:
    """The finished lexicon as a classifier by itself."""

    def label(texts: list[str], targets: list[str] | None = None) -> list[str]:
        pools = np.concatenate([lexicon.pooled(tokens) for tokens in tokens_of(texts, targets)])
        valence, subjectivity, *_ = (pools @ lexicon.head + biases).T
        return [CLASSES[best] for best in np.c_[-valence / 2, -subjectivity, valence / 2].argmax(1)]

    return label


def parsed(defaults: Plan, output: Path, description: str | None) -> tuple[Plan, Path]:
    """Read the plan, and where to save the lexicon, from the command line."""
    parser = argparse.ArgumentParser(description=description)
    for name, kind in Plan.__annotations__.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=kind, default=getattr(defaults, name)
        )
    parser.add_argument("--output", type=Path, default=output)
    options = vars(parser.parse_args())
    output = options.pop("output")
    return Plan(**options), output


def main() -> None:
    (plan, output), described = parsed(Plan(), PATH, __doc__), words()
    student = fit(described, all_lessons(described), plan, PLAIN_ROWS)
    lexicon, biases = student.lexicon(TAUGHT, list(RATINGS))
    archive.write(output, "lexicon in context", lexicon.pack())
    report(labeller(lexicon, biases))


if __name__ == "__main__":
    main()
