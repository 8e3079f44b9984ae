"""Partitions and their errors."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..engine.sums import ladder
from .distances import blocks, nearest, squares
from .draws import START, draw, is_free, mix

if TYPE_CHECKING:
    from ..engine import Engine


class Flat(NamedTuple):
    """In place of the tree."""

    points: Floats
    weights: Floats
    limbs: Floats  # (row, axis + 1, limb): its weighted coordinates and its weight, in pieces that add up exactly
    moments: Floats  # the total weight, where the tree has it
    latest: list["Partition"]  # a good guess for the next, which changes no result


class Partition(NamedTuple):
    sites: Floats
    sums: Floats
    labels: Ints
    changed: bool


def _build(engine: Any, points: Any, weights: Floats | None) -> None:
    from ..engine.draws import Rows

    points, masses = np.array(points, np.float64, order="F"), np.ones(len(points)) if weights is None else weights
    rest, limbs = masses[:, None] * np.column_stack([points, np.ones(len(points))]), []
    for rounder in ladder(max(np.abs(points).max(), 1.0) * masses.max(), len(points)):
        limbs.append(rest + rounder - rounder)
        if not (rest := rest - limbs[-1]).any():
            break
    engine.tree = Flat(points, masses, np.stack(limbs, axis=2), np.array([[math.fsum(masses)]]), [])
    engine.rows = Rows(np.arange(len(points), dtype=np.int32), np.empty(0) if weights is None else np.cumsum(weights))


def flat(engine: "Engine") -> Flat:
    return engine.tree  # pyright: ignore[reportReturnType]


def points_at(engine: "Engine", places: Any) -> Floats:
    return np.array(flat(engine).points[places], order="C")


def weights_at(engine: "Engine", places: Ints) -> Floats:
    return flat(engine).weights[places]


def seeds(engine: "Engine", k: int, seed: int, spread_out: bool, first: Floats | None = None) -> Iterator[Floats]:
    (points, weights), centroids = flat(engine)[:2], np.empty((k, engine.d))
    reach = np.where(weights == 0, 0.0, np.inf)  # each point's D²
    for j in range(k):
        if j and spread_out:
            reach = np.minimum(reach, squares(points, centroids[j - 1]))
        widest = reach.max() if j and spread_out else 0
        chance = (reach / widest).item if widest else is_free(points, centroids[:j])
        row = draw(flat(engine), engine.rows, mix(mix(seed, START), j), chance)
        centroids[j] = points[row] if j or first is None else first
        yield centroids[: j + 1]


def partition(engine: "Engine", sites: Floats, near: Partition | None) -> Partition:
    """A point stays with its site if that is nearer than halfway to any other. The rest are searched for."""
    points, _, limbs, _, latest = flat(engine)
    guess = near or next((one for one in latest if len(one.sites) == len(sites)), None)
    if guess is None:
        labels = nearest(points, sites)
        sums = _sums(limbs, labels, len(sites))
    else:
        labels, apart = guess.labels.copy(), np.empty(len(sites))
        for some in blocks(len(sites), len(sites)):
            table = squares(sites[some, None], sites)
            apart[some] = np.partition(table, 1, axis=1)[:, 1] if len(sites) > 1 else np.inf
        unsure = np.flatnonzero(4.001 * squares(points, sites.take(labels, axis=0)) >= apart.take(labels))
        labels[unsure] = nearest(points.T.take(unsure, axis=1).T, sites)
        moved = np.flatnonzero(labels != guess.labels)
        gone, come = (_sums(limbs.take(moved, axis=0), one[moved], len(sites)) for one in (guess.labels, labels))
        sums = guess.sums - gone + come
    latest[:] = [found := Partition(sites, sums, labels, near is None or not np.array_equal(labels, near.labels))]
    return found


def _sums(limbs: Floats, labels: Ints, k: int) -> Floats:
    width = limbs.shape[1] * limbs.shape[2]
    slots = labels[:, None] * width + np.arange(width)
    return np.bincount(slots.ravel(), limbs.ravel(), k * width).reshape(k, *limbs.shape[1:])


def tally(engine: "Engine", labels: Ints, centroids: Floats) -> Floats:
    points, weights = flat(engine)[:2]
    errors = weights * squares(points, centroids.take(labels, axis=0))
    return np.array([np.bincount(labels, values, len(centroids)) for values in (errors, weights)])
