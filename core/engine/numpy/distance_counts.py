"""The textbook's assignments, with their counts of distances."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import nearest, squares


def assign(points: Floats, centroids: Floats, active: Ints, labels: Ints, errors: Floats) -> int:
    moved = np.isin(labels, active)
    own = squares(points, centroids[labels])
    lost = own > errors  # and so meet every centroid
    count = moved.sum() + lost.sum() * (len(centroids) - 1) + (~lost * (len(active) - moved)).sum()
    if len(active):
        rivals = active[nearest(points, centroids[active])]
        theirs = squares(points, centroids[rivals])
        labels[:] = np.where((theirs < own) | ((theirs == own) & (rivals < labels)), rivals, labels)
    labels[lost] = nearest(points[lost], centroids)
    errors[:] = squares(points, centroids[labels])
    return int(count)


def update(points: Floats, weights: Floats, labels: Ints, centroids: Floats, active: Ints) -> int:
    masses = np.bincount(labels, weights, len(centroids))
    sums = [np.bincount(labels, weights * column, len(centroids)) for column in (points - centroids[labels]).T]
    shifts = np.column_stack(sums) / np.where(masses > 0, masses, 1)[:, None]
    moved = np.flatnonzero((np.abs(shifts) > 1e-13 * np.abs(centroids)).any(axis=1))
    centroids += shifts
    active[: len(moved)] = moved
    return len(moved)
