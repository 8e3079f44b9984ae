"""Building the tree."""

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..simd.vector_ops import WIDTH, at, greater, least, lesser, load, most, spread, total
from .exact_sums import ladder, limbs_needed, move_points, value
from .tree import DEEPEST, DEPTH, NEXT, START, STOP, Tree, dimensions, is_leaf, tile_weights, tiles_of

SAMPLE = 32


def build(points: Floats, weights: Floats | None, leaf_tiles: int) -> tuple[Tree, Ints]:
    """The tree, and the place of each row in it: tile x WIDTH + lane."""
    n, d = points.shape
    count = -(-n // WIDTH)
    order = np.empty(n, np.int32)
    links = np.empty((2 * count, 4), np.int32)
    links = links[: _sort(points, order, links, leaf_tiles)].copy()
    leaves = np.flatnonzero(links[:, STOP] - links[:, START] <= leaf_tiles).astype(np.int32)
    tiles = _aligned(count, d, WIDTH)
    places = np.empty(n, np.int32)
    _fill(points, order, tiles, places)
    tiled = np.zeros((min(count, 2) if weights is None else count, WIDTH))
    tiled.reshape(-1)[: tiled.size - (-n % WIDTH)] = 1.0 if weights is None else weights[order]
    del order
    rounders = ladder(max(tiles.max(), -tiles.min(), 1.0) * tiled.max(), n)
    boxes, means = np.empty((2, len(links), 2, d))
    moments = np.zeros((len(links), 2))
    tree = Tree(
        tiles, tiled, links, leaves, boxes, means, moments, np.empty((0, 0, 0)), rounders, (0, 0) if d == 2 else ()
    )
    limbs = limbs_needed(tree)
    tree = tree._replace(sums=np.zeros((len(links) + 1, d + 1, limbs)), rounders=rounders[:limbs])
    _summarise(tree)
    return tree, places


@kernel
def by_row(labels: Ints, places: Ints) -> None:
    """Turn labels below 2¹⁵ into `labels[places]` with no second array: the new ones wait in the upper bits."""
    for row in range(len(places)):
        labels[row] |= (at(labels, (at(places, (row,)),)) & 0xFFFF) << 16
    for row in range(len(places)):
        labels[row] >>= 16


def _aligned(*shape: int) -> Floats:
    """An array that starts on a cache line, so that no vector is read from two."""
    spare = np.empty(shape[0] * shape[1] * shape[2] + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + len(spare) - 8].reshape(shape)


@kernel
def _sort(points: Floats, order: Ints, links: Ints, leaf_tiles: int) -> int:
    """Cut every node across its longest side, at the tile boundary nearest to the middle. Returns the node count.

    Cutting in space, not at the median, keeps boxes square where the density changes fast.
    """
    n = len(points)
    nodes = 0
    keys = np.empty(len(points))
    for i in range(n):
        order[i] = i
    pending = np.zeros((DEEPEST, 3), np.int64)
    waiting = 1
    pending[0, 1], pending[0, 2] = -(-n // WIDTH), 1
    while waiting:
        waiting -= 1
        low = pending[waiting, 0]
        high = pending[waiting, 1]
        depth = pending[waiting, 2]
        links[nodes, START] = low
        links[nodes, STOP] = high
        links[nodes, DEPTH] = depth
        nodes += 1
        if high - low <= leaf_tiles:
            continue
        start = low * WIDTH
        stop = min(high * WIDTH, n)
        axis, middle = _longest_side(points, order, start, stop)
        for i in range(start, stop):
            keys[np.uint64(i)] = at(points, (at(order, (i,)), axis))
        split = _partition(keys, order, start, stop, middle)
        cut = min(max((split + WIDTH // 2) // WIDTH, low + 1), high - 1)
        if split == start or depth > DEEPEST - 32:  # equal points, or so skewed that only halving will end in time
            cut = (low + high) // 2
        _select(
            keys, order, split if split < cut * WIDTH else start, stop if split < cut * WIDTH else split, cut * WIDTH
        )
        pending[waiting, 0] = cut
        pending[waiting, 1] = high
        pending[waiting, 2] = depth + 1
        pending[waiting + 1, 0] = low
        pending[waiting + 1, 1] = cut
        pending[waiting + 1, 2] = depth + 1
        waiting += 2
    for node in range(nodes - 1, -1, -1):
        leaf = links[node, STOP] - links[node, START] <= leaf_tiles
        links[node, NEXT] = node + 1 if leaf else links[links[node + 1, NEXT], NEXT]
    return nodes


@helper
def _longest_side(points: Floats, order: Ints, start: int, stop: int) -> tuple[int, float]:
    """Its axis and its middle, judged by a sample: a poor choice costs speed, never a result."""
    best = 0
    widest = -1.0
    middle = 0.0
    for axis in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for i in range(start, stop, max((stop - start) // SAMPLE, 1)):
            x = at(points, (at(order, (i,)), axis))
            low = x if x < low else low
            high = x if x > high else high
        if high - low > widest:
            best = axis
            widest = high - low
            middle = (low + high) / 2
    return best, middle


@helper
def _select(keys: Floats, order: Ints, start: int, stop: int, cut: int) -> None:
    """Quickselect: afterwards no key before `cut` is above one after it."""
    while start < cut < stop:
        quarter = (stop - start) // 4
        a = keys[start + quarter]
        b = keys[start + 2 * quarter]
        c = keys[stop - 1 - quarter]
        pivot = max(min(a, b), min(max(a, b), c))
        split = _partition(keys, order, start, stop, pivot)
        if split == start:  # the pivot is the least key: set all of its equals aside
            start = _partition(keys, order, start, stop, np.nextafter(pivot, np.inf))
        elif split < cut:
            start = split
        else:
            stop = split


@helper
def _partition(keys: Floats, order: Ints, start: int, stop: int, pivot: float) -> int:
    split = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):  # always swapping is faster than a branch that is a coin toss
        key, row = keys[i], order[i]
        keys[i], order[i] = keys[split], order[split]
        keys[split], order[split] = key, row
        split += np.uint64(key < pivot)
    return int(np.int64(split))


@kernel
def _fill(points: Floats, order: Ints, tiles: Floats, places: Ints) -> None:
    for place in range(len(tiles) * WIDTH - 1, -1, -1):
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
def _set_box(tree: Tree, node: int, axis: int, low: float, high: float) -> float:
    """Set the box along one axis, and return the mean there, as far as a float can tell it."""
    weight = tree.moments[node, 0] = value(tree.sums, node, dimensions(tree))
    tree.boxes[node, 0, axis] = low
    tree.boxes[node, 1, axis] = high
    tree.means[node, 0, axis] = min(max(value(tree.sums, node, axis) / weight, low), high) if weight else low
    return tree.means[node, 0, axis]


@helper
def _summarise_leaf(tree: Tree, node: int) -> None:
    for tile in tiles_of(tree, node):
        move_points(tree, tile, tile_weights(tree, tile), tree.sums, len(tree.links), node)  # from a spare row
    for axis in range(dimensions(tree)):
        lows = spread(np.inf)
        highs = spread(-np.inf)
        for tile in tiles_of(tree, node):
            lows = lesser(lows, load(tree.tiles, (tile, axis)))
            highs = greater(highs, load(tree.tiles, (tile, axis)))
        mean = _set_box(tree, node, axis, least(lows), most(highs))
        rest = 0.0
        for tile in tiles_of(tree, node):
            rest += total(tile_weights(tree, tile) * (load(tree.tiles, (tile, axis)) - mean))
        rest = tree.means[node, 1, axis] = rest / tree.moments[node, 0] if rest else 0.0
        for tile in tiles_of(tree, node):
            gap = load(tree.tiles, (tile, axis)) - mean - rest
            tree.moments[node, 1] += total(tile_weights(tree, tile) * gap * gap)


@helper
def _merge_children(tree: Tree, node: int) -> None:
    left = node + 1
    right = tree.links[node + 1, NEXT]
    boxes = tree.boxes
    means = tree.means
    moments = tree.moments
    for column in range(dimensions(tree) + 1):
        for limb in range(len(tree.rounders)):
            tree.sums[node, column, limb] = tree.sums[left, column, limb] + tree.sums[right, column, limb]
    moments[node, 1] = moments[left, 1] + moments[right, 1]
    for axis in range(dimensions(tree)):
        low = min(boxes[left, 0, axis], boxes[right, 0, axis])
        high = max(boxes[left, 1, axis], boxes[right, 1, axis])
        mean = _set_box(tree, node, axis, low, high)
        a = means[left, 0, axis] - mean + means[left, 1, axis]
        b = means[right, 0, axis] - mean + means[right, 1, axis]
        rest = moments[left, 0] * a + moments[right, 0] * b
        rest = means[node, 1, axis] = rest / moments[node, 0] if rest else 0.0
        moments[node, 1] += moments[left, 0] * (a - rest) * (a - rest) + moments[right, 0] * (b - rest) * (b - rest)
