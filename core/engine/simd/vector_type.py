"""Teaches numba a type for a vector of floats, and its operators.

A function here that takes a `builder` runs while a kernel is compiled, and writes LLVM instructions.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from ..common import WIDTH

FLOAT64_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
FLOAT32_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INT32 = ir.IntType(32)
INT64 = ir.IntType(64)

Emitter = Callable[..., Any]  # from a builder and LLVM values to an LLVM value


class _LanesType(types.Type):
    """numba's name for the vector."""


LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    """Says that numba's type is LLVM's vector."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOAT64_VECTOR)


def shuffle(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    """Make a vector of these lanes of another."""
    picks = ir.Constant(ir.VectorType(INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, picks)


def repeat(builder: Any, number: Any, vector_type: Any) -> Any:
    """Make a vector with the number in every lane."""
    in_first_lane = builder.insert_element(vector_type(ir.Undefined), number, INT32(0))
    return shuffle(builder, in_first_lane, [0] * WIDTH)


def as_vector(builder: Any, value: Any) -> Any:
    """Leave a vector as it is, and repeat a number in every lane."""
    if value.type == FLOAT64_VECTOR:
        return value
    if isinstance(value.type, ir.IntType):
        value = builder.sitofp(value, ir.DoubleType())
    return repeat(builder, value, FLOAT64_VECTOR)


def address(context: Any, builder: Any, array_type: Any, array: Any, indices: list[Any]) -> Any:
    """Point to an element of an array. Missing indices are 0, and none may be negative."""
    zeros = [context.get_constant(types.intp, 0)] * (array_type.ndim - len(indices))
    structure = context.make_array(array_type)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, array_type, structure, indices + zeros)


def _comparison(symbol: str) -> Emitter:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(symbol, a, b), ir.IntType(WIDTH))
        return builder.zext(bits, INT64)

    return emit


def _define_operator(symbol: Any, result_type: Any, emit: Emitter) -> None:
    """Let an operator take two vectors, or a vector and a number."""

    def infer(a: Any, b: Any) -> Any:
        return result_type if LANES in (a, b) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, as_vector(builder, args[0]), as_vector(builder, args[1]))

    type_callable(symbol)(lambda context: infer)
    for operands in (LANES, LANES), (LANES, types.Number), (types.Number, LANES):
        lower_builtin(symbol, *operands)(lower)


_define_operator(operator.add, LANES, ir.IRBuilder.fadd)
_define_operator(operator.sub, LANES, ir.IRBuilder.fsub)
_define_operator(operator.mul, LANES, ir.IRBuilder.fmul)
_define_operator(operator.truediv, LANES, ir.IRBuilder.fdiv)
_define_operator(operator.lt, types.int64, _comparison("<"))
_define_operator(operator.eq, types.int64, _comparison("=="))
