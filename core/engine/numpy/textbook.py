"""The textbook's k-means, with the counts of distances that its loops would take: `interface.TextbookKMeans`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import STANDSTILL
from .distances import nearer_labels, nearest, squares


def assign(points: Floats, centroids: Floats, active: Ints, labels: Ints, errors: Floats) -> int:
    own_moved = np.isin(labels, active)
    own_squares = squares(points, centroids[labels])
    left_behind = own_squares > errors  # and so they meet every centroid
    rivals_met = np.where(left_behind, len(centroids) - 1, len(active) - own_moved)
    if len(active):
        rivals = active[nearest(points, centroids[active])]
        labels[:] = nearer_labels(labels, own_squares, rivals, squares(points, centroids[rivals]))
    labels[left_behind] = nearest(points[left_behind], centroids)
    errors[:] = squares(points, centroids[labels])
    return int(own_moved.sum() + rivals_met.sum())


def update(points: Floats, weights: Floats, labels: Ints, centroids: Floats, active: Ints) -> int:
    k = len(centroids)
    masses = np.bincount(labels, weights, k)
    offsets = points - centroids[labels]
    sums = np.column_stack([np.bincount(labels, weights * column, k) for column in offsets.T])
    shifts = sums / np.where(masses > 0, masses, 1)[:, None]
    moved = np.flatnonzero((np.abs(shifts) > STANDSTILL * np.abs(centroids)).any(axis=1))
    centroids += shifts
    active[: len(moved)] = moved
    return len(moved)
