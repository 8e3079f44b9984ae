"""The rows of an experiment. A browser has no pandas, so the reports work on these."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np


class Sheet:
    """A column is an attribute or an item, and an array. An array of truth values picks rows."""

    def __init__(self, rows: Iterable[dict[str, Any]], columns: Iterable[str] = (), **types: str) -> None:
        """`types` are pandas' own, for columns in which values are missing."""
        self.rows = list(rows)
        self._types = types
        self.columns = [*columns] or [*dict.fromkeys(name for row in self.rows for name in row)]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, wanted: str | np.ndarray) -> Any:
        if isinstance(wanted, str):
            return np.array([row.get(wanted) for row in self.rows])
        return Sheet((row for row, picked in zip(self.rows, wanted) if picked), self.columns)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("columns", ()):
            raise AttributeError(name)
        return self[name]

    @property
    def first(self) -> Any:
        return SimpleNamespace(**self.rows[0])

    def groups(self, name: str, sort: bool = True) -> dict[Any, "Sheet"]:
        found = dict[Any, list[dict[str, Any]]]()
        for row in self.rows:
            found.setdefault(row[name], []).append(row)
        return {key: Sheet(found[key], self.columns) for key in (sorted(found) if sort else found)}

    def by(self, name: str, column: str, summary: Callable[[Any], Any]) -> Any:
        """A summary of a column for each value of another, in their order."""
        return np.array([summary(rows[column]) for rows in self.groups(name).values()])

    def frame(self) -> Any:
        from pandas import DataFrame

        return DataFrame(self.rows, columns=self.columns).astype(self._types)


def half_interval(values: Any) -> float:
    """Of the 95% interval of their mean; 0 for a single value."""
    return 1.96 * float(np.std(values, ddof=1)) / len(values) ** 0.5 if len(values) > 1 else 0.0
