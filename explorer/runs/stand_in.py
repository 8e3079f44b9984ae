"""Data without true centroids get the best known solution in their place, so that CI can still be shown."""

from dataclasses import replace

import numpy as np

from ... import core
from .long_work import Work, finished
from .source import Reference, Source

MOST_RUNS = 10
EFFORT = 2 * 10**7  # points × dimensions × clusters, over all the runs
FIRST_SEED = 2**40  # no visitor can choose it


def with_truth(source: Source, k: int | None, rival: list[list[float]] | None = None) -> Work[Source]:
    """Return the source itself if it has true centroids, and else a copy that has a stand-in for them.

    Args:
        source: The data.
        k: The stand-in's number of clusters, or None for the data's own.
        rival: Centroids that a visitor has found. They are the stand-in if they beat guided swap's best.
    """
    if source.data.centroids is not None:
        return source
    k = k or source.data.k or 1
    if k not in source.best_known:
        source.best_known[k] = yield from _search(source, k)
    best = source.best_known[k]
    if rival and np.shape(rival) == best.centroids.shape:
        theirs = core.kmeans(source.engine, k, init=rival, max_iterations=0).finish()
        best = min(best, theirs, key=lambda step: step.sse)
    data = replace(source.data, k=k, centroids=best.centroids.copy())
    return source.changed(data=data, stand_in=True, known_reference=Reference("best known", best.nmse))


def _search(source: Source, k: int) -> Work[core.Step]:
    runs = np.clip(EFFORT // (source.n * source.d * k), 1, MOST_RUNS)
    results = []
    for number in range(runs):
        result = yield from finished(core.guided_swap(source.engine, k, seed=FIRST_SEED + number))
        results.append(result)
    return min(results, key=lambda step: step.sse)
