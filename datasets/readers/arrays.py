"""NumPy arrays, in memory or in a .npy file."""

import io

import numpy as np

from ..tables import typed_columns
from ..tables.choices import Choices
from ..tables.table import Table
from . import data_frames
from .errors import reporting_damage


def recognises(content: bytes) -> bool:
    return content.startswith(b"\x93NUMPY")


def table(content: bytes, choices: Choices) -> Table:
    """Read a .npy file."""
    description = content[:4096].split(b"\n")[0]
    if b"|O" in description:  # the type of Python objects
        raise ValueError("it holds pickled objects, which could run code; save an array of numbers")
    with reporting_damage("NumPy file"):
        return from_array(np.load(io.BytesIO(content), allow_pickle=False), choices)


def from_array(array: np.ndarray, choices: Choices, first: int = 1, prefix: str = "") -> Table:
    """Make a table of an array.

    Args:
        array: Real numbers, shape (n, d) or (n,); or a structured array, which is read as a data frame is.
        choices: The columns' types, where the user gives them.
        first: What messages call the first row.
        prefix: Names the columns: "x" gives x1, x2 and so on. By default they have no names.

    Raises:
        ValueError: If it is of another shape or type, or is past a limit.
    """
    if array.dtype.names and array.ndim == 1:
        return data_frames.from_frame({name: array[name] for name in array.dtype.names}, choices)
    return typed_columns.from_matrix(array, choices, first, prefix)
