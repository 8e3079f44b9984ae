"""Swaps that touch three clusters only: two are merged, and the centroid that this frees splits a third."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..engine.hartigan import moves
from ..engine.operations.draws import branch, uniforms
from ..engine.operations.point_moves import Clustering, Snapshot
from ..engine.threads import WORTH_SHARING, share, usual
from ..run.protocol import Item, Task
from ..run.step import Phase, Swap
from .swap_trial import judged

ITERATIONS = 4  # of 2-means in a split


class _Split(NamedTuple):
    landing: Floats  # where the new centroid begins
    pair: Floats  # where both end
    sides: Ints
    tally: Floats


def regroup(task: Task, clustering: Clustering, kept: Snapshot, patience: int) -> Generator[Item, None, Snapshot]:
    """Pair the highest errors with the cheapest merges, each cluster once, until `patience` swaps in a row fail."""
    errors, masses = kept.tally
    labels = kept.narrow
    failures = 0
    costs = clustering.merge_costs()
    order = np.argsort(labels, kind="stable").astype(np.int32)
    sizes = np.bincount(labels, minlength=task.k)
    members = np.split(order, np.cumsum(sizes)[:-1])
    free = masses > 0
    for cluster, split in _splits(task, np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)], members):
        if np.count_nonzero(free) < 3:
            break
        if not free[cluster]:
            continue
        free[cluster] = False
        removed = int(np.where(free, costs, np.inf).argmin())
        task.note(round=task.context.round + 1, trials=task.context.trials + 1, detail=None)
        task.note(swap=Swap(removed, kept.centroids[removed], split.landing))
        (jumped := kept.centroids.copy())[removed] = split.landing
        yield task.step(Phase.SWAP, Snapshot(task.engine, jumped, kept.narrow))
        new, partner = _swapped(kept, removed, cluster, split, members, free)
        yield task.step(Phase.SPLIT, new)
        if (kept := (yield from judged(task, kept, new))) is new:
            free[[removed, partner]], failures = False, 0
        elif (failures := failures + 1) == patience:
            break
    task.note(swap=None)
    clustering.state.labels[:] = kept.narrow
    clustering.state.centroids[:] = kept.centroids
    return kept


def _splits(task: Task, clusters: np.ndarray, members: list[Ints]) -> Iterator[tuple[int, _Split]]:
    """Each by 2-means from two of its points. Large ones are worked out ahead, one on each thread."""
    points = task.engine.points
    cost = 200 * task.engine.n * task.engine.d / task.k
    draws = uniforms(branch(task.seed, task.context.round), 2 * task.k).reshape(-1, 2)
    found = dict[int, _Split]()

    def work(some: list[int], start: int, stop: int) -> None:
        for cluster in some[start:stop]:
            first, second = (draws[cluster] * len(rows := members[cluster])).astype(np.int64)
            pair = points.values[rows[[first, (second + (first == second)) % len(rows)]]].astype(np.float64)
            split = found[cluster] = _Split(pair[1].copy(), pair, np.empty_like(rows), np.empty((2, 2)))
            moves.halve(points, rows, pair, split.sides, ITERATIONS, split.tally)

    ahead = min(task.threads or usual(), 4) if cost >= WORTH_SHARING else 1
    for start in range(0, len(clusters), ahead):
        share(partial(work, some := clusters[start : start + ahead].tolist()), len(some), cost, task.threads)
        yield from ((cluster, found.pop(cluster)) for cluster in some)


def _swapped(
    kept: Snapshot, removed: int, cluster: int, split: _Split, members: list[Ints], free: np.ndarray
) -> tuple[Snapshot, int]:
    centroids = kept.centroids.copy()
    labels = kept.narrow.copy()
    tally = kept.tally.copy()
    moves.merge_costs_of(centroids, tally[1], removed, costs := np.empty(len(centroids)))
    partner = int(np.where(free, costs, np.inf).argmin())
    both = [removed, partner]
    centroids[partner] += (centroids[removed] - centroids[partner]) * (tally[1, removed] / tally[1, both].sum())
    tally[:, partner] = tally[0, both].sum() + costs[partner], tally[1, both].sum()
    labels[members[removed]] = partner
    labels[members[cluster][split.sides == 1]] = removed
    centroids[[cluster, removed]] = split.pair
    tally[:, [cluster, removed]] = split.tally
    return Snapshot(kept.engine, centroids, labels, tally=tally), partner
