"""The arithmetic of ball k-means."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import blocks, squares

EUCLIDEAN, SQUARED, MANHATTAN, COSINE = range(4)


def _distance(a: Floats, b: Floats, metric: int) -> Floats:
    def total(terms: Floats) -> Floats:
        return np.cumsum(terms, axis=-1)[..., -1]  # which keeps their order

    if metric == COSINE:
        lengths = np.sqrt(total(a * a)) * np.sqrt(total(b * b))
        return np.maximum(1 - total(a * b) / np.where(lengths > 0, lengths, 1), 0)
    return (
        total(np.abs(a - b)) if metric == MANHATTAN else squares(a, b) if metric == SQUARED else np.sqrt(squares(a, b))
    )


def _table(points: Floats, centroids: Floats, metric: int, table: Floats) -> None:
    table[:] = _distance(points[:, None], centroids, metric)


def _nearest(points: Floats, centroids: Floats, metric: int, labels: Ints) -> None:
    for some in blocks(len(points), centroids.size):
        labels[some] = _distance(points[some, None], centroids, max(metric, SQUARED)).argmin(axis=1)


def _nearest_other(sites: Floats, metric: int, gaps: Floats) -> None:
    for i, site in enumerate(sites):
        gaps[i] = np.delete(_distance(sites, site, metric), i).min(initial=np.inf)


def _own(points: Floats, sites: Floats, labels: Ints, metric: int, result: Floats) -> None:
    result[:] = _distance(points, sites[labels], metric)


def _average(points: Floats, weights: Floats, labels: Ints, sites: Floats, means: Floats, totals: Floats) -> None:
    totals[:] = np.bincount(labels, weights, len(sites))
    offsets = [np.bincount(labels, weights * column, len(sites)) for column in (points - sites[labels]).T]
    means[:] = sites + np.column_stack(offsets) / np.where(totals > 0, totals, 1)[:, None]
