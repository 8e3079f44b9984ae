"""Rows and columns as a file has them, before any is given a role."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.lazy import cached_property
from ..browser import IN_BROWSER
from .choices import Choices, FileOutline
from .comments import COMMENT_SIGNS

TEXT = np.dtypes.StringDType()

Row = tuple[int, list[str]]  # a line's number, and its cells as they were written
Rows = Callable[[], Iterator[Row]]  # from the beginning, as often as it is called


class Column(NamedTuple):
    """One column of a table. Its numbers are kept, and its cells are fetched when they are wanted."""

    name: str
    numbers: Floats | None  # NaN where a cell has none; None in a column of text
    gaps: int  # how many of the numbers are not finite
    texts: Callable[[int | None], Any]  # its first so many cells, or all; this may read the file again
    words: Mapping[int, str]  # by row: the cells among its numbers that are neither numbers nor missing
    named: bool = True  # whether the file gives it a name
    coded: bool = False  # whether its digits are too many for a float, or begin with zeros
    told: bool = False  # whether the user gave its type
    unit: str = ""  # that its cells are written with; with "%", its numbers are fractions


@dataclass(frozen=True, eq=False)
class Table:
    """What every reader returns. A line is a place in the file, from 1; a row is a place in the data, from 0."""

    columns: list[Column]
    matrix: Floats  # the columns of numbers side by side; each `Column.numbers` is a view of it
    lines: np.ndarray  # the line of each row
    rows: Rows  # all that is below the header, data or not, with a cell for each column; a blank line has none
    choices: Choices
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # by row: why it is no point, whatever the columns
    aside: dict[str, list[int]] = field(default_factory=dict)  # by reason: the lines that are neither header nor data
    header: int = 0  # its line, if it has one
    mark: str = "."  # the decimal mark
    outline: FileOutline | None = None  # of a text or a sheet, whose layout is guessed
    label: str | None = None  # the column that the format means as the class
    weight: str | None = None  # the column that the format means as the weight
    line: str = "line"  # what messages call a line: "line", "row" or "record"
    held_bytes: int = 0  # an estimate of what it keeps beside its numbers and its file
    counts: Floats | None = None  # in a sketch of a larger table: how many rows each stands for

    def column(self, name: str | int) -> Column:
        """Find a column by its name, or by its number from 1.

        Raises:
            ValueError: If there is none.
        """
        if str(name) in self._by_name:
            return self._by_name[str(name)]
        return self.columns[place_of(name, list(self._by_name))]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def size(self) -> int:
        """The bytes that it holds, beside its file."""
        return self.matrix.nbytes + self.lines.nbytes + self.held_bytes

    def numbers(self, names: list[str], rows: np.ndarray) -> Floats:
        """Return the numbers of these columns, in the rows that a mask picks. The whole matrix is not copied."""
        numeric_names = [column.name for column in self.columns if column.numbers is not None]
        picked = self.matrix if rows.all() else self.matrix[rows]
        if names == numeric_names:
            return picked
        places = {name: i for i, name in enumerate(numeric_names)}
        return picked.take([places[name] for name in names], axis=1)


def count_gaps(matrix: Floats) -> list[int]:
    """Count the numbers in each column that are not finite."""
    finite = np.isfinite(matrix)
    if finite.all():  # far quicker than a sum for each column
        return [0] * matrix.shape[1]
    return (len(matrix) - finite.sum(axis=0)).tolist()


def text_bytes(cells: np.ndarray) -> int:
    """Estimate the memory of a column's cells, which may also be numbers."""
    return cells.nbytes + (int(np.strings.str_len(cells).sum()) if cells.dtype == TEXT else 0)


def place_of(name: str | int, names: list[str]) -> int:
    """Find a column's index by its name, with or without a comment sign before it, or by its number from 1."""
    wanted = str(name)
    if wanted in names:
        return names.index(wanted)
    bare_names = [other.lstrip(COMMENT_SIGNS) for other in names]
    if wanted in bare_names:
        return bare_names.index(wanted)
    if wanted.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise ValueError(f"it has no column “{name}”, only {listed(names, 20)}")


def unique_names(headings: Mapping[int, str]) -> list[str]:
    """Name each column from its place and its heading: "Column 3" if it has none, and "x (2)" for a second "x"."""
    names = []
    uses = Counter[str]()
    for place, heading in headings.items():
        name = " ".join(heading.split()) or f"Column {place + 1}"
        uses[name] += 1
        while uses[name] > 1:
            name = f"{name} ({uses[name]})"
            uses[name] += 1
        names.append(name)
    return names


def listed(items: Sequence[Any], most: int = 8) -> str:
    """Write items as "a, b and c". Those after the first `most` are only counted."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    if not words:
        return ""
    parts = [", ".join(words[:-1]), words[-1]]
    return " and ".join(part for part in parts if part)


def factorized(values: Any) -> tuple[np.ndarray, Any]:
    """Return each value's index among the distinct values, and those values in the order of their first use."""
    if IN_BROWSER:  # which has no pandas
        indices: dict[Any, int] = {}
        codes = [indices.setdefault(value, len(indices)) for value in values.tolist()]
        return np.array(codes, int), np.array(list(indices), values.dtype)
    import pandas as pd

    return pd.factorize(values, use_na_sentinel=False)
