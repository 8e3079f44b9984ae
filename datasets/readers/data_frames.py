"""Tables whose columns have types already: arrays, sparse matrices, data frames, Parquet and JSON."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import limits
from ..browser import IN_BROWSER
from ..tables import numerals
from ..tables.builder import TableBuilder
from ..tables.choices import Choices
from ..tables.header import Layout
from ..tables.numerals import MISSING
from ..tables.table import TEXT, Column, Row, Table, count_gaps, place_of, titles
from .workbooks import unmistakable


def is_frame(data: Any) -> bool:
    """Of pandas, polars or Arrow, or a sparse matrix. A lazy frame's columns are not asked for, since that is work."""
    return hasattr(type(data), "columns") or hasattr(data, "columns") or hasattr(data, "toarray")


def from_frame(data: Any, choices: Choices) -> Table:
    """The index of a pandas frame is kept for the download of labels, if it says more than the order."""
    import pandas as pd

    if hasattr(data, "toarray"):
        limits.check_shape(data.shape[0], data.shape[-1] if data.ndim > 1 else 1)
        return from_array(data.toarray(), choices, first=0)
    frame = data if isinstance(data, pd.DataFrame) else _as_pandas(data)
    if frame.empty:
        raise ValueError("it has no rows")
    limits.check_shape(*frame.shape)
    columns: list[tuple[str, np.ndarray, Any]] = []
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        columns.append((str(frame.index.name or "index"), np.array(list(map(str, frame.index)), TEXT), None))
    for name, column in frame.items():
        whole = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf" and not column.hasnans
        cells = (
            column.to_numpy(copy=True)
            if whole
            else np.where(column.isna(), "", column.astype(object).map(str)).astype(TEXT)
        )
        values: Any = pd.to_numeric(column, errors="coerce") if column.dtype.kind == "O" else column
        counts = not isinstance(column.dtype, pd.CategoricalDtype) and 2 * values.count() > column.count()
        counts = counts and values.dtype.kind in "biuf"
        columns.append((str(name), cells, values.to_numpy(np.float64, True, np.nan) if counts else None))
    return _table(columns, choices, first=0)


def _as_pandas(data: Any) -> Any:
    """Column by column, since polars would need pyarrow to do it."""
    import narwhals as nw
    import pandas as pd

    frame: Any = nw.from_native(data, pass_through=True)
    if frame is data:
        return (
            _arrow("this frame").table(data).to_pandas() if hasattr(data, "__arrow_c_stream__") else pd.DataFrame(data)
        )
    frame = frame.head(limits.ROWS + 1).collect() if isinstance(frame, nw.LazyFrame) else frame
    limits.check_shape(*frame.shape)

    def values(column: Any) -> Any:
        if column.dtype.is_float() or (column.dtype.is_integer() and not column.null_count()):
            return column.to_numpy()
        return pd.Series(column.to_list(), dtype="category" if column.dtype in (nw.Categorical, nw.Enum) else object)

    return pd.DataFrame({name: values(frame[name]) for name in frame.columns})


def _arrow(what: str) -> Any:
    if IN_BROWSER:
        raise limits.Exceeded(f"{what} cannot be read in a browser; save the table as CSV")
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError(f"{what} needs pyarrow: install it with pip install pyarrow") from None
    return pyarrow


def from_parquet(content: bytes, choices: Choices) -> Table:
    file = _arrow("a Parquet file").parquet.ParquetFile(io.BytesIO(content))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    unpacked = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
    limits.check(unpacked / 1e6, limits.MEMORY, "MB of memory when unpacked")
    return from_frame(file.read().to_pandas(integer_object_nulls=True), choices)


def from_array(array: np.ndarray, choices: Choices, first: int = 1, prefix: str = "") -> Table:
    """Make a table of an array. Its rows count from `first`, and its columns have names only with a `prefix`."""
    if array.dtype.names and array.ndim == 1:
        return from_frame({name: array[name] for name in array.dtype.names}, choices)
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or not array.size:
        raise ValueError(f"it must hold rows of real numbers, not {array.dtype} of shape {array.shape}")
    array = array.reshape(len(array), -1)
    limits.check_shape(*array.shape)
    names = [f"{prefix}{i + 1}" if prefix else "" for i in range(array.shape[1])]
    return _table([(name, cells, cells) for name, cells in zip(names, array.T)], choices, first)


def from_columns(columns: dict[str, np.ndarray], first: int) -> Table:
    """Each is of numbers, or of `TEXT`."""
    return _table([(name, one, None if one.dtype == TEXT else one) for name, one in columns.items()], Choices(), first)


def _table(given: list[tuple[str, np.ndarray, Any]], choices: Choices, first: int) -> Table:
    """From each column's name, cells and numbers. Its rows count from `first`."""
    names = titles(dict(enumerate(name for name, _, _ in given)))
    lines = np.arange(len(given[0][1])) + first
    told = {place_of(name, names): kind for name, kind in choices.types.items()}
    retyped = {i: given[i][1].astype(TEXT) for i, kind in told.items() if kind == "text" or given[i][2] is None}
    found = dict(enumerate(one[2] for one in given)) | numerals.parse(retyped, lines, choices.decimal, "", told)[0]
    numeric = {i: values for i, values in found.items() if values is not None}
    matrix = np.ascontiguousarray(np.column_stack([np.empty((len(lines), 0)), *numeric.values()]))
    views = dict(zip(numeric, matrix.T))
    gaps = dict(zip(numeric, count_gaps(matrix)))
    columns = []
    for i, (name, cells, _) in enumerate(given):
        odd = np.flatnonzero(~np.isfinite(numeric[i])).tolist() if gaps.get(i) else []
        words = {row: word for row in odd if (word := str(cells[row])) not in MISSING}
        texts = partial(_texts, cells)
        coded = i in numeric and numerals.are_codes(cells)
        columns.append(Column(names[i], views.get(i), gaps.get(i, 0), texts, words, bool(name), coded, i in told))
    rows = partial(_rows, [cells for _, cells, _ in given], first)
    return Table(columns, matrix, lines, rows, choices, line="row")


def _texts(cells: np.ndarray, count: int | None) -> np.ndarray:
    return cells[:count].astype(TEXT).astype(object)


def _rows(columns: list[np.ndarray], first: int) -> Iterator[Row]:
    for start in range(0, len(columns[0]), size := 1 + 20_000 // len(columns)):
        part = zip(*(column[start : start + size].astype(TEXT).tolist() for column in columns))
        yield from enumerate(map(list, part), start + first)


class _Number(str):
    """As JSON has it, digit for digit."""


def from_json(text: str, choices: Choices) -> Table:
    """A list of records or of rows, one record on each line, or columns by name; alone or as a value of an object."""
    load = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)
    try:
        several = text[load.raw_decode(text := text.strip())[1] :].strip()
        found = load.decode("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]" if several else text)
    except json.JSONDecodeError as error:
        raise ValueError(f"this JSON is damaged at line {error.lineno} ({error.msg.lower()})") from None
    records = [_flat(record) for record in _records(found)]
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))
    if not names:
        raise ValueError("this JSON holds no records")

    def rows(exact: bool = True) -> Iterator[Row]:
        for row, record in enumerate(records, 1):
            cells = (record.get(name, "") for name in names)
            yield row, [unmistakable(float(c)) if not exact and type(c) is _Number and "." in c else c for c in cells]

    layout = Layout([name if isinstance(name, str) else "" for name in names], [*range(1, len(names))] or [0], [])
    (body := TableBuilder(rows, layout, "", choices)).take(rows(exact=False))
    return replace(body.table(), line="record")


def _records(found: Any) -> list[Any]:
    if not isinstance(found, dict):
        return found
    if isinstance(found.get("columns"), list) and isinstance(found.get("data"), list):  # pandas' "split"
        return [dict(zip(found["columns"], row)) for row in found["data"]]
    nested = [name for name, one in found.items() if isinstance(one, list) and one and isinstance(one[0], dict | list)]
    if len(nested) == 1:
        return found[nested[0]]
    if found and all(isinstance(one, dict) for one in found.values()):  # as pandas writes by default
        keys = dict.fromkeys(key for column in found.values() for key in column)
        limits.check_shape(len(keys), len(found))
        return [{name: column.get(key) for name, column in found.items()} for key in keys]
    if not nested and len({len(one) if isinstance(one, list) else -1 for one in found.values()} | {-1}) == 2:
        columns = {name: one for name, one in found.items() if isinstance(one, list)}
        return [dict(zip(columns, row)) for row in zip(*columns.values())]
    raise ValueError("this JSON holds " + ("several lists of records; save one" if nested else "no list of records"))


def _flat(value: Any, name: str | int = 0) -> dict[str | int, str]:
    """A cell for each value, named by its path. The places of a bare row stand for names."""
    if not isinstance(value, dict | list):
        return {name: "" if value is None else json.dumps(value) if isinstance(value, bool) else value}
    parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
    return {path: cell for key, one in parts for path, cell in _flat(one, f"{name}.{key}" if name else key).items()}
