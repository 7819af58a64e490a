"""Tune the teacher's adapters: ``python -m scripts.teach.tune``.

It reads each example once. Run it again after an interruption and it goes on from its last
checkpoint.
"""

import random

import torch
from torch import Tensor
from torch.nn import functional

from scripts import corpora
from scripts.teach.examples import CORPORA, POSTS, Example, Verdict, all_examples, mentions
from scripts.teach.teacher import Output, Teacher, batches_by_length, for_encoder, pieces_in

CHECKPOINT = corpora.BUILD / "teacher.pt"
CHECKPOINT_STEPS = 50
WARM_UP = 0.03
DOWN_RATE, UP_RATE, HEAD_RATE = 4e-4, 1e-3, 1e-3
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


def shuffled_batches(teacher: Teacher) -> list[list[Example]]:
    rng, examples = random.Random(0), all_examples()
    rng.shuffle(examples)
    lengths = [len(text) for text in teacher.encode([example.text for example in examples])[0]]
    batches = [[examples[row] for row in rows] for rows in batches_by_length(lengths)]
    rng.shuffle(batches)
    return batches


def main() -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    teacher = Teacher()
    offsets = torch.zeros(len(CORPORA), len(Output), requires_grad=True)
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
    losses, batches = [], shuffled_batches(teacher)
    print(f"Tuning on {sum(map(len, batches))} examples, in {len(batches)} steps.", flush=True)
    for step, batch in enumerate(batches[done:], done + 1):
        progress = (step - 1) / len(batches)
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
