"""A model that knows two words. ``python -m tests.io.stand_in`` is sail with that model."""

import os
import signal
from pathlib import Path

import numpy as np


class StandIn:
    classes_ = np.array(["negative", "neutral", "positive"])
    task = "polarity"
    digest = "stand-in"
    whole_text = None

    def columns(self, texts, spans=None, top_words=0, targets=None, scale=None):
        texts = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
        texts = [text if isinstance(text, str) else "" for text in texts]
        if spans is not None:
            texts = [text[start:end] for text, (start, end) in zip(texts, spans, strict=True)]
        for text in texts:
            # The first process to meet such a text dies, having removed the file that it names.
            if text.startswith("die once ") and Path(text[9:]).exists():
                Path(text[9:]).unlink()
                os.kill(os.getpid(), signal.SIGKILL)
        best = np.array([1 + ("good" in text) - ("bad" in text) for text in texts], int)
        return (
            {"sail_label": self.classes_[best]}
            | {
                f"sail_p_{name}": np.where(best == number, 0.75, 0.125)
                for number, name in enumerate(self.classes_)
            }
            | {"sail_skipped": np.array([None if text else "no text" for text in texts], object)}
        )


if __name__ == "__main__":
    from sail.cli import classify, main

    classify.load_model = lambda *_: StandIn()
    main()
