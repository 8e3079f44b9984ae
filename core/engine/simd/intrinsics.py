"""How numba compiles the operations of lanes.py, and a product of matrices."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .widths import COLUMNS, ROWS, WIDTH

_TILE = (ROWS, COLUMNS) if binding.get_host_cpu_features().get("avx512f") else (ROWS // 2, WIDTH)  # fills the registers
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INT = ir.IntType(32)


class _LanesType(types.Type):
    """numba's name for the vector."""


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _shuffle(builder: Any, vector: Any, picks: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(picks)), list(picks)))


def _vector(builder: Any, value: Any) -> Any:
    """The value itself, or a number in every lane."""
    if value.type == _VECTOR:
        return value
    if isinstance(value.type, ir.IntType):
        value = builder.sitofp(value, ir.DoubleType())
    return _shuffle(builder, builder.insert_element(_VECTOR(ir.Undefined), value, _INT(0)), [0] * WIDTH)


def _bits(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered(comparison, a, b), ir.IntType(WIDTH)), ir.IntType(64))


def _pick(comparison: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _operator(symbol: Any, result: Any, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if _LANES in (a, b) else None)
    for operands in (_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES):
        lower_builtin(symbol, *operands)(
            lambda _, builder, __, args: emit(builder, *(_vector(builder, a) for a in args))
        )


_operator(operator.add, _LANES, ir.IRBuilder.fadd)
_operator(operator.sub, _LANES, ir.IRBuilder.fsub)
_operator(operator.mul, _LANES, ir.IRBuilder.fmul)
_operator(operator.truediv, _LANES, ir.IRBuilder.fdiv)
_operator(operator.lt, types.int64, lambda builder, a, b: _bits(builder, "<", a, b))
_operator(operator.eq, types.int64, lambda builder, a, b: _bits(builder, "==", a, b))


def _function(result: Any, emit: Callable[..., Any], arity: int) -> Any:
    """A function for kernels, which `emit(builder, *values)` writes in place."""

    def typed(*kinds: Any) -> Any:
        return result(*kinds), lambda _, builder, __, args: emit(builder, *args)

    definitions = [lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)]
    return intrinsic(definitions[arity - 1])


def _pairwise(emit: Callable[..., Any]) -> Any:
    return _function(_LANES, lambda builder, a, b: emit(builder, _vector(builder, a), _vector(builder, b)), 2)


def _folded(emit: Callable[..., Any]) -> Any:
    def fold(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            vector = emit(
                builder, _shuffle(builder, vector, range(half)), _shuffle(builder, vector, range(half, 2 * half))
            )
        return builder.extract_element(vector, _INT(0))

    return _function(types.float64, fold, 1)


def _select(builder: Any, bits: Any, a: Any, b: Any) -> Any:
    mask = builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(mask, _vector(builder, a), _vector(builder, b))


spread = _function(_LANES, _vector, 1)
where = _function(_LANES, _select, 3)
lane = _function(types.float64, ir.IRBuilder.extract_element, 2)
first = _function(types.int64, lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0)), 1)
lesser = _pairwise(_pick("<"))
greater = _pairwise(_pick(">"))
total = _folded(ir.IRBuilder.fadd)
least = _folded(_pick("<"))
most = _folded(_pick(">"))


def address(context: Any, builder: Any, kind: Any, array: Any, numbers: list[Any]) -> Any:
    numbers = numbers + [context.get_constant(types.intp, 0)] * (kind.ndim - len(numbers))
    return cgutils.get_item_pointer(context, builder, kind, context.make_array(kind)(context, builder, array), numbers)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, index = signature.args[:2]
    numbers = [context.cast(builder, n, t, types.intp) for n, t in zip(cgutils.unpack_tuple(builder, args[1]), index)]
    return address(context, builder, kind, args[0], numbers)


def _stored(array: Any) -> Any:
    return _VECTOR if array.dtype == types.float64 else ir.VectorType(ir.FloatType(), WIDTH)


def _load(_: Any, array: Any, index: Any) -> Any:
    """The WIDTH numbers from `array[index]` on, of float64 or float32."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.bitcast(_address(context, builder, signature, args), _stored(array).as_pointer())
        return builder.fpext(builder.load(pointer, align=4), _VECTOR)

    return _LANES(array, index), emit


def _store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write them."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = builder.bitcast(_address(context, builder, signature, args), _stored(array).as_pointer())
        builder.store(builder.fptrunc(args[2], _stored(array)), pointer, align=4)

    return types.none(array, index, value), emit


def _at(_: Any, array: Any, index: Any) -> Any:
    """One element, without the test for a negative index that `array[index]` pays for."""
    return array.dtype(array, index), lambda context, builder, *call: builder.load(_address(context, builder, *call))


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
at: Any = intrinsic(_at)


@intrinsic
def _multiply(_: Any, points: Any, row: Any, panel: Any, group: Any, products: Any) -> Any:
    """`products[row:][:ROWS, COLUMNS * group:][:, :COLUMNS] = points[row:][:ROWS] @ panel[group]`."""
    vector = ir.VectorType(ir.FloatType(), WIDTH)
    index = ir.IntType(64)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def place(array: int, *numbers: Any) -> Any:
            return address(context, builder, signature.args[array], args[array], list(numbers))

        def wide(pointer: Any) -> Any:
            return builder.bitcast(pointer, vector.as_pointer())

        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), "llvm.fmuladd.v16f32"
        )
        d = builder.extract_value(context.make_array(panel)(context, builder, args[2]).shape, 1)
        everywhere = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), [0] * WIDTH)
        for top, left in ((top, left) for top in range(0, ROWS, _TILE[0]) for left in range(0, COLUMNS, _TILE[1])):
            rows = [builder.add(args[1], index(top + i)) for i in range(_TILE[0])]
            columns = [index(left + j) for j in range(0, _TILE[1], WIDTH)]
            sums = [[cgutils.alloca_once_value(builder, vector(None)) for _ in columns] for _ in rows]
            with cgutils.for_range(builder, d) as loop:
                across = [builder.load(wide(place(2, args[3], loop.index, column)), align=4) for column in columns]
                for one, own in zip(rows, sums):
                    x = builder.insert_element(vector(ir.Undefined), builder.load(place(0, one, loop.index)), index(0))
                    x = builder.shuffle_vector(x, x, everywhere)
                    for c, so_far in zip(across, own):
                        builder.store(builder.call(fused, [x, c, builder.load(so_far)]), so_far)
            for one, own in zip(rows, sums):
                for column, so_far in zip(columns, own):
                    spot = place(4, one, builder.add(builder.mul(args[3], index(COLUMNS)), column))
                    builder.store(builder.load(so_far), wide(spot), align=4)

    return types.none(points, types.int64, panel, types.int64, products), emit


multiply: Any = _multiply
