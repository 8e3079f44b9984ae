"""The tree walk, for low dimensions: go down with a shrinking list of the sites that could own a node's points.

To repartition, two lists go down together, for the old sites and the new. The walk turns back wherever neither
holds a site that moved, so it visits only the borders near a change, and it needs no labels from before.

An array of lists has a row for each depth: the list's length, and then its sites in rising order.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..common import SSE, WEIGHT, WIDTH
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import ALL_LANES, Lanes, at, broadcast, lane, lane_sum, minimum, where
from .exact_sums import ROUNDING, relabel, rise_from_moving
from .tree import (
    DEEPEST,
    DEPTH,
    HIGH,
    LOW,
    MASS,
    NEXT,
    START,
    STOP,
    Tree,
    TreePartition,
    differs,
    dimensions,
    distances,
    is_leaf,
    node_error,
    tile_weights,
    tiles_of,
)

MARGIN = 1e-13  # a site stays listed unless it loses by more than rounding, so ties are settled point by point
LENGTH = 0  # the column of a list that holds its length
BOX_TEST_COST = 3  # distances that it takes to test a site against a box


@kernel
def repartition(
    tree: Tree, before: TreePartition, sites: Floats, sums: Floats, cache: Floats
) -> tuple[float, float, bool]:
    """Turn `sums` from those of `before` into those by `sites`.

    Returns the new partition's estimate, its uncertainty, and whether a label has changed. Only activity detection
    has a use for the `cache`.
    """
    k = len(sites)
    old_lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    moved = np.empty(k, np.int32)
    for j in range(k):
        moved[j] = differs(before.sites, sites, j)
    _list_all_sites(k, old_lists)
    _list_all_sites(k, lists)
    rise, size = rise_from_moving(sums, before.sites, sites)
    gain, changed = _walk(tree, before.sites, sites, old_lists, lists, moved, sums)
    return before.estimate + rise - gain, before.uncertainty + ROUNDING * size, changed


@helper
def _walk(
    tree: Tree, old_sites: Floats, sites: Floats, old_lists: Ints, lists: Ints, moved: Ints, sums: Floats
) -> tuple[float, bool]:
    """Move the points that change clusters between the sums. Returns the fall in SSE, and whether there were any."""
    node = 0
    gain = 0.0
    changed = False
    while node < len(tree.links):
        depth = at(tree.links, (node, DEPTH))
        listed = _narrow(tree, node, depth, old_sites, old_lists) + _narrow(tree, node, depth, sites, lists)
        if listed == 2:  # one site had the whole node, and one has it
            source = old_lists[depth, 1]
            target = lists[depth, 1]
            if source != target:
                changed = True
                gain += node_error(tree, node, sites, source) - node_error(tree, node, sites, target)
                for column in range(dimensions(tree) + 1):
                    for limb in range(len(tree.rounding_offsets)):
                        sums[source, column, limb] -= tree.sums[node, column, limb]
                        sums[target, column, limb] += tree.sums[node, column, limb]
        elif _lists_a_moved_site(old_lists, depth, moved) | _lists_a_moved_site(lists, depth, moved):
            if not is_leaf(tree, node):
                node += 1
                continue
            for tile in tiles_of(tree, node):
                old_labels = _nearest_listed(tree, tile, old_sites, old_lists, depth)
                labels = _nearest_listed(tree, tile, sites, lists, depth)
                if (old_labels == labels) != ALL_LANES:
                    changed = True
                    gain += relabel(tree, tile, old_labels, labels, sites, sums)
        node = at(tree.links, (node, NEXT))
    return gain, changed


@kernel
def survey(tree: Tree, sites: Floats, centroids: Floats, labels: Ints, tally: Floats) -> None:
    """Add each cell's SSE about its centroid, and its weight, to `tally`. Fill `labels` too, unless that is empty."""
    k = len(sites)
    lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    _list_all_sites(k, lists)
    node = 0
    while node < len(tree.links):
        start = tree.links[node, START]
        stop = tree.links[node, STOP]
        depth = tree.links[node, DEPTH]
        if _narrow(tree, node, depth, sites, lists) == 1:
            j = lists[depth, 1]
            tally[SSE, j] += node_error(tree, node, centroids, j)
            tally[WEIGHT, j] += tree.moments[node, MASS]
            for place in range(start * WIDTH, min(stop * WIDTH, len(labels))):
                labels[np.uint64(place)] = j
        elif not is_leaf(tree, node):
            node += 1
            continue
        else:
            for tile in range(start, stop):
                tile_labels = _nearest_listed(tree, tile, sites, lists, depth)
                for i in range(1, lists[depth, LENGTH] + 1):
                    j = lists[depth, i]
                    weights = where(tile_labels == j, tile_weights(tree, tile), 0.0)
                    tally[SSE, j] += lane_sum(weights * distances(tree, tile, centroids, j))
                    tally[WEIGHT, j] += lane_sum(weights)
                if len(labels):
                    for i in range(WIDTH):
                        labels[tile * WIDTH + i] = lane(tile_labels, i)
        node = tree.links[node, NEXT]


@kernel
def count_distances(tree: Tree, old_sites: Floats, sites: Floats) -> int:
    """Count the distances that `repartition` takes to find the new labels, by going the same way."""
    k = len(sites)
    old_lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    lists = np.empty((DEEPEST + 1, k + 2), np.int32)
    moved = np.empty(k, np.int32)
    for j in range(k):
        moved[j] = differs(old_sites, sites, j)
    _list_all_sites(k, old_lists)
    _list_all_sites(k, lists)
    node = 0
    count = 0
    while node < len(tree.links):
        depth = tree.links[node, DEPTH]
        count += BOX_TEST_COST * (old_lists[depth - 1, LENGTH] + lists[depth - 1, LENGTH])
        listed = _narrow(tree, node, depth, old_sites, old_lists) + _narrow(tree, node, depth, sites, lists)
        has_moved = _lists_a_moved_site(old_lists, depth, moved) | _lists_a_moved_site(lists, depth, moved)
        if listed > 2 and has_moved:
            if not is_leaf(tree, node):
                node += 1
                continue
            count += listed * WIDTH * len(tiles_of(tree, node))
        node = tree.links[node, NEXT]
    return count


@helper
def _list_all_sites(k: int, lists: Ints) -> None:
    """Make the list that the root starts from."""
    lists[0, LENGTH] = k
    for j in range(k):
        lists[0, j + 1] = j


@helper
def _narrow(tree: Tree, node: int, depth: int, sites: Floats, lists: Ints) -> int:
    """Copy the parent's list, less the sites that the one nearest to the box's middle beats all over the box.

    Returns the length of the new list.
    """
    count = at(lists, (depth - 1, LENGTH))
    d = dimensions(tree)
    best = 0
    nearest = np.inf
    for i in range(1, count + 1):
        j = at(lists, (depth - 1, i))
        square = 0.0
        for axis in range(d):
            middle = 0.5 * (at(tree.boxes, (node, LOW, axis)) + at(tree.boxes, (node, HIGH, axis)))
            gap = middle - at(sites, (j, axis))
            square += gap * gap
        if square < nearest:
            best = j
            nearest = square
    margin = 0.0
    for axis in range(d):
        best_x = at(sites, (best, axis))
        gap = max(at(tree.boxes, (node, HIGH, axis)) - best_x, best_x - at(tree.boxes, (node, LOW, axis)))
        margin += MARGIN * gap * gap
    length = 0
    for i in range(1, count + 1):  # this loop has no branch on purpose, as either would be a coin toss
        j = at(lists, (depth - 1, i))
        to_site = 0.0
        to_best = margin
        for axis in range(d):
            x = at(sites, (j, axis))
            best_x = at(sites, (best, axis))
            corner = at(tree.boxes, (node, int(x > best_x), axis))  # LOW or HIGH: the corner that favours j most
            to_site += (corner - x) * (corner - x)
            to_best += (corner - best_x) * (corner - best_x)
        lists[np.uint64(depth), np.uint64(length + 1)] = j  # to be overwritten, unless the list grows
        length += to_site * (1 - MARGIN) <= to_best
    lists[np.uint64(depth), LENGTH] = length
    return length


@helper
def _nearest_listed(tree: Tree, tile: int, sites: Floats, lists: Ints, depth: int) -> Lanes:
    """Return the labels of a tile's points."""
    first = at(lists, (depth, 1))
    labels = broadcast(first)
    best = distances(tree, tile, sites, first)
    for i in range(2, at(lists, (depth, LENGTH)) + 1):
        j = at(lists, (depth, i))
        squares = distances(tree, tile, sites, j)
        labels = where(squares < best, j, labels)  # strict, so a tie stays with the lowest index
        best = minimum(squares, best)
    return labels


@helper
def _lists_a_moved_site(lists: Ints, depth: int, moved: Ints) -> int:
    has_moved = 0
    for i in range(1, at(lists, (depth, LENGTH)) + 1):
        has_moved |= at(moved, (at(lists, (depth, i)),))  # no early return, so that the loop has no branch
    return has_moved
