"""Tune a pretrained encoder to tell polarity and sarcasm: ``python -m scripts.teach.teacher``.

There are two teachers. The first learns mostly from SemEval's tweets, which are about news and
events. The second starts from the first, and adds everyday chat and more sarcasm.

Run it again after an interruption and it goes on from its last checkpoint.
"""

import argparse
import html
import random
import re
from pathlib import Path

import emoji
import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import recall_score
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from scripts import corpora
from scripts.corpora import CLASSES, CUES
from scripts.strength import faces

ENCODER = "FacebookAI/roberta-base"
STEPS, RATES, FIXED_LAYERS = (1000, 1000), (4e-5, 5e-5), (3, 5)  # of each teacher
BATCH = 32
MAX_PIECES = 64
CHECKPOINT_STEPS = 200
UNKNOWN = -100
EMOJI, EMOTICONS = faces.emoji(), (">:( :(", ":(", "", ":)", ":) <3")

Example = tuple[str, int, int]  # text, polarity, sarcastic; UNKNOWN where a set does not say


def checkpoint_of(number: int) -> Path:
    return corpora.BUILD / f"teacher-{number}.pt"


def _as_emoticon(found: str, _: object) -> str:
    """The encoder takes any emoji for a smile, but it has learned what emoticons mean."""
    if found[0] in "😂🤣":  # as often mockery as joy
        return " lol "
    valence = EMOJI.get(found[0], 0)
    return f" {EMOTICONS[np.searchsorted([-1.4, -0.4, 0.4, 1.4], valence)]} "


def for_encoder(text: str) -> str:
    """Drop what costs word pieces and tells nothing: links, user names and repeats."""
    text = re.sub(r"( \S+ )\s*\1+", r"\1", emoji.replace_emoji(text, _as_emoticon))
    text = re.sub(r"(?:@\w+\W{0,2}\s*)+", "@user ", re.sub(r"https?://\S+", "http", text))
    return " ".join(html.unescape(text).replace("\u2019", "'").split())


class Teacher(torch.nn.Module):
    """An encoder whose mean state gives three polarity logits and one sarcasm logit."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        # Dropout takes a third of a step on a CPU, and one epoch does not overfit.
        self.encoder = AutoModel.from_pretrained(
            name, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(CLASSES) + 1)

    def tuned(self, number: int) -> "Teacher":
        """The saved teacher in 16 bits. In 8, it changes one label in seven."""
        self.load_state_dict(torch.load(checkpoint_of(number), mmap=True)["model"])
        return self.eval().to(torch.bfloat16)

    def pieces(self, texts: list[str]) -> list[list[int]]:
        texts = [for_encoder(text) for text in texts]
        return list(self.tokenizer(texts, truncation=True, max_length=MAX_PIECES)["input_ids"])

    def forward(self, pieces: list[list[int]]) -> torch.Tensor:
        return torch.as_tensor(self.head(self.states(pieces)).float())

    def states(self, pieces: list[list[int]]) -> torch.Tensor:
        pad = self.tokenizer.pad_token_id
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(p) for p in pieces], True, pad)
        mask = (ids != pad).unsqueeze(-1)
        states = self.encoder(ids, attention_mask=mask[..., 0]).last_hidden_state
        return torch.as_tensor((states * mask).sum(1) / mask.sum(1))

    @torch.inference_mode()
    def logits(self, texts: list[str]) -> NDArray[np.float32]:
        pieces = self.pieces(texts)
        order = np.argsort([len(p) for p in pieces])
        out = np.empty((len(texts), len(CLASSES) + 1), np.float32)
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            out[rows] = self([pieces[row] for row in rows]).numpy()
        return out


def first_examples() -> list[Example]:
    """Polarity from SemEval; sarcasm from two sets, against ordinary tweets of every style."""
    rng = random.Random(0)
    rows = [
        (text, CLASSES.index(label), 0 if rng.random() < 0.08 else UNKNOWN)
        for text, label in corpora.training().rows()
    ]
    cued = [t for t in corpora.split(corpora.figurative("train"), 6)[0].texts if CUES.search(t)]
    rows += [(CUES.sub("", text), UNKNOWN, 1) for text in rng.sample(cued, 3000)]
    intended = corpora.split(corpora.isarcasm("train"), 6)[0]
    rows += [(text, UNKNOWN, int(label == "yes")) for text, label in intended.rows()]
    return rows + [(text, UNKNOWN, 0) for text in rng.sample(corpora.unlabelled("pan-2019"), 1000)]


def second_examples(unread: list[Example]) -> list[Example]:
    """Everyday tweets are also the foil for sarcasm, which else is taken for any casual style."""
    rng = random.Random(1)
    rated = [row[:2] for row in unread if row[1] != UNKNOWN]
    chat = corpora.split(corpora.extraction("train"), 8)[0].rows()
    rows = [(*row, 0 if rng.random() < 0.15 else UNKNOWN) for row in rng.sample(rated, 9000)]
    for text, label in rng.sample(chat, 12_000):
        rows.append((text, CLASSES.index(label), 0 if rng.random() < 0.5 else UNKNOWN))
    for text, label in corpora.split(corpora.figurative("train"), 6)[0].rows():
        cued = CUES.search(text)  # with their polarity, it would take their style for negative
        rows.append(
            (CUES.sub("", text), *((UNKNOWN, 1) if cued else (CLASSES.index(label), UNKNOWN)))
        )
    intended = corpora.split(corpora.isarcasm("train"), 6)[0]
    rows += [(text, UNKNOWN, int(label == "yes")) for text, label in intended.rows()]
    for name in ("pan-2019", "emoji-2023"):
        rows += [(text, UNKNOWN, 0) for text in rng.sample(corpora.unlabelled(name), 1200)]
    return rows


def batches(lengths: list[int]) -> list[list[int]]:
    """Batches of like length, so that little is padding, in a random order."""
    rng = random.Random(0)
    order = sorted(range(len(lengths)), key=lambda row: lengths[row] + rng.random() * 3)
    cut = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    rng.shuffle(cut)
    return cut


def tune(teacher: Teacher, rows: list[Example], number: int) -> list[Example]:
    """At most one epoch, with the classes weighted equally. Returns the rows left unread."""
    rate, steps, checkpoint = RATES[number], STEPS[number], checkpoint_of(number)
    for fixed in (
        teacher.encoder.embeddings,
        *teacher.encoder.encoder.layer[: FIXED_LAYERS[number]],
    ):
        fixed.requires_grad_(False)
    pieces = teacher.pieces([row[0] for row in rows])
    polarity, sarcastic = torch.tensor([row[1:] for row in rows]).T
    counts = torch.bincount(polarity[polarity != UNKNOWN])
    weights = counts.float().mean() / counts
    order = batches([len(p) for p in pieces])
    plan = order[:steps]
    tuned = [parameter for parameter in teacher.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(tuned, rate, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        teacher.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    for step, batch in enumerate(plan[done:], done + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / 60, 1 - (step - 1) / len(plan))
        with torch.autocast("cpu", torch.bfloat16):
            logits = teacher([pieces[row] for row in batch])
        known = sarcastic[batch] != UNKNOWN
        loss = functional.cross_entropy(logits[:, :-1], polarity[batch], weights, reduction="sum")
        loss += functional.binary_cross_entropy_with_logits(
            logits[known, -1], sarcastic[batch][known].float(), reduction="sum"
        )
        torch.autograd.backward(loss / BATCH)
        torch.nn.utils.clip_grad_norm_(tuned, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 0:
            print(f"step {step} of {len(plan)}: loss {loss.item() / BATCH:.3f}", flush=True)
        if step % CHECKPOINT_STEPS == 0 or step == len(plan):
            state = {"model": teacher.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"steps": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    return [rows[row] for batch in order[steps:] for row in batch]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=ENCODER)
    options = parser.parse_args()
    torch.manual_seed(0)
    teacher = Teacher(options.encoder)
    corpora.BUILD.mkdir(exist_ok=True)
    unread = tune(teacher, first_examples(), 0)
    tune(teacher, second_examples(unread), 1)
    teacher.tuned(1)
    for name, (texts, labels) in corpora.development().items():
        predicted = np.take(CLASSES, teacher.logits(texts)[:, :-1].argmax(1))
        print(f"{name}: macro recall {recall_score(labels, predicted, average='macro'):.4f}")


if __name__ == "__main__":
    main()
