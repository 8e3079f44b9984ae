"""Whatever a user has, as a prepared data set."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from ...core import validation
from ...datasets import Dataset
from ...datasets.dataset import class_means, files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.readers.data_frames import from_array, from_columns, is_frame
from ...datasets.readers.formats import blaming
from ...datasets.reading import OpenedTable, ReadOptions, open_input, warn_of_skipped_rows, with_roles
from ...datasets.tables.choices import Choices
from ...datasets.tables.selection import Roles, Selection, assembled
from ...datasets.tables.table import Table
from .preparation.dataset import Prepared, prepared
from .preparation.options import NAMES, Options


def prepare(data: Any, **options: Any) -> Dataset:
    """Prepare a table as `explorer.cluster` does, for any algorithm to run on.

    Args:
        data: A file, a DataFrame, a `Dataset` or an array.
        options: `standardise`, `logarithm`, `cap`, `damp`, `fill` and `distance`, and those of `datasets.read`.

    Returns:
        The prepared points. A picture's are left as they are.

    Raises:
        ValueError: If the data cannot be read, or have nothing to cluster.
    """
    wishes = Options(**{name: options.pop(name) for name in NAMES if name in options})
    if isinstance(data, Dataset):
        if options:
            raise ValueError(f"a Dataset has been read already, and has no {min(options)} to choose")
        if isinstance(origin_of(data), Prepared) and not wishes.changed():
            return data
        return _prepared_points(data, wishes) if _has_replaced_facts(data) else prepared_again(data, wishes)

    opened = _open(data, options)
    if isinstance(opened, Dataset):
        if isinstance(origin_of(opened), ImagePoints) and wishes.changed():
            raise ValueError("a picture has no columns or truth to choose")
        return opened
    with blaming(opened.name):
        points = prepared(opened.table, opened.roles, opened.truth, wishes)
    warn_of_skipped_rows(points)
    return traced(points, origin_of(points), opened.files)


def _open(data: Any, options: dict[str, Any]) -> OpenedTable | Dataset:
    """Read a file, a frame, a series or an array as a table."""
    is_series = hasattr(data, "to_frame") and not hasattr(type(data), "columns")
    if is_series:
        data = data.to_frame()
    if is_table(data):
        return open_input(data, ReadOptions(**options))

    table = array_table(data, ReadOptions(**options).choices(is_file=False), prefix="x")
    if not options.keys() & {"label", "weight"}:  # an array has no IDs or classes to leave out
        options = {"features": [column.name for column in table.columns], "label": None} | options
    return with_roles("the array", table, ReadOptions(**options))


def is_table(data: Any) -> bool:
    """Whether `read` takes it."""
    is_pair = isinstance(data, tuple) and all(isinstance(one, str | os.PathLike) for one in data)
    return isinstance(data, str | os.PathLike) or is_pair or is_frame(data)


def array_table(data: Any, choices: Choices, prefix: str = "") -> Table:
    """Make a table of an array, or of nested lists. With a prefix, its columns are named x1, x2 and so on."""
    try:
        return from_array(np.asarray(data), choices, first=0, prefix=prefix)
    except ValueError as error:
        raise ValueError(f"the data must be a file, a DataFrame, a Dataset or an array: {error}") from None


def prepared_again(data: Dataset, options: Options) -> Dataset:
    """The table of a data set, prepared with these options. Bare points are taken as a table."""
    origin = origin_of(data)
    if isinstance(origin, ImagePoints):
        return data
    if not isinstance(origin, Selection) or not _is_intact(data, origin):
        return _prepared_points(data, options)
    if origin.roles.standardise and options.standardise is None:
        options = replace(options, standardise=True)
    found = prepared(origin.table, origin.roles._replace(standardise=False), origin.truth, options)
    return traced(found, origin_of(found), files_of(data))


def _is_intact(data: Dataset, origin: Selection) -> bool:
    """Whether the points and weights are still those of their table. A program may have replaced them."""
    if (data.weights is None) != (origin.roles.weight is None):
        return False
    return np.array_equal(data.points, origin.placed(origin.values()))


def _has_replaced_facts(data: Dataset) -> bool:
    """Whether a program has put weights, classes or true centroids in place of those that the table gives."""
    origin = origin_of(data)
    if not isinstance(origin, Selection) or not _is_intact(data, origin):
        return False
    own = assembled(origin, data.points)
    pairs = (data.weights, own.weights), (data.labels, own.labels), (data.centroids, own.centroids)
    return not all(_are_alike(given, read) for given, read in pairs)


def _are_alike(a: np.ndarray | None, b: np.ndarray | None) -> bool:
    if a is None or b is None:
        return a is b
    return np.shape(a) == b.shape and np.allclose(a, b, rtol=1e-9, atol=1e-12 * np.abs(b).max())


def _prepared_points(data: Dataset, options: Options) -> Dataset:
    points = validation.table("points", data.points)
    names = [*(data.columns or default_columns(points.shape[1]))]
    columns = dict(zip(names, points.T))
    weight = None
    weights = validation.weights(data.weights, len(points))
    if weights is not None:
        weight = "weight" if "weight" not in columns else "weight of the row"
        columns[weight] = weights
    table = from_columns(columns, first=0)
    features = [column.name for column in table.columns[: len(names)]]
    found = prepared(table, Roles(features, None, weight), None, options)

    centroids = data.centroids
    if centroids is not None and not origin_of(found).preparation.changes_nothing:
        centroids = origin_of(found).placed(validation.centroids("truth", centroids, points.shape[1]))
    elif centroids is None and data.labels is not None:
        centroids = class_means(found.points, data.labels, weights)
    return replace(found, labels=data.labels, centroids=centroids, k=data.k, notes=data.notes)


def default_columns(d: int) -> list[str]:
    """The names of columns that have none."""
    return [*"xy"[:d]] if d <= 2 else [f"x{i + 1}" for i in range(d)]
