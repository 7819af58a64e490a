"""How sail compiles its inner loops.

Kernels never allocate: the caller hands them their output and scratch arrays. That lets Numba
drop reference counting, which otherwise costs more than the work on a short text. They do not
check indices either, so arrays that come from a file are validated first.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, njit(**_OPTIONS)(function))


def step(function: Function) -> Function:
    """Compile a function that only kernels call, inlined where they call it."""
    # Under njit it would compile once more for each literal argument that a caller passes.
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def summing_step(function: Function) -> Function:
    """A step that may add its floats in any order, which lets the processor add many at once."""
    options = _OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return cast(Function, register_jitable(forceinline=True, **options)(function))
