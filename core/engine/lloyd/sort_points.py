"""Sorting the points into the order of a kd-tree."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import at
from .tree import DEEPEST, DEPTH, NEXT, START, STOP

SAMPLE = 32  # points that tell a node's longest side
HALVINGS = 32  # enough to bring any number of tiles down to one


@kernel
def sort_points(points: Floats, order: Ints, links: Ints, leaf_tiles: int) -> int:
    """Fill `order` with the row at each place, and `links` with the nodes. Returns the number of nodes."""
    n = len(points)
    keys = np.empty(n)
    for i in range(n):
        order[i] = i
    pending = np.zeros((DEEPEST, 4), np.int64)  # a stack of the nodes to come, with the columns of `links`
    pending[0, STOP] = (n + WIDTH - 1) // WIDTH
    pending[0, DEPTH] = 1
    waiting = 1
    nodes = 0
    while waiting:
        waiting -= 1
        low = pending[waiting, START]
        high = pending[waiting, STOP]
        depth = pending[waiting, DEPTH]
        links[nodes, START] = low
        links[nodes, STOP] = high
        links[nodes, DEPTH] = depth
        nodes += 1
        if high - low > leaf_tiles:
            cut = _cut_node(points, order, keys, low, high, depth)
            _set_node(pending, waiting, cut, high, depth + 1)
            _set_node(pending, waiting + 1, low, cut, depth + 1)
            waiting += 2
    for node in range(nodes - 1, -1, -1):
        if links[node, STOP] - links[node, START] <= leaf_tiles:
            links[node, NEXT] = node + 1
        else:
            second_child = links[node + 1, NEXT]
            links[node, NEXT] = links[second_child, NEXT]
    return nodes


@helper
def _set_node(nodes: np.ndarray, index: int, low: int, high: int, depth: int) -> None:
    nodes[index, START] = low
    nodes[index, STOP] = high
    nodes[index, DEPTH] = depth


@helper
def _cut_node(points: Floats, order: Ints, keys: Floats, low: int, high: int, depth: int) -> int:
    """Cut the tiles from `low` to `high` across their longest side, near its middle. Returns the tile after the cut.

    Cutting in space, not at the median, keeps boxes square where the density changes fast.
    """
    start = low * WIDTH
    stop = min(high * WIDTH, len(points))
    axis, middle = _longest_side(points, order, start, stop)
    for i in range(start, stop):
        keys[np.uint64(i)] = at(points, (at(order, (i,)), axis))
    split = _partition(keys, order, start, stop, middle)
    if split == start or depth > DEEPEST - HALVINGS:  # equal points, or so skewed that only halving will end in time
        cut = (low + high) // 2
    else:
        nearest_boundary = (split + WIDTH // 2) // WIDTH
        cut = min(max(nearest_boundary, low + 1), high - 1)
    if split < cut * WIDTH:  # only the side that holds the cut needs more sorting
        start = split
    else:
        stop = split
    _select(keys, order, start, stop, cut * WIDTH)
    return cut


@helper
def _longest_side(points: Floats, order: Ints, start: int, stop: int) -> tuple[int, float]:
    """Return its axis and its middle, judged by a sample: a poor choice costs speed, never a result."""
    longest_axis = 0
    longest = -1.0
    middle = 0.0
    stride = max((stop - start) // SAMPLE, 1)
    for axis in range(points.shape[1]):
        low = np.inf
        high = -np.inf
        for i in range(start, stop, stride):
            x = at(points, (at(order, (i,)), axis))
            low = x if x < low else low  # unlike min and max, these are one instruction each
            high = x if x > high else high
        if high - low > longest:
            longest_axis = axis
            longest = high - low
            middle = (low + high) / 2
    return longest_axis, middle


@helper
def _select(keys: Floats, order: Ints, start: int, stop: int, cut: int) -> None:
    """Quickselect: afterwards no key before `cut` is above one after it."""
    while start < cut < stop:
        quarter = (stop - start) // 4
        a = keys[start + quarter]
        b = keys[start + 2 * quarter]
        c = keys[stop - 1 - quarter]
        median = max(min(a, b), min(max(a, b), c))
        split = _partition(keys, order, start, stop, median)
        if split == start:  # the pivot is the least key: set all of its equals aside
            start = _partition(keys, order, start, stop, np.nextafter(median, np.inf))
        elif split < cut:
            start = split
        else:
            stop = split


@helper
def _partition(keys: Floats, order: Ints, start: int, stop: int, pivot: float) -> int:
    """Move the keys below the pivot to the front, with their rows. Returns where the others begin."""
    split = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):  # always swapping is faster than a branch that is a coin toss
        key = keys[i]
        row = order[i]
        keys[i] = keys[split]
        order[i] = order[split]
        keys[split] = key
        order[split] = row
        split += np.uint64(key < pivot)
    return int(np.int64(split))
