"""Which columns of a table are features, labels and weights, and the data set that they make."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...core import validation
from ...core.arrays import Floats, Ints
from .. import limits
from ..dataset import Dataset, class_means, origin_of
from .numerals import MISSING
from .table import TEXT, Column, Table, factorized, listed

_ID = re.compile(r"(?i)id\.?$|^id[\W_]")
_NO_ID = re.compile(
    r"(?i:paid|acid|lipid|liquid|fluid|solid|humid|valid|grid|hybrid|(cent|ste|thy)roid)$(?<![a-z]I[Dd])|(?i:\b[abmk]id)$"
)
_COUNTER = re.compile(r"((^|[\W_])(index|idx|no|nr|key)\.?|^(row|node|#|number|unnamed: 0))$", re.I)  # or a UV index
_LABEL = re.compile(r"(true[ _])?(class|label|cluster|species|target|kind|group|category|type|variety)(s|es)?", re.I)
_CATEGORY = re.compile(
    r"(?i:(^|[\W_])(branch|category|channel|city|code|country|department|district|ethnicity|gender|occupation|origin"
    r"|province|race|region|sex|state|type|zone))$|[a-z](Category|Code|Type)$"
)
LIKELY_CLASSES = 100  # a column with more values is not taken for classes or categories unasked
UNUSED = "Not used for the clusters"  # how the note on the other columns begins


class Roles(NamedTuple):
    features: list[str]
    label: str | None = None
    weight: str | None = None
    standardise: bool = False


def _is_index(table: Table, column: Column) -> bool:
    if column.numbers is None:
        return False
    if len(table.columns) == 1 or np.any(np.modf(column.numbers[1:100])[0] ** 2 > 0):
        return False
    values = np.delete(column.numbers, list(table.faults))
    values = values[np.isfinite(values)]
    if np.any(values != np.round(values)):
        return False
    if column.coded or (column.named and _ID.search(column.name) and not _NO_ID.search(column.name.replace("_", " "))):
        return True

    def distinct() -> bool:
        return len(np.unique(values)) == len(values)

    if column.named and _COUNTER.search(column.name) and (np.all(np.diff(values) >= 0) or distinct()):
        return True
    counts = len(values) > 2 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
    if not column.named and any(other.named for other in table.columns):
        return counts or distinct()
    return counts and column.name.lower() != "x" and sum(other.numbers is not None for other in table.columns) > 2


def is_coded_category(column: Column) -> bool:
    """Whether a column's numbers stand for categories, as 1, 2 and 3 do in a column called Region."""
    if column.numbers is None or not _CATEGORY.search(column.name):
        return False
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    return 1 < len(values) <= min(LIKELY_CLASSES, len(column.numbers) // 4) and not np.any(values % 1)


def _is_label(table: Table, column: Column) -> bool:
    return bool(_LABEL.fullmatch(column.name)) and _could_be_classes(table, column)


def _could_be_classes(table: Table, column: Column) -> bool:
    if column.numbers is not None and np.any(column.numbers[np.isfinite(column.numbers)] % 1):
        return False
    most = min(limits.CLUSTERS, len(table.lines) - 1)

    def values(count: int) -> int:
        if column.numbers is not None:
            return len(np.unique(column.numbers[:count]))
        texts = column.texts(count)
        return len(
            {*map(plain_text, factorized(texts[np.isin(np.arange(len(texts)), [*table.faults], invert=True)])[1])}
        )

    return values(2000) <= most and 1 < values(100_000) <= most


def unfit(table: Table, column: Column) -> str | None:
    """Why a column is no feature unless it is asked for."""
    if column.numbers is None:
        return "text"
    if column.told:
        return None
    if 2 * column.gaps > len(column.numbers):
        return "mostly empty"
    if _is_index(table, column):
        return "an ID"
    return "codes of categories" if is_coded_category(column) else None


def suggested(table: Table, label: Any = "auto", weight: Any = None, features: Any = None) -> Roles:
    """Roles for the columns, where they are not given by name or number."""
    weight = None if weight is None else table.column(weight).name
    chosen = None if features is None else [table.column(name).name for name in np.atleast_1d(features).tolist()]
    if weight is None and table.weight not in (label, *(chosen or [])):
        weight = table.weight if table.weight and table.column(table.weight).numbers is not None else None
    if label == "auto":
        free = [column for column in table.columns if column.name not in [weight, *(chosen or [])]]
        label = next((column.name for column in free if column.name == table.label), None) or next(
            (column.name for column in free if len(free) > 1 - bool(chosen) and _is_label(table, column)), None
        )
    label = None if label is None else table.column(label).name
    if chosen is None:
        free = [c for c in table.columns if c.name not in (label, weight) and not unfit(table, c)]
        earlier = [c.name for c in free if label and c.name == "cluster" and _is_label(table, c)]  # a result of ours
        chosen = [c.name for c in free if c.name not in earlier]
    return Roles(chosen, label, weight)


def plain_text(text: str) -> str:
    """A class's name without what differs between the people who type it."""
    text = unicodedata.normalize("NFKC", text).strip(" .")
    return text if len(text) < 2 else text.casefold()


def classes(column: Column) -> Ints:
    """Numbered from 0, in the order of their values. A missing one, or the number −1, means none."""
    if column.numbers is not None and not column.words and not column.coded:
        rows, values = factorized(column.numbers)
        known = np.isfinite(values) & (values != -1)
    else:
        rows, texts = factorized(column.texts(None))
        values = np.array([*map(plain_text, texts)], TEXT)
        known = np.array([text not in MISSING or text in ("-", "None") for text in texts])
        if column.numbers is not None and not column.words:  # codes go by their value, and then by their digits
            values = np.strings.zfill(values, int(np.strings.str_len(values).max()))
    labels = np.full(len(values), -1, np.int32)
    labels[known] = np.unique(values[known], return_inverse=True)[1]
    return labels[rows]


@dataclass(frozen=True, eq=False)
class Selection:
    """Where a data set's points came from."""

    table: Table
    roles: Roles
    truth: Table | None
    used: np.ndarray  # which rows are points
    centre: Floats  # a point is (row − centre) / spread
    spread: Floats

    def values(self) -> Floats:
        """The rows that are points, in the table's own units."""
        return self.table.numbers(self.roles.features, self.used)

    def placed(self, rows: Floats) -> Floats:
        """The points of rows in the table's own units."""
        return (rows - self.centre) / self.spread

    def cause(self, row: int) -> str:
        """Why a row is no point."""
        names = [*self.roles.features, *filter(None, [self.roles.weight])]
        return cause_of_gap(self.table, [self.table.column(name) for name in names], row)

    def set_aside(self) -> dict[int, str]:
        table = self.table
        skipped = {int(table.lines[row]): self.cause(row) for row in np.flatnonzero(~self.used).tolist()}
        return dict(sorted([*skipped.items(), *((line, why) for why, lines in table.aside.items() for line in lines)]))


def dataset(table: Table, roles: Roles, truth: Table | None = None) -> Dataset:
    """The rows that have a number in every feature, as they are or standardised."""
    check_features(table, roles)
    columns = [table.column(name) for name in [*roles.features, *filter(None, [roles.weight])]]
    used = _usable(table, columns)
    check_rows(table, used, partial(cause_of_gap, table, columns))
    points = validation.table("points", table.numbers([table.column(name).name for name in roles.features], used))
    selection = Selection(table, roles, truth, used, *_scaling(points, roles.standardise))
    return assembled(selection, selection.placed(points) if roles.standardise else points)


def check_features(table: Table, roles: Roles) -> None:
    if not roles.features:
        reasons = listed([f"“{column.name}” is {_role(table, roles, column)}" for column in table.columns])
        raise ValueError(f"no column is a feature: {reasons}. Name the columns to cluster as features")


def check_rows(table: Table, used: np.ndarray, cause: Callable[[int], str]) -> None:
    if not used.any():
        raise ValueError(f"no row has a number in every chosen column: {named_rows(table, ~used, cause)}")


def weights_of(table: Table, roles: Roles, used: np.ndarray) -> Floats | None:
    """Of the rows that are used."""
    if roles.weight is None:
        return None
    weights = numbers_of(table.column(roles.weight))[used]
    if weights.min() < 0 or not weights.any():
        where = f"{table.line} {table.lines[used][weights.argmin()]} has {weights.min():g}"
        raise ValueError(f"the weights of “{roles.weight}” must not be negative or all 0, but {where}")
    return weights


def assembled(selection: Selection, points: Floats) -> Dataset:
    """The points of a selection, with their weights and classes, and notes on what was left out."""
    table = selection.table
    roles = selection.roles
    used = selection.used
    weights = weights_of(table, roles, used)
    labels = None if roles.label is None else classes(table.column(roles.label))[used]
    centroids = None
    if selection.truth is not None:
        labels, centroids = _truth(selection.truth, table, roles, used)
        centroids = None if centroids is None else selection.placed(centroids)
    if labels is not None:
        filled = np.bincount(labels + 1, weights)[1:] > 0
        present = np.flatnonzero(filled)
        if not 0 < len(present) <= limits.CLUSTERS:
            raise ValueError(f"its labels have {len(present):,} classes, and must have from 1 to {limits.CLUSTERS:,}")
        labels = np.append(np.where(filled, np.cumsum(filled) - 1, -1), -1).astype(np.int32)[labels]
        centroids = class_means(points, labels, weights)

    notes = [*table.notes, *skipped_notes(table, used, selection.cause)]
    chosen = {*roles.features}
    if unused := [f"“{c.name}” ({_role(table, roles, c)})" for c in table.columns if c.name not in chosen]:
        notes.append(f"{UNUSED}: {listed(unused)}.")
    return Dataset(
        points=points,
        weights=weights,
        labels=labels,
        centroids=centroids,
        k=None if centroids is None else len(centroids),
        columns=tuple(roles.features),
        skipped=tuple(table.lines[~used].tolist()),
        notes=tuple(notes),
        _origin=selection,
    )


def _scaling(points: Floats, standardise: bool) -> tuple[Floats, Floats]:
    if not standardise:
        return np.zeros(points.shape[1]), np.ones(points.shape[1])
    varies = np.ptp(points, axis=0) > 0
    return np.where(varies, points.mean(axis=0), points[0]), np.where(varies, points.std(axis=0), 1)


def rescaled(data: Dataset, standardise: bool) -> Dataset:
    """The same rows of their table, standardised or in their own units."""
    old: Selection = origin_of(data)
    centre, spread = _scaling(points := old.table.numbers(old.roles.features, old.used), standardise)
    truth = None if data.centroids is None else (data.centroids * old.spread + old.centre - centre) / spread
    new = replace(old, roles=old.roles._replace(standardise=standardise), centre=centre, spread=spread)
    return replace(data, points=(points - centre) / spread, centroids=truth, _origin=new)


def dominant(data: Dataset) -> int | None:
    """A column whose unit is so small that it outweighs the others."""
    spreads = data.points[:100_000].std(axis=0)
    if len(varying := np.sort(spreads[spreads > 0] / (spreads.max() or 1))) < 2:
        return None
    return int(spreads.argmax()) if np.median(varying[:-1]) <= 1 / 5 and varying @ varying <= 3 else None


def _role(table: Table, roles: Roles, column: Column) -> str:
    return (
        {roles.label: "the known class", roles.weight: "the weight"}.get(column.name)
        or unfit(table, column)
        or "not chosen"
    )


def numbers_of(column: Column) -> Floats:
    if column.numbers is None:
        raise ValueError(f"column “{column.name}” holds text, not numbers")
    return column.numbers


def cause_of_gap(table: Table, columns: list[Column], row: int) -> str:
    """Why a row lacks a number in one of these columns."""
    if row in table.faults:
        return table.faults[row]
    lacking = [column for column in columns if not np.isfinite(numbers_of(column)[row])]
    column = next((column for column in lacking if row in column.words), lacking[0])
    return f"“{column.name}” " + (f"is “{column.words[row][:30]}”" if row in column.words else "has no value")


def _usable(table: Table, columns: list[Column]) -> np.ndarray:
    """Which rows have a finite number in each of these columns."""
    used = np.ones(len(table.lines), bool)
    for column in columns:
        numbers = numbers_of(column)
        if column.gaps:
            used &= np.isfinite(numbers)
    used[list(table.faults)] = False
    return used


def named_rows(table: Table, picked: np.ndarray, cause: Callable[[int], str]) -> str:
    """The lines of the rows that a mask picks, the first few with their cause."""
    rows = np.flatnonzero(picked)
    causes = [f"{table.line} {table.lines[row]} ({cause(row)})" for row in rows[:5].tolist()]
    return listed(causes + table.lines[rows[5:]].tolist(), 12)


def skipped_notes(table: Table, used: np.ndarray, cause: Callable[[int], str]) -> list[str]:
    """A note that names the rows which are not used, if there are any."""
    skipped = np.count_nonzero(~used)
    count = "1 row was" if skipped == 1 else f"{skipped:,} rows were"
    return [f"{count} skipped: {named_rows(table, ~used, cause)}."] if skipped else []


def _truth(truth: Table, table: Table, roles: Roles, used: np.ndarray) -> tuple[Ints | None, Floats | None]:
    """The labels or the centroids that a second file gives."""
    rows = len(truth.lines)
    counted = np.ones(len(used), bool)
    counted[[row for row, cause in table.faults.items() if "cells" not in cause]] = False
    naming = [column for column in truth.columns if len(truth.columns) == 1 or _is_label(truth, column)]
    last = truth.columns[-1]
    if not naming and last.numbers is None and _could_be_classes(truth, last):  # the user gave it as the truth
        naming = [last]
    if naming and rows in (used.sum(), counted.sum()):
        labels = classes(naming[-1])
        return labels if rows == used.sum() else labels[used[counted]], None
    by_name = {column.name for column in truth.columns if column.named} >= set(roles.features)
    columns = [truth.column(name) for name in (roles if by_name else suggested(truth, None)).features]
    if truth.label or len(columns) != len(roles.features) or rows > limits.CLUSTERS:
        wanted = f"a label for each of the {counted.sum():,} rows, or up to {limits.CLUSTERS:,} centroids"
        raise ValueError(
            f"the truth has {rows:,} rows of {len(columns)}, but needs {wanted} of {len(roles.features)} numbers"
        )
    if notes := skipped_notes(truth, _usable(truth, columns), partial(cause_of_gap, truth, columns)):
        raise ValueError(f"every true centroid must be whole, but {notes[0].replace('skipped', 'not').rstrip('.')}")
    return None, validation.table("truth", np.column_stack([numbers_of(column) for column in columns]))
