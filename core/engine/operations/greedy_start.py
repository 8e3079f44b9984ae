"""Greedy k-means++: for each centroid, draw 2 + ln k candidates by weight × D², and keep the one that gains most.

Candidates are drawn a pool at a time, so that one matrix product serves them all. One that was drawn before the latest
centroids is used with the chance (D² now) / (D² then), which makes it a fair draw by today's D².
"""

import math
from collections.abc import Generator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..engine import Engine
from ..hartigan.shortlists import CHUNK, COLUMNS, Panel, Points, bound, pack, panel_for, products_of, square, weight_of
from ..jit import kernel
from ..simd.vector_ops import ALL, WIDTH, first, load
from ..threads import share
from .draws import START, mix, uniform, uniforms

POOL = 2 * COLUMNS
FOUND, TRIED, BEST, NEARER, SIDE, DRAWN = range(6)


class _Search(NamedTuple):
    chosen: Ints  # the places of the centroids
    squares: Floats  # each point's D², filled up with zeros
    norms: Floats
    counts: Any  # see FOUND to DRAWN: centroids; candidates for the next; the best, its points, its side of `nearer`
    gain: Floats  # of the best
    nearer: Ints  # (side, place): the points that the best candidate would win, and those of the one being tried
    closer: Floats  # and their new D²


def greedy(engine: Engine, k: int, seed: int, most: int | None, threads: int | None) -> Generator[None, None, Floats]:
    """From a sample of `most` points, if there are more."""
    points = engine.points
    rows = np.arange(engine.n, dtype=np.int32)
    if sampled := most is not None and 2 * most < engine.n:
        spots = np.sort(uniforms(seed, most or 0))
        totals = np.cumsum(points.weights)
        picks = np.searchsorted(totals, spots * totals[-1], "right") if len(totals) else spots * engine.n
        points = points._replace(values=points.values[picks.astype(np.int64)], weights=np.empty(0))
        rows = rows[:most]
    n = len(rows)
    width = -(-len(rows) // WIDTH) * WIDTH
    lists = np.empty((2, n), np.int32), np.empty((2, n))
    search = _Search(
        np.empty(k, np.int32), np.zeros(width), np.zeros(width), np.zeros(6, np.int64), np.zeros(1), *lists
    )
    pool = np.empty(POOL, np.int32)
    panel = panel_for(POOL, engine.d)
    products = np.zeros((POOL, width), np.float32)
    while (found := search.counts[FOUND]) < k:
        if not _draw(points, search, seed, pool):
            if sampled:  # it has too few distinct points
                return (yield from greedy(engine, k, seed, None, threads))
            return _filled(points, search.chosen[: search.counts[FOUND]], k)
        if found:
            pack(points, points.values[pool].astype(np.float64), np.ones(POOL, np.int32), panel)
            share(partial(_multiply, points, rows, panel, search.norms, products), n, POOL * engine.d, threads, CHUNK)
            _try(points, search, seed, pool, panel, products, 2 + int(math.log(k)))
        yield
    return points.values[search.chosen].astype(np.float64)


def _filled(points: Points, chosen: Ints, k: int) -> Floats:
    """With points so near to those chosen that their squares underflow."""
    weighty = points.values[points.weights > 0] if len(points.weights) else points.values
    return np.array([*dict.fromkeys(map(tuple, [*points.values[chosen].tolist(), *weighty.tolist()]))][:k], np.float64)


@kernel
def _draw(points: Points, search: _Search, seed: int, pool: Ints) -> bool:
    """Fill the pool; or, at first, take a centroid by weight alone. False if no point has a chance."""
    n = len(points.values)
    counts = search.counts
    key = mix(mix(seed, START), -2)
    totals = np.empty(n)
    so_far = 0.0
    for row in range(n):
        so_far += weight_of(points, row) * (search.squares[row] if counts[FOUND] else 1.0)
        totals[row] = so_far
    if not so_far:
        return False
    for i in range(len(pool)):
        low = 0
        high = n - 1
        target = uniform(key, counts[DRAWN] + i) * so_far
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if target < totals[middle] or totals[middle] == so_far else (middle + 1, high)
        pool[i] = low
    counts[DRAWN] += len(pool)
    if not counts[FOUND]:
        search.chosen[0] = pool[0]
        counts[FOUND] = 1
        for row in range(n):
            search.squares[row] = square(points.values, row, points.values, pool[0])
    return True


@kernel
def _multiply(points: Points, rows: Ints, panel: Panel, norms: Floats, result: Any, low: int, high: int) -> None:
    chunk = np.zeros((CHUNK, points.values.shape[1] + WIDTH), np.float32)
    own = np.empty(CHUNK)
    products = np.empty((CHUNK, POOL), np.float32)
    for start in range(low, high, CHUNK):
        count = products_of(points, rows[:high], start, panel, chunk, own, products)
        for i in range(count):
            norms[start + i] = own[i]
        for j in range(POOL):
            for i in range(count):
                result[j, np.uint64(start + i)] = products[i, j]


@kernel
def _try(points: Points, search: _Search, seed: int, pool: Ints, panel: Panel, products: Any, tries: int) -> None:
    n, d = points.values.shape
    counts = search.counts
    squares = search.squares
    then = np.empty(len(pool))
    for j in range(len(pool)):
        then[j] = squares[pool[j]]
    for j in range(len(pool)):
        if uniform(mix(mix(seed, START), -3), counts[DRAWN] + j) * then[j] >= squares[pool[j]]:
            continue
        gain = 0.0
        count = 0
        side = 1 - counts[SIDE]
        for start in range(0, n, WIDTH):
            floor = bound(load(search.norms, (start,)) + panel.norms[j], load(products, (j, start)), d, -1.0)
            waiting = ALL ^ (load(squares, (start,)) * points.zoom * points.zoom < floor)
            while waiting:
                row = start + first(waiting)
                waiting = waiting & (waiting - 1)
                new = square(points.values, row, points.values, pool[j]) if row < n else np.inf
                if new < squares[row]:
                    gain += weight_of(points, row) * (squares[row] - new)
                    search.nearer[side, count] = row
                    search.closer[side, count] = new
                    count += 1
        if not counts[TRIED] or gain > search.gain[0]:
            search.gain[0] = gain
            counts[BEST] = pool[j]
            counts[NEARER] = count
            counts[SIDE] = side
        counts[TRIED] += 1
        if counts[TRIED] == tries:
            for i in range(counts[NEARER]):
                squares[search.nearer[counts[SIDE], i]] = search.closer[counts[SIDE], i]
            search.chosen[counts[FOUND]] = counts[BEST]
            counts[TRIED] = 0
            counts[FOUND] += 1
            if counts[FOUND] == len(search.chosen):
                return
