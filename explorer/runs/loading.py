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
from ...datasets.readers.data_frames import from_columns, is_frame
from ...datasets.tables.selection import Roles, Selection, dataset, rescaled
from ...datasets.tables.table import place_of
from ..analysis.inputs import prepare, prepared_again
from .source import DRAWING, OWN, Source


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
    masses = validation.weights(data.weights if weights is None else weights, len(points))
    if weights is not None and isinstance(origin := origin_of(data), Selection):
        data = traced(data, replace(origin, roles=origin.roles._replace(weight=None)), files_of(data))
    truth = data.centroids if truth is None else truth
    centroids = None if truth is None else validation.centroids("truth", truth, points.shape[1])
    k = data.k if centroids is None else len(centroids)
    data = replace(data, points=points, weights=None if masses is None else masses.copy(), centroids=centroids, k=k)
    return Source.own(data, files_of(data)[0].name if files_of(data) else "Your data")


def chosen(
    data: Any, weights: Any, truth: Any, standardise: bool | None, features: Any, has_start: bool = False
) -> dict[str, Any]:
    """The settings that show what a program passes. `has_start` says that it has given centroids to start from."""
    # Weights and centroids that come apart from a table fit only its rows as they are.
    prepares = standardise is None and weights is None and truth is None and not has_start
    standardise = standardise is not None and validation.flag("standardise", standardise)
    plain = weights is None and truth is None and features is None
    if data is None and not plain:
        raise ValueError("weights, truth and features need the points that they belong to")
    if data is None or (isinstance(data, str) and is_a_name(data)):
        name = "blobs" if data is None else data.lower()
        if name in ENTRIES and plain and (not standardise or "standardise" in ENTRIES[name].options):
            return {"data": name, "standardise": standardise}
        data = load(name)
    if isinstance(data, str | os.PathLike) or (is_frame(data) and not isinstance(data, Dataset)):
        data = (prepare if prepares else read)(data, features=features)
        features = None
    source = given(data, weights, truth)
    if features is not None:
        whole = source.data
        picked = [place_of(name, source.columns) for name in np.atleast_1d(features).tolist()]
        centroids = None if whole.centroids is None else whole.centroids[:, picked]
        kept = {
            "points": whole.points[:, picked],
            "centroids": centroids,
            "columns": tuple(source.columns[i] for i in picked),
        }
        source = given(traced(replace(whole, **kept), None, ()))
    return {"data": OWN, "own": standardised(source) if standardise else source}


def standardised(source: Source, wanted: bool = True) -> Source:
    """Own data, with equal scales or in their own units. Bare points become a table, which remembers their units."""
    data = source.data
    if source.prepared:
        return switched(source, "standardise", wanted)
    if not source.selection:
        columns = from_columns(dict(zip(source.columns, data.points.T)), first=0)
        table = dataset(columns, Roles([column.name for column in columns.columns]))
        data = traced(replace(data, columns=table.columns), origin_of(table), ())
    return Source.own(rescaled(data, wanted), source.title)


def switched(source: Source, option: str, on: bool) -> Source:
    """Prepared data, with one decision of their preparation made the other way."""
    if not source.prepared:
        raise ValueError("these data have no preparation to change")
    return Source.own(prepared_again(source.data, source.prepared.switched(option, on)), source.title)


def named(name: str | os.PathLike[str]) -> Source:
    """A set of the catalogue, or else a file. Only for programs and the command line: never for a visitor's text."""
    return from_catalogue(str(name).lower()) if is_a_name(name) else given(read(name))


def is_a_name(name: str | os.PathLike[str]) -> bool:
    return isinstance(name, str) and (name.lower() in ENTRIES or not (os.path.exists(name) or "." in name))


def from_catalogue(name: str, progress: Progress | None = None, **options: Any) -> Source:
    options = {option: value for option, value in options.items() if value != ENTRIES[name].options[option]}
    shelf, lock = _shelf(name, *options.items())
    with lock:
        if not shelf:
            shelf.append(Source(load(name, progress=progress, **options), name, options=options))
    return shelf[0]


@lru_cache(maxsize=8)
def _shelf(*key: Any) -> tuple[list[Source], Any]:
    return [], Lock()


@lru_cache(maxsize=8)
def from_drawing(dots: tuple[tuple[float, float, int], ...]) -> Source:
    """Each dot is x, y and its brush. Two brushes or more are true clusters."""
    table = validation.table("the drawing", dots, 3)
    brushes, labels = np.unique(table[:, 2], return_inverse=True)
    points = table[:, :2].copy()
    data = labelled(points, labels.astype(np.int32)) if len(brushes) > 1 else Dataset(points=points, k=3)
    return Source.own(data, "Your drawing", DRAWING)
