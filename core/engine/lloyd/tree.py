"""The points as the tree walk and activity detection read them: in tiles of sixteen, in the order of a kd-tree.

The place of a point is its tile × WIDTH + its lane.
"""

from typing import NamedTuple

from ...arrays import Floats, Ints
from ..common import WIDTH
from ..compiled.jit import helper
from ..simd.vector_ops import Lanes, at, load

# A node's first tile, the tile after its last, the first node that is not below it, and its depth (1 at the root).
START, STOP, NEXT, DEPTH = range(4)
LOW, HIGH = range(2)  # the corners of a box
ROUNDED, RESIDUE = range(2)  # a node's mean as a float, and what that lacks, which counts far from the origin
MASS, SCATTER = range(2)  # a node's weight, and its SSE about its mean
DEEPEST = 96


class Tree(NamedTuple):
    """A kd-tree. Nodes stand in depth-first order: the root is node 0, and a first child follows its parent."""

    tiles: Floats  # (tile, axis, lane); the last tile is filled up with weightless copies of its last point
    weights: Floats  # (tile, lane); without weights, only the last two tiles, as all the others are alike
    links: Ints  # (node, 4): see START, STOP, NEXT and DEPTH
    leaves: Ints  # (leaf,): its node
    boxes: Floats  # (node, 2, axis): see LOW and HIGH
    means: Floats  # (node, 2, axis): see ROUNDED and RESIDUE
    moments: Floats  # (node, 2): see MASS and SCATTER
    sums: Floats  # (node, axis + 1, limb): see exact_sums.py
    rounding_offsets: Floats  # (limb,)
    plane: tuple[int, ...]  # two items for 2-D points, else none: it gets the plane a compilation with unrolled loops


class TreePartition(NamedTuple):
    """Every point with its nearest site."""

    sites: Floats
    sums: Floats  # (cluster, axis + 1, limb)
    point_cache: Floats  # (tile, 3, lane) for activity detection, which describes it; the tree walk needs none
    estimate: float  # the SSE about the sites, kept up by differences
    uncertainty: float  # how far rounding may have taken the estimate
    changed: bool  # whether a label differs from the partition that this one was made from


def points_at(tree: Tree, places: Ints | int) -> Floats:
    """Return the points at some places. This one is for Python, and the rest are for kernels."""
    return tree.tiles[places // WIDTH, :, places % WIDTH]


@helper
def dimensions(tree: Tree) -> int:
    return len(tree.plane) or tree.tiles.shape[1]  # one expression, which is a constant for the plane


@helper
def tiles_of(tree: Tree, node: int) -> range:
    return range(at(tree.links, (node, START)), at(tree.links, (node, STOP)))


@helper
def is_leaf(tree: Tree, node: int) -> bool:
    return at(tree.links, (node, NEXT)) == node + 1


@helper
def tile_weights(tree: Tree, tile: int) -> Lanes:
    tiles_left_out = len(tree.tiles) - len(tree.weights)
    return load(tree.weights, (max(tile - tiles_left_out, 0),))


@helper
def distances(tree: Tree, tile: int, centroids: Floats, j: int) -> Lanes:
    """Return the squared distances from a tile's points to centroid j. All of k-means adds them up in this order."""
    gap = load(tree.tiles, (tile, 0)) - at(centroids, (j, 0))
    squares = gap * gap
    for axis in range(1, dimensions(tree)):
        gap = load(tree.tiles, (tile, axis)) - at(centroids, (j, axis))
        squares = squares + gap * gap
    return squares


@helper
def distance(tree: Tree, tile: int, lane: int, centroids: Floats, j: int) -> float:
    """Return the squared distance from one point to centroid j."""
    square = 0.0
    for axis in range(dimensions(tree)):
        gap = at(tree.tiles, (tile, axis, lane)) - at(centroids, (j, axis))
        square += gap * gap
    return square


@helper
def box_distance(tree: Tree, node: int, centroids: Floats, j: int) -> float:
    """Return the squared distance from a node's box to centroid j. None of its points is nearer, after rounding too."""
    square = 0.0
    for axis in range(dimensions(tree)):
        x = at(centroids, (j, axis))
        gap = max(at(tree.boxes, (node, LOW, axis)) - x, x - at(tree.boxes, (node, HIGH, axis)), 0.0)
        square += gap * gap
    return square


@helper
def node_error(tree: Tree, node: int, centroids: Floats, j: int) -> float:
    """Return the SSE of a whole node about centroid j."""
    square = 0.0
    for axis in range(dimensions(tree)):
        gap = at(tree.means, (node, ROUNDED, axis)) - at(centroids, (j, axis)) + at(tree.means, (node, RESIDUE, axis))
        square += gap * gap
    return at(tree.moments, (node, MASS)) * square + at(tree.moments, (node, SCATTER))


@helper
def differs(a: Floats, b: Floats, j: int) -> bool:
    """Tell whether row j differs between two arrays."""
    is_different = False
    for axis in range(a.shape[1]):
        is_different |= at(a, (j, axis)) != at(b, (j, axis))  # no early return, so that the loop has no branch
    return is_different
