"""The textbook's k-means, which counts its distances: `interface.TextbookKMeans`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import STANDSTILL
from .full_search import square_between
from .jit import kernel


@kernel
def assign(points: Floats, centroids: Floats, active: Ints, labels: Ints, errors: Floats) -> int:
    count = 0
    moved = np.zeros(len(centroids), np.int32)
    for j in active:
        moved[j] = 1
    for i in range(len(points)):
        old_label = labels[i]
        old_error = errors[i]
        if moved[old_label]:
            errors[i] = square_between(points, i, centroids, old_label)
            count += 1
        meets_all = errors[i] > old_error
        rivals = len(centroids) if meets_all else len(active)
        for rival in range(rivals):
            j = rival if meets_all else active[rival]
            if j != old_label:
                square = square_between(points, i, centroids, j)
                count += 1
                if square < errors[i] or (square == errors[i] and j < labels[i]):
                    labels[i] = j
                    errors[i] = square
    return count


@kernel
def update(points: Floats, weights: Floats, labels: Ints, centroids: Floats, active: Ints) -> int:
    k, d = centroids.shape
    sums = np.zeros((k, d))  # of the offsets from the centroids
    masses = np.zeros(k)
    for i in range(len(points)):
        masses[labels[i]] += weights[i]
        for axis in range(d):
            sums[labels[i], axis] += weights[i] * (points[i, axis] - centroids[labels[i], axis])
    count = 0
    for j in range(k):
        if masses[j] == 0:
            continue
        moved = False
        for axis in range(d):
            shift = sums[j, axis] / masses[j]
            if abs(shift) > STANDSTILL * abs(centroids[j, axis]):
                moved = True
            centroids[j, axis] += shift
        if moved:
            active[count] = j
            count += 1
    return count
