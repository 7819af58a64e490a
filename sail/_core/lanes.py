"""64 floats as one value, for kernels: it stays in vector registers, and has + and * and /.

Numba vectorises a loop over so few floats poorly or not at all, because it cannot tell that the
arrays are distinct. LLVM lowers these operations to whatever vectors the processor has.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from sail._core.kernel import instruction

WIDTH = 64
LINE = 64  # bytes in a line of the cache
Lanes = Any

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, WIDTH)


def aligned(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """Return an empty array that starts on a cache line, so that no load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + LINE, np.uint8)
    return memory[-memory.ctypes.data % LINE :][:size].view(dtype).reshape(shape)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    vector = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
    data = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(data, vector.as_pointer())


def _is_row(kind: Any) -> bool:
    return kind.ndim == 1 and kind.layout == "C" and kind.dtype in (types.int8, types.float32)


@instruction
def load(_: Any, row: Any) -> Any:
    """Load from a row of ``WIDTH`` int8 or float32."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = builder.load(_address(context, builder, row, values[0]), align=1)
        return lanes if row.dtype == types.float32 else builder.sitofp(lanes, _VECTOR)

    return (_LANES(row), emit) if _is_row(row) else None


@instruction
def store(_: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[1], _address(context, builder, row, values[0]), align=1)
        return context.get_dummy_value()

    return (types.none(row, _LANES), emit) if _is_row(row) and row.dtype == types.float32 else None


@instruction
def spread(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    return _LANES(types.float32), emit


@instruction
def at_least_zero(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        zeros = _VECTOR(None)
        return builder.select(builder.fcmp_ordered(">", values[0], zeros), values[0], zeros)

    return _LANES(_LANES), emit


@instruction
def total(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind, name = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR]), f"fadd.v{WIDTH}f32"
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.{name}")
        return builder.call(add, [_FLOAT(-0.0), values[0]], fastmath=("reassoc",))

    return types.float32(_LANES), emit


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)

    @lower_builtin(operation, _LANES, _LANES)
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=("contract",))


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
