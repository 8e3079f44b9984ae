"""Activity detection, for high dimensions: compare the points only with the sites that moved.

A cache holds three numbers for each point: its label, its squared distance to that site, and a bound below its squared
distance to every other site. A point needs a full search only if its own site moved away to beyond that bound.
A moved site is not compared with a leaf whose box is farther from it than all of the leaf's points are from theirs.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..common import SSE, WEIGHT, WIDTH
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import (
    ALL_LANES,
    Lanes,
    at,
    broadcast,
    first_lane,
    lane,
    lane_max,
    lane_min,
    load,
    maximum,
    minimum,
    store,
    where,
    without_first,
)
from .exact_sums import ROUNDING, relabel, rise_from_moving
from .tree import HIGH, LOW, Tree, TreePartition, differs, dimensions, distance, distances, tile_weights, tiles_of

LABEL, OWN, OTHERS = range(3)  # the three numbers in the cache


@kernel
def repartition(
    tree: Tree, before: TreePartition, sites: Floats, sums: Floats, cache: Floats
) -> tuple[float, float, bool]:
    """Do as `tree_walk.repartition` does, and fill the new partition's `cache`."""
    k, d = sites.shape
    everyone = np.empty(k, np.int32)
    active = np.empty(k, np.int32)
    moved = np.empty(k, np.int32)
    active_count = 0
    for j in range(k):
        everyone[j] = j
        moved[j] = differs(before.sites, sites, j)
        if moved[j]:
            active[active_count] = j
            active_count += 1
    # The last tile of each is filled up with sites at infinity.
    all_tiles = np.full(((k + WIDTH - 1) // WIDTH, d, WIDTH), np.inf)
    active_tiles = np.full(((active_count + WIDTH - 1) // WIDTH, d, WIDTH), np.inf)
    _copy_into_tiles(sites, everyone, all_tiles)
    _copy_into_tiles(sites, active[:active_count], active_tiles)

    rise, size = rise_from_moving(sums, before.sites, sites)
    gain = 0.0
    changed = False
    for leaf in tree.leaves:
        farthest = _follow_own_sites(tree, leaf, before.point_cache, cache, sites, moved)
        _meet_active_sites(tree, leaf, cache, sites, active, active_tiles, farthest)
        for tile in tiles_of(tree, leaf):
            if active_count < k:
                _meet_still_sites(tree, tile, before.point_cache, cache, all_tiles)
            old_labels = load(before.point_cache, (tile, LABEL))
            labels = load(cache, (tile, LABEL))
            if (old_labels == labels) != ALL_LANES:
                changed = True
                gain += relabel(tree, tile, old_labels, labels, sites, sums)
    return before.estimate + rise - gain, before.uncertainty + ROUNDING * size, changed


@helper
def _copy_into_tiles(sites: Floats, chosen: Ints, tiles: Floats) -> None:
    for i in range(len(chosen)):
        for axis in range(sites.shape[1]):
            tiles[i // WIDTH, axis, i % WIDTH] = sites[chosen[i], axis]


@helper
def _follow_own_sites(tree: Tree, leaf: int, old_cache: Floats, cache: Floats, sites: Floats, moved: Ints) -> float:
    """Measure each point against its own site in its new position. Returns the largest such squared distance."""
    farthest = broadcast(0.0)
    for tile in tiles_of(tree, leaf):
        store(cache, (tile, LABEL), load(old_cache, (tile, LABEL)))
        store(cache, (tile, OWN), load(old_cache, (tile, OWN)))
        store(cache, (tile, OTHERS), broadcast(np.inf))
        waiting = 0
        for i in range(WIDTH):  # a mask is built first, so that this loop has no branch
            label = int(at(old_cache, (tile, LABEL, i)))
            waiting |= at(moved, (label,)) << i
        while waiting:
            i = first_lane(waiting)
            waiting = without_first(waiting)
            label = int(at(old_cache, (tile, LABEL, i)))
            cache[tile, OWN, i] = distance(tree, tile, i, sites, label)
        farthest = maximum(farthest, load(cache, (tile, OWN)))
    return lane_max(farthest)


@helper
def _meet_active_sites(
    tree: Tree, leaf: int, cache: Floats, sites: Floats, active: Ints, active_tiles: Floats, farthest: float
) -> None:
    """Compare a leaf's points with the sites that moved, except those that are too far from its box to win any."""
    for group in range(len(active_tiles)):
        to_box = broadcast(0.0)
        for axis in range(dimensions(tree)):
            x = load(active_tiles, (group, axis))
            gap = x - minimum(maximum(x, at(tree.boxes, (leaf, LOW, axis))), at(tree.boxes, (leaf, HIGH, axis)))
            to_box = to_box + gap * gap
        too_far = farthest < to_box
        nearest_skipped = lane_min(where(too_far, to_box, np.inf))
        for tile in tiles_of(tree, leaf):
            labels = load(cache, (tile, LABEL))
            own = load(cache, (tile, OWN))
            others = load(cache, (tile, OTHERS))
            waiting = ALL_LANES ^ too_far
            while waiting:
                j = at(active, (group * WIDTH + first_lane(waiting),))
                waiting = without_first(waiting)
                squares = where(labels == j, np.inf, distances(tree, tile, sites, j))
                wins = (squares < own) | ((squares == own) & (j < labels))
                labels = where(wins, j, labels)
                others = minimum(others, maximum(own, squares))
                own = minimum(own, squares)
            store(cache, (tile, LABEL), labels)
            store(cache, (tile, OWN), own)
            store(cache, (tile, OTHERS), minimum(others, nearest_skipped))


@helper
def _meet_still_sites(tree: Tree, tile: int, old_cache: Floats, cache: Floats, site_tiles: Floats) -> None:
    """Search all sites for the points that a site which stood still might win."""
    own = load(cache, (tile, OWN))
    old_own = load(old_cache, (tile, OWN))
    old_others = load(old_cache, (tile, OTHERS))
    store(cache, (tile, OTHERS), minimum(load(cache, (tile, OTHERS)), old_others))
    stayed = (own == old_own) & (load(cache, (tile, LABEL)) == load(old_cache, (tile, LABEL)))
    near_enough = own < maximum(old_own, old_others)
    waiting = ALL_LANES ^ (stayed | near_enough)
    while waiting:
        i = first_lane(waiting)
        waiting = without_first(waiting)
        label, nearest, second = _nearest_two(tree, tile, i, site_tiles)
        cache[tile, LABEL, i] = label
        cache[tile, OWN, i] = nearest
        cache[tile, OTHERS, i] = second


@helper
def _nearest_two(tree: Tree, tile: int, i: int, site_tiles: Floats) -> tuple[int, float, float]:
    """Return a point's nearest site, and its squared distances to the nearest two."""
    # Each lane first finds the best two of its own sites, and the group that the best is in.
    groups = broadcast(0.0)
    best = broadcast(np.inf)
    second = broadcast(np.inf)
    for group in range(len(site_tiles)):
        squares: Lanes = broadcast(0.0)
        for axis in range(dimensions(tree)):
            gap = at(tree.tiles, (tile, axis, i)) - load(site_tiles, (group, axis))
            squares = squares + gap * gap
        groups = where(squares < best, group, groups)
        second = minimum(second, maximum(best, squares))
        best = minimum(best, squares)
    nearest = lane_min(best)
    groups = where(best == nearest, groups, np.inf)
    winner = first_lane(groups == lane_min(groups))
    label = int(lane(groups, winner)) * WIDTH + winner
    return label, nearest, lane_min(where(1 << winner, second, best))


@kernel
def add_to_tally(tree: Tree, labels: Ints, centroids: Floats, tally: Floats) -> None:
    """Add the SSE and the weight of each cluster to `tally`, for any labels of the places."""
    for tile in range(len(tree.tiles)):
        weights = tile_weights(tree, tile)
        for i in range(WIDTH):
            j = labels[tile * WIDTH + i]
            tally[SSE, j] += lane(weights, i) * distance(tree, tile, i, centroids, j)
            tally[WEIGHT, j] += lane(weights, i)
