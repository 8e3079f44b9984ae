"""Drawing points. A draw depends on its key and the order of the rows: not on earlier draws, nor on the tree."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..common import SPARE_ATTEMPTS, START_STREAM, TRIAL_STREAM, WIDTH, Rows
from ..lloyd.tree import Tree, box_distance, dimensions, distance, distances, tile_weights, tiles_of
from ..simd.vector_ops import at, broadcast, lane, lane_max, load, maximum, minimum, store, where
from .draws import mix, uniform
from .jit import helper, kernel

ANY_CLUSTER = -1


class Odds(NamedTuple):
    """Which points a draw favours, besides the heavy ones. A point with a centroid on it is never drawn."""

    centroids: Floats
    cluster: int  # only the points of this cluster, unless it is ANY_CLUSTER
    squares: Floats  # (tile, lane): in proportion to these. Where they are not used, any 2-D array stands in.
    largest_square: float  # 0 if they are not used


@kernel
def fill_random_swaps(tree: Tree, rows: Rows, seed: int, centroids: Floats, first_trial: int, swaps: Ints) -> None:
    """Fill a row for each trial: which centroid moves, and the place of the point that it moves to."""
    for i in range(len(swaps)):
        key = mix(mix(seed, TRIAL_STREAM), first_trial + i)
        swaps[i, 0] = int(uniform(key, 0) * len(centroids))
        swaps[i, 1] = _draw_place(tree, rows, mix(key, 1), Odds(centroids, ANY_CLUSTER, centroids, 0.0))


@kernel
def fill_from_clusters(
    tree: Tree, rows: Rows, seed: int, centroids: Floats, first_trial: int, clusters: Ints, places: Ints
) -> None:
    """Fill in for each trial the place of a point of its cluster."""
    for i in range(len(clusters)):
        key = mix(mix(seed, TRIAL_STREAM), first_trial + i)
        cluster = np.int64(clusters[i]).item()  # the type of ANY_CLUSTER, so that the draw is compiled only once
        places[i] = _draw_place(tree, rows, mix(key, 1), Odds(centroids, cluster, centroids, 0.0))


@kernel
def add_seed(
    tree: Tree, rows: Rows, seed: int, centroids: Floats, j: int, squares: Floats, leaf_squares: Floats
) -> None:
    """Draw centroid j.

    For k-means++, it keeps each point's D² in `squares`, and each leaf's largest in `leaf_squares`. For a draw by
    weight alone, both are empty.
    """
    largest_square = 0.0
    if j:
        for leaf in range(len(leaf_squares)):
            node = tree.leaves[leaf]
            if j == 1 or box_distance(tree, node, centroids, j - 1) < leaf_squares[leaf]:
                largest = broadcast(0.0)
                for tile in tiles_of(tree, node):
                    # A point without weight starts at 0, and so never has a chance.
                    old = load(squares, (tile,)) if j > 1 else where(tile_weights(tree, tile) == 0.0, 0.0, np.inf)
                    new = minimum(old, distances(tree, tile, centroids, j - 1))
                    store(squares, (tile,), new)
                    largest = maximum(largest, new)
                leaf_squares[leaf] = lane_max(largest)
            largest_square = max(largest_square, leaf_squares[leaf])
    key = mix(mix(seed, START_STREAM), j)
    place = _draw_place(tree, rows, key, Odds(centroids[:j], ANY_CLUSTER, squares, largest_square))
    for axis in range(dimensions(tree)):
        centroids[j, axis] = tree.tiles[place // WIDTH, axis, place % WIDTH]


@helper
def _draw_place(tree: Tree, rows: Rows, key: int, odds: Odds) -> int:
    """Draw a point by weight × odds."""
    attempts = len(rows.places) + SPARE_ATTEMPTS
    for attempt in range(attempts):
        place = rows.places[_weighted_row(rows, uniform(key, 2 * attempt))]
        if uniform(key, 2 * attempt + 1) < _chance(tree, place, odds):
            return place
    # The points that have a chance weigh too little to be hit, so go through all of them, once.
    chosen = 0
    mass_so_far = 0.0
    for row in range(len(rows.places)):
        place = rows.places[row]
        mass = lane(tile_weights(tree, place // WIDTH), place % WIDTH) * _chance(tree, place, odds)
        mass_so_far += mass
        if uniform(key, 2 * attempts + row) * mass_so_far < mass:
            chosen = place
    return chosen


@helper
def _weighted_row(rows: Rows, fraction: float) -> int:
    if len(rows.cumulative) == 0:
        return int(fraction * len(rows.places))
    low = 0
    high = len(rows.places) - 1
    target = fraction * rows.cumulative[-1]
    while low < high:
        middle = (low + high) // 2
        if target < rows.cumulative[middle]:
            high = middle
        else:
            low = middle + 1
    return low


@helper
def _chance(tree: Tree, place: int, odds: Odds) -> float:
    if odds.largest_square:
        return odds.squares[place // WIDTH, place % WIDTH] / odds.largest_square
    if odds.cluster == ANY_CLUSTER:
        return 1.0 if _is_free(tree, place, odds.centroids) else 0.0
    return 1.0 if _is_inside(tree, place, odds.centroids, odds.cluster) else 0.0


@helper
def _is_free(tree: Tree, place: int, centroids: Floats) -> bool:
    """Tell whether no centroid is on this point."""
    for j in range(len(centroids)):
        axis = 0
        while at(tree.tiles, (place // WIDTH, axis, place % WIDTH)) == at(centroids, (j, axis)):
            axis += 1
            if axis == dimensions(tree):
                return False
    return True


@helper
def _is_inside(tree: Tree, place: int, centroids: Floats, cluster: int) -> bool:
    """Tell whether the point is in this cluster, and not at its centroid."""
    own_square = distance(tree, place // WIDTH, place % WIDTH, centroids, cluster)
    for j in range(len(centroids)):
        square = distance(tree, place // WIDTH, place % WIDTH, centroids, j)
        if square < own_square or (square == own_square and j < cluster):
            return False
    return own_square > 0
