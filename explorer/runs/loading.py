"""Where sources come from: a program, the catalogue, or a drawing."""

import os
from dataclasses import replace
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core import validation
from ...datasets import Dataset, load, read
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.builtin.downloads import Progress
from ...datasets.dataset import files_of, labelled, origin_of, traced
from ...datasets.readers.data_frames import is_frame
from ...datasets.tables.selection import Roles, Selection, dataset, rescaled
from ...datasets.tables.table import place_of
from ...datasets.tables.typed_columns import from_columns
from ..analysis.inputs import prepare, prepared_again
from .source import DRAWING, OWN, Source

DRAWING_K = 3  # for a drawing that has no true clusters


def given(data: Dataset | ArrayLike, weights: ArrayLike | None = None, truth: ArrayLike | None = None) -> Source:
    """Make a source of what a program passes: a data set, a frame or an array."""
    if isinstance(data, Dataset):
        return from_dataset(data, weights, truth)
    if is_frame(data):
        return from_dataset(read(data), weights, truth)
    return from_dataset(Dataset(points=validation.table("points", data)), weights, truth)


def from_dataset(data: Dataset, weights: ArrayLike | None = None, truth: ArrayLike | None = None) -> Source:
    """Make a source of a checked copy of a data set. `weights` and `truth` take the place of its own."""
    points = validation.table("points", data.points).copy()
    checked_weights = validation.weights(data.weights if weights is None else weights, len(points))
    if checked_weights is not None:
        checked_weights = checked_weights.copy()
    if weights is not None:
        data = _without_weight_column(data)

    if truth is None:
        truth = data.centroids
    centroids = None if truth is None else validation.centroids("truth", truth, points.shape[1])
    k = data.k if centroids is None else len(centroids)

    data = replace(data, points=points, weights=checked_weights, centroids=centroids, k=k)
    files = files_of(data)
    title = files[0].name if files else "Your data"
    return Source.own(data, title)


def _without_weight_column(data: Dataset) -> Dataset:
    """Forget which column of their table the data took their weights from."""
    origin = origin_of(data)
    if not isinstance(origin, Selection):
        return data
    roles = origin.roles._replace(weight=None)
    return traced(data, replace(origin, roles=roles), files_of(data))


def chosen(
    data: Any, weights: Any, truth: Any, standardise: bool | None, features: Any, has_start: bool = False
) -> dict[str, Any]:
    """Return the settings that show the data that a program passes.

    Args:
        data: Points, a frame, a `Dataset`, a file, a name of the catalogue, or None for the usual set.
        weights: One for each point, shape (n,), or None.
        truth: The true centroids, shape (k, d), or None.
        standardise: Whether to give the columns equal scales. With None, a table is prepared as it needs.
        features: The columns to use, by name or number, or None for all.
        has_start: Whether the program has given centroids to start from.

    Raises:
        ValueError: If the data cannot be read, or the other arguments do not fit them.
    """
    # Weights and centroids that come apart from a table fit only its rows as they are.
    may_prepare = standardise is None and weights is None and truth is None and not has_start
    standardise = False if standardise is None else validation.flag("standardise", standardise)
    has_extras = weights is not None or truth is not None or features is not None
    if data is None and has_extras:
        raise ValueError("weights, truth and features need the points that they belong to")

    if data is None or (isinstance(data, str) and is_a_name(data)):
        name = "blobs" if data is None else data.lower()
        if not has_extras and _catalogue_offers(name, standardise):
            return {"data": name, "standardise": standardise}
        data = load(name)

    if isinstance(data, str | os.PathLike) or (is_frame(data) and not isinstance(data, Dataset)):
        open_table = prepare if may_prepare else read
        source = given(open_table(data, features=features), weights, truth)
    else:
        source = given(data, weights, truth)
        if features is not None:
            source = _with_features(source, features)
    if standardise:
        source = standardised(source)
    return {"data": OWN, "own": source}


def _catalogue_offers(name: str, standardise: bool) -> bool:
    if name not in ENTRIES:
        return False
    return not standardise or "standardise" in ENTRIES[name].options


def _with_features(source: Source, features: Any) -> Source:
    """Make a source of some columns of another."""
    data = source.data
    columns = [place_of(feature, source.columns) for feature in np.atleast_1d(features).tolist()]
    narrowed = replace(
        data,
        points=data.points[:, columns],
        centroids=None if data.centroids is None else data.centroids[:, columns],
        columns=tuple(source.columns[column] for column in columns),
    )
    origin = source.selection
    if not origin or source.prepared:  # whose coordinates are not its table's columns
        return given(traced(narrowed, None, ()))
    roles = origin.roles._replace(features=[origin.roles.features[column] for column in columns])
    same_rows = replace(origin, roles=roles, centre=origin.centre[columns], spread=origin.spread[columns])
    return given(traced(narrowed, same_rows, files_of(data)))


def standardised(source: Source, wanted: bool = True) -> Source:
    """Return a user's data with equal scales, or if that is not `wanted`, in their own units."""
    data = source.data
    if source.prepared:
        return switched(source, "standardise", wanted)
    if not source.selection:  # bare points become a table, which remembers their units
        columns = from_columns(dict(zip(source.columns, data.points.T)), first=0)
        table = dataset(columns, Roles([column.name for column in columns.columns]))
        data = traced(replace(data, columns=table.columns), origin_of(table), ())
    return Source.own(rescaled(data, wanted), source.title)


def switched(source: Source, option: str, on: bool) -> Source:
    """Return prepared data, with one decision of their preparation made the other way."""
    if not source.prepared:
        raise ValueError("these data have no preparation to change")
    data = prepared_again(source.data, source.prepared.switched(option, on))
    return Source.own(data, source.title)


def named(name: str | os.PathLike[str]) -> Source:
    """Open a set of the catalogue, or else a file.

    This is for programs and the command line. Never pass it a visitor's text, which could name any file.
    """
    if is_a_name(name):
        return from_catalogue(str(name).lower())
    return given(read(name))


def is_a_name(name: str | os.PathLike[str]) -> bool:
    """Tell whether this is meant as a name of the catalogue, even a misspelt one, and not as a file."""
    if not isinstance(name, str):
        return False
    if name.lower() in ENTRIES:
        return True
    return not os.path.exists(name) and "." not in name


def from_catalogue(name: str, progress: Progress | None = None, **options: Any) -> Source:
    """Return a set of the catalogue. Visitors who ask for the same one share it, and it is loaded once.

    Args:
        name: Its name in the catalogue.
        progress: What to tell how far a download has come.
        options: Its options of `datasets.load`.
    """
    options = {option: value for option, value in options.items() if value != ENTRIES[name].options[option]}
    slot = _slot_for(name, *options.items())
    with slot.lock:
        if slot.source is None:
            slot.source = Source(load(name, progress=progress, **options), name, options=options)
        return slot.source


class _SourceSlot:
    """The place of one source in the cache. Whoever comes first fills it, while the others wait at its lock."""

    def __init__(self) -> None:
        self.source: Source | None = None
        self.lock = Lock()


@lru_cache(maxsize=8)
def _slot_for(*key: Any) -> _SourceSlot:
    return _SourceSlot()


@lru_cache(maxsize=8)
def from_drawing(dots: tuple[tuple[float, float, int], ...]) -> Source:
    """Make a source of a drawing. Each dot is x, y and its brush, and two brushes or more are true clusters."""
    table = validation.table("the drawing", dots, 3)
    brushes, labels = np.unique(table[:, 2], return_inverse=True)
    points = table[:, :2].copy()
    data = labelled(points, labels.astype(np.int32)) if len(brushes) > 1 else Dataset(points=points, k=DRAWING_K)
    return Source.own(data, "Your drawing", DRAWING)
