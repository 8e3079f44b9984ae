"""The data frames of pandas, polars and Arrow, and SciPy's sparse matrices."""

from typing import Any

import numpy as np

from ...core.arrays import Floats
from .. import limits
from ..browser import IN_BROWSER
from ..tables.choices import Choices
from ..tables.table import TEXT, Table
from ..tables.typed_columns import TypedColumn, from_matrix, from_typed_columns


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
    for name, series in frame.items():
        columns.append(TypedColumn(str(name), _cells(series), _numbers(series)))
    return from_typed_columns(columns, choices, first=0)


def _cells(series: Any) -> np.ndarray:
    """Copy a column's cells, as numbers if they all are, and otherwise as text."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf" and not series.hasnans:
        return series.to_numpy(copy=True)
    return np.where(series.isna(), "", series.astype(object).map(str)).astype(TEXT)


def _numbers(series: Any) -> Floats | None:
    """Return a column's numbers, or None if it holds categories, dates or mostly text."""
    import pandas as pd

    if isinstance(series.dtype, pd.CategoricalDtype):
        return None
    values: Any = pd.to_numeric(series, errors="coerce") if series.dtype.kind == "O" else series
    is_mostly_numbers = 2 * values.count() > series.count()
    if not is_mostly_numbers or values.dtype.kind not in "biuf":
        return None
    return values.to_numpy(np.float64, copy=True, na_value=np.nan)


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
        if column.dtype.is_float() or (column.dtype.is_integer() and not column.null_count()):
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
