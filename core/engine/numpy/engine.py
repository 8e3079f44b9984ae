"""Partitions and their errors."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..lloyd.exact_sums import ladder
from .distances import nearest, picked, squares
from .draws import START, draw, is_free, mix

if TYPE_CHECKING:
    from .. import Engine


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
    from ..operations.draws import Rows

    points, masses = np.array(points, np.float64, order="F"), np.ones(len(points)) if weights is None else weights
    rest = masses[:, None] * np.column_stack([points, np.ones(len(points))])
    limbs = []
    for rounder in ladder(max(np.abs(points).max(), 1.0) * masses.max(), len(points)):
        limbs.append(rest + rounder - rounder)
        if not (rest := rest - limbs[-1]).any():
            break
    engine.tree = Flat(
        points, masses, np.ascontiguousarray(np.stack(limbs, axis=2)), np.array([[math.fsum(masses)]]), []
    )
    engine.rows = Rows(np.arange(len(points), dtype=np.int32), np.empty(0) if weights is None else np.cumsum(weights))


def flat(engine: "Engine") -> Flat:
    return engine.tree  # pyright: ignore[reportReturnType]


def points_at(engine: "Engine", places: Any) -> Floats:
    return np.array(flat(engine).points[places], order="C")


def weights_at(engine: "Engine", places: Ints) -> Floats:
    return flat(engine).weights[places]


def seeds(engine: "Engine", k: int, seed: int, spread_out: bool, first: Floats | None = None) -> Iterator[Floats]:
    points, weights = flat(engine)[:2]
    centroids = np.empty((k, engine.d))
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
    points, _, limbs, _, latest = flat(engine)
    if guess := near or next((one for one in latest if len(one.sites) == len(sites)), None):
        moved = np.flatnonzero((labels := _relabelled(points, sites, guess)) != guess.labels)
        gone, come = (_sums(limbs.take(moved, axis=0), one[moved], len(sites)) for one in (guess.labels, labels))
        sums = guess.sums - gone + come
    else:
        sums = _sums(limbs, labels := nearest(points, sites), len(sites))
    latest[:] = [found := Partition(sites, sums, labels, near is None or not np.array_equal(labels, near.labels))]
    return found


def _relabelled(points: Floats, sites: Floats, before: Partition) -> Ints:
    """A point stays with its site if that is nearer than halfway to any other. If its site has not moved, it need
    only meet those that have. The rest meet all."""
    labels = before.labels.copy()
    active = (sites != before.sites).any(axis=1)
    rivals = np.flatnonzero(active)
    (apart := squares(sites[rivals, None], np.asfortranarray(sites)))[np.arange(len(rivals)), rivals] = np.inf
    (gaps := apart.min(axis=0, initial=np.inf))[rivals] = apart.min(axis=1)
    own = squares(points, picked(sites, labels))
    unsure = np.flatnonzero(4.001 * own >= gaps[labels])
    if len(rivals) < len(sites) / 2 and len(sites) > 30 and len(unsure):
        still = unsure[~active[labels[unsure]]]
        unsure = unsure[active[labels[unsure]]]
        best = rivals[nearest(picked(points, still), sites[rivals])]
        theirs = squares(picked(points, still), picked(sites, best))
        labels[still] = np.where(
            (theirs < own[still]) | ((theirs == own[still]) & (best < labels[still])), best, labels[still]
        )
    labels[unsure] = nearest(picked(points, unsure), sites)
    return labels


def _sums(limbs: Floats, labels: Ints, k: int) -> Floats:
    width = limbs.shape[1] * limbs.shape[2]
    slots = labels[:, None] * width + np.arange(width)
    return np.bincount(slots.ravel(), limbs.ravel(), k * width).astype(float).reshape(k, *limbs.shape[1:])


def tally(engine: "Engine", labels: Ints, centroids: Floats) -> Floats:
    points, weights = flat(engine)[:2]
    errors = weights * squares(points, picked(centroids, labels))
    return np.array([np.bincount(labels, values, len(centroids)) for values in (errors, weights)], float)
