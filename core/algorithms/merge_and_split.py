"""Swaps that touch three clusters only: two are merged, and the centroid that this frees splits a third."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..engine import threads
from ..engine.backend import BACKEND
from ..engine.common import SSE, WEIGHT, Points
from ..engine.operations.draws import branch, uniforms
from ..engine.operations.point_moves import Clustering, Snapshot
from ..run.protocol import Item, Task
from ..run.step import Phase, Swap
from .swap_trial import judged

ITERATIONS = 4  # of 2-means in a split
SPLIT_COST = 200  # about so many multiplications' time for each coordinate in the cluster
MOST_AHEAD = 4  # splits that are worked out before it is known whether they are needed


class _Halves(NamedTuple):
    """A cluster that has been split by 2-means."""

    landing: Floats  # (d,): where the new centroid begins
    pair: Floats  # (2, d): where both centroids end
    sides: Ints  # 0 or 1 for each member of the cluster
    tally: Floats  # (2, 2)


def regroup(task: Task, clustering: Clustering, kept: Snapshot, patience: int) -> Generator[Item, None, Snapshot]:
    """Split the clusters with the highest errors, and pay for each with the cheapest merge.

    Args:
        task: The run.
        clustering: It gets the labels and centroids of the result, and then needs an `update` if they are new.
        kept: A snapshot of `clustering`.
        patience: Stop after so many swaps in a row have failed.

    Returns:
        The best clustering found, which is `kept` itself if no swap has helped.
    """
    errors, masses = kept.tally
    merge_costs = clustering.merge_costs()
    members = _members(kept.narrow, task.k)
    worst_first = np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)]
    untouched = masses > 0  # the costs and members above hold only until a cluster takes part in a swap
    failures = 0
    for cluster, halves in _splits(task, worst_first, members):
        if np.count_nonzero(untouched) < 3:
            break
        if not untouched[cluster]:
            continue
        untouched[cluster] = False
        removed = _cheapest(merge_costs, untouched)
        yield _jump(task, kept, removed, halves.landing)
        candidate, partner = _merge_and_split(kept, removed, cluster, halves, members, untouched)
        yield task.step(Phase.SPLIT, candidate)
        kept = yield from judged(task, kept, candidate)
        if kept is candidate:
            untouched[[removed, partner]] = False
            failures = 0
        else:
            failures += 1
            if failures == patience:
                break
    task.note(swap=None)
    clustering.state.labels[:] = kept.narrow
    clustering.state.centroids[:] = kept.centroids
    return kept


def _members(labels: np.ndarray, k: int) -> list[Ints]:
    """List the rows of each cluster."""
    rows = np.argsort(labels, kind="stable").astype(np.int32)
    sizes = np.bincount(labels, minlength=k)
    return np.split(rows, np.cumsum(sizes)[:-1])


def _cheapest(costs: Floats, allowed: np.ndarray) -> int:
    return int(np.where(allowed, costs, np.inf).argmin())


def _jump(task: Task, kept: Snapshot, removed: int, landing: Floats) -> Item:
    """Begin a trial, and return the step in which the removed centroid has landed and no label has changed."""
    task.note(round=task.context.round + 1, trials=task.context.trials + 1, detail=None)
    task.note(swap=Swap(removed, kept.centroids[removed], landing))
    centroids = kept.centroids.copy()
    centroids[removed] = landing
    return task.step(Phase.SWAP, Snapshot(task.engine, centroids, kept.narrow))


def _splits(task: Task, clusters: np.ndarray, members: list[Ints]) -> Iterator[tuple[int, _Halves]]:
    """Yield each cluster with its halves. Large ones are worked out ahead, one on each thread."""
    points = task.engine.points
    cost = SPLIT_COST * task.engine.n * task.engine.d / task.k
    draws = uniforms(branch(task.seed, task.context.round), 2 * task.k).reshape(-1, 2)
    ready = dict[int, _Halves]()

    def halve_some(batch: list[int], start: int, stop: int) -> None:
        for cluster in batch[start:stop]:
            ready[cluster] = _halve(points, members[cluster], draws[cluster])

    batch_size = 1
    if cost >= threads.WORTH_SHARING:
        batch_size = min(task.threads or threads.usual(), MOST_AHEAD)
    for start in range(0, len(clusters), batch_size):
        batch = clusters[start : start + batch_size].tolist()
        threads.share(partial(halve_some, batch), len(batch), cost, task.threads)
        for cluster in batch:
            yield cluster, ready.pop(cluster)


def _halve(points: Points, rows: Ints, draws: Floats) -> _Halves:
    """Run 2-means on some rows, from the two of them that two uniform draws pick."""
    first, second = (draws * len(rows)).astype(np.int64)
    if second == first:
        second = (first + 1) % len(rows)
    pair = points.values[rows[[first, second]]].astype(np.float64)
    landing = pair[1].copy()
    sides, tally = BACKEND.moves.halve(points, rows, pair, ITERATIONS)
    return _Halves(landing, pair, sides, tally)


def _merge_and_split(
    kept: Snapshot, removed: int, cluster: int, halves: _Halves, members: list[Ints], untouched: np.ndarray
) -> tuple[Snapshot, int]:
    """Merge `removed` into its cheapest partner, and give its centroid half of `cluster`. Returns the partner too."""
    centroids = kept.centroids.copy()
    labels = kept.narrow.copy()
    tally = kept.tally.copy()

    costs = BACKEND.moves.merge_costs(centroids, tally[WEIGHT], removed)
    partner = _cheapest(costs, untouched)
    merged = [removed, partner]
    merged_weight = tally[WEIGHT, merged].sum()
    centroids[partner] += (centroids[removed] - centroids[partner]) * (tally[WEIGHT, removed] / merged_weight)
    tally[SSE, partner] = tally[SSE, merged].sum() + costs[partner]
    tally[WEIGHT, partner] = merged_weight
    labels[members[removed]] = partner

    labels[members[cluster][halves.sides == 1]] = removed
    centroids[[cluster, removed]] = halves.pair
    tally[:, [cluster, removed]] = halves.tally
    return Snapshot(kept.engine, centroids, labels, tally=tally), partner
