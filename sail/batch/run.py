"""From the user's paths to a finished run: what is read, what may be written, and by whom."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sail._core.errors import SailError
from sail.batch.cluster import spread
from sail.batch.job import Job
from sail.batch.parts import stamp_of
from sail.batch.stream import Stream
from sail.io.output import format_of, writing
from sail.io.ownership import check_not_input, check_output, is_empty, kind_of
from sail.io.rows import ReadLog
from sail.io.sources import STDIN, Paths, Source, as_paths, find_sources
from sail.io.writers import WritePosts
from sail.text.batch import as_batch


class Outcome(NamedTuple):
    """What a run over files did."""

    n_rows: int
    skipped: dict[str, int]  # how many of the rows got no result, by reason
    problems: list[str]  # a line for each record or file that could not be read
    dropped: dict[str, int]  # how many records gave no row, by reason

    @classmethod
    def of(cls, logs: list[ReadLog]) -> "Outcome":
        return cls(
            sum(log.kept for log in logs),
            dict(sum((log.unlabelled for log in logs), Counter[str]())),
            [note for log in logs for level, note in log.notes if level >= logging.ERROR],
            dict(sum((log.skipped for log in logs), Counter[str]())),
        )


def run(
    job: Job,
    files: Paths = (),
    output: str | os.PathLike[str] | None = None,
    *,
    texts: Sequence[str] = (),
    format: str | None = None,
    force: bool = False,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] = lambda steps: None,
    watchers: Sequence[WritePosts] = (),
    also_written: Mapping[str, Path] = {},
    also_read: Sequence[Path] = (),
) -> Outcome:
    """Score ``files`` or ``texts``. The watchers see every batch, for the files ``also_written``.

    Those are given by their kind. No output replaces an input, or a file that is ``also_read``.
    ``progress`` is told of posts or, on a cluster, of files.
    """
    texts = [texts] if isinstance(texts, str) else as_batch(texts).strings()
    paths, path = as_paths(files), None if output in (None, "-") else Path(str(output))
    folder = path if path and _is_folder(str(output), bool(paths)) else None
    format = format_of(None, format or "jsonl") if folder else format_of(path, format)
    outputs = {**also_written, **({"result": path} if path and not folder else {})}
    if len({place.resolve() for place in outputs.values()}) < len(outputs):
        raise SailError("Two outputs have the same name.")
    if texts and (paths or folder or scheduler):
        raise SailError("Texts take the place of files: they go with no file, folder or cluster.")
    if folder and scheduler and watchers:
        raise SailError("On a cluster, `shares` and `report` need `output` to be a file.")
    log = ReadLog("The texts")
    sources = [] if texts else _inputs(paths or [STDIN.path], folder, log)
    inputs = [Path("/dev/stdin") if source == STDIN else source.path for source in sources]
    for kind, place in outputs.items():
        check_output(place, kind, force, [*inputs, *also_read])

    if scheduler:
        stream = Stream(job, 1, watchers, partial(spread, scheduler, progress))
    else:
        stream = Stream(job, _threads(n_jobs), [*watchers, lambda p: progress(len(p.texts))])
    logs = [log]
    if texts:
        with writing(path, format, steady=True, exact=job.exact) as write:
            for posts in job.given(texts):
                Stream(job, 1, [*watchers, write]).write(log, job.scored(posts))
                log.kept += len(posts.texts)
        log.sum_up()
    elif folder:
        logs += stream.to_folder(sources, folder, format, force, redo=bool(watchers))
    else:
        logs += stream.to_file(sources, path, format)
    return Outcome.of(logs)


def watch(
    job: Job,
    files: Paths,
    watcher: WritePosts,
    *,
    n_jobs: int | None = None,
    progress: Callable[[float], None] = lambda steps: None,
    written: Sequence[Path] = (),
) -> Outcome:
    """Score ``files`` for a watcher alone. The paths to be ``written`` must not be among them."""
    log = ReadLog("The input")
    sources = _inputs(as_paths(files) or [STDIN.path], None, log)
    check_not_input(written, (source.path for source in sources))
    stream = Stream(job, _threads(n_jobs), [watcher, lambda p: progress(len(p.texts))])
    return Outcome.of([log, *stream.to_watchers(sources)])


def _is_folder(output: str, from_files: bool) -> bool:
    path = Path(output)
    named_like_one = from_files and not path.suffix and not path.exists()
    return output.endswith(("/", os.sep)) or path.is_dir() or named_like_one


def _inputs(paths: list[Path], folder: Path | None, log: ReadLog) -> list[Source]:
    """The sources, without sail's earlier results where they lie among other files."""

    def is_earlier_result(source: Source) -> bool:
        in_folder = folder is not None and source.path.resolve().is_relative_to(folder.resolve())
        is_stamped = source != STDIN and stamp_of(source.path).exists()
        if source.path in named and not source.member and not (in_folder and is_stamped):
            return False
        return kind_of(source) is not None or (is_stamped and is_empty(source.path))

    named, sources = set(paths), find_sources(paths, log)
    earlier = set(filter(is_earlier_result, sources))
    if len(earlier) == len(set(sources)):
        return sources
    if earlier:
        more = f" and {len(earlier) - 1:,} more" * (len(earlier) > 1)
        log.note(f"Not reading what sail wrote earlier: {min(map(str, earlier))}{more}.")
    return [source for source in sources if source not in earlier]


def _threads(n_jobs: int | None) -> int:
    if n_jobs and n_jobs > 0:
        return n_jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) + 1 + (n_jobs or -1))
