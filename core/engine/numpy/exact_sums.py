"""Sums of weights and weighted coordinates that never round, as in `../lloyd/exact_sums.py`.

Limbs and sums have the shape (point or cluster, axis + 1, limb). The weight comes after the last axis.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..common import rounding_offsets


def cut_into_limbs(points: Floats, weights: Floats) -> Floats:
    """Cut each point's weighted coordinates, and its weight, into pieces that add up exactly."""
    rest = weights[:, None] * np.column_stack([points, np.ones(len(points))])
    largest = max(np.abs(points).max(), 1.0) * weights.max()
    limbs = []
    for offset in rounding_offsets(largest, len(points)):
        limb = rest + offset - offset
        limbs.append(limb)
        rest = rest - limb
        if not rest.any():
            break
    return np.ascontiguousarray(np.stack(limbs, axis=2))


def add_up(limbs: Floats, labels: Ints, k: int) -> Floats:
    """Add up the points' limbs by cluster."""
    width = limbs.shape[1] * limbs.shape[2]
    slots = labels[:, None] * width + np.arange(width)
    sums = np.bincount(slots.ravel(), limbs.ravel(), k * width)
    return sums.astype(float).reshape(k, *limbs.shape[1:])


def transfer(sums: Floats, limbs: Floats, old_labels: Ints, labels: Ints) -> Floats:
    """Return the sums after the points whose labels differ have changed clusters."""
    moved = np.flatnonzero(labels != old_labels)
    moved_limbs = limbs.take(moved, axis=0)
    leaving = add_up(moved_limbs, old_labels[moved], len(sums))
    arriving = add_up(moved_limbs, labels[moved], len(sums))
    return sums - leaving + arriving


def means(sums: Floats, centroids: Floats) -> Floats:
    """Return each cluster's mean. One without weight keeps its centroid."""
    totals = np.zeros(sums.shape[:2])
    for limb in reversed(range(sums.shape[2])):  # the finest first
        totals += sums[..., limb]
    has_weight = totals[:, -1] > 0
    result = centroids.copy()
    result[has_weight] = totals[has_weight, :-1] / totals[has_weight, -1:]
    return result
