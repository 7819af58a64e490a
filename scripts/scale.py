"""Time and peak memory of ``sail classify``, as a whole process, on files of growing size.

    python -m scripts.scale [ROWS...]

The files hold the unlabelled tweets in a random order, which repeat beyond 1.1 million rows.
"""

import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

from scripts.corpora import DATA

SIZES = (100_000, 1_000_000, 10_000_000)
FORMATS = ("jsonl", "csv")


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
        writer = get_context("spawn").Process(target=write_tweets, args=(folder, sizes))
        writer.start()
        writer.join()
        measure(folder / f"{min(sizes)}.csv")  # compiles, if need be
        print(f"Load average before the runs: {os.getloadavg()[0]:.1f}\n")
        print("| Tweets | Input | Seconds | CPU seconds | Tweets a second | Peak memory |")
        print("|---:|---|---:|---:|---:|---:|")
        runs = [(1, "`-t`", ["-t", "what a great match"])]
        for size in sizes:
            for format in FORMATS:
                arguments = [str(folder / f"{size}.{format}"), "-o", str(folder / "out.parquet")]
                runs.append((size, format.upper(), arguments))
        for size, name, arguments in runs:
            clock, cpu, memory = measure(*arguments)
            figures = f"{clock:.1f} | {cpu:.1f} | {size / clock:,.0f} | {memory:.0f} MB"
            print(f"| {size:,} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
