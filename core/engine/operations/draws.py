"""Random choices. Each is a function of a key and the rows' order: not of earlier draws, nor of the tree's layout."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..lloyd.tree import Tree, box_distance, dimensions, distance, distances, tile_weights, tiles_of
from ..simd.vector_ops import WIDTH, at, greater, lane, lesser, load, most, spread, store, where

START, TRIAL, BRANCH, ORDER = range(4)  # the streams of draws that a seed has


class Rows(NamedTuple):
    places: Ints  # where each row is in the tree
    cumulative: Floats  # running total of the weights; empty without weights


@helper
def mix(key: int, number: int) -> int:
    """Output `number` of the SplitMix64 generator that starts from `key`."""
    z = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # pyright: ignore[reportReturnType]


@helper
def uniform(key: int, number: int) -> float:
    return ((mix(key, number) >> 11) & (2**53 - 1)) / 2.0**53


@kernel
def branch(seed: int, number: int) -> int:
    """The seed of a run's own smaller runs. The first has the run's seed, so that it starts as k-means would."""
    return mix(mix(seed, BRANCH), number) & (2**63 - 1) if number else seed


def uniforms(seed: int, count: int) -> Floats:
    _fill_uniforms(seed, numbers := np.empty(count))
    return numbers


@kernel
def _fill_uniforms(seed: int, numbers: Floats) -> None:
    for i in range(len(numbers)):
        numbers[i] = uniform(mix(seed, ORDER), i)


@helper
def _weighted_row(rows: Rows, u: float) -> int:
    if len(rows.cumulative) == 0:
        return int(u * len(rows.places))
    low = 0
    high = len(rows.places) - 1
    target = u * rows.cumulative[-1]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if target < rows.cumulative[middle] else (middle + 1, high)
    return low


@helper
def _is_free(tree: Tree, place: int, centroids: Floats) -> bool:
    """Whether no centroid is on this point."""
    for j in range(len(centroids)):
        axis = 0
        while at(tree.tiles, (place // WIDTH, axis, place % WIDTH)) == at(centroids, (j, axis)):
            axis += 1
            if axis == dimensions(tree):
                return False
    return True


@helper
def _is_inside(tree: Tree, place: int, centroids: Floats, cluster: int) -> bool:
    """Whether the point is in this cluster, and not at its centroid."""
    own = distance(tree, place // WIDTH, place % WIDTH, centroids, cluster)
    for j in range(len(centroids)):
        square = distance(tree, place // WIDTH, place % WIDTH, centroids, j)
        if square < own or (square == own and j < cluster):
            return False
    return own > 0


class Odds(NamedTuple):
    """Which points a draw favours, besides the heavy ones. A point with a centroid on it is never drawn."""

    centroids: Floats
    cluster: int  # if not -1, only the points of this cluster
    squares: Floats  # if `widest` is not 0, in proportion to these, of which it is the largest
    widest: float


@helper
def _chance(tree: Tree, place: int, odds: Odds) -> float:
    if odds.widest:
        return odds.squares[place // WIDTH, place % WIDTH] / odds.widest
    if odds.cluster >= 0:
        return 1.0 * _is_inside(tree, place, odds.centroids, odds.cluster)
    return 1.0 * _is_free(tree, place, odds.centroids)


@helper
def draw(tree: Tree, rows: Rows, key: int, odds: Odds) -> int:
    """The place of a point drawn by weight x odds."""
    attempts = len(rows.places) + 64
    for attempt in range(attempts):
        place = rows.places[_weighted_row(rows, uniform(key, 2 * attempt))]
        if uniform(key, 2 * attempt + 1) < _chance(tree, place, odds):
            return place
    chosen, seen = 0, 0.0  # the eligible points weigh too little to be hit: go through them all, once
    for row in range(len(rows.places)):
        place = rows.places[row]
        mass = lane(tile_weights(tree, place // WIDTH), place % WIDTH) * _chance(tree, place, odds)
        seen += mass
        if uniform(key, 2 * attempts + row) * seen < mass:
            chosen = place
    return chosen


@kernel
def random_swaps(tree: Tree, rows: Rows, seed: int, centroids: Floats, trial: int, swaps: Ints) -> None:
    """A row for each trial from `trial` on: which centroid moves, and the place of the point that it moves to."""
    for i in range(len(swaps)):
        key = mix(mix(seed, TRIAL), trial + i)
        swaps[i, 0] = int(uniform(key, 0) * len(centroids))
        swaps[i, 1] = draw(tree, rows, mix(key, 1), Odds(centroids, -1, centroids, 0.0))


@kernel
def add_seed(tree: Tree, rows: Rows, seed: int, centroids: Floats, j: int, squares: Floats, reach: Floats) -> None:
    """Draw centroid j. Only k-means++ has `squares`, each point's D², and `reach`, each leaf's largest."""
    widest = 0.0
    for leaf in range(len(reach) if j else 0):
        if j == 1 or box_distance(tree, tree.leaves[leaf], centroids, j - 1) < reach[leaf]:
            largest = spread(0.0)
            for tile in tiles_of(tree, tree.leaves[leaf]):
                old = load(squares, (tile,)) if j > 1 else where(tile_weights(tree, tile) == 0.0, 0.0, np.inf)
                store(squares, (tile,), lesser(old, distances(tree, tile, centroids, j - 1)))
                largest = greater(largest, load(squares, (tile,)))
            reach[leaf] = most(largest)
        widest = max(widest, reach[leaf])
    place = draw(tree, rows, mix(mix(seed, START), j), Odds(centroids[:j], -1, squares, widest))
    for axis in range(dimensions(tree)):
        centroids[j, axis] = tree.tiles[place // WIDTH, axis, place % WIDTH]
