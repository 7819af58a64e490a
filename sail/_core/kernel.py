"""How sail compiles its inner loops.

Kernels never allocate: the caller hands them their output and scratch arrays. That lets Numba
drop reference counting, which otherwise costs more than the work on a short text. They do not
check indices either, so arrays that come from a file are validated first. An index that a
kernel computes must not be negative: it does not count from the end. Kernels have no closures.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from sail._core.compiler import KernelCompiler, StepCompiler
from sail._core.kernel_cache import cached

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


# glibc gives memory back to the system after each chunk, and faults it in again for the next, until
# a larger block has been freed. Freeing one here cuts `predict` from 4.5 to 4.0 µs a tweet.
np.empty(30 << 20, np.uint8)


# Numba compiles a step anew for each width of integer, so kernels widen theirs.
as_int = cast(Callable[[Any], int], np.int64)
# For an operation written in LLVM's terms. Callers leave out the first parameter.
instruction = cast(Callable[[Callable[..., Any]], Callable[..., Any]], intrinsic)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiler = partial(njit, pipeline_class=KernelCompiler, **_OPTIONS)
    return cast(Function, cached(compiler, function))


def step(function: Function) -> Function:
    """Compile a function that only kernels call, inlined where they call it."""
    # Under njit it would compile once more for each literal argument that a caller passes.
    inlined = register_jitable(forceinline=True, pipeline_class=StepCompiler, **_OPTIONS)
    return cast(Function, inlined(function))


@instruction
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Have the processor start loading ``array.flat[place]``. Any place is safe."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep close, data
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])
        return context.get_dummy_value()

    return types.none(array, types.int64), emit
