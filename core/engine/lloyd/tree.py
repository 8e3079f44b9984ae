"""The points as both engines read them: in tiles of sixteen, in the order of a kd-tree."""

from typing import NamedTuple

from ...arrays import Floats, Ints
from ..jit import helper
from ..simd.vector_ops import Lanes, at, load

# A node's first tile, the tile after its last, the first node that is not below it, and its depth (1 at the root).
START, STOP, NEXT, DEPTH = range(4)
DEEPEST = 96


class Tree(NamedTuple):
    """Nodes stand in the order of a depth-first walk: the root is node 0, and a first child follows its parent."""

    tiles: Floats  # (tile, axis, lane); the last tile is filled up with weightless copies of its last point
    weights: Floats  # (tile, lane); without weights, only the last two tiles, as all the others are alike
    links: Ints  # (node, 4): see START, STOP, NEXT and DEPTH
    leaves: Ints
    boxes: Floats  # (node, 2, axis): its low and high corner
    means: Floats  # (node, 2, axis): its mean as a float, and what that lacks, which counts far from the origin
    moments: Floats  # (node, 2): its weight, and its SSE about its mean
    sums: Floats  # (node, axis + 1, limb): see sums.py
    rounders: Floats  # (limb,)
    plane: tuple[int, ...]  # two items for 2-D points, else none: it gets the plane a compilation with unrolled loops


class Partition(NamedTuple):
    """Every point with its nearest site. Sites are the centroids as they stood when the points were assigned."""

    sites: Floats
    sums: Floats  # (cluster, axis + 1, limb)
    memo: Floats  # (tile, 3, lane) for activity detection, which describes it; the tree walk needs none
    estimate: float  # the SSE about the sites, kept up by differences
    slack: float  # how far rounding may have taken the estimate
    changed: bool  # whether a label differs from the partition that this one was made from


@helper
def dimensions(tree: Tree) -> int:
    return len(tree.plane) or tree.tiles.shape[1]


@helper
def tiles_of(tree: Tree, node: int) -> range:
    return range(at(tree.links, (node, START)), at(tree.links, (node, STOP)))


@helper
def is_leaf(tree: Tree, node: int) -> bool:
    return at(tree.links, (node, NEXT)) == node + 1


@helper
def tile_weights(tree: Tree, tile: int) -> Lanes:
    return load(tree.weights, (max(tile - len(tree.tiles) + len(tree.weights), 0),))


@helper
def distances(tree: Tree, tile: int, centroids: Floats, j: int) -> Lanes:
    """Squared distances from a tile's points to centroid j. Every distance in the engine is added up in this order."""
    gap = load(tree.tiles, (tile, 0)) - at(centroids, (j, 0))
    squares = gap * gap
    for axis in range(1, dimensions(tree)):
        gap = load(tree.tiles, (tile, axis)) - at(centroids, (j, axis))
        squares = squares + gap * gap
    return squares


@helper
def distance(tree: Tree, tile: int, lane: int, centroids: Floats, j: int) -> float:
    square = 0.0
    for axis in range(dimensions(tree)):
        gap = at(tree.tiles, (tile, axis, lane)) - at(centroids, (j, axis))
        square += gap * gap
    return square


@helper
def box_distance(tree: Tree, node: int, centroids: Floats, j: int) -> float:
    """No point of the node is nearer to centroid j than this, after rounding too."""
    square = 0.0
    for axis in range(dimensions(tree)):
        x = at(centroids, (j, axis))
        gap = max(at(tree.boxes, (node, 0, axis)) - x, x - at(tree.boxes, (node, 1, axis)), 0.0)
        square += gap * gap
    return square


@helper
def node_error(tree: Tree, node: int, centroids: Floats, j: int) -> float:
    """The SSE of a whole node about centroid j."""
    square = 0.0
    for axis in range(dimensions(tree)):
        gap = at(tree.means, (node, 0, axis)) - at(centroids, (j, axis)) + at(tree.means, (node, 1, axis))
        square += gap * gap
    return at(tree.moments, (node, 0)) * square + at(tree.moments, (node, 1))


@helper
def differs(a: Floats, b: Floats, j: int) -> bool:
    found = False
    for axis in range(a.shape[1]):
        found |= at(a, (j, axis)) != at(b, (j, axis))
    return found
