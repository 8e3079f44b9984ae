"""The engine for high dimensions: compare the points only with the sites that moved.

A memo holds three numbers per point: its label, its squared distance to that site, and a bound below its squared
distance to every other site. A point needs a full search only if its own site moved away to beyond that bound.
A moved site is not compared with a leaf whose box is farther from it than all of the leaf's points are from theirs.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..simd.vector_ops import (
    ALL,
    WIDTH,
    Lanes,
    at,
    first,
    greater,
    lane,
    least,
    lesser,
    load,
    most,
    spread,
    store,
    where,
)
from .exact_sums import ROUNDING, relabel, shift
from .tree import Partition, Tree, differs, dimensions, distance, distances, tile_weights, tiles_of

LABEL, OWN, OTHERS = range(3)


@helper
def _tile(sites: Floats, chosen: Ints, tiles: Floats) -> None:
    for i in range(len(chosen)):
        for axis in range(sites.shape[1]):
            tiles[i // WIDTH, axis, i % WIDTH] = sites[chosen[i], axis]


@kernel
def repartition(tree: Tree, before: Partition, sites: Floats, sums: Floats, memo: Floats) -> tuple[float, float, bool]:
    """As in walk.py, and fills `memo`."""
    k = len(sites)
    count = 0
    everyone = np.empty(k, np.int32)
    active = np.empty(k, np.int32)
    moved = np.empty(k, np.int32)
    for j in range(k):
        everyone[j] = j
        active[count] = j
        moved[j] = differs(before.sites, sites, j)
        count += moved[j]
    all_tiles = np.full((-(-k // WIDTH), sites.shape[1], WIDTH), np.inf)  # filled up with sites at infinity
    active_tiles = np.full((-(-count // WIDTH), sites.shape[1], WIDTH), np.inf)
    _tile(sites, everyone, all_tiles)
    _tile(sites, active[:count], active_tiles)
    rise, size = shift(sums, before.sites, sites)
    gain, changed = 0.0, False
    for leaf in tree.leaves:
        reach = _follow_own(tree, leaf, before.memo, memo, sites, moved)
        _meet_active(tree, leaf, memo, sites, active, active_tiles, reach)
        for tile in tiles_of(tree, leaf):
            if count < k:
                _meet_the_rest(tree, tile, before.memo, memo, all_tiles)
            old = load(before.memo, (tile, LABEL))
            new = load(memo, (tile, LABEL))
            if (old == new) != ALL:
                changed = True
                gain += relabel(tree, tile, old, new, sites, sums)
    return before.estimate + rise - gain, before.slack + ROUNDING * size, changed


@helper
def _follow_own(tree: Tree, leaf: int, before: Floats, memo: Floats, sites: Floats, moved: Ints) -> float:
    """Measure each point against its own site where that now is. Returns the longest such distance."""
    reach = spread(0.0)
    for tile in tiles_of(tree, leaf):
        store(memo, (tile, LABEL), load(before, (tile, LABEL)))
        store(memo, (tile, OWN), load(before, (tile, OWN)))
        store(memo, (tile, OTHERS), spread(np.inf))
        waiting = 0
        for i in range(WIDTH):
            waiting |= at(moved, (int(at(before, (tile, LABEL, i))),)) << i
        while waiting:
            i = first(waiting)
            waiting = waiting & (waiting - 1)
            memo[tile, OWN, i] = distance(tree, tile, i, sites, int(at(before, (tile, LABEL, i))))
        reach = greater(reach, load(memo, (tile, OWN)))
    return most(reach)


@helper
def _meet_active(tree: Tree, leaf: int, memo: Floats, sites: Floats, active: Ints, tiled: Floats, reach: float) -> None:
    for group in range(len(tiled)):
        floors = spread(0.0)
        for axis in range(dimensions(tree)):
            x = load(tiled, (group, axis))
            gap = x - lesser(greater(x, at(tree.boxes, (leaf, 0, axis))), at(tree.boxes, (leaf, 1, axis)))
            floors = floors + gap * gap
        far = reach < floors
        floor = least(where(far, floors, np.inf))
        for tile in tiles_of(tree, leaf):
            labels = load(memo, (tile, LABEL))
            own = load(memo, (tile, OWN))
            others = load(memo, (tile, OTHERS))
            waiting = ALL ^ far
            while waiting:
                j = at(active, (group * WIDTH + first(waiting),))
                waiting = waiting & (waiting - 1)
                squares = where(labels == j, np.inf, distances(tree, tile, sites, j))
                labels = where((squares < own) | ((squares == own) & (j < labels)), j, labels)
                own, others = lesser(own, squares), lesser(others, greater(own, squares))
            store(memo, (tile, LABEL), labels)
            store(memo, (tile, OWN), own)
            store(memo, (tile, OTHERS), lesser(others, floor))


@helper
def _meet_the_rest(tree: Tree, tile: int, before: Floats, memo: Floats, tiled: Floats) -> None:
    """Search all sites for the points that one which stood still might now win."""
    own = load(memo, (tile, OWN))
    was = load(before, (tile, OWN))
    bound = load(before, (tile, OTHERS))
    store(memo, (tile, OTHERS), lesser(load(memo, (tile, OTHERS)), bound))
    stayed = (own == was) & (load(memo, (tile, LABEL)) == load(before, (tile, LABEL)))
    waiting = ALL ^ (stayed | (own < greater(was, bound)))
    while waiting:
        i = first(waiting)
        waiting = waiting & (waiting - 1)
        memo[tile, LABEL, i], memo[tile, OWN, i], memo[tile, OTHERS, i] = _search(tree, tile, i, tiled)


@helper
def _search(tree: Tree, tile: int, i: int, tiled: Floats) -> tuple[int, float, float]:
    """A point's nearest site, and its squared distances to the nearest two."""
    groups = spread(0.0)
    best = spread(np.inf)
    second = spread(np.inf)
    for group in range(len(tiled)):
        squares: Lanes = spread(0.0)
        for axis in range(dimensions(tree)):
            gap = at(tree.tiles, (tile, axis, i)) - load(tiled, (group, axis))
            squares = squares + gap * gap
        groups = where(squares < best, group, groups)
        best, second = lesser(best, squares), lesser(second, greater(best, squares))
    groups = where(best == least(best), groups, np.inf)
    winner = first(groups == least(groups))
    return int(lane(groups, winner)) * WIDTH + winner, least(best), least(where(1 << winner, second, best))


@kernel
def tally(tree: Tree, labels: Ints, centroids: Floats, result: Floats) -> None:
    """Add the SSE and the weight of each cluster to `result`, for any labels in the tree's order."""
    for tile in range(len(tree.tiles)):
        weights = tile_weights(tree, tile)
        for i in range(WIDTH):
            j = labels[tile * WIDTH + i]
            result[0, j] += lane(weights, i) * distance(tree, tile, i, centroids, j)
            result[1, j] += lane(weights, i)
