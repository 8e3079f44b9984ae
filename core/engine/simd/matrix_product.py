"""A block of a matrix product in float32, whose sums stay in registers."""

from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..common import WIDTH
from .vector_type import FLOAT32_VECTOR, INT64, address, repeat

# The shape of a block.
ROWS = 12
COLUMNS = 2 * WIDTH

# The part of it that is worked out at once, which fills the registers.
if binding.get_host_cpu_features().get("avx512f"):
    _PART_ROWS = ROWS
    _PART_COLUMNS = COLUMNS
else:
    _PART_ROWS = ROWS // 2
    _PART_COLUMNS = WIDTH

_POINTS, _ROW, _CENTROIDS, _GROUP, _PRODUCTS = range(5)  # the arguments of `multiply`


class _ProductWriter:
    """Writes the LLVM instructions for one call of `multiply`."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._context = context
        self._builder = builder
        self._types = signature.args
        self._args = args
        three_vectors = ir.FunctionType(FLOAT32_VECTOR, [FLOAT32_VECTOR] * 3)
        self._multiply_add = cgutils.get_or_insert_function(builder.module, three_vectors, "llvm.fmuladd.v16f32")
        centroids = context.make_array(self._types[_CENTROIDS])(context, builder, args[_CENTROIDS])
        self._dimensions = builder.extract_value(centroids.shape, 1)

    def write_part(self, top: int, left: int) -> None:
        builder = self._builder
        group = self._args[_GROUP]
        rows = [builder.add(self._args[_ROW], INT64(top + i)) for i in range(_PART_ROWS)]
        columns = [INT64(left + j) for j in range(0, _PART_COLUMNS, WIDTH)]
        sums = [self._zero_vectors(len(columns)) for _ in rows]

        with cgutils.for_range(builder, self._dimensions) as loop:
            axis = loop.index
            pointers = [self._vector_address(_CENTROIDS, group, axis, column) for column in columns]
            centroid_vectors = [builder.load(pointer, align=4) for pointer in pointers]
            for row, row_sums in zip(rows, sums):
                coordinate = repeat(builder, builder.load(self._address(_POINTS, row, axis)), FLOAT32_VECTOR)
                for vector, total in zip(centroid_vectors, row_sums):
                    builder.store(builder.call(self._multiply_add, [coordinate, vector, builder.load(total)]), total)

        first_column = builder.mul(group, INT64(COLUMNS))
        for row, row_sums in zip(rows, sums):
            for column, total in zip(columns, row_sums):
                target = self._vector_address(_PRODUCTS, row, builder.add(first_column, column))
                builder.store(builder.load(total), target, align=4)

    def _zero_vectors(self, count: int) -> list[Any]:
        return [cgutils.alloca_once_value(self._builder, FLOAT32_VECTOR(None)) for _ in range(count)]

    def _address(self, argument: int, *indices: Any) -> Any:
        return address(self._context, self._builder, self._types[argument], self._args[argument], list(indices))

    def _vector_address(self, argument: int, *indices: Any) -> Any:
        return self._builder.bitcast(self._address(argument, *indices), FLOAT32_VECTOR.as_pointer())


def _multiply(typing_context: Any, points: Any, row: Any, centroids: Any, group: Any, products: Any) -> Any:
    """`products[row:][:ROWS, COLUMNS * group:][:, :COLUMNS] = points[row:][:ROWS] @ centroids[group]`."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        writer = _ProductWriter(context, builder, signature, args)
        for top in range(0, ROWS, _PART_ROWS):
            for left in range(0, COLUMNS, _PART_COLUMNS):
                writer.write_part(top, left)

    return types.none(points, types.int64, centroids, types.int64, products), lower


multiply: Any = intrinsic(_multiply)
