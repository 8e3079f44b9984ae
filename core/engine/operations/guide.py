"""Choosing swaps that are likely to help."""

import numpy as np

from ...arrays import Floats, Ints
from ..jit import kernel
from ..lloyd.tree import Tree
from ..simd.vector_ops import at
from ..solution import Solution
from .draws import TRIAL, Odds, Rows, draw, mix

REMOVAL, SPLIT = range(2)
DOUBT = (
    0.1,
    0.3,
)  # what a failure adds to the factor against removing that centroid, and against splitting that cluster


class Guide:
    """Pairs the centroid that is cheapest to lose with the cluster that has the highest error.

    Each failure counts against both, so that the next best get their turn, until a swap with them is accepted.
    """

    def __init__(self, seed: int, kept: Solution, trials: int = 0) -> None:
        self._seed = seed
        self._doubts = np.ones((2, len(kept.centroids)))
        self._look_at(kept, trials)

    def swaps(self, trial: int, count: int) -> Ints:
        """A row for each trial from `trial` on, if all before it fail: a centroid, and the place of a point."""
        engine = self._kept.engine
        swaps = self._pairs(self._doubts.copy(), trial - 1 + count)[-count:]
        aim(engine.tree, engine.rows, self._seed, self._kept.centroids, trial, swaps)
        return swaps

    def accept(self, kept: Solution, trial: int) -> None:
        removed, split = self._pairs(self._doubts, trial)[-1]
        self._doubts[:, removed] = self._doubts[:, split] = 1
        self._look_at(kept, trial)

    def _pairs(self, doubts: Floats, last: int) -> Ints:
        choose(self._costs, self._kept.tally[0], doubts, pairs := np.empty((last - self._since, 2), np.int32))
        return pairs

    def _look_at(self, kept: Solution, trial: int) -> None:
        self._kept = kept
        self._since = trial
        self._costs = np.full(len(kept.centroids), np.inf)
        merge_costs(kept.centroids, kept.tally[1], self._costs)


@kernel
def merge_costs(centroids: Floats, weights: Floats, costs: Floats) -> None:
    """What each cluster costs to lose: the rise in SSE from merging it with its cheapest partner (Ward)."""
    k, d = centroids.shape
    columns = np.empty((d, k))
    squares = np.empty(k)
    for j in range(k):
        for axis in range(d):
            columns[axis, j] = centroids[j, axis]
    for a in range(k):
        if weights[a] == 0:  # an empty cluster is free to lose, but no partner
            continue
        for b in range(k):
            squares[b] = 0.0
        squares[a] = np.inf
        for axis in range(d):
            x = centroids[a, axis]
            for b in range(k):
                squares[b] += (at(columns, (axis, b)) - x) ** 2
        weight = weights[a]
        for b in range(k):
            cost = weight * weights[b] / (weight + weights[b]) * squares[b]
            costs[b] = cost if cost < costs[b] else costs[b]


@kernel
def choose(costs: Floats, errors: Floats, doubts: Floats, pairs: Ints) -> None:
    """The centroid and the cluster of each of the next trials. Adds their failures to `doubts`."""
    for i in range(len(pairs)):
        cluster, index = 0, -1
        for j in range(len(errors)):
            if errors[j] / doubts[SPLIT, j] > errors[cluster] / doubts[SPLIT, cluster]:
                cluster = j
        for j in range(len(costs)):
            if j != cluster and (index < 0 or costs[j] * doubts[REMOVAL, j] < costs[index] * doubts[REMOVAL, index]):
                index = j
        doubts[REMOVAL, index] += DOUBT[REMOVAL]
        doubts[SPLIT, cluster] += DOUBT[SPLIT]
        pairs[i, 0], pairs[i, 1] = index, cluster


@kernel
def aim(tree: Tree, rows: Rows, seed: int, centroids: Floats, trial: int, pairs: Ints) -> None:
    """Turn each pair's cluster into one of its points, drawn by weight."""
    for i in range(len(pairs)):
        key = mix(mix(seed, TRIAL), trial + i)
        pairs[i, 1] = draw(tree, rows, mix(key, 1), Odds(centroids, np.int64(pairs[i, 1]).item(), centroids, 0.0))
