"""The table of an experiment. A browser has no pandas, so the reports work on this."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np


class Sheet:
    """A small stand-in for a DataFrame.

    `sheet.name` and `sheet["name"]` give a column as an array. `sheet[mask]` gives a sheet of the rows that an array
    of truth values picks.

    Args:
        rows: A dictionary for each row, from the columns' names to their values.
        columns: The columns' names, in order. By default they are all those in the rows.
        types: The pandas type of each column in which values may be missing.
    """

    def __init__(self, rows: Iterable[dict[str, Any]], columns: Iterable[str] = (), **types: str) -> None:
        self.rows = list(rows)
        self._types = types
        self.columns = list(columns)
        if not self.columns:
            self.columns = list(dict.fromkeys(name for row in self.rows for name in row))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, wanted: str | np.ndarray) -> Any:
        if isinstance(wanted, str):
            return np.array([row.get(wanted) for row in self.rows])
        return Sheet((row for row, picked in zip(self.rows, wanted) if picked), self.columns)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("columns", ()):  # while it is unpickled, a sheet has no `columns` yet
            raise AttributeError(name)
        return self[name]

    @property
    def first(self) -> Any:
        """The first row, with its values as attributes."""
        return SimpleNamespace(**self.rows[0])

    def groups(self, key: str, sort: bool = True) -> dict[Any, "Sheet"]:
        """Split the rows by their value of `key`. The groups are sorted, or else in the order of their first rows."""
        groups = dict[Any, list[dict[str, Any]]]()
        for row in self.rows:
            groups.setdefault(row[key], []).append(row)
        values = sorted(groups) if sort else groups
        return {value: Sheet(groups[value], self.columns) for value in values}

    def by(self, key: str, column: str, summary: Callable[[Any], Any]) -> Any:
        """Return an array with the `summary` of `column` for each value of `key`, in ascending order of those."""
        return np.array([summary(rows[column]) for rows in self.groups(key).values()])

    def frame(self) -> Any:
        """Return the table as a pandas DataFrame."""
        from pandas import DataFrame

        return DataFrame(self.rows, columns=self.columns).astype(self._types)
