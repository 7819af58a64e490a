"""Recording the kernel calls of a piece of work, to repeat them without the Python in between.

A function that takes ``run`` makes each call that depends on the texts as ``run(kernel, *args)``,
and otherwise only allocates arrays. By default the call happens at once. A ``Recording`` saves it
instead, and returns None in place of the kernel's count, so that a slice up to that count keeps the
whole array. Such kernels must therefore read the number of tokens from ``first[-1]``.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import typeof
from numba.extending import is_jitted

Run = Callable[..., Any]
at_once: Run = operator.call


class Recording:
    def __init__(self) -> None:
        self._calls: list[tuple[Callable[..., Any], tuple[Any, ...]]] = []

    def __call__(self, function: Any, *arguments: Any) -> None:
        if is_jitted(function):  # The types are fixed now, so Numba need not check them again.
            function = function.compile(tuple(map(typeof, arguments)))
        self._calls.append((function, arguments))

    def replay(self) -> None:
        for function, arguments in self._calls:
            function(*arguments)
