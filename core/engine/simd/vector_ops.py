"""Sixteen floats at a time, as one LLVM vector that becomes whatever registers the processor has.

Each of the sixteen is a lane, and rounds as a plain float does, so results are the same on every processor. Vectors do
arithmetic with vectors and with numbers. `<` and `==` give a mask: an integer with one bit for each lane.
A kernel visits the lanes of a mask like this:

    while mask:
        i = first_lane(mask)
        mask = without_first(mask)

The functions that kernels call are listed at the end. Above them is how each is compiled.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..common import WIDTH
from .vector_type import FLOAT32_VECTOR, FLOAT64_VECTOR, INT32, LANES, Emitter, address, as_vector, shuffle

Lanes = Any  # for annotations: a vector exists only inside a kernel
ALL_LANES = (1 << WIDTH) - 1


def _function(result_type: Any, emit: Emitter, arity: int) -> Any:
    """Make a function for kernels, which `emit(builder, *values)` writes in place."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *args)

    # numba reads the number of arguments from the definition.
    definitions = {
        1: lambda context, a: (result_type(a), lower),
        2: lambda context, a, b: (result_type(a, b), lower),
        3: lambda context, a, b, c: (result_type(a, b, c), lower),
    }
    return intrinsic(definitions[arity])


def _lane_by_lane(combine: Emitter) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return combine(builder, as_vector(builder, a), as_vector(builder, b))

    return _function(LANES, emit, 2)


def _across_lanes(combine: Emitter) -> Any:
    """Make a function that combines one half of a vector with the other, until one number is left."""

    def emit(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            lower_half = shuffle(builder, vector, range(half))
            upper_half = shuffle(builder, vector, range(half, 2 * half))
            vector = combine(builder, lower_half, upper_half)
        return builder.extract_element(vector, INT32(0))

    return _function(types.float64, emit, 1)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _select(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    flags = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(flags, as_vector(builder, a), as_vector(builder, b))


def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(0))


def _clear_lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.and_(mask, builder.sub(mask, mask.type(1)))


def _element_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Point to `array[index]`, in a call whose first two arguments are those."""
    array_type, index_types = signature.args[:2]
    indices = cgutils.unpack_tuple(builder, args[1])
    widened = [context.cast(builder, index, kind, types.intp) for index, kind in zip(indices, index_types)]
    return address(context, builder, array_type, args[0], widened)


def _stored_type(array_type: Any) -> Any:
    return FLOAT64_VECTOR if array_type.dtype == types.float64 else FLOAT32_VECTOR


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = _element_address(context, builder, signature, args)
        pointer = builder.bitcast(start, _stored_type(array).as_pointer())
        return builder.fpext(builder.load(pointer, align=4), FLOAT64_VECTOR)

    return LANES(array, index), lower


def _store(typing_context: Any, array: Any, index: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = _element_address(context, builder, signature, args)
        pointer = builder.bitcast(start, _stored_type(array).as_pointer())
        builder.store(builder.fptrunc(args[2], _stored_type(array)), pointer, align=4)

    return types.none(array, index, value), lower


def _at(typing_context: Any, array: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_element_address(context, builder, signature, args))

    return array.dtype(array, index), lower


# An index is always a tuple, and an array may be of float64 or float32.
at: Any = intrinsic(_at)  # (array, index): one element, without the test for a negative index that [] pays for
load: Any = intrinsic(_load)  # (array, index): the sixteen numbers from there on
store: Any = intrinsic(_store)  # (array, index, vector): write them

broadcast = _function(LANES, as_vector, 1)  # (number): a vector with it in every lane
where = _function(LANES, _select, 3)  # (mask, a, b): the lanes of a that are in the mask, and the others of b
minimum = _lane_by_lane(_smaller)  # (a, b)
maximum = _lane_by_lane(_larger)  # (a, b)

lane = _function(types.float64, ir.IRBuilder.extract_element, 2)  # (vector, i): the number in lane i
lane_sum = _across_lanes(ir.IRBuilder.fadd)  # (vector)
lane_min = _across_lanes(_smaller)  # (vector)
lane_max = _across_lanes(_larger)  # (vector)

first_lane = _function(types.int64, _lowest_bit, 1)  # (mask): the lowest lane in it
without_first = _function(types.int64, _clear_lowest_bit, 1)  # (mask): the mask without that lane
