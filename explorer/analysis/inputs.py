"""Whatever a user has, as a prepared data set."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from ...core import validation
from ...datasets import Dataset
from ...datasets.dataset import class_means, files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.readers.arrays import from_array
from ...datasets.readers.data_frames import is_frame
from ...datasets.readers.formats import blaming
from ...datasets.reading import OpenedTable, ReadOptions, open_input, warn_of_skipped_rows, with_roles
from ...datasets.tables.choices import Choices
from ...datasets.tables.selection import Roles, Selection, assembled
from ...datasets.tables.table import Table
from ...datasets.tables.typed_columns import from_columns
from .preparation.dataset import Prepared, prepare_table
from .preparation.options import OPTION_NAMES, Options


def prepare(data: Any, **options: Any) -> Dataset:
    """Prepare a table as `explorer.cluster` does, for any algorithm to run on.

    Args:
        data: The path of a file, a DataFrame, a `Dataset`, or an array of shape (n, d).
        **options: Those of `datasets.read`, unless `data` is a `Dataset`; and these, which overrule the preparation.
            standardise: True for plain z-scores, or False for the values as they are. By default the columns are
                scaled unless they share a unit.
            logarithm: Whether a long tail is evened out. By default it is, if the table itself calls for scaling.
            cap: Whether an extreme value counts as the nearest ordinary one. By default it does, unless
                `standardise` is False or is left open with cosine distance.
            damp: Whether a column of noise counts a quarter as much, as it does by default.
            fill: Whether gaps are filled from similar rows, as they are by default. Or else their rows are skipped.
            distance: "euclidean", or "cosine" to compare rows by their direction alone.

    Returns:
        A data set whose `points` are prepared, with a row for each row that is not skipped. A category has a column
        for each of its values. A picture's points are left as they are.

    Raises:
        ValueError: If the data cannot be read or have nothing to cluster, or an option does not fit them.
        OSError: If a file cannot be opened.
    """
    wishes = Options(**{name: value for name, value in options.items() if name in OPTION_NAMES})
    read_options = {name: value for name, value in options.items() if name not in OPTION_NAMES}
    if isinstance(data, Dataset):
        if read_options:
            raise ValueError(f"a Dataset has been read already, and has no {min(read_options)} to choose")
        if isinstance(origin_of(data), Prepared) and not wishes.changed():
            return data
        if _has_replaced_facts(data):
            return _prepare_bare_points(data, wishes)
        return prepared_again(data, wishes)

    opened = _open(data, read_options)
    if isinstance(opened, Dataset):
        if isinstance(origin_of(opened), ImagePoints) and wishes.changed():
            raise ValueError("a picture has no columns or truth to choose")
        return opened
    with blaming(opened.name):
        result = prepare_table(opened.table, opened.roles, opened.truth, wishes)
    warn_of_skipped_rows(result)
    return traced(result, origin_of(result), opened.files)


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
    """Tell whether `datasets.read` takes the data: a path, a pair of paths, or a frame."""
    is_pair = isinstance(data, tuple) and all(isinstance(item, str | os.PathLike) for item in data)
    return isinstance(data, str | os.PathLike) or is_pair or is_frame(data)


def array_table(data: Any, choices: Choices, prefix: str = "") -> Table:
    """Make a table of an array, or of nested lists. With a prefix, its columns are named x1, x2 and so on."""
    try:
        return from_array(np.asarray(data), choices, first=0, prefix=prefix)
    except ValueError as error:
        raise ValueError(f"the data must be a file, a DataFrame, a Dataset or an array: {error}") from None


def prepared_again(data: Dataset, options: Options) -> Dataset:
    """Prepare the table of a data set with these options. Bare points are taken as a table, and a picture stays."""
    origin = origin_of(data)
    if isinstance(origin, ImagePoints):
        return data
    if not isinstance(origin, Selection) or not _is_intact(data, origin):
        return _prepare_bare_points(data, options)
    if origin.roles.standardise and options.standardise is None:
        options = replace(options, standardise=True)
    result = prepare_table(origin.table, origin.roles._replace(standardise=False), origin.truth, options)
    return traced(result, origin_of(result), files_of(data))


def _is_intact(data: Dataset, origin: Selection) -> bool:
    """Tell whether the points and weights are still those of their table. A program may have replaced them."""
    if (data.weights is None) != (origin.roles.weight is None):
        return False
    return np.array_equal(data.points, origin.placed(origin.values()))


def _has_replaced_facts(data: Dataset) -> bool:
    """Tell whether a program has put weights, classes or true centroids in place of those that the table gives."""
    origin = origin_of(data)
    if not isinstance(origin, Selection) or not _is_intact(data, origin):
        return False
    as_read = assembled(origin, data.points)
    return not (
        _are_alike(data.weights, as_read.weights)
        and _are_alike(data.labels, as_read.labels)
        and _are_alike(data.centroids, as_read.centroids)
    )


def _are_alike(a: np.ndarray | None, b: np.ndarray | None) -> bool:
    if a is None or b is None:
        return a is b
    return np.shape(a) == b.shape and np.allclose(a, b, rtol=1e-9, atol=1e-12 * np.abs(b).max())


def _prepare_bare_points(data: Dataset, options: Options) -> Dataset:
    """Prepare a data set's points as a table of their own, and carry its classes and true centroids over."""
    points = validation.table("points", data.points)
    d = points.shape[1]
    names = list(data.columns or default_columns(d))
    columns = dict(zip(names, points.T))
    weight_column = None
    weights = validation.weights(data.weights, len(points))
    if weights is not None:
        weight_column = "weight of the row" if "weight" in columns else "weight"
        columns[weight_column] = weights
    table = from_columns(columns, first=0)
    features = [column.name for column in table.columns[: len(names)]]
    result = prepare_table(table, Roles(features, None, weight_column), None, options)

    origin = origin_of(result)
    centroids = data.centroids
    if centroids is not None and not origin.preparation.changes_nothing:
        centroids = origin.placed(validation.centroids("truth", centroids, d))
    elif centroids is None and data.labels is not None:
        centroids = class_means(result.points, data.labels, weights)
    return replace(result, labels=data.labels, centroids=centroids, k=data.k, notes=data.notes)


def default_columns(d: int) -> list[str]:
    """Name d columns that have no names: x and y, or else x1, x2 and so on."""
    if d <= 2:
        return ["x", "y"][:d]
    return [f"x{i + 1}" for i in range(d)]
