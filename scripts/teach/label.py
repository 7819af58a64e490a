"""Have the teachers label their queues of tweets: ``python -m scripts.teach.label``.

Stop it at any time, and run it again for more.
"""

import argparse
from functools import lru_cache
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from sail._core.atomic import replacing
from scripts.teach.queues import SHARD, SHARDS, folder_of, queue


def taught(teacher: int) -> tuple[list[str], NDArray[np.float32]]:
    """The texts that a teacher has labelled so far, and its logits for them."""
    texts, paths = queue(teacher), sorted(folder_of(teacher).glob("*.npy"))
    labelled = [text for path in paths for text in texts[int(path.stem) * SHARD :][:SHARD]]
    return labelled, np.concatenate([np.load(path) for path in paths])


@lru_cache(maxsize=1)
def _teacher(number: int, encoder: str) -> Any:
    from scripts.teach.teacher import Teacher

    return Teacher(encoder).tuned(number)


def label(teacher: int, shard: int, texts: list[str], encoder: str) -> None:
    logits = _teacher(teacher, encoder).logits(texts)
    with replacing(folder_of(teacher) / f"{shard:04}.npy") as file:
        np.save(file, logits)
    print(f"teacher {teacher}, shard {shard}", flush=True)


def main() -> None:
    from scripts.teach.teacher import ENCODER

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument(
        "--shards", type=int, nargs=2, default=SHARDS, help=f"for each teacher, of {SHARD} texts"
    )
    options = parser.parse_args()
    for teacher, shards in enumerate(options.shards):
        texts = queue(teacher)[: shards * SHARD]
        Parallel(-1, "multiprocessing", batch_size=1)(
            delayed(label)(teacher, shard, texts[start : start + SHARD], options.encoder)
            for shard, start in enumerate(range(0, len(texts), SHARD))
            if not (folder_of(teacher) / f"{shard:04}.npy").exists()
        )


if __name__ == "__main__":
    main()
