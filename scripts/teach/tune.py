"""Tune the teacher's adapters, in two rounds: ``python -m scripts.teach.tune ROUND``.

The first round reads a part of the corpora alone, and then a second part mixed with the written
posts. The second round goes on from those adapters, and reads mostly targets. Run a round again
after an interruption and it goes on from its last checkpoint.
"""

import argparse
import random

import torch
from torch import Tensor
from torch.nn import functional

from scripts import corpora, target_corpora
from scripts.teach.examples import (
    CORPORA,
    POSTS,
    Example,
    Verdict,
    corpus_examples,
    mentions,
    post_examples,
    target_examples,
)
from scripts.teach.teacher import Output, Teacher, batches_by_length, for_encoder, pieces_in

CHECKPOINT_STEPS = 50
# The shares of the corpora's examples that the first round reads before the posts, and with them.
FIRST_PART, SECOND_PART = 0.4, 0.3
# The second round mixes in this many other examples, so that the teacher keeps what it knows.
REPLAYED_CORPORA, REPLAYED_POSTS = 3000, 2500
WARM_UP = 0.03
DOWN_RATE, UP_RATE, HEAD_RATE = 5e-4, 1.5e-3, 1.5e-3
LABEL_SMOOTHING = 0.03
TYPICAL_BATCH = 28
TARGET_WEIGHT = 0.8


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
            inside = pieces_in(mentions(target, for_encoder(example.text)), places[row])
            if inside:
                spans.append(states[row, inside].mean(0))
                verdicts.append(verdict)
    if spans:
        loss += TARGET_WEIGHT * summed_loss(teacher.target_head(torch.stack(spans)), verdicts)
    return loss / TYPICAL_BATCH


def schedule(teacher: Teacher, round_number: int) -> list[tuple[float, list[Example]]]:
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
    if round_number == 1:
        corpora_alone = shuffled(examples[:cut], 0, FIRST_PART)
        return corpora_alone + shuffled(examples[cut:end] + post_examples(), FIRST_PART, 1)
    unread = [one for one in examples[end:] if not target_corpora.is_held_out(one.text)]
    replayed = unread[:REPLAYED_CORPORA] + rng.sample(post_examples(), REPLAYED_POSTS)
    return shuffled(target_examples() + replayed, 0, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("round", type=int, choices=(1, 2))
    round_number = parser.parse_args().round
    checkpoint = corpora.BUILD / f"teacher-{round_number}.pt"
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    teacher = Teacher() if round_number == 1 else Teacher().load()
    offsets = torch.zeros(len(CORPORA), len(Output), requires_grad=True)
    tuned = teacher.tuned_parameters() | {"offset_head": offsets}
    rates = {".down.": DOWN_RATE, ".up.": UP_RATE, "_head": HEAD_RATE}
    groups = [{"params": [p for name, p in tuned.items() if part in name]} for part in rates]
    optimiser, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True), 0
    corpora.BUILD.mkdir(exist_ok=True)
    if checkpoint.exists():
        values, state, done = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, parameter in tuned.items():
            parameter.data.copy_(values[name])
    # Only polarity has offsets, and the written posts follow the common line.
    movable = torch.outer(
        torch.tensor([name != POSTS for name in CORPORA]),
        torch.arange(len(Output)) < Output.SARCASM,
    )
    losses = []
    for step, (progress, batch) in enumerate(schedule(teacher, round_number), 1):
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
            torch.save((tuned, optimiser.state_dict(), step), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    teacher.save()


if __name__ == "__main__":
    main()
