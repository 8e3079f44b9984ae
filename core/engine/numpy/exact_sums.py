"""Means from exact sums."""

from ...arrays import Floats


def move_to_means(sums: Floats, centroids: Floats) -> None:
    totals = sum((sums[..., limb] for limb in reversed(range(sums.shape[2]))), 0 * sums[..., 0])
    filled = totals[:, -1] > 0
    centroids[filled] = totals[filled, :-1] / totals[filled, -1:]
