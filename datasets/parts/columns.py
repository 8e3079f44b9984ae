"""Parquet and npy files, whose columns have their types, in parts."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from .. import limits
from ..readers.errors import blaming, reporting_damage
from ..tables.choices import Choices
from ..tables.table import place_of
from .cells import compute, is_text, table_of
from .part import Batch, LargeTable, Part, PartLayout, batch_rows
from .text import differences
from .unstored_columns import Unstored

HEAD_ROWS = 5000
_BUFFER_BYTES = 2**16  # for each column, so that a row group is never loaded whole


@dataclass(frozen=True)
class ParquetPart:
    """Some row groups of a Parquet file."""

    path: Path
    size: int
    schema: pa.Schema
    groups: list[int]
    first_row: int  # in its file, from 1
    batch_count: int
    unstored: Unstored

    def batches(self) -> Iterator[Batch]:
        row = self.first_row
        texts = [field.name for field in self.schema if is_text(field.type) and field.name not in self.unstored.keys]
        with blaming(str(self.path)), reporting_damage("Parquet file"):
            file = pyarrow.parquet.ParquetFile(
                self.path, read_dictionary=texts, buffer_size=_BUFFER_BYTES, pre_buffer=False
            )
        with file:
            batches = file.iter_batches(batch_rows(len(self.schema)), self.groups, use_threads=False)
            while True:
                with blaming(f"{self.path}, from row {row:,}"), reporting_damage("Parquet file"):
                    batch = next(batches, None)
                    if batch is None:
                        return
                    limits.check_text(sum(_text_bytes(batch[name]) for name in texts))
                    columns = dict(zip(batch.column_names, batch.columns)) | self.unstored.columns(row - 1, len(batch))
                    table = pa.table({field.name: columns[field.name].cast(field.type) for field in self.schema})
                row += len(table)
                if len(table):
                    yield Batch(table, totals=[])


def _text_bytes(column: Any) -> int:
    """Measure what a column of text would take if its distinct values were written out for each row."""
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return compute.sum(compute.binary_length(column.dictionary).take(column.indices)).as_py() or 0


@dataclass(frozen=True)
class ArrayPart:
    """Some rows of a npy file."""

    path: Path
    size: int
    schema: pa.Schema
    rows: slice
    batch_count: int = 1

    def batches(self) -> Iterator[Batch]:
        block = _mapped(self.path)[self.rows]
        if block.dtype.names:
            columns = [block[name] for name in self.schema.names]
        else:
            columns = np.ascontiguousarray(block.reshape(len(block), -1).T)
        native = [np.asarray(column, column.dtype.newbyteorder("=")) for column in columns]
        yield Batch(pa.table(native, names=self.schema.names).cast(self.schema), totals=[])


def parquet_table(files: list[Path], choices: Choices) -> LargeTable:
    """Check that Parquet files have the same columns, and cut them into parts of whole row groups."""
    root = Path(os.path.commonpath([path.parent for path in files]))
    while "=" in root.name:  # a key that all the files share
        root = root.parent
    stored = []
    unstored = []
    sizes = []  # the rows of each row group of each file
    for path in files:
        with blaming(str(path)), reporting_damage("Parquet file"), pyarrow.parquet.ParquetFile(path) as file:
            stored.append([(field.name, _plain(field.type)) for field in file.schema_arrow])
            unstored.append(Unstored.of(path, root, file.schema_arrow))
            sizes.append([file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)])
    with_index = [one for one in unstored if one.stored_index][:1]
    unstored = [one.among(with_index) for one in unstored]
    schema = _common_schema(files, [pa.schema(fields + one.fields) for fields, one in zip(stored, unstored)])
    parts: list[Part] = []
    for path, group_rows, added in zip(files, sizes, unstored):
        parts += _parquet_parts(path, schema, group_rows, added)

    # An index or a key tells which row it is, and measures nothing.
    names = [*unstored[0].stored_index, *dict(unstored[0].fields)]
    choices = replace(choices, types=dict.fromkeys(names, "text") | choices.types)
    return _large_table(files, schema, parts, choices, unnamed=[])


def _plain(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return pa.string() if is_text(kind) or pa.types.is_string_view(kind) else kind


def _parquet_parts(path: Path, schema: pa.Schema, group_rows: list[int], unstored: Unstored) -> Iterator[ParquetPart]:
    bytes_per_row = path.stat().st_size / (sum(group_rows) or 1)
    groups = []
    rows = 0
    first_row = 1
    for group, count in enumerate(group_rows):
        groups.append(group)
        rows += count
        if rows >= batch_rows(len(schema)) or group == len(group_rows) - 1:
            batch_count = max(rows // batch_rows(len(schema)), 1)
            yield ParquetPart(path, round(rows * bytes_per_row), schema, groups, first_row, batch_count, unstored)
            first_row += rows
            groups = []
            rows = 0


def array_table(files: list[Path], choices: Choices) -> LargeTable:
    """Check that npy files have the same columns, and cut them into parts."""
    schemas = []
    lengths = []
    has_names = False
    for path in files:
        array = _mapped(path)
        has_names = bool(array.dtype.names)
        with blaming(str(path)):
            schemas.append(_array_schema(array))
        lengths.append(len(array))
    schema = _common_schema(files, schemas)
    step = batch_rows(len(schema))
    parts: list[Part] = []
    for path, length in zip(files, lengths):
        for first in range(0, length, step):
            size = path.stat().st_size * min(step, length - first) // length
            parts.append(ArrayPart(path, size, schema, slice(first, first + step)))
    return _large_table(files, schema, parts, choices, unnamed=[] if has_names else schema.names)


def _mapped(path: Path) -> np.ndarray:
    with blaming(str(path)), reporting_damage("NumPy file"):
        return np.load(path, mmap_mode="r", allow_pickle=False)


def _array_schema(array: np.ndarray) -> pa.Schema:
    if array.dtype.names and array.ndim == 1:
        kinds = {name: array.dtype[name] for name in array.dtype.names}
    elif array.ndim in (1, 2) and array.dtype.kind in "biuf" and all(array.shape[1:]):
        width = array.shape[1] if array.ndim == 2 else 1
        limits.check(width, limits.COLUMNS, "columns")
        kinds = {f"Column {i + 1}": array.dtype for i in range(width)}
    else:
        raise ValueError(f"it must hold rows of real numbers, not {array.dtype} of shape {array.shape}")
    with reporting_damage("NumPy file"):
        return pa.schema({name: pa.from_numpy_dtype(kind.newbyteorder("=")) for name, kind in kinds.items()})


def _common_schema(files: list[Path], schemas: list[pa.Schema]) -> pa.Schema:
    """Return the types that hold the columns of every file, such as floats where one has whole numbers."""
    common = schemas[0]
    with blaming(str(files[0])):
        limits.check(len(common), limits.COLUMNS, "columns")
    for path, schema in zip(files, schemas):
        if set(schema.names) != set(common.names):
            raise ValueError(f"{path} has other columns than {files[0]}: {differences(common.names, schema.names)}")
        try:
            common = pa.unify_schemas([common, schema], promote_options="permissive")
        except pa.ArrowException as error:
            raise ValueError(f"{path} has a column of another type than the files before it ({error})") from None
    return common


def _large_table(
    files: list[Path], schema: pa.Schema, parts: list[Part], choices: Choices, unnamed: list[str]
) -> LargeTable:
    if choices.header is not None or choices.separator:
        raise ValueError("only text has a header line and a separator to choose")
    types = {schema.names[place_of(name, schema.names)]: kind for name, kind in choices.types.items()}
    layout = PartLayout(schema, frozenset(unnamed), mark=choices.decimal or ".", types=types)
    first_batch = next((batch.cells for one in parts for batch in one.batches()), None)
    if first_batch is None:
        raise ValueError(f"{files[0]}: it has no rows")
    return LargeTable(files, layout, table_of(first_batch[:HEAD_ROWS], layout), partial(iter, parts))
