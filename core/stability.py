"""Whether the clusters of a solution are real: they come back in resampled data, and a valley parts them."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from . import checks, scores
from .algorithms.tuned_swap import tuned_swap
from .arrays import Floats, Ints
from .engine import Engine
from .stepping import finished
from .valleys import CLEAR, Terrain, Valley

RESAMPLES = 20
SAME, STABLE = 0.75, 0.7  # the Jaccard index from which a cluster is back (Hennig, 2007), and how often it must be
FEW = 5  # points, below which nothing can be told of a cluster


class Check(NamedTuple):
    """Of one cluster."""

    verdict: str  # real, unstable, unclear, slice or too few; or whole, if there is no other cluster
    recurrence: float  # the share of the resamples in which it came back
    jaccard: float  # with the cluster that is most like it there, on average
    silhouette: float
    valley: Valley | None


def checked(whole: Engine, labels: Ints, k: int) -> Generator[Any, None, tuple[list[Check], float]]:
    """A check of each cluster, and the silhouette of all. Yields often, and now and then the share that is done."""
    rows, points, weights = scores.sampled(whole)
    labels, overlaps = labels[rows], []
    sizes, paired = np.bincount(labels, minlength=k), scores.sample(len(rows), scores.PAIRED)
    valleys = Terrain(points, weights).valleys(labels)
    yield
    each = scores.Silhouettes(points[paired], weights[paired]).each(labels[paired])
    sums, masses = (np.bincount(labels[paired], values * weights[paired], k) for values in (each, 1))
    silhouettes = np.divide(sums, masses, out=np.full(k, math.nan), where=masses > 0)
    for seed in range(RESAMPLES):
        overlaps.append((yield from _overlaps(points, weights, labels, k, seed)))
        yield (seed + 1) / RESAMPLES
    found = []
    for j, own in enumerate(np.transpose(overlaps)):
        own = own[own >= 0]
        recurrence, jaccard = (float(np.mean(own >= SAME)), float(own.mean())) if len(own) else (math.nan, math.nan)
        verdict = _verdict(sizes[j], recurrence, valleys.get(j))
        found.append(Check(verdict, recurrence, jaccard, float(silhouettes[j]), valleys.get(j)))
    return found, float(sums.sum() / masses.sum())


def _overlaps(points: Floats, weights: Floats, labels: Ints, k: int, seed: int) -> Generator[Any, None, Floats]:
    """Draw the points anew, with replacement, and cluster them: each old cluster's best Jaccard index, or −1."""
    draws = np.bincount(np.random.RandomState(seed).randint(len(points), size=len(points)), minlength=len(points))
    drawn = draws > 0
    engine: Any = Engine(points[drawn], (weights * draws)[drawn], lazy=True)
    fresh = checks.distinct(engine, len(np.unique(labels[drawn])))  # a stray that is not drawn leaves no spare
    step = yield from finished(tuned_swap(engine, fresh, seed=seed, threads=1))
    both = np.bincount(labels[drawn].astype(int) * fresh + step.labels, weights[drawn], k * fresh).reshape(k, fresh)
    old = both.sum(axis=1, keepdims=True)
    jaccard = both / np.maximum(old + both.sum(axis=0) - both, 1e-300)
    return np.where(old[:, 0] > 0, jaccard.max(axis=1), -1.0)


def _verdict(size: int, recurrence: float, valley: Valley | None) -> str:
    if size and valley is None:
        return "whole"
    if size < FEW or valley is None:
        return "too few"
    if valley.evidence < CLEAR:
        return "unclear" if valley.evidence > 1 else "slice"
    return "real" if recurrence >= STABLE else "unstable"
