"""What an algorithm yields."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..engine import Solution
from ..engine.operations.full_search import removal_rises
from ..evaluation.centroid_index import orphans
from ..lazy import cached_property


class Phase(StrEnum):
    SEED = "seed"
    INIT = "init"
    SWAP = "swap"
    REALLOCATE = "reallocate"
    ATTRACT = "attract"
    UPDATE = "update"
    ASSIGN = "assign"
    ACCEPT = "accept"
    REJECT = "reject"
    TRIM = "trim"
    RESTART = "restart"
    MERGE = "merge"
    ADD = "add"
    SPLIT = "split"
    POOL = "pool"
    KEEP = "keep"
    DISCARD = "discard"
    MOVE = "move"
    PASS = "pass"
    DONE = "done"


class Swap(NamedTuple):
    centroid: int
    origin: Floats
    position: Floats


class Context(NamedTuple):
    """Where a step stands in its run. A round is the start, a trial or other attempt, or one move outside these."""

    round: int = 0
    trials: int = 0
    accepted: int = 0
    successful: int = 0
    iteration: int = 0  # of the k-means under way, from 1
    swap: Swap | None = None  # of the trial under way
    attempt: int = 0  # the number of the try, child or split under way, which ends in `keep` or `discard`
    detail: Any = None  # what else its algorithm can tell of it


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """One moment of a run. It never changes, and its arrays are read-only."""

    phase: Phase
    _solution: Solution
    _context: Context
    _truth: Floats | None

    @property
    def centroids(self) -> Floats:
        return frozen(self._solution.centroids)

    @cached_property
    def labels(self) -> Ints:
        """Each point's cluster. Computed when first asked for."""
        return frozen(self._solution.labels())

    @property
    def cluster_weights(self) -> Floats:
        """Each cluster's total weight: without weights, its number of points."""
        own = self._solution.weights
        return frozen((self._tally[1] if own is None else own) * self._solution.engine.scale)

    @property
    def cluster_errors(self) -> Floats:
        """Each cluster's share of the SSE."""
        return frozen(self._tally[0] * self._solution.engine.scale)

    @cached_property
    def removal_costs(self) -> Floats:
        """For each centroid, how much the SSE would rise if it were gone and its points went to the next nearest."""
        rises = removal_rises(self.points, self.centroids, self.labels)
        weights = self._solution.engine.given_weights
        costs = np.bincount(self.labels, weights * np.where(weights > 0, rises, 0), len(self.centroids))
        return frozen(costs.astype(float))

    @property
    def points(self) -> Floats:
        return self._solution.engine.given_points

    @property
    def weights(self) -> Floats:
        """Of the points: without weights, 1 for each."""
        return self._solution.engine.given_weights

    @property
    def sse(self) -> float:
        """The weighted sum of squared distances from the points to the centroids of their labels."""
        return self._error * self._solution.engine.scale

    @property
    def nmse(self) -> float:
        """The SSE per unit of weight and per dimension: the MSE of the Random Swap papers."""
        return self._solution.engine.nmse(self._error)

    @cached_property
    def ci(self) -> int | None:
        """The centroid index against the true centroids, if they were given."""
        return None if self._truth is None else orphans(self._solution.centroids, self._truth)

    @property
    def trials(self) -> int:
        return self._context.trials

    @property
    def accepted(self) -> int:
        return self._context.accepted

    @property
    def successful(self) -> int | None:
        return None if self._truth is None else self._context.successful

    @cached_property
    def _tally(self) -> Floats:
        return self._solution.light().tally  # on a copy, so that the step does not come to hold a partition

    @cached_property
    def _error(self) -> float:
        return float(self._tally[0].sum())

    def __repr__(self) -> str:
        counts = f"trials={self.trials}, accepted={self.accepted}, successful={self.successful}"
        return f"Step({self.phase}, k={len(self.centroids)}, nmse={self.nmse:.6g}, ci={self.ci}, {counts})"
