"""Choosing swaps that are likely to help."""

import numpy as np

from ...arrays import Floats, Ints
from ..backend import BACKEND
from ..common import SSE, WEIGHT
from ..solution import Solution


class Guide:
    """Pairs the centroid that is cheapest to lose with the cluster that has the highest error.

    Each failure counts against both, so that the next best get their turn, until a swap with them is accepted.

    Args:
        seed: Fixes where in a cluster a centroid lands.
        kept: The solution to improve.
        trials: How many trials the run has made already.
    """

    def __init__(self, seed: int, kept: Solution, trials: int = 0) -> None:
        self._seed = seed
        self._doubts = np.ones((2, len(kept.centroids)))
        self._look_at(kept, trials)

    def swaps(self, trial: int, count: int) -> Ints:
        """Plan the swaps of `count` trials, from number `trial` on, as if all before each of them failed.

        Returns:
            For each trial, a centroid and the place of a point, shape (count, 2).
        """
        last_trial = trial + count - 1
        swaps = self._pairs_up_to(last_trial, self._doubts.copy())[-count:]
        clusters = swaps[:, 1].copy()
        swaps[:, 1] = self._kept.engine.store.draw_in_clusters(self._seed, self._kept.centroids, trial, clusters)
        return swaps

    def accept(self, kept: Solution, trial: int) -> None:
        """Go on from the solution that this trial has led to. The trials before it have failed."""
        removed, split = self._pairs_up_to(trial, self._doubts)[-1]
        self._doubts[:, removed] = 1
        self._doubts[:, split] = 1
        self._look_at(kept, trial)

    def _pairs_up_to(self, last_trial: int, doubts: Floats) -> Ints:
        count = last_trial - self._kept_since
        return BACKEND.guide.choose_pairs(self._removal_costs, self._kept.tally[SSE], doubts, count)

    def _look_at(self, kept: Solution, trial: int) -> None:
        self._kept = kept
        self._kept_since = trial
        self._removal_costs = BACKEND.guide.removal_costs(kept.centroids, kept.tally[WEIGHT])
