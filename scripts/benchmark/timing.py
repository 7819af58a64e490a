"""Clocks."""

import time
from collections.abc import Callable

ROUNDS = 3


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def rate(label: Callable[[list[str]], object], texts: list[str], per_call: int) -> float:
    """Texts per processor second: the best of three rounds, each on texts of its own if enough."""
    calls = [texts[start : start + per_call] for start in range(0, len(texts), per_call)]
    rounds = (
        [calls[start::ROUNDS] for start in range(ROUNDS)] if len(calls) >= ROUNDS else [calls] * 2
    )
    label(texts[:2])
    return max(
        sum(map(len, part)) / seconds(lambda p=part: [label(call) for call in p]) for part in rounds
    )
