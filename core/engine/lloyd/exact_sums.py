"""Sums of weights and weighted coordinates that never round.

Each term is cut into limbs on fixed binary grids, coarse enough that any number of the points add up exactly.
A cluster's sums therefore depend on its members alone, not on the order in which they came and went, and moving
a few points gives the very bits that adding up all of them would. Integers need one limb, most floats two or three.
"""

import math

import numpy as np

from ...arrays import Floats
from ..jit import helper, kernel
from ..simd.vector_ops import ALL, Lanes, at, first, lane, load, total, where
from .tree import Tree, differs, dimensions, distances, tile_weights

ROUNDING = 1e-14  # what an estimate of the SSE may lose, relative to the terms that went into it


def ladder(largest: float, count: int) -> Floats:
    """Adding and subtracting one of these rounds a term to its grid; the last grid is that of the smallest float."""
    bits = min(52 - count.bit_length(), 50)
    exponents = np.arange(math.frexp(largest)[1] - bits, -1074 - bits, -bits)
    return np.ldexp(1.5, np.maximum(exponents, -1074) + 52)


@helper
def terms(tree: Tree, tile: int, column: int, weights: Lanes) -> Lanes:
    return weights * load(tree.tiles, (tile, column)) if column < dimensions(tree) else weights


@kernel
def limbs_needed(tree: Tree) -> int:
    limbs = 1
    for tile in range(len(tree.tiles)):
        for column in range(dimensions(tree) + 1):
            rest = terms(tree, tile, column, tile_weights(tree, tile))
            limb = 0
            while (rest == 0.0) != ALL:
                rest = rest - ((rest + tree.rounders[limb]) - tree.rounders[limb])
                limb += 1
            limbs = max(limbs, limb)
    return limbs


@helper
def move_points(tree: Tree, tile: int, weights: Lanes, sums: Floats, source: int, target: int) -> None:
    for column in range(dimensions(tree) + 1):
        rest = terms(tree, tile, column, weights)
        for limb in range(len(tree.rounders)):
            part = (rest + tree.rounders[limb]) - tree.rounders[limb]
            rest = rest - part
            amount = total(part)
            sums[np.uint64(source), column, limb] -= amount
            sums[np.uint64(target), column, limb] += amount


@helper
def relabel(tree: Tree, tile: int, old: Lanes, new: Lanes, sites: Floats, sums: Floats) -> float:
    """Move the points whose label changed between the clusters' sums. Returns how much lower the SSE is for it."""
    waiting, gain = ALL ^ (old == new), 0.0
    while waiting:
        source = int(lane(old, first(waiting)))
        target = int(lane(new, first(waiting)))
        alike = (old == source) & (new == target)
        waiting &= ~alike
        weights = where(alike, tile_weights(tree, tile), 0.0)
        move_points(tree, tile, weights, sums, source, target)
        gain += total(weights * (distances(tree, tile, sites, source) - distances(tree, tile, sites, target)))
    return gain


@helper
def value(sums: Floats, j: int, column: int) -> float:
    result = 0.0
    for limb in range(sums.shape[2] - 1, -1, -1):
        result += at(sums, (j, column, limb))
    return result


@helper
def shift(sums: Floats, old: Floats, new: Floats) -> tuple[float, float]:
    """How much the SSE rises when the sites move and no label does, and the size of the terms that say so."""
    rise, size = 0.0, 0.0
    for j in range(len(old)):
        if differs(old, new, j):
            weight = value(sums, j, old.shape[1])
            for axis in range(old.shape[1]):
                a = old[j, axis]
                b = new[j, axis]
                moment = 2 * value(sums, j, axis)
                rise += (a - b) * (moment - weight * (a + b))
                size += abs(a - b) * (abs(moment) + weight * abs(a + b))
    return rise, size


@kernel
def move_to_means(sums: Floats, centroids: Floats) -> None:
    for j in range(len(centroids)):
        weight = value(sums, j, centroids.shape[1])
        if weight > 0:
            for axis in range(centroids.shape[1]):
                centroids[j, axis] = value(sums, j, axis) / weight


def means(sums: Floats, centroids: Floats) -> Floats:
    """Each cluster's mean; one without weight keeps its centroid."""
    move_to_means(sums, result := centroids.copy())
    return result
