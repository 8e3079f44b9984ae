"""Sums of weights and weighted coordinates that never round.

Each term is cut into limbs on fixed binary grids, coarse enough that any number of the points add up exactly.
A cluster's sums therefore depend on its members alone, not on the order in which they came and went, and moving
a few points gives the very bits that adding up all of them would. Integers need one limb, most floats two or three.

Sums have the shape (cluster, column, limb), with a column for each axis and a last one for the weight.
"""

import numpy as np

from ...arrays import Floats
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import ALL_LANES, Lanes, at, first_lane, lane, lane_sum, load, where
from .tree import Tree, differs, dimensions, distances, tile_weights

ROUNDING = 1e-14  # what an estimate of the SSE may lose, relative to the terms that went into it


@helper
def _terms(tree: Tree, tile: int, column: int, weights: Lanes) -> Lanes:
    if column < dimensions(tree):
        return weights * load(tree.tiles, (tile, column))
    return weights


@kernel
def limbs_needed(tree: Tree) -> int:
    """Count the limbs that it takes to hold every term of this data exactly."""
    limbs = 1
    for tile in range(len(tree.tiles)):
        for column in range(dimensions(tree) + 1):
            rest = _terms(tree, tile, column, tile_weights(tree, tile))
            limb = 0
            while (rest == 0.0) != ALL_LANES:
                offset = tree.rounding_offsets[limb]
                rest = rest - ((rest + offset) - offset)
                limb += 1
            limbs = max(limbs, limb)
    return limbs


@helper
def move_points(tree: Tree, tile: int, weights: Lanes, sums: Floats, source: int, target: int) -> None:
    """Move a tile's points from one cluster's sums to another's. Those that are to stay are given no weight."""
    for column in range(dimensions(tree) + 1):
        rest = _terms(tree, tile, column, weights)
        for limb in range(len(tree.rounding_offsets)):
            offset = tree.rounding_offsets[limb]
            part = (rest + offset) - offset
            rest = rest - part
            amount = lane_sum(part)
            sums[np.uint64(source), column, limb] -= amount
            sums[np.uint64(target), column, limb] += amount


@helper
def relabel(tree: Tree, tile: int, old: Lanes, new: Lanes, sites: Floats, sums: Floats) -> float:
    """Move the points whose label changed between the clusters' sums. Returns how much lower the SSE is for it."""
    waiting = ALL_LANES ^ (old == new)
    gain = 0.0
    while waiting:
        source = int(lane(old, first_lane(waiting)))
        target = int(lane(new, first_lane(waiting)))
        same_move = (old == source) & (new == target)
        waiting &= ~same_move
        weights = where(same_move, tile_weights(tree, tile), 0.0)
        move_points(tree, tile, weights, sums, source, target)
        gain += lane_sum(weights * (distances(tree, tile, sites, source) - distances(tree, tile, sites, target)))
    return gain


@helper
def rounded_sum(sums: Floats, j: int, column: int) -> float:
    """Add up the limbs of one sum, the finest first."""
    result = 0.0
    for limb in range(sums.shape[2] - 1, -1, -1):
        result += at(sums, (j, column, limb))
    return result


@helper
def rise_from_moving(sums: Floats, old_sites: Floats, sites: Floats) -> tuple[float, float]:
    """Return how much the SSE rises when the sites move and no label does, and the size of the terms that say so."""
    d = sites.shape[1]
    rise = 0.0
    size = 0.0
    for j in range(len(sites)):
        if differs(old_sites, sites, j):
            weight = rounded_sum(sums, j, d)
            for axis in range(d):
                old = old_sites[j, axis]
                new = sites[j, axis]
                moment = 2 * rounded_sum(sums, j, axis)
                rise += (old - new) * (moment - weight * (old + new))
                size += abs(old - new) * (abs(moment) + weight * abs(old + new))
    return rise, size


@kernel
def move_to_means(sums: Floats, centroids: Floats) -> None:
    """Move each centroid to its cluster's mean. One whose cluster has no weight stays."""
    d = centroids.shape[1]
    for j in range(len(centroids)):
        weight = rounded_sum(sums, j, d)
        if weight > 0:
            for axis in range(d):
                centroids[j, axis] = rounded_sum(sums, j, axis) / weight
