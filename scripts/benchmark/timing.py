"""Clocks."""

import time
from collections.abc import Callable
from statistics import median

ROUNDS = 15

Timed = tuple[Callable[[list[str]], object], list[str], int]  # what to call, texts, texts a call


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def rates(*systems: Timed, rounds: int = ROUNDS) -> list[float]:
    """Texts per processor second, in the median round.

    The systems take turns, so that a busy spell of the machine slows all of them. Each round has
    texts of its own, if there are enough.
    """

    def turn(label: Callable[[list[str]], object], texts: list[str], size: int, n: int) -> float:
        starts = range(0, len(texts), size)
        calls = [texts[at : at + size] for at in starts[n % len(starts) :: rounds]]
        label(texts[:2])
        return sum(map(len, calls)) / seconds(lambda: [label(call) for call in calls])

    found = [[turn(*system, n) for system in systems] for n in range(rounds)]
    return [median(column) for column in zip(*found, strict=True)]
