"""Making a data set of a table whose columns have their roles."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...core import validation
from ...core.arrays import Floats, Ints
from .. import limits
from ..dataset import Dataset, class_means, origin_of
from .classes import class_labels
from .roles import Roles, describe_role
from .skipped_rows import cause_of_gap, check_rows, numbers_of, skipped_notes, usable_rows
from .table import Column, Table, listed
from .truth import true_centroids, true_labels

UNUSED = "Not used for the clusters"  # how the note on the other columns begins
_SPREAD_SAMPLE = 100_000  # rows


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows and columns of a table that a data set's points came from."""

    table: Table
    roles: Roles
    truth: Table | None
    used: np.ndarray  # a mask of the rows that are points
    centre: Floats  # a point is (row − centre) / spread
    spread: Floats

    def values(self) -> Floats:
        """Return the rows that are points, in the table's own units."""
        return self.table.numbers(self.roles.features, self.used)

    def placed(self, rows: Floats) -> Floats:
        """Turn rows in the table's own units into points."""
        return (rows - self.centre) / self.spread

    def cause(self, row: int) -> str:
        """Say why a row is no point."""
        return cause_of_gap(self.table, _needed_columns(self.table, self.roles), row)

    def set_aside(self) -> dict[int, str]:
        """Return the reason for each line that is neither the header nor a point, in the order of the file."""
        skipped_rows = np.flatnonzero(~self.used).tolist()
        reasons = [(int(self.table.lines[row]), self.cause(row)) for row in skipped_rows]
        for reason, lines in self.table.aside.items():
            reasons.extend((line, reason) for line in lines)
        return dict(sorted(reasons))


def dataset(table: Table, roles: Roles, truth: Table | None = None) -> Dataset:
    """Make points of the rows that have a number in every feature.

    Args:
        table: The table.
        roles: What its columns are for, and whether the features are standardised.
        truth: A second table, of the true centroids or of a label for each row.

    Raises:
        ValueError: If no feature or no row is left, or the weights, the labels or the truth do not fit.
    """
    check_features(table, roles)
    columns = _needed_columns(table, roles)
    used = usable_rows(table, columns)
    check_rows(table, used, partial(cause_of_gap, table, columns))

    names = [table.column(name).name for name in roles.features]
    points = validation.table("points", table.numbers(names, used))
    centre, spread = _scaling(points, roles.standardise)
    selection = Selection(table, roles, truth, used, centre, spread)
    if roles.standardise:
        points = selection.placed(points)
    return assembled(selection, points)


def assembled(selection: Selection, points: Floats) -> Dataset:
    """Make a data set of a selection's points, with their weights and classes, and notes on what was left out."""
    table = selection.table
    weights = weights_of(table, selection.roles, selection.used)
    labels, centroids = _known_clusters(selection)
    if labels is not None:
        labels = _without_empty_classes(labels, weights)
        centroids = class_means(points, labels, weights)
    return Dataset(
        points=points,
        weights=weights,
        labels=labels,
        centroids=centroids,
        k=None if centroids is None else len(centroids),
        columns=tuple(selection.roles.features),
        skipped=tuple(table.lines[~selection.used].tolist()),
        notes=_notes(selection),
        _origin=selection,
    )


def check_features(table: Table, roles: Roles) -> None:
    """Raise a ValueError that says what each column is, if none is a feature."""
    if not roles.features:
        reasons = listed([f"“{column.name}” is {describe_role(table, roles, column)}" for column in table.columns])
        raise ValueError(f"no column is a feature: {reasons}. Name the columns to cluster as features")


def weights_of(table: Table, roles: Roles, used: np.ndarray) -> Floats | None:
    """Return the checked weights of the rows that are used, or None if all count alike."""
    counts = None if table.counts is None else table.counts[used]
    if roles.weight is None:
        return counts
    weights = numbers_of(table.column(roles.weight))[used]
    if weights.min() < 0 or not weights.any():
        where = f"{table.line} {table.lines[used][weights.argmin()]} has {weights.min():g}"
        raise ValueError(f"the weights of “{roles.weight}” must not be negative or all 0, but {where}")
    return weights if counts is None else weights * counts


def rescaled(data: Dataset, standardise: bool) -> Dataset:
    """Return a data set of the same rows of its table, standardised or in their own units."""
    old: Selection = origin_of(data)
    values = old.table.numbers(old.roles.features, old.used)
    centre, spread = _scaling(values, standardise)
    new = replace(old, roles=old.roles._replace(standardise=standardise), centre=centre, spread=spread)
    centroids = None
    if data.centroids is not None:
        centroids = (data.centroids * old.spread + old.centre - centre) / spread
    return replace(data, points=(values - centre) / spread, centroids=centroids, _origin=new)


def dominant(data: Dataset) -> int | None:
    """Find a column whose unit is so small that it outweighs the others, and return its index."""
    spreads = data.points[:_SPREAD_SAMPLE].std(axis=0)
    relative = np.sort(spreads[spreads > 0] / (spreads.max() or 1))
    if len(relative) < 2:
        return None
    dwarfs_typical_column = np.median(relative[:-1]) <= 1 / 5
    has_third_of_variance = relative @ relative <= 3
    return int(spreads.argmax()) if dwarfs_typical_column and has_third_of_variance else None


def _needed_columns(table: Table, roles: Roles) -> list[Column]:
    """Return the columns in which a point must have a number."""
    names = [*roles.features, roles.weight] if roles.weight else roles.features
    return [table.column(name) for name in names]


def _scaling(points: Floats, standardise: bool) -> tuple[Floats, Floats]:
    """Return each column's centre and spread. A constant column is standardised to exactly 0."""
    if not standardise:
        return np.zeros(points.shape[1]), np.ones(points.shape[1])
    varies = np.ptp(points, axis=0) > 0
    centre = np.where(varies, points.mean(axis=0), points[0])
    spread = np.where(varies, points.std(axis=0), 1)
    return centre, spread


def _known_clusters(selection: Selection) -> tuple[Ints | None, Floats | None]:
    """Return the points' labels or the true centroids, whichever is known. A second file overrules a column."""
    table = selection.table
    labels = None
    if selection.roles.label is not None:
        labels = class_labels(table.column(selection.roles.label))[selection.used]
    if selection.truth is None:
        return labels, None
    labels = true_labels(selection.truth, table, selection.used)
    if labels is not None:
        return labels, None
    return None, selection.placed(true_centroids(selection.truth, table, selection.roles))


def _without_empty_classes(labels: Ints, weights: Floats | None) -> Ints:
    """Number the classes anew, without those whose rows were all skipped or weigh nothing."""
    is_present = np.bincount(labels + 1, weights)[1:] > 0
    count = np.count_nonzero(is_present)
    if not 0 < count <= limits.CLUSTERS:
        raise ValueError(f"its labels have {count:,} classes, and must have from 1 to {limits.CLUSTERS:,}")
    new_labels = np.where(is_present, np.cumsum(is_present) - 1, -1)
    new_labels = np.append(new_labels, -1).astype(np.int32)  # the label −1 picks this last entry
    return new_labels[labels]


def _notes(selection: Selection) -> tuple[str, ...]:
    table = selection.table
    notes = [*table.notes, *skipped_notes(table, selection.used, selection.cause)]
    features = set(selection.roles.features)
    unused = [column for column in table.columns if column.name not in features]
    if unused:
        descriptions = [f"“{column.name}” ({describe_role(table, selection.roles, column)})" for column in unused]
        notes.append(f"{UNUSED}: {listed(descriptions)}.")
    return tuple(notes)
