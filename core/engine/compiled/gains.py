"""The sure gain of a new centroid: `interface.GainSearch`.

The gain's formula, with the distance to a box in place of that to a point, bounds the gain of every point in the box.
So most leaves need no closer look.
"""

from collections.abc import Generator

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH
from ..lloyd.tree import (
    HIGH,
    LOW,
    NEXT,
    START,
    STOP,
    Tree,
    dimensions,
    distance,
    is_leaf,
    points_at,
    tile_weights,
    tiles_of,
)
from ..simd.vector_ops import at, broadcast, lane_sum, load, maximum, minimum
from .jit import kernel

BATCH_WORK = 10**8  # multiplications at most, between two turns of Python


class TreeGainSearch:
    """Looks at the leaves in the order of their bounds, until none can beat the best point so far."""

    def __init__(self, tree: Tree, n: int, walks: bool, labels: Ints, centroids: Floats) -> None:
        self._tree = tree
        self._walks = walks
        self._centroids = centroids
        self._batch_size = 1 + BATCH_WORK // (n * centroids.shape[1])
        self._squares = np.empty((len(tree.tiles), WIDTH))
        self._node_squares = np.empty(len(tree.links))
        _measure(tree, labels, centroids, self._squares, self._node_squares)

    def free(self, places: Ints) -> Ints:
        apart = places[self._squares.reshape(-1)[places] > 0]
        if len(apart):
            return apart
        # Any others are so near to a centroid that their squares underflow.
        taken = set(map(tuple, self._centroids.tolist()))
        is_free = [tuple(point) not in taken for point in points_at(self._tree, places).tolist()]
        return places[is_free]

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        tree = self._tree
        indices = np.full(self._squares.size, -1)  # of each place among the candidates
        indices[candidates] = np.arange(len(candidates))
        # In few dimensions nearly all the work is in the bounds, and in many it is in the leaves that they leave open.
        bounds = np.empty(len(tree.leaves))
        for batch in self._batches(len(bounds)):
            bounds[batch] = self._gains(tree.boxes[tree.leaves[batch]])
            yield batch.start / len(bounds) if self._walks else 0.0
        best_gain = -np.inf
        best_index = 0
        for rank, leaf in enumerate(np.argsort(-bounds)):
            if bounds[leaf] < best_gain:
                break
            start, stop = WIDTH * tree.links[tree.leaves[leaf], [START, STOP]]
            in_leaf = indices[start:stop]
            members = np.sort(in_leaf[in_leaf >= 0])
            for batch in self._batches(len(members)):
                gain, index = self._best_of(candidates, members[batch])
                if gain > best_gain or (gain == best_gain and index < best_index):
                    best_gain = gain
                    best_index = index
                yield 1.0 if self._walks else rank / len(bounds)
        return int(candidates[best_index])

    def _batches(self, count: int) -> list[slice]:
        return [slice(start, start + self._batch_size) for start in range(0, count, self._batch_size)]

    def _best_of(self, candidates: Ints, indices: np.ndarray) -> tuple[float, int]:
        """Return the largest gain among the candidates with these indices, and the first index that has it."""
        points = points_at(self._tree, candidates[indices])
        gains = self._gains(np.stack([points, points], axis=1))  # a point is a box with equal corners
        best = gains.argmax()
        return gains[best], indices[best]

    def _gains(self, boxes: Floats) -> Floats:
        gains = np.empty(len(boxes))
        _fill_gains(self._tree, self._squares, self._node_squares, boxes, gains)
        return gains


@kernel
def _measure(tree: Tree, labels: Ints, centroids: Floats, squares: Floats, node_squares: Floats) -> None:
    """Fill in each point's D², and each node's largest."""
    for node in range(len(node_squares) - 1, -1, -1):
        if is_leaf(tree, node):
            largest = 0.0
            for tile in tiles_of(tree, node):
                for i in range(WIDTH):
                    squares[tile, i] = distance(tree, tile, i, centroids, labels[tile * WIDTH + i])
                    largest = max(largest, squares[tile, i])
            node_squares[node] = largest
        else:
            second_child = tree.links[node + 1, NEXT]
            node_squares[node] = max(node_squares[node + 1], node_squares[second_child])


@kernel
def _fill_gains(tree: Tree, squares: Floats, node_squares: Floats, boxes: Floats, gains: Floats) -> None:
    for box in range(len(boxes)):
        gain = broadcast(0.0)
        node = 0
        while node < len(node_squares):
            between_boxes = 0.0
            for axis in range(dimensions(tree)):
                below = at(tree.boxes, (node, LOW, axis)) - at(boxes, (box, HIGH, axis))
                above = at(boxes, (box, LOW, axis)) - at(tree.boxes, (node, HIGH, axis))
                between_boxes += max(below, above, 0.0) ** 2
            if between_boxes >= node_squares[node]:
                node = tree.links[node, NEXT]
                continue
            if is_leaf(tree, node):
                for tile in tiles_of(tree, node):
                    to_box = broadcast(0.0)
                    for axis in range(dimensions(tree)):
                        x = load(tree.tiles, (tile, axis))
                        gap = x - minimum(maximum(x, at(boxes, (box, LOW, axis))), at(boxes, (box, HIGH, axis)))
                        to_box = to_box + gap * gap
                    gain = gain + tile_weights(tree, tile) * maximum(load(squares, (tile,)) - to_box, 0.0)
            node += 1
        gains[box] = lane_sum(gain)
