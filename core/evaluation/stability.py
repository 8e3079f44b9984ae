"""How firm each cluster is: whether it comes back in resampled data, and how well its rows fit it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import validation
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, Ints
from ..engine import Engine
from ..run.driver import finished
from ..run.protocol import Work
from ..run.step import Step
from . import scores
from .sample import some_rows

RESAMPLES = 20
SAME = 0.75  # the Jaccard index from which a cluster is back (Hennig, 2007)


class Stability(NamedTuple):
    """How firm the clusters are. Each array has a number for each cluster, which is NaN if it has no rows."""

    recurrence: Floats  # the share of the resamples in which it came back
    jaccard: Floats  # its mean Jaccard index with the cluster that is most like it there
    silhouettes: Floats  # the mean of its rows' silhouettes
    silhouette: float  # the mean of all rows


Refinement = Callable[[Step, int], Work[Step]]  # goes on from tuned swap's last step, given a seed


def measured(points: Floats, labels: Ints, k: int, refine: Refinement | None = None) -> Work[Stability]:
    """Measure how firm some clusters are, by their silhouettes and by clustering resampled points.

    Args:
        points: The rows of a sample, shape (n, d).
        labels: Each row's cluster, shape (n,).
        k: The number of clusters, some of which may have no rows in the sample.
        refine: What makes clusters of the right shape out of round ones, unless those are wanted.
    """
    paired = some_rows(len(points), scores.PAIRED)
    row_silhouettes = scores.Silhouettes(points[paired]).each(labels[paired])
    sizes = np.bincount(labels[paired], minlength=k)
    silhouettes = _ratio(np.bincount(labels[paired], row_silhouettes, k), sizes)

    overlaps = np.empty((RESAMPLES, k))
    for seed in range(RESAMPLES):
        overlaps[seed] = yield from _overlaps(points, labels, k, seed, refine)
        yield (seed + 1) / RESAMPLES
    tries = np.isfinite(overlaps).sum(axis=0)
    recurrence = _ratio((overlaps >= SAME).sum(axis=0), tries)
    jaccard = _ratio(np.nansum(overlaps, axis=0), tries)
    return Stability(recurrence, jaccard, silhouettes, float(row_silhouettes.mean()))


def _overlaps(points: Floats, labels: Ints, k: int, seed: int, refine: Refinement | None) -> Work[Floats]:
    """Draw the points anew, with replacement, and cluster them. Gives each old cluster's best Jaccard index."""
    n = len(points)
    draws = np.bincount(np.random.RandomState(seed).randint(n, size=n), minlength=n)
    drawn = draws > 0
    weights = draws[drawn].astype(float)
    engine: Any = Engine(points[drawn], weights, lazy=True)
    new_k = validation.distinct(engine, len(np.unique(labels[drawn])))  # a stray that is not drawn leaves no spare
    step = yield from finished(tuned_swap(engine, new_k, seed=seed, threads=1))
    if refine:
        step = yield from refine(step, seed)

    shared = np.zeros((k, new_k))
    np.add.at(shared, (labels[drawn], step.labels), weights)
    old_sizes = shared.sum(axis=1, keepdims=True)
    unions = old_sizes + shared.sum(axis=0) - shared
    jaccard = shared / np.maximum(unions, 1)
    return np.where(old_sizes[:, 0] > 0, jaccard.max(axis=1), math.nan)


def _ratio(sums: np.ndarray, counts: np.ndarray) -> Floats:
    return np.divide(sums, counts, out=np.full(len(sums), math.nan), where=counts > 0)
