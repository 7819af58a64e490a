"""Time and peak memory of ``sail classify``, as a whole process, on files of growing size.

    python -m scripts.scale [ROWS...]

The files hold the unlabelled tweets in a random order, which repeat beyond 1.1 million rows.
The last column compares each run with ``predict`` on one core, on a list of the same tweets.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from scripts.corpora import DATA

SIZES = (100_000, 1_000_000, 10_000_000)
PREDICTED = 200_000
FORMATS = ("jsonl", "csv")
HEADER = """\
| Tweets | Input | Seconds | CPU seconds | Tweets a second | Peak memory | Times `predict` |
|---:|---|---:|---:|---:|---:|---:|"""


def write_tweets(folder: Path, sizes: list[int]) -> None:
    import numpy as np
    import pyarrow as pa

    from sail.io.output import writing
    from sail.io.reader import read_texts
    from sail.io.rows import Posts

    texts = pa.concat_arrays(list(read_texts(DATA / "unlabelled")))
    order = np.random.default_rng(0).permutation(len(texts))
    for size in sizes:
        for format in FORMATS:
            with writing(folder / f"{size}.{format}", format, steady=True) as write:
                for start in range(0, size, 100_000):
                    rows = np.arange(start, min(start + 100_000, size))
                    batch = texts.take(order[rows % len(texts)])
                    table = {
                        "id": pa.array(1_700_000_000_000_000_000 + rows).cast(pa.string()),
                        "created_at": pa.array(1_694_510_100 + rows, pa.timestamp("s", "UTC")),
                        "text": batch,
                    }
                    write(Posts(pa.table(table), None, batch))


def predict_rate(path: Path) -> float:
    """Tweets a second of CPU time, for ``predict`` on a file's first tweets, after a warm-up."""
    import sail
    from sail.io.reader import read_texts

    model, texts = sail.load(), list[str]()
    for batch in read_texts(path):
        texts += batch.to_pylist()
        if len(texts) >= PREDICTED:
            break
    model.predict(texts[:100])
    start = time.process_time()
    model.predict(texts)
    return len(texts) / (time.process_time() - start)


def measure(*arguments: object) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    command = [sys.executable, "-m", "sail", "classify", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or list(SIZES)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Apart, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            apart.submit(write_tweets, folder, sizes).result()
            rate = apart.submit(predict_rate, folder / f"{max(sizes)}.csv").result()
        measure(folder / f"{min(sizes)}.csv")  # compiles, if need be
        print(f"Load average before the runs: {os.getloadavg()[0]:.1f}")
        print(f"`predict` on one core: {rate:,.0f} tweets a second\n")
        print(HEADER)
        runs = [(1, "`-t`", ["-t", "what a great match"])]
        for size in sizes:
            for format in FORMATS:
                arguments = [str(folder / f"{size}.{format}"), "-o", str(folder / "out.parquet")]
                runs.append((size, format.upper(), arguments))
        for size, name, arguments in runs:
            clock, cpu, memory = measure(*arguments)
            figures = f"{clock:.1f} | {cpu:.1f} | {size / clock:,.0f} | {memory:.0f} MB"
            print(f"| {size:,} | {name} | {figures} | {size / clock / rate:.2f} |", flush=True)


if __name__ == "__main__":
    main()
