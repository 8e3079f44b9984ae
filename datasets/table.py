"""Rows and columns as a file has them, before any is given a role."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from . import limits

TEXT = np.dtypes.StringDType()


class Column(NamedTuple):
    name: str
    cells: np.ndarray  # as they were written
    numbers: Floats | None  # NaN where a cell has none; None in a column of text
    named: bool = True


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    lines: np.ndarray  # where each row stands, from 1
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # by row: why it is no point, whatever the columns chosen
    label: str | None = None  # the column that the format means as the class
    separator: str = ","
    decimal: str | None = None  # the mark, if it was given
    line: str = "line"  # what `lines` counts
    sheets: list[str] = field(default_factory=list)  # of its workbook, with its own first

    def column(self, name: str | int) -> Column:
        """By name, or by number from 1."""
        names = [column.name for column in self.columns]
        if str(name) in names:
            return self.columns[names.index(str(name))]
        if str(name).isdecimal() and 1 <= int(name) <= len(names):
            return self.columns[int(name) - 1]
        raise ValueError(f"it has no column “{name}”, only {listed(names, 20)}")


def named(names: list[str], cells: list[np.ndarray], numbers: list[Floats | None]) -> list[Column]:
    """Columns with a name of their own each. One that has neither a name nor a value is left out."""
    columns, seen = [], Counter[str]()
    for i, (name, texts, values) in enumerate(zip(names, cells, numbers)):
        if name or texts.dtype != TEXT or np.any(texts != ""):
            title = " ".join(name.split()) or f"Column {i + 1}"
            while (seen.update([title]) or seen[title]) > 1:
                title = f"{title} ({seen[title]})"
            columns.append(Column(title, texts, values, bool(name)))
    return columns


def from_array(array: np.ndarray) -> Table:
    if array.dtype.names and array.ndim == 1:
        return from_frame({name: array[name] for name in array.dtype.names})
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or not array.size:
        raise ValueError(f"it must hold rows of real numbers, not {array.dtype} of shape {array.shape}")
    array = array.reshape(len(array), -1)
    limits.check_shape(*array.shape)
    columns = named([""] * array.shape[1], list(array.T), list(array.T.astype(np.float64)))
    return Table(columns, np.arange(1, len(array) + 1), line="row")


def from_frame(data: Any) -> Table:
    """The columns of a DataFrame. Its index is kept for the download of labels, if it says more than the order."""
    import pandas as pd

    frame = pd.DataFrame(data)
    if frame.empty:
        raise ValueError("it has no rows")
    limits.check_shape(*frame.shape)
    names, cells, numbers = [], [], []
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        names.append(str(frame.index.name or "index"))
        cells.append(np.array(list(map(str, frame.index)), TEXT))
        numbers.append(None)
    for name, column in frame.items():
        values: Any = pd.to_numeric(column, errors="coerce") if column.dtype.kind == "O" else column
        counts = not isinstance(column.dtype, pd.CategoricalDtype) and 2 * values.count() > column.count()
        names.append(str(name))
        numbers.append(values.to_numpy(np.float64, na_value=np.nan) if counts and values.dtype.kind in "biuf" else None)
        whole = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf" and not column.hasnans
        cells.append(column.to_numpy(copy=True) if whole else np.where(column.isna(), "", column.map(str)).astype(TEXT))
    numbers = [None if values is None else values.copy() for values in numbers]
    return Table(named(names, cells, numbers), np.arange(len(frame)), line="row")


def listed(items: Any, most: int = 8) -> str:
    words = [str(item) for item in items[:most]] + [f"{len(items) - most:,} more"] * (len(items) > most)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
