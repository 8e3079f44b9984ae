"""Finding where rows should go: `interface.TargetFinder`."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH, Points, State
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import ALL_LANES, broadcast, first_lane, lane_min, load, minimum, store, where, without_first
from ..threads import share
from .moves import join_cost, stay_cost
from .shortlists import (
    ABOVE,
    BELOW,
    CHUNK,
    PackedCentroids,
    bound,
    multiply_chunk,
    pack,
    room_for_centroids,
    row_square,
    weight_of,
)

OVERHEAD = 16  # a row takes as long as if there were so many more centroids and dimensions


class ShortlistTargetFinder:
    """Measures exactly only the centroids that a product in float32 cannot rule out."""

    def __init__(self, k: int, d: int, threads: int | None) -> None:
        self._packed = room_for_centroids(k, d)
        self._cost_per_row = (k + OVERHEAD) * (d + OVERHEAD)
        self._threads = threads

    def nearest(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        return self._find(points, state, rows, nearest=True)

    def best_moves(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        return self._find(points, state, rows, nearest=False)

    def _find(self, points: Points, state: State, rows: Ints, nearest: bool) -> tuple[Ints, Floats]:
        targets = np.empty_like(rows)
        costs = np.empty(len(rows))
        pack(points, state.centroids, state.stale, self._packed)

        def work(start: int, stop: int) -> None:
            span = slice(start, stop)
            _find_targets(points, rows[span], state, self._packed, nearest, targets[span], costs[span])

        share(work, len(rows), self._cost_per_row, self._threads, grain=CHUNK // 4)
        return targets, costs


@kernel
def _find_targets(
    points: Points, rows: Ints, state: State, packed: PackedCentroids, nearest: bool, targets: Ints, costs: Floats
) -> None:
    """For each row, find the other cluster that is cheapest to join, and that cost over the cost of staying.

    With `nearest`, a row counts as weightless and in no cluster. It then finds its nearest centroid, and the cost is
    the squared distance to that.
    """
    k, d = state.centroids.shape
    width = len(packed.norms)
    chunk = np.zeros((CHUNK, d + WIDTH), np.float32)
    norms = np.empty(CHUNK)
    products = np.empty((CHUNK, width), np.float32)
    floors = np.empty(width)
    factors = np.ones(width)  # what it costs to join each cluster, per unit of squared distance
    factors_weight = 0.0  # for a point of this weight
    for start in range(0, len(rows), CHUNK):
        count = multiply_chunk(points, rows, start, packed, chunk, norms, products)
        for i in range(count):
            row = rows[start + i]
            source = -1
            weight = 0.0
            if not nearest:
                source = int(state.labels[row])
                weight = weight_of(points, row)
            if weight != factors_weight:
                for j in range(k):
                    factors[j] = join_cost(state, j, weight, 1.0)
                factors_weight = weight
            ceiling = _bound_costs(state, packed, norms[i], products, i, factors, source, floors)
            target, cost = _cheapest_shortlisted(points, row, state, source, weight, floors, ceiling)
            if not nearest:
                stay = stay_cost(state, source, weight, row_square(points.values, row, state.centroids, source))
                cost = cost / stay if stay else np.inf
            targets[start + i] = target
            costs[start + i] = cost


@helper
def _bound_costs(
    state: State,
    packed: PackedCentroids,
    norm: float,
    products: Any,
    i: int,
    factors: Floats,
    source: int,
    floors: Floats,
) -> float:
    """Put a floor under the cost of joining each cluster, and return a ceiling over the cheapest but for `source`."""
    k, d = state.centroids.shape
    ceilings = broadcast(np.inf)
    for j in range(0, k, WIDTH):
        both_norms = load(packed.norms, (j,)) + norm
        product = load(products, (i, j))
        factor = load(factors, (j,))
        source_mask = 1 << (source - j) if 0 <= source - j < WIDTH else 0
        store(floors, (j,), bound(both_norms, product, d, BELOW) * factor)
        ceilings = minimum(where(source_mask, np.inf, bound(both_norms, product, d, ABOVE) * factor), ceilings)
    return lane_min(ceilings)


@helper
def _cheapest_shortlisted(
    points: Points, row: int, state: State, source: int, weight: float, floors: Floats, ceiling: float
) -> tuple[int, float]:
    """Measure the clusters whose floor is not above the ceiling, and return the cheapest with its cost."""
    k = len(state.centroids)
    target = max(source, 0)
    cheapest = np.inf
    for group in range(0, k, WIDTH):
        waiting = ALL_LANES ^ (ceiling < load(floors, (group,)))
        while waiting:
            j = group + first_lane(waiting)
            waiting = without_first(waiting)
            if j != source and j < k:
                cost = join_cost(state, j, weight, row_square(points.values, row, state.centroids, j))
                if cost < cheapest:
                    cheapest = cost
                    target = j
    return target, cheapest
