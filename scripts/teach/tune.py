"""Tune the teacher's adapters, for one epoch: ``python -m scripts.teach.tune``.

It reads the first part of the corpora alone, and then a second mixed with the written posts. Run
it again after an interruption and it goes on from its last checkpoint.
"""

import random
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from scripts import corpora
from scripts.teach.examples import (
    CORPORA,
    POSTS,
    Example,
    Verdict,
    corpus_examples,
    mentions,
    post_examples,
)
from scripts.teach.teacher import Output, Teacher, batches_by_length, for_encoder

CHECKPOINT = corpora.BUILD / "teacher.pt"
CHECKPOINT_STEPS = 50
# The shares of the corpora's examples that are read before the posts, and with them. Reading the
# rest too would take another 20 minutes of one core.
FIRST_PART, SECOND_PART = 0.4, 0.3
WARM_UP = 0.03
DOWN_RATE, UP_RATE, HEAD_RATE = 5e-4, 1.5e-3, 1.5e-3
LABEL_SMOOTHING = 0.03
TYPICAL_BATCH = 28


def summed_loss(answers: Tensor, verdicts: list[Verdict]) -> Tensor:
    """Each answer is judged on what its corpus says, and on nothing else."""
    polarity, sarcastic, intensity = torch.tensor(verdicts, dtype=torch.float32).T
    loss = functional.cross_entropy(
        answers[:, : Output.SARCASM],
        polarity.long(),
        reduction="sum",
        label_smoothing=LABEL_SMOOTHING,
    )
    known = ~sarcastic.isnan()
    loss += 0.7 * functional.binary_cross_entropy_with_logits(
        answers[known, Output.SARCASM], sarcastic[known], reduction="sum"
    )
    known = ~intensity.isnan()
    return loss + (answers[known, Output.INTENSITY] - intensity[known]).square().sum()


def batch_loss(teacher: Teacher, batch: list[Example], offsets: Tensor) -> Tensor:
    """``offsets`` moves each corpus's line between neutral and polar."""
    pieces, places = teacher.encode([example.text for example in batch])
    states, means = teacher(pieces)
    answers = teacher.text_head(means) + offsets[[CORPORA.index(e.corpus) for e in batch]]
    loss = summed_loss(answers, [example.verdict for example in batch])
    spans, verdicts = [], []
    for row, example in enumerate(batch):
        for target, verdict in example.targets:
            found = mentions(target, for_encoder(example.text))
            inside = [
                piece
                for piece, (start, end) in enumerate(places[row])
                if any(start < last and first < end for first, last in found)
            ]
            if inside:
                spans.append(states[row, inside].mean(0))
                verdicts.append(verdict)
    if spans:
        loss += 0.5 * summed_loss(teacher.target_head(torch.stack(spans)), verdicts)
    return loss / TYPICAL_BATCH


def schedule(teacher: Teacher) -> Iterator[tuple[float, list[Example]]]:
    """Every batch, with the share of the work that is done before it."""
    rng = random.Random(0)

    def shuffled(
        part: list[Example], start: float, end: float
    ) -> list[tuple[float, list[Example]]]:
        rng.shuffle(part)
        lengths = [len(text) for text in teacher.encode([example.text for example in part])[0]]
        batches = [[part[row] for row in rows] for rows in batches_by_length(lengths)]
        rng.shuffle(batches)
        return [(start + (end - start) * n / len(batches), b) for n, b in enumerate(batches)]

    examples = corpus_examples()
    rng.shuffle(examples)
    cut, end = int(FIRST_PART * len(examples)), int((FIRST_PART + SECOND_PART) * len(examples))
    yield from shuffled(examples[:cut], 0, FIRST_PART)
    yield from shuffled(examples[cut:end] + post_examples(), FIRST_PART, 1)


def main() -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    teacher, offsets = Teacher(), torch.zeros(len(CORPORA), len(Output), requires_grad=True)
    tuned = teacher.tuned_parameters() | {"offset_head": offsets}
    rates = {".down.": DOWN_RATE, ".up.": UP_RATE, "_head": HEAD_RATE}
    groups = [{"params": [p for name, p in tuned.items() if part in name]} for part in rates]
    optimiser, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True), 0
    corpora.BUILD.mkdir(exist_ok=True)
    if CHECKPOINT.exists():
        values, state, done = torch.load(CHECKPOINT)
        optimiser.load_state_dict(state)
        for name, parameter in tuned.items():
            parameter.data.copy_(values[name])
    # Only polarity has offsets, and the written posts follow the common line.
    movable = torch.outer(
        torch.tensor([name != POSTS for name in CORPORA]),
        torch.arange(len(Output)) < Output.SARCASM,
    )
    losses = []
    for step, (progress, batch) in enumerate(schedule(teacher), 1):
        if step <= done:
            continue
        for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = rate * min(progress / WARM_UP + 0.02, 1, 1.4 * (1 - progress))
        loss = batch_loss(teacher, batch, offsets * movable)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item() * TYPICAL_BATCH / len(batch))
        if step % CHECKPOINT_STEPS == 0:
            print(f"step {step}, {progress:.0%}: loss {sum(losses) / len(losses):.3f}", flush=True)
            losses.clear()
            torch.save((tuned, optimiser.state_dict(), step), CHECKPOINT.with_suffix(".part"))
            CHECKPOINT.with_suffix(".part").replace(CHECKPOINT)
    teacher.save()


if __name__ == "__main__":
    main()
