"""Swaps that touch three clusters only: two are merged, and the centroid that this frees splits a third."""

from collections.abc import Generator

import numpy as np

from ..arrays import Floats, Ints
from ..engine import moves
from ..engine.clustering import Clustering, Snapshot
from ..engine.draws import branch, uniforms
from ..engine.guide import merge_costs
from ..run import Item, Task
from ..step import Phase, Swap
from .trial import judged

ITERATIONS = 4  # of 2-means in a split


def regroup(task: Task, clustering: Clustering, kept: Snapshot, patience: int) -> Generator[Item, None, Snapshot]:
    """Pair the highest errors with the cheapest merges, each cluster once, until `patience` swaps in a row fail."""
    (errors, masses), labels, failures = kept.tally, kept.narrow, 0
    merge_costs(kept.centroids, masses, costs := np.full(task.k, np.inf))
    order, sizes = np.argsort(labels, kind="stable").astype(np.int32), np.bincount(labels, minlength=task.k)
    members, free = np.split(order, np.cumsum(sizes)[:-1]), masses > 0
    for split in np.argsort(-errors, kind="stable").tolist():
        if failures == patience or not errors[split] or np.count_nonzero(free) < 3:
            break
        if not free[split]:
            continue
        free[split] = False
        removed = int(np.where(free, costs, np.inf).argmin())
        pair = _two_of(task, members[split])
        task.note(round=task.context.round + 1, trials=task.context.trials + 1, detail=None)
        task.note(swap=Swap(removed, kept.centroids[removed], pair[1].copy()))
        (jumped := kept.centroids.copy())[removed] = pair[1]
        yield task.step(Phase.SWAP, Snapshot(task.engine, jumped, kept.narrow))
        new, partner = _swapped(kept, removed, split, pair, members, free)
        yield task.step(Phase.SPLIT, new)
        if (kept := (yield from judged(task, kept, new))) is new:
            free[[removed, partner]], failures = False, 0
        else:
            failures += 1
    task.note(swap=None)
    clustering.state.labels[:], clustering.state.centroids[:] = kept.narrow, kept.centroids
    return kept


def _two_of(task: Task, rows: Ints) -> Floats:
    picks = (uniforms(branch(task.seed, task.context.trials + 1), 2) * len(rows)).astype(np.int64)
    picks[1] = (picks[1] + (picks[0] == picks[1])) % len(rows)
    return task.engine.points.values[rows[picks]].astype(np.float64)


def _swapped(
    kept: Snapshot, removed: int, split: int, pair: Floats, members: list[Ints], free: np.ndarray
) -> tuple[Snapshot, int]:
    centroids, labels, tally = kept.centroids.copy(), kept.narrow.copy(), kept.tally.copy()
    moves.merge_costs_of(centroids, tally[1], removed, costs := np.empty(len(centroids)))
    partner = int(np.where(free, costs, np.inf).argmin())
    both = [removed, partner]
    centroids[partner] += (centroids[removed] - centroids[partner]) * (tally[1, removed] / tally[1, both].sum())
    tally[:, partner] = tally[0, both].sum() + costs[partner], tally[1, both].sum()
    labels[members[removed]] = partner
    rows, halves = members[split], np.empty((2, 2))
    moves.halve(kept.engine.points, rows, pair, sides := np.empty_like(rows), ITERATIONS, halves)
    labels[rows[sides == 1]], centroids[[split, removed]], tally[:, [split, removed]] = removed, pair, halves
    return Snapshot(kept.engine, centroids, labels, tally=tally), partner
