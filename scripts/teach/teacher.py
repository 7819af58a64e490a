"""The teacher: RoBERTa-large with low-rank adapters, which ``scripts.teach.tune`` tunes.

One pass over a text gives its polarity, sarcasm and intensity, and the polarity and intensity
towards any span of it.
"""

import html
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Self

import emoji
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sail._core.arrays import Floats
from scripts import corpora
from scripts.teach import int8
from scripts.teach.posts import TEACHING

ENCODER = "FacebookAI/roberta-large"
ADAPTERS = TEACHING / "adapters.safetensors"
ADAPTED_LAYERS = 12
MAX_PIECES = 64
PIECES_PER_BATCH = 640

# RoBERTa rates every emoji as positive, so each is replaced by a word or two.
_GLOSSES = {"😂": "lol", "🤣": "lmao", "😭": "sobbing", "❤": "love", "♥": "love", "😍": "adoring"}
_GLOSSES |= {"🥰": "loving", "🥹": "touched", "💯": "100%", "🙏": "praying", "😅": "nervous laugh"}
_FILLER = re.compile(r"\b(?:face|with|and|symbol|button|mark)\b|\w*-?\w+ skin tone")


class Output(IntEnum):
    """The columns of the teacher's answers. All but the intensity are logits."""

    NEGATIVE = 0
    NEUTRAL = 1
    POSITIVE = 2
    SARCASM = 3
    INTENSITY = 4  # from -2 to 2


def _gloss(found: str, data: dict[str, str]) -> str:
    name = _FILLER.sub("", data["en"].strip(":").replace("_", " "))
    return f" ({_GLOSSES.get(found[0]) or ' '.join(name.split()[:3])})"


def for_encoder(text: str) -> str:
    """Drop what costs word pieces and tells nothing: links, user names and repeats."""
    text = re.sub(r"( \([^()]+\))(?:\s*\1)+", r"\1", emoji.replace_emoji(text, _gloss))
    text = re.sub(r"(?:@\w+\W{0,2}\s*)+", "@user ", re.sub(r"https?://\S+", "http", text))
    return " ".join(html.unescape(text).replace("\u2019", "'").split())


def batches_by_length(lengths: list[int]) -> Iterator[list[int]]:
    """Group the rows into batches of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if lengths[row] * (len(batch) + 1) > PIECES_PER_BATCH:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


def pieces_in(spans: list[tuple[int, int]], places: list[tuple[int, int]]) -> list[int]:
    """The word pieces, at these ``places``, that overlap any of the spans."""
    return [
        piece
        for first, last in spans
        for piece, (start, end) in enumerate(places)
        if start < last and first < end
    ]


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False)
        self.encoder.requires_grad_(False)
        self.eval()  # Dropout is slow on a CPU, and one epoch does not overfit.
        sample = corpora.semeval("train/twitter-2013train*").texts[::100]
        pieces = self.encode(sample)[0]
        int8.convert(self.encoder.encoder.layer, ADAPTED_LAYERS, lambda: self(pieces))
        self.text_head = nn.Linear(self.encoder.config.hidden_size, len(Output))
        self.target_head = nn.Linear(self.encoder.config.hidden_size, len(Output))

    def tuned_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def save(self) -> None:
        save_file(
            {name: p.detach().half() for name, p in self.tuned_parameters().items()}, ADAPTERS
        )

    def load(self) -> Self:
        self.load_state_dict(load_file(ADAPTERS), strict=False)
        return self

    def encode(self, texts: list[str]) -> tuple[list[list[int]], list[list[tuple[int, int]]]]:
        """Each text's word pieces, and where each piece stands in ``for_encoder(text)``."""
        encoded = self.tokenizer(
            [for_encoder(text) for text in texts],
            truncation=True,
            max_length=MAX_PIECES,
            return_offsets_mapping=True,
        )
        return encoded["input_ids"], encoded["offset_mapping"]

    def forward(self, pieces: list[list[int]]) -> tuple[Tensor, Tensor]:
        """The state of each piece, as texts x pieces x units, and each text's mean state."""
        pad = self.tokenizer.pad_token_id
        ids = nn.utils.rnn.pad_sequence([torch.tensor(text) for text in pieces], True, pad)
        mask = (ids != pad).unsqueeze(-1)
        states = self.encoder(ids, attention_mask=mask[..., 0]).last_hidden_state
        return states, (states * mask).sum(1) / mask.sum(1)

    @torch.inference_mode()
    def answers(self, texts: list[str]) -> Floats:
        """Texts x ``Output``."""
        pieces = self.encode(texts)[0]
        answers = np.empty((len(texts), len(Output)), np.float32)
        for rows in batches_by_length([len(text) for text in pieces]):
            answers[rows] = self.text_head(self([pieces[row] for row in rows])[1]).numpy()
        return answers
