"""For a few points, the arithmetic of a step."""

from typing import Any

import numpy as np

from ..runs.moment import Moment
from ..runs.source import Source
from .frames import Worksheet

MAX_POINTS = 30


def _written(values: Any) -> str:
    return ", ".join(
        f"{value:.2f}".rstrip("0").rstrip(".") if 1 <= abs(value) < 1e9 else f"{value:.3g}"
        for value in np.atleast_1d(values)
    )


def worksheet(source: Source, moment: Moment, relabels: bool) -> Worksheet | None:
    data, step = source.data, moment.step
    if source.n > MAX_POINTS:
        return None
    labels = moment.labels(step)
    weights = np.ones(source.n) if data.weights is None else data.weights
    squares = ((data.points[:, None] - step.centroids) ** 2).sum(axis=2)
    changed = moment.changed if relabels else np.zeros(len(labels), bool)
    members = [labels == j for j in range(len(step.centroids))]
    sse, total, mse = map(_written, (step.sse, weights.sum(), step.nmse))
    columns = ", ".join(source.columns) if source.d <= 4 else "Coordinates"
    return Worksheet(
        columns=columns if source.preparation.changes_nothing else f"{columns} (scaled)",
        weights=None if data.weights is None else [_written(weight) for weight in weights],
        points=[_written(point[:4]) + ", …" * (len(point) > 4) for point in data.points],
        squares=[[_written(square) for square in row] for row in squares],
        labels=labels.tolist(),
        nearest=squares.argmin(axis=1).tolist(),
        changed=changed.tolist(),
        clusters=[
            (
                _written(centroid[:4]),
                _written(np.average(data.points[own], 0, weights[own])[:4]) if weights[own].any() else "no points",
                _written(weights[own] @ squares[own, j]),
            )
            for j, (centroid, own) in enumerate(zip(step.centroids, members))
        ],
        sum=f"SSE = {sse}, and MSE = {sse} / ({total} × {source.d}) = {mse}",
    )
