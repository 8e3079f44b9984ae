"""A large table's rows with their clusters, as CSV or as Parquet, a batch at a time."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from ...core.arrays import Floats, Ints
from ...datasets.parts import cells
from ...datasets.parts.cells import compute
from ...datasets.parts.part import PartLayout
from ...datasets.tables.roles import PROBABILITY
from ..files.csv_writer import guarded, to_csv
from ..files.tables import unused_name

_MAY_BE_FORMULA = r"""(^|[;,\t\r\n])[\s"]*[=+@-]"""
_PLAIN_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?$"


class Added(NamedTuple):
    """What the rows of a batch get. The arrays have a value for each row that is `used`."""

    used: np.ndarray
    labels: Ints
    probabilities: Floats | None
    distances: Floats | None
    far: np.ndarray | None


@dataclass(frozen=True)
class RowFormat:
    """How rows are written.

    Attributes:
        layout: That of the table.
        is_parquet: Or else they are written as CSV.
        names: Those of the clusters. If all are empty, there is no column for them.
        numbers: The columns of a text that Parquet is to have as numbers. The others stay as they were written.
    """

    layout: PartLayout
    is_parquet: bool
    names: list[str]
    numbers: list[str]

    def written(self, batch: pa.Table, added: Added) -> Any:
        """Return a batch with its new columns: as an Arrow table for Parquet, and else as its header and its lines."""
        new_columns = self._new_columns(added)
        if self.is_parquet and self.layout.separator and self.numbers:
            table = cells.features_of(batch, self.layout, self.numbers)
            for name in self.numbers:
                numbers = pa.array(table.column(name).numbers, from_pandas=True)  # which makes NaN a null
                batch = batch.set_column(batch.column_names.index(name), name, numbers)
        for name, column in new_columns.items():
            batch = batch.append_column(unused_name(name, self.layout.schema.names), column)
        return batch if self.is_parquet else self._as_csv(batch)

    def save(self, batches: Iterable[Any], file: BinaryIO) -> None:
        """Write what `written` has returned for each batch in turn."""
        if not self.is_parquet:
            for number, (header, lines) in enumerate(batches):
                if number == 0:
                    needs_mark = header.isascii() and not lines.isascii()  # by which Excel tells UTF-8
                    file.write(codecs.BOM_UTF8 + header if needs_mark else header)
                file.write(lines)
            return
        writer = None
        try:
            for batch in batches:
                repeating: Any = [field.name for field in batch.schema if not pa.types.is_floating(field.type)]
                writer = writer or pyarrow.parquet.ParquetWriter(file, batch.schema, use_dictionary=repeating)
                writer.write_table(batch)
        finally:
            if writer:
                writer.close()

    def _new_columns(self, added: Added) -> dict[str, Any]:
        columns: dict[str, Any] = {"cluster": pa.array(added.labels, pa.int32())}
        if any(self.names):
            columns["cluster_name"] = pa.array(self.names).take(added.labels)
        if added.distances is not None:
            columns["distance"] = pa.array(added.distances.astype(np.float32))
            columns["far"] = pa.array(added.far, pa.bool_())
        if added.probabilities is not None:
            columns[PROBABILITY] = pa.array(added.probabilities.round(4))
        if added.used.all():
            return columns
        places = pa.array(np.cumsum(added.used) - 1, mask=~added.used)
        return {name: column.take(places) for name, column in columns.items()}

    def _as_csv(self, batch: pa.Table) -> tuple[bytes, bytes]:
        separator = ";" if self.layout.separator == ";" else ","
        own_count = len(self.layout.schema)
        columns = [self._cells(column, separator, is_new=i >= own_count) for i, column in enumerate(batch.columns)]
        columns[-1] = compute.binary_join_element_wise(columns[-1], "\r\n", "")
        lines = compute.binary_join_element_wise(*columns, separator)
        return to_csv([batch.column_names], separator), _all_bytes(lines)

    def _cells(self, column: Any, separator: str, is_new: bool) -> Any:
        """Write a column's cells as `csv_writer.to_csv` would."""
        if is_new and pa.types.is_boolean(column.type):
            return column.cast(pa.string()).fill_null("")
        texts = cells.as_strings(column)
        if pa.types.is_floating(column.type) and self.layout.mark == ",":
            texts = compute.replace_substring(texts, ".", ",")
        elif pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
            return texts
        signs = _all_bytes(texts)
        if _has_more_than_numbers(texts, signs):
            texts = _with_guards(texts)
        if any(sign in signs for sign in (separator.encode(), b'"', b"\r", b"\n")):
            quoted = compute.binary_join_element_wise('"', compute.replace_substring(texts, '"', '""'), '"', "")
            texts = compute.if_else(compute.match_substring_regex(texts, f'["\r\n{separator}]'), quoted, texts)
        return texts


def _all_bytes(texts: Any) -> bytes:
    """Join the strings of a column."""
    array = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    as_one_list = pa.ListArray.from_arrays([0, len(array)], array.cast(pa.binary()))
    return compute.binary_join(as_one_list, b"")[0].as_py()


def _has_more_than_numbers(texts: Any, signs: bytes) -> bool:
    """Tell quickly whether a column may have a cell that begins like a formula."""
    if not any(sign in signs for sign in (b"=", b"+", b"-", b"@")):
        return False
    try:
        texts[:100].cast(pa.float64())
        texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return True
    return False


def _with_guards(texts: Any) -> Any:
    is_suspect = compute.and_not(
        compute.match_substring_regex(texts, _MAY_BE_FORMULA), compute.match_substring_regex(texts, _PLAIN_NUMBER)
    )
    suspects = compute.unique(texts.filter(is_suspect))
    safe = pa.array([guarded(text) for text in suspects.to_pylist()], pa.string())
    return compute.coalesce(safe.take(compute.index_in(texts, suspects)), texts)
