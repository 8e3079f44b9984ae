"""Assignments that count their distance calculations: the textbook's two, and the tree walk. No run uses these."""

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..lloyd.tree import DEEPEST, DEPTH, NEXT, Tree, differs, is_leaf, tiles_of
from ..lloyd.tree_walk import _any, _narrow, _root_list
from ..simd.vector_ops import WIDTH


@helper
def _square(points: Floats, i: int, centroids: Floats, j: int) -> float:
    square = 0.0
    for axis in range(points.shape[1]):
        square += (points[i, axis] - centroids[j, axis]) ** 2
    return square


@kernel
def assign(points: Floats, centroids: Floats, active: Ints, labels: Ints, errors: Floats) -> int:
    """A point meets the `active` centroids, and the others only if its own has moved away. Full search: all active."""
    count = 0
    moved = np.zeros(len(centroids), np.int32)
    for j in active:
        moved[j] = 1
    for i in range(len(points)):
        own, was = labels[i], errors[i]
        if moved[own]:
            errors[i] = _square(points, i, centroids, own)
            count = count + 1
        everyone = errors[i] > was
        for place in range(len(centroids) if everyone else len(active)):
            j = place if everyone else active[place]
            if j != own:
                square = _square(points, i, centroids, j)
                count = count + 1
                if square < errors[i] or (square == errors[i] and j < labels[i]):
                    labels[i], errors[i] = j, square
    return count


@kernel
def update(points: Floats, weights: Floats, labels: Ints, centroids: Floats, active: Ints) -> int:
    """Move the centroids to the means, and list in `active` the so many that moved by more than rounding."""
    sums = np.zeros((len(centroids), points.shape[1] + 1))
    count = 0
    for i in range(len(points)):
        sums[labels[i], -1] += weights[i]
        for axis in range(points.shape[1]):
            sums[labels[i], axis] += weights[i] * (points[i, axis] - centroids[labels[i], axis])
    for j in range(len(centroids)):
        moved = False
        for axis in range(points.shape[1] if sums[j, -1] else 0):
            shift = sums[j, axis] / sums[j, -1]
            moved |= abs(shift) > 1e-13 * abs(centroids[j, axis])
            centroids[j, axis] += shift
        active[count], count = j, count + moved
    return count


@kernel
def walked(tree: Tree, was: Floats, sites: Floats) -> int:
    """The distances that `walk.repartition` takes to find the new labels. To test a site against a box takes three."""
    k = len(sites)
    old = np.empty((DEEPEST + 1, k + 2), np.int32)
    new = np.empty((DEEPEST + 1, k + 2), np.int32)
    moved = np.empty(k, np.int32)
    for j in range(k):
        moved[j] = differs(was, sites, j)
    _root_list(k, old)
    _root_list(k, new)
    node = count = 0
    while node < len(tree.links):
        depth = tree.links[node, DEPTH]
        count += 3 * (old[depth - 1, 0] + new[depth - 1, 0])
        left = _narrow(tree, node, depth, was, old) + _narrow(tree, node, depth, sites, new)
        if left > 2 and _any(moved, old, depth) | _any(moved, new, depth):
            if not is_leaf(tree, node):
                node += 1
                continue
            count += left * WIDTH * len(tiles_of(tree, node))
        node = tree.links[node, NEXT]
    return count
