"""Merging clusters by Ward's cost, in memory linear in their number.

Each cluster knows its cheapest partner, found through a copy of the tree whose boxes follow the centroids. A merge
never makes a cheaper partner for anyone, so an outdated cost is a lower bound: it is renewed once it is the lowest.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..engine import Engine
from ..jit import helper, kernel, twinned
from ..lloyd.tree import NEXT, Tree, box_distance, dimensions, distances, is_leaf, tiles_of
from ..simd.vector_ops import ALL, WIDTH, first, greater, lane, least, lesser, load, most, spread, where

ROW, PARTNER, SEARCHED, CHANGED = range(4)  # a cluster's first row; and the merges done at its last search and change
NEVER = 2**31 - 1


class Clusters(NamedTuple):
    """A cluster has the place of one of its points. The tree's tiles hold centroids, and a weight of 0 a gap."""

    tree: Tree
    lightest: Floats  # (node,): the least weight in it
    parents: Ints  # (node,)
    homes: Ints  # (tile,): its leaf
    facts: Ints  # (place, 4): see ROW, PARTNER, SEARCHED and CHANGED
    costs: Floats  # (place,)
    winners: Ints  # a tournament of the places, with the cheapest at index 1
    joined: Ints  # (row, 2): the earlier row whose cluster it went into, and the number of that merge


@twinned
class Merger:
    """Starts with a cluster for every point that has weight. Clusters stand in the order of their first rows."""

    def __init__(self, engine: Engine) -> None:
        tree = engine.tree
        places = engine.rows.places
        size = len(engine.tree.tiles) * WIDTH
        weights = np.zeros(size)
        facts = np.full((size, 4), -1, np.int32)
        weights[places] = engine.weights_at(places)
        facts[places, ROW] = np.arange(engine.n)
        tree = tree._replace(tiles=tree.tiles.copy(), weights=weights.reshape(-1, WIDTH), boxes=tree.boxes.copy())
        nodes = len(tree.links)
        costs = np.where(weights > 0, -1.0, np.inf)
        links = np.zeros(nodes, np.int32), np.zeros(len(tree.tiles), np.int32)
        winners = np.tile(np.arange(size, dtype=np.int32), 2)
        joined = np.full((engine.n, 2), NEVER, np.int32)
        self._clusters = Clusters(tree, np.empty(nodes), *links, facts, costs, winners, joined)
        _prepare(self._clusters)
        self._alive = engine.weighty
        self._first = len(engine.weighty)
        self._budget = 2000 if engine.walks else 16 + 20_000_000 // (engine.n * engine.d)
        self.count, self.share = self._first, 0.0  # of clusters left; of the work done, at some three searches each

    def merge_toward(self, count: int) -> None:
        """A few milliseconds of merging, down to `count` clusters at most."""
        done, work = _merge(self._clusters, self._first - self.count, self._first - count, self._budget)
        self.count, self.share = self._first - done, min(self.share + work / (3.2 * self._first), 0.99)

    def state(self) -> tuple[Floats, Ints, Ints]:
        """The clusters' centroids, first rows, and places, which stay with the heavier one in a merge."""
        tree = self._clusters.tree
        facts = self._clusters.facts
        alive = self._alive[tree.weights.reshape(-1)[self._alive] > 0]
        self._alive = alive = alive[np.argsort(facts[alive, ROW], kind="stable")]
        return tree.tiles[alive // WIDTH, :, alive % WIDTH], facts[alive, ROW], alive

    def labels(self, rows: Ints) -> Ints:
        """The labels when these were the clusters' first rows; -1 for a point without weight."""
        labels = np.full(len(self._clusters.joined), -1, np.int32)
        labels[rows] = np.arange(len(rows))
        _inherit(self._clusters.joined, self._first - len(rows), labels)
        return labels


@kernel
def _inherit(joined: Ints, merges: int, labels: Ints) -> None:
    for row in range(len(labels)):
        if joined[row, 1] < merges:
            labels[row] = labels[joined[row, 0]]


@kernel
def _prepare(clusters: Clusters) -> None:
    tree = clusters.tree
    for node in range(len(tree.links) - 1, -1, -1):
        if is_leaf(tree, node):
            for tile in tiles_of(tree, node):
                clusters.homes[tile] = node
        else:
            clusters.parents[node + 1] = clusters.parents[tree.links[node + 1, NEXT]] = node
        _refit(clusters, node)
    for match in range(len(clusters.costs) - 1, 0, -1):
        _play(clusters, match)


@helper
def _refit(clusters: Clusters, node: int) -> None:
    tree, boxes = clusters.tree, clusters.tree.boxes
    if not is_leaf(tree, node):
        a, b = node + 1, tree.links[node + 1, NEXT]
        clusters.lightest[node] = min(clusters.lightest[a], clusters.lightest[b])
        for axis in range(dimensions(tree)):
            boxes[node, 0, axis] = min(boxes[a, 0, axis], boxes[b, 0, axis])
            boxes[node, 1, axis] = max(boxes[a, 1, axis], boxes[b, 1, axis])
        return
    for axis in range(dimensions(tree)):
        low = spread(np.inf)
        high = spread(-np.inf)
        light = spread(np.inf)
        for tile in tiles_of(tree, node):
            x = load(tree.tiles, (tile, axis))
            weights = load(tree.weights, (tile,))
            low = lesser(low, where(weights == 0.0, np.inf, x))
            high = greater(high, where(weights == 0.0, -np.inf, x))
            light = lesser(light, where(weights == 0.0, np.inf, weights))
        boxes[node, 0, axis] = least(low)
        boxes[node, 1, axis] = most(high)
        clusters.lightest[node] = least(light)


@helper
def _play(clusters: Clusters, match: int) -> None:
    a = clusters.winners[2 * match]
    b = clusters.winners[2 * match + 1]
    costs = clusters.costs
    wins = costs[a] < costs[b] or (costs[a] == costs[b] and clusters.facts[a, ROW] < clusters.facts[b, ROW])
    clusters.winners[match] = a if wins else b


@helper
def _set_cost(clusters: Clusters, place: int, cost: float) -> None:
    clusters.costs[place], match = cost, (place + len(clusters.costs)) // 2
    while match:
        _play(clusters, match)
        match //= 2


@helper
def _search(clusters: Clusters, place: int, query: Floats) -> tuple[float, int]:
    """The cheapest partner of a cluster: in its own leaf, and then in the sibling of each node above."""
    tree = clusters.tree
    weight = clusters.tree.weights[place // WIDTH, place % WIDTH]
    for axis in range(dimensions(tree)):
        query[0, axis] = tree.tiles[place // WIDTH, axis, place % WIDTH]
    best = np.inf
    partner = place
    top = int(clusters.homes[place // WIDTH])
    node, stop = top, top + 1
    while best > 0 and (node < stop or top):  # twins end up together in any order
        if node == stop:
            parent = int(clusters.parents[top])
            node = int(tree.links[top, NEXT]) if top == parent + 1 else parent + 1
            top = parent
            stop = int(tree.links[node, NEXT])
        light = clusters.lightest[node]
        if not weight * light / (weight + light) * box_distance(tree, node, query, 0) * (1 - 1e-12) <= best:
            node = int(tree.links[node, NEXT])
            continue
        for tile in tiles_of(tree, node) if is_leaf(tree, node) else range(0):
            weights = load(tree.weights, (tile,))
            costs = weight * weights / (weight + weights) * distances(tree, tile, query, 0)
            waiting = ALL ^ ((best < costs) | (weights == 0.0))
            while waiting:
                i = first(waiting)
                waiting = waiting & (waiting - 1)
                other = tile * WIDTH + i
                cost = lane(costs, i)
                earlier = clusters.facts[other, ROW] < clusters.facts[partner, ROW]
                if other != place and (cost < best or (cost == best and earlier)):
                    best, partner = cost, other
        node += 1
    return best, partner


@kernel
def _merge(clusters: Clusters, done: int, last: int, budget: int) -> tuple[int, int]:
    """Returns the merges done in all, and how much of the budget was used."""
    tree = clusters.tree
    facts = clusters.facts
    weights = clusters.tree.weights
    query = np.empty((1, tree.tiles.shape[1]))
    work = 0
    while done < last and work < budget:
        a = int(clusters.winners[1])
        b = int(facts[a, PARTNER])
        if b < 0 or facts[b, CHANGED] > facts[a, SEARCHED]:
            least_cost, facts[a, PARTNER] = _search(clusters, a, query)
            facts[a, SEARCHED], work = done, work + 1
            _set_cost(clusters, a, least_cost)
            continue
        early = min(facts[a, ROW], facts[b, ROW])
        late = max(facts[a, ROW], facts[b, ROW])
        if weights[b // WIDTH, b % WIDTH] > weights[a // WIDTH, a % WIDTH]:
            a, b = b, a
        clusters.joined[late, 0] = early
        clusters.joined[late, 1] = done
        done = done + 1
        facts[a, ROW] = early
        facts[a, PARTNER] = -1
        facts[a, CHANGED] = done
        facts[b, CHANGED] = done
        weights[a // WIDTH, a % WIDTH] += weights[b // WIDTH, b % WIDTH]
        share = weights[b // WIDTH, b % WIDTH] / weights[a // WIDTH, a % WIDTH]
        weights[b // WIDTH, b % WIDTH] = 0.0
        for axis in range(dimensions(tree)):
            gap = tree.tiles[b // WIDTH, axis, b % WIDTH] - tree.tiles[a // WIDTH, axis, a % WIDTH]
            tree.tiles[a // WIDTH, axis, a % WIDTH] += share * gap
        for place in a, b:
            _set_cost(clusters, place, -1.0 if place == a else np.inf)
            node = int(clusters.homes[place // WIDTH])
            while node:  # the root is searched only where it is the one leaf, and then its first box still holds
                _refit(clusters, node)
                node = int(clusters.parents[node])
    return done, work
