"""Opening a large table, whatever its format."""

from pathlib import Path

from ..tables.choices import Choices
from . import columns, text
from .part import LargeTable
from .paths import format_of

_OPENERS = {"text": text.large_table, "parquet": columns.parquet_table, "npy": columns.array_table}


def large_table(files: list[Path], choices: Choices) -> LargeTable:
    """Open one table that is in these files, in this order. Little more than the top of each is read.

    Raises:
        ValueError: If a file is damaged, or has another format or other columns than the first. The error names it.
        OSError: If a file cannot be opened.
    """
    filled = [path.absolute() for path in files if path.stat().st_size]  # a job may leave empty parts
    if not filled:
        raise ValueError(f"{files[0]}: it is empty")
    first_format = format_of(filled[0])
    if first_format is None:
        raise ValueError(f"{filled[0]}: only CSV, Parquet and npy files can be read in parts")
    for path in filled:
        if format_of(path) != first_format:
            raise ValueError(f"{path} is damaged, or has another format than {filled[0]}")
    return _OPENERS[first_format](filled, choices)
