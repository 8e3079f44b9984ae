"""Building the tree: the tiles, and each node's box, mean and sums."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH, rounding_offsets
from ..compiled.jit import helper, kernel
from ..simd.alignment import aligned_empty
from ..simd.vector_ops import broadcast, lane_max, lane_min, lane_sum, load, maximum, minimum
from .exact_sums import limbs_needed, move_points, rounded_sum
from .sort_points import sort_points
from .tree import (
    HIGH,
    LOW,
    MASS,
    NEXT,
    RESIDUE,
    ROUNDED,
    SCATTER,
    START,
    STOP,
    Tree,
    dimensions,
    is_leaf,
    tile_weights,
    tiles_of,
)


def build_tree(points: Floats, weights: Floats | None, leaf_tiles: int) -> tuple[Tree, Ints]:
    """Return a tree whose leaves have at most `leaf_tiles` tiles, and the place of each row in it."""
    n, d = points.shape
    tile_count = math.ceil(n / WIDTH)
    order = np.empty(n, np.int32)
    links = np.empty((2 * tile_count, 4), np.int32)
    nodes = sort_points(points, order, links, leaf_tiles)
    links = links[:nodes].copy()

    tiles = aligned_empty((tile_count, d, WIDTH), np.float64)
    places = np.empty(n, np.int32)
    _fill_tiles(points, order, tiles, places)
    tiled_weights = _tile_weights(weights, order, tile_count)
    del order  # before the nodes take their memory

    largest_term = max(tiles.max(), -tiles.min(), 1.0) * tiled_weights.max()
    tree = Tree(
        tiles=tiles,
        weights=tiled_weights,
        links=links,
        leaves=np.flatnonzero(links[:, STOP] - links[:, START] <= leaf_tiles).astype(np.int32),
        boxes=np.empty((nodes, 2, d)),
        means=np.empty((nodes, 2, d)),
        moments=np.zeros((nodes, 2)),
        sums=np.empty((0, 0, 0)),
        rounding_offsets=rounding_offsets(largest_term, n),
        plane=(0, 0) if d == 2 else (),
    )
    limbs = limbs_needed(tree)
    sums = np.zeros((nodes + 1, d + 1, limbs))  # with a spare row, from which points are moved into the leaves
    tree = tree._replace(sums=sums, rounding_offsets=tree.rounding_offsets[:limbs])
    _summarise(tree)
    return tree, places


def _tile_weights(weights: Floats | None, order: Ints, tile_count: int) -> Floats:
    padding = tile_count * WIDTH - len(order)
    stored_tiles = min(tile_count, 2) if weights is None else tile_count
    tiled = np.zeros(stored_tiles * WIDTH)
    tiled[: len(tiled) - padding] = 1.0 if weights is None else weights[order]
    return tiled.reshape(stored_tiles, WIDTH)


@kernel
def _fill_tiles(points: Floats, order: Ints, tiles: Floats, places: Ints) -> None:
    for place in range(len(tiles) * WIDTH - 1, -1, -1):  # backwards, so that the last row's place is not a copy's
        row = order[min(place, len(order) - 1)]
        places[row] = place
        for axis in range(points.shape[1]):
            tiles[place // WIDTH, axis, place % WIDTH] = points[row, axis]


@kernel
def _summarise(tree: Tree) -> None:
    for node in range(len(tree.links) - 1, -1, -1):
        if is_leaf(tree, node):
            _summarise_leaf(tree, node)
        else:
            _merge_children(tree, node)


@helper
def _set_box_and_mean(tree: Tree, node: int, axis: int, low: float, high: float) -> float:
    """Set the node's weight, and its box and its rounded mean along one axis. Returns that mean."""
    weight = rounded_sum(tree.sums, node, dimensions(tree))
    mean = low
    if weight:
        mean = min(max(rounded_sum(tree.sums, node, axis) / weight, low), high)
    tree.moments[node, MASS] = weight
    tree.boxes[node, LOW, axis] = low
    tree.boxes[node, HIGH, axis] = high
    tree.means[node, ROUNDED, axis] = mean
    return mean


@helper
def _summarise_leaf(tree: Tree, node: int) -> None:
    spare_row = len(tree.links)
    for tile in tiles_of(tree, node):
        move_points(tree, tile, tile_weights(tree, tile), tree.sums, spare_row, node)
    for axis in range(dimensions(tree)):
        lows = broadcast(np.inf)
        highs = broadcast(-np.inf)
        for tile in tiles_of(tree, node):
            lows = minimum(lows, load(tree.tiles, (tile, axis)))
            highs = maximum(highs, load(tree.tiles, (tile, axis)))
        mean = _set_box_and_mean(tree, node, axis, lane_min(lows), lane_max(highs))
        imbalance = 0.0
        for tile in tiles_of(tree, node):
            imbalance += lane_sum(tile_weights(tree, tile) * (load(tree.tiles, (tile, axis)) - mean))
        residue = imbalance / tree.moments[node, MASS] if imbalance else 0.0
        tree.means[node, RESIDUE, axis] = residue
        for tile in tiles_of(tree, node):
            gap = load(tree.tiles, (tile, axis)) - mean - residue
            tree.moments[node, SCATTER] += lane_sum(tile_weights(tree, tile) * gap * gap)


@helper
def _merge_children(tree: Tree, node: int) -> None:
    left = node + 1
    right = tree.links[left, NEXT]
    boxes = tree.boxes
    means = tree.means
    moments = tree.moments
    for column in range(dimensions(tree) + 1):
        for limb in range(len(tree.rounding_offsets)):
            tree.sums[node, column, limb] = tree.sums[left, column, limb] + tree.sums[right, column, limb]
    moments[node, SCATTER] = moments[left, SCATTER] + moments[right, SCATTER]
    for axis in range(dimensions(tree)):
        low = min(boxes[left, LOW, axis], boxes[right, LOW, axis])
        high = max(boxes[left, HIGH, axis], boxes[right, HIGH, axis])
        mean = _set_box_and_mean(tree, node, axis, low, high)
        left_gap = means[left, ROUNDED, axis] - mean + means[left, RESIDUE, axis]
        right_gap = means[right, ROUNDED, axis] - mean + means[right, RESIDUE, axis]
        imbalance = moments[left, MASS] * left_gap + moments[right, MASS] * right_gap
        residue = imbalance / moments[node, MASS] if imbalance else 0.0
        means[node, RESIDUE, axis] = residue
        left_scatter = moments[left, MASS] * (left_gap - residue) * (left_gap - residue)
        right_scatter = moments[right, MASS] * (right_gap - residue) * (right_gap - residue)
        moments[node, SCATTER] += left_scatter + right_scatter
