"""Classifying on a Dask cluster."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sail._core.errors import SailError
from sail.batch.job import Job
from sail.batch.parts import Part
from sail.batch.stream import make
from sail.io.columns import TEXT, choose

_CONNECT_SECONDS = 10


def classify_frame(frame: Any, text_column: str | None = None, model: Any = None) -> Any:
    """A Dask DataFrame with sail's columns added, lazily. By default the bundled model adds them.

    >>> classify_frame(dask.dataframe.read_parquet("tweets/")).to_parquet("labelled/")
    """
    import dask

    from sail.model import load

    model = model or load()
    name = choose([str(name) for name in frame.columns], TEXT, text_column, "The DataFrame")
    column = next(column for column in frame.columns if str(column) == name)
    meta = _with_columns(frame._meta_nonempty, column, model).iloc[:0]
    # As a task of its own, the model travels to each worker once and not with each partition.
    shared = dask.delayed(model, name=f"sail-model-{model.digest}", traverse=False)
    return frame.map_partitions(_with_columns, column, shared, meta=meta)


def _with_columns(partition: Any, column: Any, model: Any) -> Any:
    return partition.assign(**model.columns(partition[column]))


def spread(address: str, job: Job, parts: list[Part], advance: Callable[[float], None]) -> None:
    """Have the workers make the parts. They must see the files under the same paths."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise SailError("--scheduler needs Dask: pip install 'sail-sentiment[dask]'") from None
    if not all(part.recipe for part in parts):
        raise SailError("--scheduler spreads files over workers, and cannot read a pipe.")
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
            make(job.value, [self.value])


def _absolute(part: Part) -> Part:
    source = part.source._replace(path=part.source.path.absolute())
    return part._replace(source=source, path=part.path.absolute())
