"""Greedy k-means++: `interface.GreedySearch`."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..common import ACCEPTANCE_KEY, CANDIDATE_KEY, POOL, START_STREAM, WIDTH, Points, candidates_per_centroid
from ..compiled.draws import mix, uniform
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import ALL_LANES, first_lane, load, without_first
from ..threads import share
from .shortlists import (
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

# The counters of a search.
CHOSEN = 0  # centroids so far
DRAWN = 1  # candidates so far
TRIED = 2  # candidates for the next centroid
BEST_ROW = 3  # the best of those
BEST_WINS = 4  # how many points it would win
BEST_LIST = 5  # which of the two lists holds them


class _GreedyArrays(NamedTuple):
    """All that the kernels know of a search."""

    chosen: Ints  # (k,): the rows of the centroids
    squares: Floats  # each point's D², filled up with zeros to whole vectors
    norms: Floats  # each point's squared norm, centred and zoomed
    counters: Any  # see CHOSEN to BEST_LIST
    best_gain: Floats  # (1,)
    won_rows: Ints  # (2, n): a list of the points that the best candidate would win, and one for the candidate on trial
    won_squares: Floats  # (2, n): their new D²


class ShortlistGreedySearch:
    """Measures a candidate exactly only against the points that a product in float32 cannot rule out."""

    def __init__(self, points: Points, k: int, seed: int, threads: int | None) -> None:
        n, d = points.values.shape
        padded = math.ceil(n / WIDTH) * WIDTH
        self._points = points
        self._seed = seed
        self._threads = threads
        self._tries = candidates_per_centroid(k)
        self._rows = np.arange(n, dtype=np.int32)
        self._pool = np.empty(POOL, np.int32)
        self._packed = room_for_centroids(POOL, d)
        self._products = np.zeros((POOL, padded), np.float32)
        self._search = _GreedyArrays(
            chosen=np.empty(k, np.int32),
            squares=np.zeros(padded),
            norms=np.zeros(padded),
            counters=np.zeros(BEST_LIST + 1, np.int64),
            best_gain=np.zeros(1),
            won_rows=np.empty((2, n), np.int32),
            won_squares=np.empty((2, n)),
        )

    @property
    def chosen(self) -> Ints:
        return self._search.chosen[: self._search.counters[CHOSEN]]

    def advance(self) -> bool:
        points = self._points
        search = self._search
        is_first = search.counters[CHOSEN] == 0
        if not _draw_pool(points, search, self._seed, self._pool):
            return False
        if not is_first:
            n, d = points.values.shape
            pack(points, points.values[self._pool].astype(np.float64), np.ones(POOL, np.int32), self._packed)
            multiply = partial(_multiply, points, self._rows, self._packed, search.norms, self._products)
            share(multiply, n, POOL * d, self._threads, grain=CHUNK)
            _try_pool(points, search, self._seed, self._pool, self._packed, self._products, self._tries)
        return True


@kernel
def _draw_pool(points: Points, search: _GreedyArrays, seed: int, pool: Ints) -> bool:
    """Fill the pool; or, at first, take a centroid by weight alone. Returns False if no point has a chance."""
    n = len(points.values)
    counters = search.counters
    key = mix(mix(seed, START_STREAM), CANDIDATE_KEY)
    cumulative = np.empty(n)
    total = 0.0
    for row in range(n):
        square = search.squares[row] if counters[CHOSEN] else 1.0
        total += weight_of(points, row) * square
        cumulative[row] = total
    if not total:
        return False
    for i in range(len(pool)):
        target = uniform(key, counters[DRAWN] + i) * total
        low = 0
        high = n - 1
        while low < high:
            middle = (low + high) // 2
            # The second test keeps a target that rounds up to the total from the last rows, if they have no chance.
            if target < cumulative[middle] or cumulative[middle] == total:
                high = middle
            else:
                low = middle + 1
        pool[i] = low
    counters[DRAWN] += len(pool)
    if not counters[CHOSEN]:
        search.chosen[0] = pool[0]
        counters[CHOSEN] = 1
        for row in range(n):
            search.squares[row] = row_square(points.values, row, points.values, pool[0])
    return True


@kernel
def _multiply(
    points: Points, rows: Ints, packed: PackedCentroids, norms: Floats, products: Any, low: int, high: int
) -> None:
    """Fill `norms`, and `products` of shape (candidate, row), for the rows from `low` up to `high`."""
    chunk = np.zeros((CHUNK, points.values.shape[1] + WIDTH), np.float32)
    chunk_norms = np.empty(CHUNK)
    chunk_products = np.empty((CHUNK, len(packed.norms)), np.float32)
    for start in range(low, high, CHUNK):
        count = multiply_chunk(points, rows[:high], start, packed, chunk, chunk_norms, chunk_products)
        for i in range(count):
            norms[start + i] = chunk_norms[i]
        for j in range(POOL):
            for i in range(count):
                products[j, np.uint64(start + i)] = chunk_products[i, j]


@kernel
def _try_pool(
    points: Points, search: _GreedyArrays, seed: int, pool: Ints, packed: PackedCentroids, products: Any, tries: int
) -> None:
    """Go through the pool, and make the best of every `tries` candidates a centroid."""
    counters = search.counters
    key = mix(mix(seed, START_STREAM), ACCEPTANCE_KEY)
    squares_when_drawn = np.empty(len(pool))
    for j in range(len(pool)):
        squares_when_drawn[j] = search.squares[pool[j]]
    for j in range(len(pool)):
        if uniform(key, counters[DRAWN] + j) * squares_when_drawn[j] >= search.squares[pool[j]]:
            continue
        spare_list = 1 - counters[BEST_LIST]
        gain, wins = _list_wins(points, search, pool[j], packed.norms[j], products, j, spare_list)
        if not counters[TRIED] or gain > search.best_gain[0]:
            search.best_gain[0] = gain
            counters[BEST_ROW] = pool[j]
            counters[BEST_WINS] = wins
            counters[BEST_LIST] = spare_list
        counters[TRIED] += 1
        if counters[TRIED] == tries:
            best_list = counters[BEST_LIST]
            for i in range(counters[BEST_WINS]):
                search.squares[search.won_rows[best_list, i]] = search.won_squares[best_list, i]
            search.chosen[counters[CHOSEN]] = counters[BEST_ROW]
            counters[TRIED] = 0
            counters[CHOSEN] += 1
            if counters[CHOSEN] == len(search.chosen):
                return


@helper
def _list_wins(
    points: Points, search: _GreedyArrays, candidate: int, norm: float, products: Any, j: int, which_list: int
) -> tuple[float, int]:
    """List the points that a candidate, number j of the pool, would win. Returns its gain, and how many they are."""
    n, d = points.values.shape
    squares = search.squares
    gain = 0.0
    wins = 0
    for start in range(0, n, WIDTH):
        floors = bound(load(search.norms, (start,)) + norm, load(products, (j, start)), d, BELOW)
        waiting = ALL_LANES ^ (load(squares, (start,)) * points.zoom * points.zoom < floors)
        while waiting:
            row = start + first_lane(waiting)
            waiting = without_first(waiting)
            if row >= n:
                break
            square = row_square(points.values, row, points.values, candidate)
            if square < squares[row]:
                gain += weight_of(points, row) * (squares[row] - square)
                search.won_rows[which_list, wins] = row
                search.won_squares[which_list, wins] = square
                wins += 1
    return float(gain), wins
