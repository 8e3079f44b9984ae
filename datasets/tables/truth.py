"""A second table that gives the true clusters of the first, as a label for each row or as centroids."""

from functools import partial

import numpy as np

from ...core import validation
from ...core.arrays import Floats, Ints
from .. import limits
from .classes import class_labels, could_be_classes
from .roles import Roles, is_label, suggested
from .skipped_rows import cause_of_gap, numbers_of, skipped_notes, usable_rows
from .table import Column, Table


def true_labels(truth: Table, table: Table, used: np.ndarray) -> Ints | None:
    """Return the labels of the rows of `table` that are used, or None if `truth` is no list of labels.

    It may have a label for every row of data, or only for those that are used.
    """
    column = _label_column(truth)
    if column is None:
        return None
    if len(truth.lines) == used.sum():
        return class_labels(column)
    is_data = _data_rows(table)
    if len(truth.lines) == is_data.sum():
        return class_labels(column)[used[is_data]]
    return None


def true_centroids(truth: Table, table: Table, roles: Roles) -> Floats:
    """Return the centroids in `truth`, shape (k, d), in the units of `table`.

    Their columns go by name if they have the features' names, and otherwise by order.

    Raises:
        ValueError: If `truth` is not a list of such centroids.
    """
    truth_names = {column.name for column in truth.columns if column.named}
    names = roles.features if truth_names >= set(roles.features) else suggested(truth, label=None).features
    columns = [truth.column(name) for name in names]

    rows = len(truth.lines)
    if truth.label or len(columns) != len(roles.features) or rows > limits.CLUSTERS:
        labels = f"a label for each of the {_data_rows(table).sum():,} rows"
        centroids = f"up to {limits.CLUSTERS:,} centroids of {len(roles.features)} numbers"
        raise ValueError(f"the truth has {rows:,} rows of {len(columns)}, but needs {labels}, or {centroids}")
    if notes := skipped_notes(truth, usable_rows(truth, columns), partial(cause_of_gap, truth, columns)):
        incomplete = notes[0].replace("skipped", "not").rstrip(".")
        raise ValueError(f"every true centroid must be whole, but {incomplete}")
    return validation.table("truth", np.column_stack([numbers_of(column) for column in columns]))


def _label_column(truth: Table) -> Column | None:
    last = truth.columns[-1]
    if len(truth.columns) == 1:
        return last
    if named_like_labels := [column for column in truth.columns if is_label(truth, column)]:
        return named_like_labels[-1]  # in a file that we wrote, the last is our result
    if last.numbers is None and could_be_classes(truth, last):  # its name does not matter: it was given as the truth
        return last
    return None


def _data_rows(table: Table) -> np.ndarray:
    """Return a mask of the rows that a file of labels counts: also those with the wrong number of cells, not totals."""
    is_data = np.ones(len(table.lines), bool)
    is_data[[row for row, cause in table.faults.items() if "cells" not in cause]] = False
    return is_data
