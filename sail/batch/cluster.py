"""Spreading files over a Dask cluster."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sail._core.errors import SailError
from sail.batch.job import Job
from sail.batch.parts import Part
from sail.batch.stream import Stream

_CONNECT_SECONDS = 10


def spread(address: str, advance: Callable[[float], None], job: Job, parts: list[Part]) -> None:
    """Have the workers make the parts. They must see the files under the same paths."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise SailError("`scheduler` needs Dask: pip install 'sail-sentiment[dask]'") from None
    if not all(part.recipe for part in parts):
        raise SailError("`scheduler` spreads files over workers, and cannot read a pipe.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SailError(f"No Dask scheduler answers at {address} ({error}).") from None

    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # Scattered data dies with its worker. The result of a task is made again.
        shared = client.submit(_Errand(job).itself, pure=False)
        tasks = [client.submit(_Errand(_absolute(part)).make, shared, pure=False) for part in parts]
        try:
            for task in as_completed(tasks, loop=client.loop):
                task.result()
                advance(1)
        except KilledWorker:
            source = parts[tasks.index(task)].source
            raise SailError(f"Several workers died on {source}: see their logs.") from None


class _Errand:
    """Carries a value past Dask, which would take tuples apart in search of tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def itself(self) -> "_Errand":
        return self

    def make(self, job: "_Errand") -> None:
        # A refused file stays undone. The client then tries it, and tells the user why.
        with suppress(SailError):
            Stream(job.value).make([self.value])


def _absolute(part: Part) -> Part:
    source = part.source._replace(path=part.source.path.absolute())
    return part._replace(source=source, path=part.path.absolute())
