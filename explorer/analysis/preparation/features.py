"""The columns that are clustered, and their cells as numbers."""

import re
from collections.abc import Mapping
from typing import Literal, Self

import msgspec
import numpy as np

from ....core.arrays import Floats
from ....datasets.tables.classes import plain_text
from ....datasets.tables.numerals import MISSING, MISSING_TEXT
from ....datasets.tables.selection import numbers_of
from ....datasets.tables.table import Column, Table, factorized
from . import dates

MOST_CATEGORIES = 30  # of a column; rarer ones are none of these
QUOTED_LENGTH = 60  # characters of a cell, in a message
_NINES = re.compile(r"99+(\.9+)?")
_YES = ("yes", "y", "Y", "true", "t", "T")


class Feature(msgspec.Struct, frozen=True, omit_defaults=True):
    """A column that is clustered, and how its cells become coordinates.

    A number or a date is one coordinate. So is a yes or no, and otherwise each category has its own.
    """

    name: str
    kind: Literal["number", "date", "category"] = "number"
    categories: list[str] = []  # of two, the first is 1 and the second is 0
    date_format: str = ""
    gap_code: float | None = None  # a number that stands for a gap, such as −999
    unit: str = ""  # that its cells were written with, such as "kg" or "%"
    percent_unknown: bool = False  # whether its model may have taken 12% for 12, and not for 0.12

    @classmethod
    def of(cls, column: Column, finds_codes: bool) -> Self:
        """Find what a column holds. With `finds_codes`, look for a number that stands for a gap.

        Raises:
            ValueError: If it is text that is neither dates nor categories.
        """
        if column.numbers is not None:
            return cls(column.name, gap_code=gap_code(column.numbers) if finds_codes else None, unit=column.unit)
        codes, texts = factorized(column.texts(None))
        counts = dict(zip(texts.tolist(), np.bincount(codes).tolist()))
        counts = {text: count for text, count in counts.items() if text.strip() not in MISSING_TEXT}
        try:
            date_format = dates.format_of([text for text in counts if text.strip() not in MISSING])
        except ValueError as error:
            raise ValueError(f"column “{column.name}”: {error}") from None
        if date_format:
            return cls(column.name, "date", date_format=date_format)
        if not counts:
            raise ValueError(f"column “{column.name}” is empty, so it cannot be a feature")
        if len(counts) > max(MOST_CATEGORIES, sum(counts.values()) // 2):
            raise ValueError(f"column “{column.name}” has other text in most rows, so it has no categories to cluster")
        return cls(column.name, "category", _categories(counts))

    @property
    def titles(self) -> list[str]:
        """The names of its coordinates."""
        if self.kind != "category":
            return [self.name]
        counted = self.categories[:1] if len(self.categories) == 2 else self.categories
        return [f"{self.name}: {category}" for category in counted]

    def values(self, column: Column) -> Floats:
        """Read its coordinates from each row of a column, with NaN for a gap. The shape is (rows, len(titles))."""
        if self.kind == "number":
            return self._number_values(column)[:, None]
        codes, distinct_texts = factorized(column.texts(None))
        if self.kind == "date":
            return self._date_values(distinct_texts)[codes, None]
        return self._category_values(distinct_texts)[codes]

    def _number_values(self, column: Column) -> Floats:
        is_empty = column.numbers is None and all(text in MISSING for text in column.texts(None))
        if is_empty:
            return np.full(len(column.texts(None)), np.nan)
        numbers = numbers_of(column)
        return np.where(numbers == self.gap_code, np.nan, numbers)

    def _date_values(self, texts: np.ndarray) -> Floats:
        """Read dates in the feature's format, or else as ISO 8601."""
        days = dates.days(texts.tolist(), self.date_format)
        unread = np.isnan(days)
        days[unread] = dates.days(texts[unread].tolist(), dates.ISO)
        return days

    def _category_values(self, texts: np.ndarray) -> Floats:
        """Give each text 1 for its category and 0 for the others. Beside a yes and a no, any other text is a gap."""
        known = [plain_text(category) for category in self.categories]
        matches = np.zeros((len(texts), len(known)))
        for row, text in zip(matches, texts):
            key = plain_text(text)
            row[:] = [key == category for category in known]
        is_gap = np.array([text.strip() in MISSING_TEXT for text in texts])
        if len(known) == 2:
            is_gap |= ~matches.any(axis=1)
        matches[is_gap] = np.nan
        return matches[:, : len(self.titles)]


def owners_of(features: list[Feature]) -> list[Feature]:
    """Return the feature of each coordinate."""
    return [feature for feature in features for _ in feature.titles]


def gap_code(numbers: Floats) -> float | None:
    """Find a value such as −999 that stands for a gap: all nines, and farther from the others than they are wide."""
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return None
    for code in float(known.min()), float(known.max()):
        if _NINES.fullmatch(f"{abs(code):.15g}"):
            others = known[known != code]
            if len(others) and 0 < np.ptp(others) < np.abs(others - code).min():
                return code
    return None


def _categories(counts: dict[str, int]) -> list[str]:
    """List the commonest categories, each in its commonest spelling, by the alphabet but with a yes first."""
    spellings: dict[str, str] = {}
    totals: dict[str, int] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        key = plain_text(text)
        spellings.setdefault(key, text.strip())
        totals[key] = totals.get(key, 0) + counts[text]
    commonest = sorted(totals, key=lambda key: -totals[key])[:MOST_CATEGORIES]
    in_order = sorted(commonest, key=lambda key: (key not in _YES, key))
    return [spellings[key] for key in in_order]


def strange_cells(table: Table, features: list[Feature], names: list[str]) -> list[str]:
    """Name the cells that hold something, but no number, date or category that their feature knows."""
    descriptions = []
    for feature, name in zip(features, names):
        for row, text in _unreadable(feature, table.column(name)).items():
            if row not in table.faults:
                descriptions.append(f"{table.line} {table.lines[row]} (“{name}” is “{text[:QUOTED_LENGTH]}”)")
    return descriptions


def _unreadable(feature: Feature, column: Column) -> Mapping[int, str]:
    """Return by row the text of a column's cells that its feature cannot read."""
    if feature.kind == "number":
        return column.words
    texts = column.texts(None)
    values = feature.values(column)
    has_one_coordinate = values.shape[1] == 1
    is_unknown = np.isnan(values[:, 0]) if has_one_coordinate else ~np.nan_to_num(values).any(axis=1)
    return {row: texts[row] for row in np.flatnonzero(is_unknown).tolist() if texts[row].strip() not in MISSING}


def values_of(table: Table, features: list[Feature], names: list[str]) -> Floats:
    """Read the coordinates of every row of a table.

    Args:
        table: The table.
        features: What is clustered.
        names: The column of each feature in this table.

    Returns:
        Values in the table's own units with NaN for a gap, shape (rows, d).
    """
    columns = [table.column(name) for name in names]
    are_plain = all(feature.kind == "number" and feature.gap_code is None for feature in features)
    if are_plain and all(column.numbers is not None for column in columns):
        values = table.numbers(names, np.ones(len(table.lines), bool))  # which need not copy a large table
    else:
        values = np.hstack([feature.values(column) for feature, column in zip(features, columns)])
    is_infinite = np.isinf(values)
    return np.where(is_infinite, np.nan, values) if is_infinite.any() else values
