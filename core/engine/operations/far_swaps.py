"""Random swaps that favour the points which are served worst."""

import numpy as np

from ...arrays import Ints
from ..solution import Solution
from .draws import branch, uniforms

BRANCH_NUMBER = 2**32  # above the number of any round, each of which may branch the seed too


class FarSwaps:
    """Draws a point by its weight times its squared distance from its centroid, as k-means++ does.

    A handful of far rows can hold much of a real table's error, and an even draw would hardly ever land on one.
    """

    def __init__(self, seed: int, kept: Solution, last_trial: int) -> None:
        engine = kept.engine
        offsets = engine.given_points - kept.centroids[kept.labels()]
        errors = np.einsum("ij,ij->i", offsets, offsets) * engine.given_weights / engine.scale
        self._cumulative = np.cumsum(errors)
        self._places = engine.rows.places
        self._k = len(kept.centroids)
        self._draws = uniforms(branch(seed, BRANCH_NUMBER), last_trial + 1)

    def swaps(self, trial: int, count: int) -> Ints:
        """Draw the swaps of `count` trials, from number `trial` on. The centroids take turns.

        Returns:
            For each trial, a centroid and the place of a point, shape (count, 2).
        """
        trials = np.arange(trial, trial + count)
        rows = np.searchsorted(self._cumulative, self._draws[trials] * self._cumulative[-1], side="right")
        places = self._places[rows.clip(max=len(self._places) - 1)]
        return np.column_stack([trials % self._k, places]).astype(np.int32)
