"""From the arguments that ``classify`` and ``strength`` share to a run of the driver."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sail._core.errors import SailError
from sail.batch import stream
from sail.batch.job import Job
from sail.batch.parts import Part, stamp_of
from sail.cli._progress import progress
from sail.io.output import check_not_input, format_of, writing
from sail.io.rows import ReadOptions, log
from sail.io.sources import STDIN, Source, find_sources
from sail.io.writers import WritePosts


def run(
    score: Callable[..., dict[str, Any]],
    identity: tuple[Any, ...],
    files: list[Path] | None = None,
    text: list[str] | None = None,
    output: str | None = None,
    format: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    reading: ReadOptions | None = None,
    english_share: Callable[[Any], Any] | None = None,
    watch: WritePosts | None = None,
    also_written: Sequence[Path] = (),
    also_read: Sequence[Path] = (),
) -> None:
    """Add the columns that ``score`` gives to each post. ``watch`` sees each batch, in order."""
    job = Job(score, identity, reading or ReadOptions(), english_share)
    path = None if output in (None, "-") else Path(str(output))
    folder = path if path and _is_folder(str(output), bool(files)) else None
    format = str(format or "jsonl") if folder else format_of(path, format and str(format))
    watchers = [watch] if watch else []
    written = [*([path] if path else []), *also_written]
    if len({place.resolve() for place in written}) < len(written):
        raise SailError("Two outputs have the same name.")
    check_not_input(written, also_read)

    if text:
        if files or folder or scheduler:
            raise SailError("-t takes the place of files: it goes with no FILE, folder or cluster.")
        rows = job.scored(job.given(text))
        with writing(path, format, steady=True) as write:
            for each in (*watchers, write):
                each(rows)
        return

    sources = _outside(folder, find_sources(files)) if files else [STDIN]
    check_not_input(also_written, (source.path for source in sources))
    typed = STDIN in sources and sys.stdin is not None and sys.stdin.isatty()
    if typed:
        log.info("Type one text a line. Ctrl-D ends.")
    if folder and scheduler and watch:
        raise SailError("On a cluster, --shares and --report need -o to be a file, not a folder.")
    spread = partial(_spread, scheduler) if scheduler else None
    hidden = typed or bool(scheduler) or (path is None and sys.stdout.isatty())
    with progress("Posts", hidden=hidden) as advance:
        watchers.append(lambda rows: advance(len(rows.texts)))
        threads = _threads(jobs)
        if folder:
            stream.to_folder(job, sources, folder, format, threads, watchers, spread, bool(watch))
        else:
            stream.to_file(job, sources, path, format, threads, watchers, spread)


def _is_folder(output: str, from_files: bool) -> bool:
    path = Path(output)
    named_like_one = from_files and not path.suffix and not path.exists()
    return output.endswith(("/", os.sep)) or path.is_dir() or named_like_one


def _outside(folder: Path | None, sources: list[Source]) -> list[Source]:
    """Without an earlier run's results, where their folder lies among the inputs."""
    if folder is None:
        return sources
    results = folder.resolve()
    inputs = [
        source
        for source in sources
        if not (stamp_of(source.path).exists() and source.path.resolve().is_relative_to(results))
    ]
    return inputs or sources


def _threads(jobs: int | None) -> int:
    if jobs and jobs > 0:
        return jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) + 1 + (jobs or -1))


def _spread(address: str, job: Job, parts: list[Part]) -> None:
    from sail.batch.cluster import spread

    with progress("Files", len(parts)) as advance:
        spread(address, job, parts, advance)
