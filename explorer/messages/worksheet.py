"""For a few points, the arithmetic of a step."""

import numpy as np

from ...core.arrays import Floats
from ..runs.moment import Moment
from ..runs.source import Source
from .frames import Worksheet

MAX_POINTS = 30
MAX_COORDINATES = 4  # that are written of a point


def worksheet(source: Source, moment: Moment, relabels: bool) -> Worksheet | None:
    """Write out a step's distances, labels and means. Return None for many points, or for a mixture.

    Args:
        source: The data.
        moment: The step.
        relabels: Whether to mark the points that have just changed cluster.
    """
    if source.n > MAX_POINTS or moment.step.covariances is not None:
        return None
    data = source.data
    step = moment.step
    labels = moment.labels(step)
    weights = np.ones(source.n) if data.weights is None else data.weights
    squares = ((data.points[:, None] - step.centroids) ** 2).sum(axis=2)
    changed = moment.changed if relabels else np.zeros(len(labels), bool)

    clusters = []
    for j, centroid in enumerate(step.centroids):
        members = labels == j
        mean = _write_mean(data.points[members], weights[members])
        error = weights[members] @ squares[members, j]
        clusters.append((_write_coordinates(centroid), mean, write_number(error)))

    sse = write_number(step.sse)
    return Worksheet(
        columns=_heading(source),
        weights=None if data.weights is None else _write_each(weights),
        points=[_write_point(point) for point in data.points],
        squares=[_write_each(row) for row in squares],
        labels=labels.tolist(),
        nearest=squares.argmin(axis=1).tolist(),
        changed=changed.tolist(),
        clusters=clusters,
        sum=f"SSE = {sse}, and MSE = {sse} / ({write_number(weights.sum())} × {source.d}) = {write_number(step.nmse)}",
    )


def _heading(source: Source) -> str:
    columns = ", ".join(source.columns) if source.d <= MAX_COORDINATES else "Coordinates"
    return columns if source.preparation.changes_nothing else f"{columns} (scaled)"


def write_number(value: float) -> str:
    """Write a number with up to two decimals, or a very small or large one to three digits."""
    if 1 <= abs(value) < 1e9:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{value:.3g}"


def _write_each(values: Floats) -> list[str]:
    return [write_number(value) for value in values]


def _write_coordinates(point: Floats) -> str:
    return ", ".join(_write_each(point[:MAX_COORDINATES]))


def _write_point(point: Floats) -> str:
    text = _write_coordinates(point)
    return f"{text}, …" if len(point) > MAX_COORDINATES else text


def _write_mean(points: Floats, weights: Floats) -> str:
    if not weights.any():
        return "no points"
    return _write_coordinates(np.average(points, axis=0, weights=weights))
