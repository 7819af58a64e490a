"""The driver: posts from any sources, through a job, to one output or a folder of them."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from sail._core.errors import SailError
from sail.batch.job import Job
from sail.batch.parts import Part, plan, remove_drafts
from sail.batch.pipeline import Pipeline
from sail.io import spool
from sail.io.output import SPOOL, check_not_input, writing
from sail.io.rows import Posts, ReadLog, log
from sail.io.sources import STDIN, TABLES, Source
from sail.io.writers import WritePosts

Spread = Callable[[Job, list[Part]], None]  # makes parts elsewhere


def to_file(
    job: Job,
    sources: list[Source],
    path: Path | None,
    format: str,
    threads: int = 1,
    watchers: Sequence[WritePosts] = (),
    spread: Spread | None = None,
) -> None:
    """Write all posts to ``path`` or standard output, and show each batch to the watchers.

    The results of several inputs are also kept beside the file until it is whole, so that an
    interrupted run can go on from where it stopped.
    """
    check_not_input([path] if path else [], map(_file_of, sources))
    steady = len(sources) == 1 and _is_steady(sources[0])
    lasting = path is not None and (path.is_file() or not path.exists())
    if path and lasting:
        remove_drafts([path])
    with ExitStack() as stack:
        write = _to_each(*watchers, stack.enter_context(writing(path, format, steady)))
        if not spread and (len(sources) == 1 or not lasting):
            with Pipeline(job.scored, threads) as pipeline:
                for source in sources:
                    for rows in job.batches(source, ReadLog(str(source))):
                        pipeline.put(rows, write)
            return
        if path and lasting:
            folder = path.with_name(f".{path.name[:200]}.parts")
        else:  # where the workers, too, can see it
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".sail", dir=".")))
        folder.mkdir(mode=0o700, exist_ok=True)
        parts = _planned(job, sources, folder, SPOOL, spread)
        make(job, parts, threads, write)
    shutil.rmtree(folder, ignore_errors=True)


def to_folder(
    job: Job,
    sources: list[Source],
    folder: Path,
    format: str,
    threads: int = 1,
    watchers: Sequence[WritePosts] = (),
    spread: Spread | None = None,
    redo: bool = False,
) -> None:
    """Write one file per input. Those already done are skipped, and the watchers miss them."""
    parts = _planned(job, sources, folder, format, spread, redo)
    make(job, parts, threads, _to_each(*watchers), redo)
    remove_drafts([part.path for part in parts])


def make(
    job: Job,
    parts: list[Part],
    threads: int = 1,
    also: WritePosts | None = None,
    redo: bool = False,
) -> None:
    """Make the parts that are not done, passing their rows on to ``also`` in order."""
    also = also or _to_each()
    # The pipeline stops before the unfinished files are closed.
    with ExitStack() as unfinished, Pipeline(job.scored, threads) as pipeline:
        for part in parts:
            notes = None if redo else part.done()
            if notes is not None:
                for level, note in notes:
                    log.log(level, note)
                if part.format == SPOOL:
                    pipeline.drain()
                    with part.path.open("rb") as file:
                        for rows in spool.read_rows(file):
                            also(rows)
                continue
            part.path.parent.mkdir(parents=True, exist_ok=True)
            output = unfinished.enter_context(ExitStack())
            own = output.enter_context(writing(part.path, part.format, _is_steady(part.source)))
            tally = ReadLog(str(part.source))
            try:
                for rows in job.batches(part.source, tally):
                    pipeline.put(rows, _to_each(also, own))
            except SailError as error:
                pipeline.drain()
                if part.format == SPOOL or len(parts) == 1 or pipeline.stopped:
                    raise
                output.__exit__(SailError, error, None)
                log.error(f"{error} The file is left out.")
            else:
                pipeline.then(partial(_finish, output, part, tally))


def _finish(output: ExitStack, part: Part, tally: ReadLog) -> None:
    output.close()
    part.stamp(tally.notes)


def _planned(
    job: Job,
    sources: list[Source],
    folder: Path,
    format: str,
    spread: Spread | None,
    redo: bool = False,
) -> list[Part]:
    parts = plan(sources, folder, format, job.digest)
    check_not_input((part.path for part in parts), map(_file_of, sources))
    wanting = [part for part in parts if redo or part.done() is None]
    if len(wanting) < len(parts):
        log.info(f"Skipping {len(parts) - len(wanting):,} of {len(parts):,} files: already done.")
    if spread and wanting:
        spread(job, wanting)
    return parts


def _to_each(*writers: WritePosts) -> WritePosts:
    def write(rows: Posts) -> None:
        for writer in writers:
            writer(rows)

    return write


def _file_of(source: Source) -> Path:
    return Path("/dev/stdin") if source == STDIN else source.path


def _is_steady(source: Source) -> bool:
    return source == STDIN or source.suffix in (*TABLES, ".txt", ".parquet")
