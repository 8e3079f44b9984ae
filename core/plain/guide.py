"""Choosing swaps that are likely to help."""

from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from .distances import squares
from .draws import TRIAL, draw, mix


def merge_costs(centroids: Floats, weights: Floats, costs: Floats) -> None:
    for a in np.flatnonzero(weights):
        (apart := squares(centroids, centroids[a]))[a] = np.inf
        np.minimum(costs, weights[a] * weights / (weights[a] + weights) * apart, out=costs)


def aim(flat: Any, rows: Any, seed: int, centroids: Floats, trial: int, pairs: Ints) -> None:
    def is_inside(cluster: int, row: int) -> bool:
        apart = squares(centroids, flat.points[row])
        return apart.argmin() == cluster and apart[cluster] > 0

    for i, pair in enumerate(pairs):
        pair[1] = draw(flat, rows, mix(mix(mix(seed, TRIAL), trial + i), 1), partial(is_inside, pair[1]))
