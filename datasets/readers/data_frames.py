"""The data frames of pandas, polars and Arrow, and SciPy's sparse matrices."""

from decimal import Decimal
from typing import Any

import numpy as np

from ...core.arrays import Floats
from .. import limits
from ..browser import IN_BROWSER
from ..tables.choices import Choices
from ..tables.stacked_header import joined_names
from ..tables.table import TEXT, Table
from ..tables.typed_columns import TypedColumn, from_matrix, from_typed_columns
from .cell_text import unmistakable

_KINDS_OF_NUMBER = ("boolean", "decimal", "floating", "integer", "mixed-integer-float")  # as pandas calls them


def is_frame(data: Any) -> bool:
    """Tell whether this is a data frame or a sparse matrix."""
    # The class is asked first, since a lazy frame would have to work out its columns.
    return hasattr(type(data), "columns") or hasattr(data, "columns") or hasattr(data, "toarray")


def from_frame(data: Any, choices: Choices) -> Table:
    """Make a table of a data frame or a sparse matrix. Its rows count from 0.

    The index of a pandas frame becomes a column of text if it says more than the order, so that the labels have it.

    Raises:
        ValueError: If it is empty or past a limit.
    """
    import pandas as pd

    if hasattr(data, "toarray"):
        limits.check_shape(data.shape[0], data.shape[-1] if data.ndim > 1 else 1)
        return from_matrix(data.toarray(), choices, first=0)
    frame = data if isinstance(data, pd.DataFrame) else _as_pandas(data)
    if frame.empty:
        raise ValueError("it has no rows")
    limits.check_shape(*frame.shape)

    columns = []
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        index_cells = np.array([str(key) for key in frame.index], TEXT)
        columns.append(TypedColumn(str(frame.index.name or "index"), index_cells, None))
    for name, (_, series) in zip(_names(frame.columns), frame.items()):
        numbers = _numbers(series)
        is_untyped = numbers is None and series.dtype.kind in "OU" and series.dtype != "category"
        columns.append(TypedColumn(name, _cells(series, is_untyped), numbers, is_untyped))
    return from_typed_columns(columns, choices, first=0)


def _names(columns: Any) -> list[str]:
    """Name the columns. Those of a MultiIndex get the names that they would in a file."""
    if columns.nlevels == 1:
        return [str(name) for name in columns]
    levels = [[str(name) for name in level] for level in zip(*columns)]
    names, _ = joined_names(levels, has_index=False)
    return names


def _cells(series: Any, is_untyped: bool) -> np.ndarray:
    """Copy a column's cells, as numbers if they all are, and otherwise as text."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf" and not series.hasnans:
        return series.to_numpy(copy=True)
    text_of = _text_to_parse if is_untyped else str
    texts = ["" if is_gap else text_of(value) for value, is_gap in zip(series.astype(object), series.isna())]
    return np.array(texts, TEXT)


def _text_to_parse(value: Any) -> str:
    return unmistakable(float(value)) if isinstance(value, float | Decimal) else str(value)


def _numbers(series: Any) -> Floats | None:
    """Return a column's numbers if its values are numbers of any type, such as decimals, and otherwise None."""
    from pandas.api.types import infer_dtype

    if series.dtype.kind in "biuf":
        return series.to_numpy(np.float64, copy=True, na_value=np.nan)
    if series.dtype.kind != "O" or series.dtype == "category":
        return None
    values = series.astype(object)
    if infer_dtype(values.dropna()) not in _KINDS_OF_NUMBER:
        return None
    try:
        return values.where(values.notna(), np.nan).to_numpy(np.float64)
    except OverflowError:
        return None


def _as_pandas(data: Any) -> Any:
    """Convert another library's frame. That goes column by column, since polars would need pyarrow to do it."""
    import narwhals as nw
    import pandas as pd

    frame: Any = nw.from_native(data, pass_through=True)
    if frame is data:  # which Narwhals does not know
        if hasattr(data, "__arrow_c_stream__"):
            return import_pyarrow("this frame").table(data).to_pandas()
        return pd.DataFrame(data)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.head(limits.ROWS + 1).collect()
    limits.check_shape(*frame.shape)

    def values(column: Any) -> Any:
        fits_numpy = column.dtype.is_integer() and column.dtype not in (nw.Int128, nw.UInt128)
        if column.dtype.is_float() or (fits_numpy and not column.null_count()):
            return column.to_numpy()
        is_categorical = column.dtype in (nw.Categorical, nw.Enum)
        return pd.Series(column.to_list(), dtype="category" if is_categorical else object)

    return pd.DataFrame({name: values(frame[name]) for name in frame.columns})


def import_pyarrow(needed_for: str) -> Any:
    """Return pyarrow, which is optional, or raise a ValueError that says what needs it."""
    if IN_BROWSER:
        raise limits.Exceeded(f"{needed_for} cannot be read in a browser; save the table as CSV")
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError(f"{needed_for} needs pyarrow: install it with pip install pyarrow") from None
    return pyarrow
