"""The sure gain of a new centroid at x: Σ w · max(D² − ‖x − p‖², 0) over the points p, with D as in k-means++.

The same sum with the distance to a box bounds the gain of every x in it, so most leaves need no closer look.
"""

from collections.abc import Generator

import numpy as np

from ...arrays import Floats, Ints
from ..jit import kernel, twinned
from ..lloyd.tree import NEXT, START, STOP, Tree, dimensions, distance, is_leaf, tile_weights, tiles_of
from ..simd.vector_ops import WIDTH, at, greater, lesser, load, spread, total
from ..solution import Solution


@twinned
class Gains:
    def __init__(self, solution: Solution) -> None:
        self._engine = solution.engine
        tree = solution.engine.tree
        self._centroids = solution.centroids
        self._squares = np.empty((len(tree.tiles), WIDTH))
        self._reach = np.empty(len(tree.links))
        _measure(tree, solution.tree_labels(), solution.centroids, self._squares, self._reach)

    def free(self) -> Ints:
        """The places of the points with weight that have no centroid on them, in the order of their rows."""
        places = self._engine.weighty
        if len(apart := places[self._squares.reshape(-1)[places] > 0]):
            return apart
        taken = set(map(tuple, self._centroids.tolist()))  # any others are so near that their squares underflow
        return places[[point not in taken for point in map(tuple, self._engine.points_at(places).tolist())]]

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        """The first of these places with the largest gain. On the way it yields the share of the work that is done."""
        engine, tree = self._engine, self._engine.tree
        order = np.full(self._squares.size, len(candidates))
        order[candidates] = np.arange(len(candidates))
        bounds = np.empty(len(tree.leaves))
        batch = 1 + 10**8 // (engine.n * engine.d)
        for low in range(0, len(bounds), batch):
            bounds[low : low + batch] = self._of(tree.boxes[tree.leaves[low : low + batch]])
            yield low / len(bounds) if engine.walks else 0.0
        best = (-np.inf, 0)
        for rank, leaf in enumerate(np.argsort(-bounds)):
            if bounds[leaf] < best[0]:
                break
            start, stop = WIDTH * tree.links[tree.leaves[leaf], [START, STOP]]
            members = order[start:stop][order[start:stop] < len(candidates)]
            for some in (members[low : low + batch] for low in range(0, len(members), batch)):
                points = engine.points_at(candidates[some])
                best = max(best, *zip(self._of(np.stack([points, points], axis=1)), -some))
                yield 1.0 if engine.walks else rank / len(bounds)
        return int(candidates[-best[1]])

    def _of(self, boxes: Floats) -> Floats:
        _gains(self._engine.tree, self._squares, self._reach, boxes, gains := np.empty(len(boxes)))
        return gains


@kernel
def _measure(tree: Tree, labels: Ints, centroids: Floats, squares: Floats, reach: Floats) -> None:
    """Each point's D², and each node's largest."""
    for node in range(len(reach) - 1, -1, -1):
        reach[node] = 0.0 if is_leaf(tree, node) else max(reach[node + 1], reach[tree.links[node + 1, NEXT]])
        for tile in tiles_of(tree, node) if is_leaf(tree, node) else range(0):
            for i in range(WIDTH):
                squares[tile, i] = distance(tree, tile, i, centroids, labels[tile * WIDTH + i])
                reach[node] = max(reach[node], squares[tile, i])


@kernel
def _gains(tree: Tree, squares: Floats, reach: Floats, boxes: Floats, gains: Floats) -> None:
    for box in range(len(boxes)):
        gain = spread(0.0)
        node = 0
        while node < len(reach):
            apart = 0.0
            for axis in range(dimensions(tree)):
                below = at(tree.boxes, (node, 0, axis)) - at(boxes, (box, 1, axis))
                apart += max(below, at(boxes, (box, 0, axis)) - at(tree.boxes, (node, 1, axis)), 0.0) ** 2
            if apart >= reach[node]:
                node = tree.links[node, NEXT]
                continue
            for tile in tiles_of(tree, node) if is_leaf(tree, node) else range(0):
                nearest = spread(0.0)
                for axis in range(dimensions(tree)):
                    x = load(tree.tiles, (tile, axis))
                    gap = x - lesser(greater(x, at(boxes, (box, 0, axis))), at(boxes, (box, 1, axis)))
                    nearest = nearest + gap * gap
                gain = gain + tile_weights(tree, tile) * greater(load(squares, (tile,)) - nearest, 0.0)
            node += 1
        gains[box] = total(gain)
