"""Turning a batch of Arrow's into a `Table`, whose cells mean what they would in a small file."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ...core.arrays import Floats
from ..tables.choices import Choices
from ..tables.numerals import MISSING
from ..tables.table import TEXT, Table
from ..tables.typed_columns import TypedColumn, from_typed_columns
from .part import PartLayout

compute: Any = pyarrow.compute  # whose functions are made when it is imported

_GAPS = pa.array(MISSING)


def table_of(batch: pa.Table, layout: PartLayout, first: int = 1) -> Table:
    """Make a table of all the columns, with their cells as they were written. Its rows count from `first`."""
    columns = []
    for name in batch.column_names:
        column = batch[name]
        numbers = None if layout.types.get(name) == "text" else _plain_numbers(column, layout.mark)
        if numbers is None or is_text(column.type):
            cells = _texts(column)
        else:
            cells = _texts(column) if column.null_count or not _is_numpys(column.type) else column.to_numpy()
        heading = "" if name in layout.unnamed else name
        columns.append(TypedColumn(heading, cells, numbers, is_untyped=numbers is None and is_text(column.type)))
    return from_typed_columns(columns, Choices(decimal=layout.mark, types=layout.types), first)


def features_of(batch: pa.Table, layout: PartLayout, numbers: Collection[str], others: Collection[str] = ()) -> Table:
    """Make a table of some columns, quickly. Those that are `numbers` do not keep their cells, but for their words."""
    columns = []
    types = {}
    for name in numbers:
        plain = _plain_numbers(batch[name], layout.mark)
        if plain is None:
            columns.append(TypedColumn(name, _texts(batch[name]), None))
            types[name] = "number"
        else:
            columns.append(TypedColumn(name, plain, plain))
    for name in others:
        columns.append(TypedColumn(name, _texts(batch[name]), None))
        types[name] = "text"
    return from_typed_columns(columns, Choices(decimal=layout.mark, types=types), first=1)


def is_text(kind: pa.DataType) -> bool:
    """Tell whether a column of this type holds strings."""
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def as_strings(column: Any) -> Any:
    """Write a column's values as strings, with an empty one for a null."""
    if pa.types.is_boolean(column.type):
        return compute.if_else(column, "True", "False").fill_null("")
    if pa.types.is_duration(column.type):  # which Arrow would write as a number without its unit
        return pa.array(column.to_pandas().map(str, na_action="ignore"), pa.string()).fill_null("")
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # lists, records and bytes
        return pa.array(["" if value is None else str(value) for value in column.to_pylist()], pa.string())


def _is_numpys(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind)


def _texts(column: Any) -> np.ndarray:
    return np.array(as_strings(column).to_pylist(), TEXT)


def _plain_numbers(column: Any, mark: str | None) -> Floats | None:
    """Return a column's numbers with NaN for a gap, if each cell is one of the two in the plainest way."""
    kind = column.type
    if _is_numpys(kind) or pa.types.is_boolean(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64(), safe=False).to_numpy()
    if pa.types.is_decimal(kind):  # Arrow's own conversion can be off in the last digit
        return column.cast(pa.string()).cast(pa.float64()).to_numpy()
    if not is_text(kind):
        return None
    if mark != ".":
        if compute.any(compute.match_substring(column, ".")).as_py():  # which may part thousands
            return None
        if mark == ",":
            column = compute.replace_substring(column, ",", ".")
    for has_gaps in False, True:
        if has_gaps:
            column = compute.if_else(compute.is_in(column, _GAPS), None, column)
        try:
            column[:100].cast(pa.float64())  # a cast that fails goes on to the end, which is slow
            return column.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            continue
    return None
