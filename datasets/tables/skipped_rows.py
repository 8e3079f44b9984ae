"""Rows that lack a number where one is needed: finding them, and telling the user why they are skipped."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats
from .table import Column, Table, listed

_ROWS_EXPLAINED = 5
_ROWS_NAMED = 12
_LONGEST_QUOTE = 30  # characters of a cell


def numbers_of(column: Column) -> Floats:
    """Return a column's numbers, or raise a ValueError if it holds text."""
    if column.numbers is None:
        raise ValueError(f"column “{column.name}” holds text, not numbers")
    return column.numbers


def usable_rows(table: Table, columns: list[Column]) -> np.ndarray:
    """Return a mask of the rows that have no fault, and a finite number in each of these columns."""
    usable = np.ones(len(table.lines), bool)
    for column in columns:
        numbers = numbers_of(column)
        if column.gaps:
            usable &= np.isfinite(numbers)
    usable[list(table.faults)] = False
    return usable


def cause_of_gap(table: Table, columns: list[Column], row: int) -> str:
    """Say why a row lacks a number in one of these columns."""
    if row in table.faults:
        return table.faults[row]
    lacking = [column for column in columns if not np.isfinite(numbers_of(column)[row])]
    for column in lacking:
        if row in column.words:  # which tells more than an empty cell does
            return f"“{column.name}” is “{column.words[row][:_LONGEST_QUOTE]}”"
    return f"“{lacking[0].name}” has no value"


def check_rows(table: Table, used: np.ndarray, cause: Callable[[int], str]) -> None:
    """Raise a ValueError if the mask `used` picks no row. `cause` says why a row is not used."""
    if not used.any():
        raise ValueError(f"no row has a number in every chosen column: {_name_rows(table, ~used, cause)}")


def skipped_notes(table: Table, used: np.ndarray, cause: Callable[[int], str]) -> list[str]:
    """Return a note that names the rows which are not used, if there are any."""
    skipped = np.count_nonzero(~used)
    if not skipped:
        return []
    subject = "1 row was" if skipped == 1 else f"{skipped:,} rows were"
    return [f"{subject} skipped: {_name_rows(table, ~used, cause)}."]


def _name_rows(table: Table, picked: np.ndarray, cause: Callable[[int], str]) -> str:
    """List the lines of the rows that a mask picks, the first few with their cause."""
    rows = np.flatnonzero(picked)
    explained = [f"{table.line} {table.lines[row]} ({cause(row)})" for row in rows[:_ROWS_EXPLAINED].tolist()]
    other_lines = table.lines[rows[_ROWS_EXPLAINED:]].tolist()
    return listed(explained + other_lines, _ROWS_NAMED)
