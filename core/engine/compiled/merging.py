"""Merging clusters by Ward's cost, in memory linear in their number: `interface.WardMerging`.

Each cluster knows its cheapest partner, found through a copy of the tree whose boxes follow the centroids. A merge
never makes a cheaper partner for anyone, so an outdated cost is a lower bound: it is renewed once it is the lowest.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH
from ..lloyd.tree import HIGH, LOW, NEXT, Tree, box_distance, dimensions, distances, is_leaf, points_at, tiles_of
from ..simd.vector_ops import (
    ALL_LANES,
    broadcast,
    first_lane,
    lane,
    lane_max,
    lane_min,
    load,
    maximum,
    minimum,
    where,
    without_first,
)
from .jit import helper, kernel

# A cluster's first row; its cheapest partner; and the number of merges done at its last search, and at its last change.
ROW, PARTNER, SEARCHED, CHANGED = range(4)
INTO, WHEN = range(2)  # the earlier row whose cluster a row's went into, and the number of that merge
NEVER = 2**31 - 1
UNKNOWN = -1  # as a partner
UNKNOWN_COST = -1.0  # below any real one, so that the cluster is searched first
ROUNDING = 1e-12

# How much is done between two turns of Python: so many searches in few dimensions, and so much work in many.
WALK_SEARCHES = 2000
FEWEST_SEARCHES = 16
BATCH_WORK = 20_000_000
SEARCHES_PER_CLUSTER = 3.2  # about so many in all


class ClusterTree(NamedTuple):
    """The clusters that are left. Each has the place of one of its points."""

    tree: Tree  # its tiles hold centroids, and a weight of 0 marks a place without a cluster
    lightest: Floats  # (node,): the least weight in it
    parents: Ints  # (node,)
    tile_leaves: Ints  # (tile,): the node that it is in
    facts: Ints  # (place, 4): see ROW, PARTNER, SEARCHED and CHANGED
    costs: Floats  # (place,): of merging with the partner
    winners: Ints  # a tournament of the places, with the cheapest at index 1
    history: Ints  # (row, 2): see INTO and WHEN


class TreeMerging:
    """Starts from the `places` and the `weights` of all rows, and the `weighty` places among them."""

    def __init__(self, tree: Tree, places: Ints, weights: Floats, weighty: Ints, walks: bool) -> None:
        self._clusters = _one_cluster_each(tree, places, weights)
        self._alive = weighty
        self._first_count = len(weighty)
        coordinates = len(places) * tree.tiles.shape[1]
        self._searches_per_turn = WALK_SEARCHES if walks else FEWEST_SEARCHES + BATCH_WORK // coordinates
        self.count = len(weighty)
        self.share = 0.0

    def merge_toward(self, count: int) -> None:
        first_count = self._first_count
        done, searches = _merge(self._clusters, first_count - self.count, first_count - count, self._searches_per_turn)
        self.count = first_count - done
        self.share = min(self.share + searches / (SEARCHES_PER_CLUSTER * first_count), 0.99)

    def state(self) -> tuple[Floats, Ints, Ints]:
        tree = self._clusters.tree
        facts = self._clusters.facts
        alive = self._alive[tree.weights.reshape(-1)[self._alive] > 0]
        alive = alive[np.argsort(facts[alive, ROW], kind="stable")]
        self._alive = alive
        return points_at(tree, alive), facts[alive, ROW], alive

    def labels(self, rows: Ints) -> Ints:
        labels = np.full(len(self._clusters.history), -1, np.int32)
        labels[rows] = np.arange(len(rows))
        _inherit_labels(self._clusters.history, self._first_count - len(rows), labels)
        return labels


def _one_cluster_each(tree: Tree, places: Ints, row_weights: Floats) -> ClusterTree:
    size = len(tree.tiles) * WIDTH
    weights = np.zeros(size)
    weights[places] = row_weights
    facts = np.full((size, 4), UNKNOWN, np.int32)
    facts[places, ROW] = np.arange(len(places))
    clusters = ClusterTree(
        tree=tree._replace(tiles=tree.tiles.copy(), weights=weights.reshape(-1, WIDTH), boxes=tree.boxes.copy()),
        lightest=np.empty(len(tree.links)),
        parents=np.zeros(len(tree.links), np.int32),
        tile_leaves=np.zeros(len(tree.tiles), np.int32),
        facts=facts,
        costs=np.where(weights > 0, UNKNOWN_COST, np.inf),
        winners=np.tile(np.arange(size, dtype=np.int32), 2),
        history=np.full((len(places), 2), NEVER, np.int32),
    )
    _prepare(clusters)
    return clusters


@kernel
def _prepare(clusters: ClusterTree) -> None:
    tree = clusters.tree
    for node in range(len(tree.links) - 1, -1, -1):
        if is_leaf(tree, node):
            for tile in tiles_of(tree, node):
                clusters.tile_leaves[tile] = node
        else:
            clusters.parents[node + 1] = node
            clusters.parents[tree.links[node + 1, NEXT]] = node
        _refit(clusters, node)
    for match in range(len(clusters.costs) - 1, 0, -1):
        _play(clusters, match)


@kernel
def _inherit_labels(history: Ints, merges: int, labels: Ints) -> None:
    for row in range(len(labels)):
        if history[row, WHEN] < merges:
            labels[row] = labels[history[row, INTO]]


@kernel
def _merge(clusters: ClusterTree, done: int, last: int, most_searches: int) -> tuple[int, int]:
    """Go on from `done` merges toward `last`. Returns the merges done in all, and the searches that this call made."""
    facts = clusters.facts
    query = np.empty((1, clusters.tree.tiles.shape[1]))
    searches = 0
    while done < last and searches < most_searches:
        cheapest = int(clusters.winners[1])
        partner = int(facts[cheapest, PARTNER])
        if partner == UNKNOWN or facts[partner, CHANGED] > facts[cheapest, SEARCHED]:
            cost, new_partner = _find_partner(clusters, cheapest, query)
            facts[cheapest, PARTNER] = new_partner
            facts[cheapest, SEARCHED] = done
            _set_cost(clusters, cheapest, cost)
            searches += 1
        else:
            _merge_pair(clusters, cheapest, partner, done)
            done += 1
    return done, searches


@helper
def _merge_pair(clusters: ClusterTree, a: int, b: int, number: int) -> None:
    """Make merge `number`, of the clusters at two places. The heavier one keeps its place."""
    tiles = clusters.tree.tiles
    weights = clusters.tree.weights
    facts = clusters.facts
    if weights[b // WIDTH, b % WIDTH] > weights[a // WIDTH, a % WIDTH]:
        a, b = b, a
    early = min(facts[a, ROW], facts[b, ROW])
    late = max(facts[a, ROW], facts[b, ROW])
    clusters.history[late, INTO] = early
    clusters.history[late, WHEN] = number
    facts[a, ROW] = early
    facts[a, PARTNER] = UNKNOWN
    facts[a, CHANGED] = number + 1
    facts[b, CHANGED] = number + 1

    weights[a // WIDTH, a % WIDTH] += weights[b // WIDTH, b % WIDTH]
    share = weights[b // WIDTH, b % WIDTH] / weights[a // WIDTH, a % WIDTH]
    weights[b // WIDTH, b % WIDTH] = 0.0
    for axis in range(dimensions(clusters.tree)):
        gap = tiles[b // WIDTH, axis, b % WIDTH] - tiles[a // WIDTH, axis, a % WIDTH]
        tiles[a // WIDTH, axis, a % WIDTH] += share * gap

    for place in a, b:
        _set_cost(clusters, place, UNKNOWN_COST if place == a else np.inf)
        node = int(clusters.tile_leaves[place // WIDTH])
        while node:  # the root is searched only where it is the one leaf, and then its first box still holds
            _refit(clusters, node)
            node = int(clusters.parents[node])


@helper
def _refit(clusters: ClusterTree, node: int) -> None:
    """Renew a node's box and its least weight."""
    tree = clusters.tree
    boxes = tree.boxes
    if not is_leaf(tree, node):
        left = node + 1
        right = tree.links[left, NEXT]
        clusters.lightest[node] = min(clusters.lightest[left], clusters.lightest[right])
        for axis in range(dimensions(tree)):
            boxes[node, LOW, axis] = min(boxes[left, LOW, axis], boxes[right, LOW, axis])
            boxes[node, HIGH, axis] = max(boxes[left, HIGH, axis], boxes[right, HIGH, axis])
        return
    for axis in range(dimensions(tree)):
        lows = broadcast(np.inf)
        highs = broadcast(-np.inf)
        lightest = broadcast(np.inf)
        for tile in tiles_of(tree, node):
            x = load(tree.tiles, (tile, axis))
            weights = load(tree.weights, (tile,))
            vacant = weights == 0.0
            lows = minimum(lows, where(vacant, np.inf, x))
            highs = maximum(highs, where(vacant, -np.inf, x))
            lightest = minimum(lightest, where(vacant, np.inf, weights))
        boxes[node, LOW, axis] = lane_min(lows)
        boxes[node, HIGH, axis] = lane_max(highs)
        clusters.lightest[node] = lane_min(lightest)


@helper
def _play(clusters: ClusterTree, match: int) -> None:
    """Decide one match of the tournament: the cheaper cluster wins, or else the one with the earlier row."""
    a = clusters.winners[2 * match]
    b = clusters.winners[2 * match + 1]
    costs = clusters.costs
    a_wins = costs[a] < costs[b] or (costs[a] == costs[b] and clusters.facts[a, ROW] < clusters.facts[b, ROW])
    clusters.winners[match] = a if a_wins else b


@helper
def _set_cost(clusters: ClusterTree, place: int, cost: float) -> None:
    clusters.costs[place] = cost
    match = (place + len(clusters.costs)) // 2
    while match:
        _play(clusters, match)
        match //= 2


@helper
def _find_partner(clusters: ClusterTree, place: int, query: Floats) -> tuple[float, int]:
    """Return the cheapest merge's cost and partner. It looks in the cluster's leaf, then beside each node above."""
    tree = clusters.tree
    weight = tree.weights[place // WIDTH, place % WIDTH]
    for axis in range(dimensions(tree)):
        query[0, axis] = tree.tiles[place // WIDTH, axis, place % WIDTH]
    best = np.inf
    partner = place
    top = int(clusters.tile_leaves[place // WIDTH])  # all below it has been searched, once `node` reaches `stop`
    node = top
    stop = top + 1
    while best > 0 and (node < stop or top):  # twins end up together in any order
        if node == stop:
            parent = int(clusters.parents[top])
            node = int(tree.links[top, NEXT]) if top == parent + 1 else parent + 1  # the sibling
            top = parent
            stop = int(tree.links[node, NEXT])
        lightest = clusters.lightest[node]
        floor = weight * lightest / (weight + lightest) * box_distance(tree, node, query, 0) * (1 - ROUNDING)
        if not floor <= best:  # the floor of an empty node is NaN
            node = int(tree.links[node, NEXT])
            continue
        if is_leaf(tree, node):
            for tile in tiles_of(tree, node):
                weights = load(tree.weights, (tile,))
                costs = weight * weights / (weight + weights) * distances(tree, tile, query, 0)
                waiting = ALL_LANES ^ ((best < costs) | (weights == 0.0))
                while waiting:
                    i = first_lane(waiting)
                    waiting = without_first(waiting)
                    other = tile * WIDTH + i
                    cost = lane(costs, i)
                    is_earlier = clusters.facts[other, ROW] < clusters.facts[partner, ROW]
                    if other != place and (cost < best or (cost == best and is_earlier)):
                        best = cost
                        partner = other
        node += 1
    return best, partner
