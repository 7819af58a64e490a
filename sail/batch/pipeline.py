"""Scoring on several threads while one thread reads and another writes, in order."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from sail.io.rows import Posts


class Pipeline:
    def __init__(self, score: Callable[[Posts], Posts], threads: int) -> None:
        self._score, self._threads = score, threads
        self._scorers, self._writer = ThreadPoolExecutor(threads), ThreadPoolExecutor(1)
        self._pending: deque[Future[None]] = deque()
        self._warm = self.stopped = False

    def put(self, posts: Posts, write: Callable[[Posts], None]) -> None:
        if self._warm and self._threads > 1:
            scored = self._scorers.submit(self._score, posts)
            self.then(lambda: write(scored.result()))
        else:  # the first batch may compile, which Ctrl-C can interrupt only on the main thread
            self.drain()
            write(self._score(posts))
            self._warm = True

    def then(self, action: Callable[[], None]) -> None:
        """Do this once all before it is written, unless something has failed."""
        self._pending.append(self._writer.submit(self._attempt, action))
        while self._pending and (len(self._pending) > self._threads + 2 or self._pending[0].done()):
            self._pending.popleft().result()

    def drain(self) -> None:
        while self._pending:
            self._pending.popleft().result()

    def _attempt(self, action: Callable[[], None]) -> None:
        if not self.stopped:
            try:
                action()
            except BaseException:
                self.stopped = True
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None or issubclass(kind, Exception):
                self.drain()
        finally:
            self.stopped = True
            self._writer.shutdown(cancel_futures=True)
            self._scorers.shutdown(cancel_futures=True)
