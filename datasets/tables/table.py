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

TEXT = np.dtypes.StringDType()

Row = tuple[int, list[str]]  # a line's number, and its cells as they were written
Rows = Callable[[], Iterator[Row]]  # from the beginning, as often as it is called


class Column(NamedTuple):
    name: str
    numbers: Floats | None  # NaN where a cell has none; None in a column of text
    gaps: int  # how many of them are not finite
    texts: Callable[[int | None], Any]  # its first so many cells, or all; this may read the file again
    words: Mapping[int, str]  # by row: the cells among its numbers that are neither numbers nor missing
    named: bool = True
    coded: bool = False  # whether its digits are too many for a float, or begin with zeros
    told: bool = False  # whether the user gave its type


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    matrix: Floats  # the columns of numbers side by side; theirs are views of it
    lines: np.ndarray  # where each row of data stands, from 1
    rows: Rows  # all that is below the header, data or not, with a cell for each column; a blank line has none
    choices: Choices
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # by row of data: why it is no point, whatever the columns
    aside: dict[str, list[int]] = field(default_factory=dict)  # by reason: the lines that are neither header nor data
    header: int = 0  # its line, if it has one
    mark: str = "."  # the decimal mark
    outline: FileOutline | None = None  # of a text or a sheet, whose layout is guessed
    label: str | None = None  # the columns that the format means as the class and the weight
    weight: str | None = None
    line: str = "line"  # what `lines` counts

    def column(self, name: str | int) -> Column:
        return self._by_name.get(str(name)) or self.columns[place_of(name, [*self._by_name])]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def numbers(self, names: list[str], rows: np.ndarray) -> Floats:
        """Of these columns, in the rows that a mask picks."""
        slots = {name: i for i, name in enumerate(c.name for c in self.columns if c.numbers is not None)}
        picked = self.matrix if rows.all() else self.matrix[rows]
        return picked if names == [*slots] else picked.take([slots[name] for name in names], axis=1)


def count_gaps(matrix: Floats) -> list[int]:
    finite = np.isfinite(matrix)
    return [0] * matrix.shape[1] if finite.all() else (len(matrix) - finite.sum(axis=0)).tolist()


def place_of(name: str | int, names: list[str]) -> int:
    """By name, with or without a comment sign before it, or by number from 1."""
    for spelled in names, [one.lstrip("#%/ ") for one in names]:
        if str(name) in spelled:
            return spelled.index(str(name))
    if str(name).isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise ValueError(f"it has no column “{name}”, only {listed(names, 20)}")


def titles(names: Mapping[int, str]) -> list[str]:
    """A name of its own for each column, from its place and its heading."""
    found = []
    seen = Counter[str]()
    for i, name in names.items():
        title = " ".join(name.split()) or f"Column {i + 1}"
        while (seen.update([title]) or seen[title]) > 1:
            title = f"{title} ({seen[title]})"
        found.append(title)
    return found


def listed(items: Sequence[Any], most: int = 8) -> str:
    words = [str(item) for item in items[:most]] + [f"{len(items) - most:,} more"] * (len(items) > most)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def factorized(values: Any) -> tuple[np.ndarray, Any]:
    """Each one's place among the distinct values, and those in the order of their coming."""
    if IN_BROWSER:
        places = dict[Any, int]()
        codes = [places.setdefault(value, len(places)) for value in values.tolist()]
        return np.array(codes, int), np.array([*places], values.dtype)
    import pandas as pd

    return pd.factorize(values, use_na_sentinel=False)
