"""Streaming posts from any sources, through a job, to one output or a folder of them."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sail._core.errors import SailError
from sail.batch.job import SKIPPED, Job
from sail.batch.parts import Part, plan, remove_drafts
from sail.batch.pipeline import Pipeline
from sail.io import spool
from sail.io.output import SPOOL, writing
from sail.io.ownership import check_not_input
from sail.io.rows import Posts, ReadLog, logger
from sail.io.sources import STDIN, TABLES, Source
from sail.io.writers import WritePosts


class Stream(NamedTuple):
    """Each method returns the log of each source."""

    job: Job
    threads: int = 1
    watchers: Sequence[WritePosts] = ()  # they see each scored batch, in order
    spread: Callable[[Job, list[Part]], None] | None = None  # makes parts elsewhere

    def to_watchers(self, sources: list[Source]) -> list[ReadLog]:
        """Score all posts, and keep nothing to resume from."""
        with Pipeline(self.job.scored, self.threads) as pipeline:
            return [self._feed(source, pipeline) for source in sources]

    def to_file(self, sources: list[Source], path: Path | None, format: str) -> list[ReadLog]:
        """Write all posts to ``path`` or standard output.

        The results of several inputs are also kept beside the file until it is whole, so that an
        interrupted run can go on from where it stopped.
        """
        steady = len(sources) == 1 and _is_steady(sources[0])
        lasting = path is not None and (path.is_file() or not path.exists())
        if path and lasting:
            remove_drafts([path])
        with ExitStack() as stack:
            write = stack.enter_context(writing(path, format, steady, self.job.exact))
            stream = self._replace(watchers=[*self.watchers, write])
            if not self.spread and (len(sources) == 1 or not lasting):
                return stream.to_watchers(sources)
            if path and lasting:
                folder = path.with_name(f".{path.name[:200]}.parts")
            else:  # where the workers, too, can see it
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", ".sail", ".")))
            folder.mkdir(mode=0o700, exist_ok=True)
            logs = stream._resume(plan(sources, folder, SPOOL, self.job.digest))
        shutil.rmtree(folder, ignore_errors=True)
        return logs

    def to_folder(
        self, sources: list[Source], folder: Path, format: str, force: bool, redo: bool
    ) -> list[ReadLog]:
        """Write one file per input. Unless ``redo``, the watchers miss those already done."""
        parts = plan(sources, folder, format, self.job.digest)
        check_not_input((part.path for part in parts), (source.path for source in sources))
        for part in [] if force else parts:
            part.check_replaceable()
        logs = self.make(parts, redo) if redo else self._resume(parts)
        remove_drafts([part.path for part in parts])
        return logs

    def _resume(self, parts: list[Part]) -> list[ReadLog]:
        wanting = [part for part in parts if part.done() is None]
        if n_done := len(parts) - len(wanting):
            logger.info(f"Skipping {n_done:,} of {len(parts):,} files: already done.")
        if self.spread and wanting:
            self.spread(self.job, wanting)
        return self.make(parts)

    def make(self, parts: list[Part], redo: bool = False) -> list[ReadLog]:
        """Make the parts that are not done."""
        logs = []
        # The pipeline stops before the unfinished files are closed.
        with ExitStack() as unfinished, Pipeline(self.job.scored, self.threads) as pipeline:
            for part in parts:
                if not redo and (log := part.done()):
                    self._replay(part, log, pipeline)
                    logs.append(log)
                    continue
                part.path.parent.mkdir(parents=True, exist_ok=True)
                output = unfinished.enter_context(ExitStack())
                file = writing(part.path, part.format, _is_steady(part.source), self.job.exact)
                try:
                    log = self._feed(part.source, pipeline, output.enter_context(file))
                    pipeline.then(partial(_finish, output, part, log))
                except SailError as error:
                    pipeline.drain()
                    if part.format == SPOOL or len(parts) == 1 or pipeline.stopped:
                        raise
                    output.__exit__(SailError, error, None)
                    log = ReadLog(str(part.source))
                    log.note(f"{error} The file is left out.", logging.ERROR)
                logs.append(log)
        return logs

    def write(self, log: ReadLog, posts: Posts) -> None:
        reasons = posts.added[SKIPPED].drop_null().value_counts().to_pylist()
        log.unlabelled.update({reason["values"]: reason["counts"] for reason in reasons})
        for watcher in self.watchers:
            watcher(posts)

    def _feed(self, source: Source, pipeline: Pipeline, *also: WritePosts) -> ReadLog:
        log, stream = ReadLog(str(source)), self._replace(watchers=[*self.watchers, *also])
        for posts in self.job.batches(source, log):
            pipeline.put(posts, partial(stream.write, log))
        pipeline.then(log.sum_up)
        return log

    def _replay(self, part: Part, log: ReadLog, pipeline: Pipeline) -> None:
        pipeline.drain()
        for level, note in log.notes:
            logger.log(level, note)
        if part.format == SPOOL:
            with part.path.open("rb") as file:
                for posts in spool.read_posts(file):
                    self.write(ReadLog(""), posts)


def _finish(output: ExitStack, part: Part, log: ReadLog) -> None:
    part.stamp()  # so that a result is never there without the name of its input
    output.close()
    part.stamp(log)


def _is_steady(source: Source) -> bool:
    return source == STDIN or source.suffix in (*TABLES, ".txt", ".parquet")
