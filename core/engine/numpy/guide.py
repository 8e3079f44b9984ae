"""Choosing swaps that are likely to help."""

from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .distances import squares
from .draws import TRIAL, draw, mix


def merge_costs(centroids: Floats, weights: Floats, costs: Floats) -> None:
    (apart := squares(centroids[:, None], np.asfortranarray(centroids)))[np.diag_indices(len(centroids))] = np.nan
    partners = weights[(filled := weights > 0), None]
    np.fmin(costs, np.fmin.reduce(partners * weights / (partners + weights) * apart[filled]), out=costs)


def aim(flat: Any, rows: Any, seed: int, centroids: Floats, trial: int, pairs: Ints) -> None:
    def is_inside(cluster: int, row: int) -> bool:
        apart = np.cumsum((centroids - flat.points[row]) ** 2, axis=1)[:, -1]  # in the order of `squares`
        return apart.argmin() == cluster and apart[cluster] > 0

    for i, pair in enumerate(pairs):
        pair[1] = draw(flat, rows, mix(mix(mix(seed, TRIAL), trial + i), 1), partial(is_inside, pair[1]))
