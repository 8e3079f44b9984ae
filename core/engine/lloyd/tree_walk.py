"""The engine for low dimensions: walk the tree with a shrinking list of the sites that could own a node's points.

To repartition, two lists go down together, for the old sites and the new. The walk turns back wherever neither
holds a site that moved, so it visits only the borders near a change, and it needs no labels from before.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..simd.vector_ops import ALL, WIDTH, Lanes, at, lane, lesser, spread, total, where
from .exact_sums import ROUNDING, relabel, shift
from .tree import (
    DEEPEST,
    DEPTH,
    NEXT,
    START,
    STOP,
    Partition,
    Tree,
    differs,
    dimensions,
    distances,
    is_leaf,
    node_error,
    tile_weights,
    tiles_of,
)

MARGIN = 1e-13  # a site stays listed unless it loses by more than rounding, so ties are settled point by point


@helper
def _root_list(k: int, lists: Ints) -> None:
    """A list is a row per depth: its length, then its sites in rising order."""
    lists[0, 0] = k
    for j in range(k):
        lists[0, j + 1] = j


@helper
def _narrow(tree: Tree, node: int, depth: int, sites: Floats, lists: Ints) -> int:
    """Copy the parent's list, less the sites that the one nearest to the box's middle beats all over the box."""
    count = at(lists, (depth - 1, 0))
    d = dimensions(tree)
    best, nearest = 0, np.inf
    for i in range(1, count + 1):
        j = at(lists, (depth - 1, i))
        square = 0.0
        for axis in range(d):
            gap = 0.5 * (at(tree.boxes, (node, 0, axis)) + at(tree.boxes, (node, 1, axis))) - at(sites, (j, axis))
            square += gap * gap
        best, nearest = (j, square) if square < nearest else (best, nearest)
    margin = 0.0
    for axis in range(d):
        z = at(sites, (best, axis))
        gap = max(at(tree.boxes, (node, 1, axis)) - z, z - at(tree.boxes, (node, 0, axis)))
        margin += MARGIN * gap * gap
    kept = 0
    for i in range(1, count + 1):
        j = at(lists, (depth - 1, i))
        own = 0.0
        rival = margin
        for axis in range(d):
            x = at(sites, (j, axis))
            z = at(sites, (best, axis))
            corner = at(tree.boxes, (node, int(x > z), axis))  # the corner that favours j most
            own += (corner - x) * (corner - x)
            rival += (corner - z) * (corner - z)
        lists[np.uint64(depth), np.uint64(kept + 1)] = j
        kept += own * (1 - MARGIN) <= rival
    lists[np.uint64(depth), 0] = kept
    return kept


@helper
def _nearest(tree: Tree, tile: int, sites: Floats, lists: Ints, depth: int) -> Lanes:
    labels = spread(at(lists, (depth, 1)))
    best = distances(tree, tile, sites, at(lists, (depth, 1)))
    for i in range(2, at(lists, (depth, 0)) + 1):
        squares = distances(tree, tile, sites, at(lists, (depth, i)))
        labels = where(squares < best, at(lists, (depth, i)), labels)  # strict, so a tie stays with the lowest index
        best = lesser(squares, best)
    return labels


@helper
def _any(flags: Ints, lists: Ints, depth: int) -> int:
    found = 0
    for i in range(1, at(lists, (depth, 0)) + 1):
        found |= at(flags, (at(lists, (depth, i)),))
    return found


@kernel
def repartition(tree: Tree, before: Partition, sites: Floats, sums: Floats, memo: Floats) -> tuple[float, float, bool]:
    """Turns `sums` from those of `before` into those by `sites`, and returns the rest of the new partition."""
    k = len(sites)
    old = np.empty((DEEPEST + 1, k + 2), np.int32)
    new = np.empty((DEEPEST + 1, k + 2), np.int32)
    moved = np.empty(k, np.int32)
    for j in range(k):
        moved[j] = differs(before.sites, sites, j)
    _root_list(k, old)
    _root_list(k, new)
    rise, size = shift(sums, before.sites, sites)
    gain, changed = _walk(tree, before.sites, sites, old, new, moved, sums)
    return before.estimate + rise - gain, before.slack + ROUNDING * size, changed


@helper
def _walk(
    tree: Tree, was: Floats, sites: Floats, old: Ints, new: Ints, moved: Ints, sums: Floats
) -> tuple[float, bool]:
    node = 0
    gain = 0.0
    changed = False
    while node < len(tree.links):
        depth = at(tree.links, (node, DEPTH))
        if _narrow(tree, node, depth, was, old) + _narrow(tree, node, depth, sites, new) == 2:
            source, target = old[depth, 1], new[depth, 1]
            if source != target:
                changed = True
                gain += node_error(tree, node, sites, source) - node_error(tree, node, sites, target)
                for column in range(dimensions(tree) + 1):
                    for limb in range(len(tree.rounders)):
                        sums[source, column, limb] -= tree.sums[node, column, limb]
                        sums[target, column, limb] += tree.sums[node, column, limb]
        elif _any(moved, old, depth) | _any(moved, new, depth):
            if not is_leaf(tree, node):
                node += 1
                continue
            for tile in tiles_of(tree, node):
                a = _nearest(tree, tile, was, old, depth)
                b = _nearest(tree, tile, sites, new, depth)
                if (a == b) != ALL:
                    changed = True
                    gain += relabel(tree, tile, a, b, sites, sums)
        node = at(tree.links, (node, NEXT))
    return gain, changed


@kernel
def survey(tree: Tree, sites: Floats, centroids: Floats, labels: Ints, tally: Floats) -> None:
    """Add each cell's SSE about its centroid, and its weight, to `tally`. Fill `labels` too, unless that is empty."""
    k = len(sites)
    lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    _root_list(k, lists)
    node = 0
    while node < len(tree.links):
        start = tree.links[node, START]
        stop = tree.links[node, STOP]
        depth = tree.links[node, DEPTH]
        if _narrow(tree, node, depth, sites, lists) == 1:
            j = lists[depth, 1]
            tally[0, j] += node_error(tree, node, centroids, j)
            tally[1, j] += tree.moments[node, 0]
            for place in range(start * WIDTH, min(stop * WIDTH, len(labels))):
                labels[np.uint64(place)] = j
        elif not is_leaf(tree, node):
            node += 1
            continue
        else:
            for tile in range(start, stop):
                found = _nearest(tree, tile, sites, lists, depth)
                for i in range(1, lists[depth, 0] + 1):
                    j = lists[depth, i]
                    weights = where(found == j, tile_weights(tree, tile), 0.0)
                    tally[0, j] += total(weights * distances(tree, tile, centroids, j))
                    tally[1, j] += total(weights)
                for i in range(WIDTH if len(labels) else 0):
                    labels[tile * WIDTH + i] = lane(found, i)
        node = at(tree.links, (node, NEXT))
