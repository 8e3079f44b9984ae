"""What an algorithm yields."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..engine import Solution
from ..engine.operations.full_search import removal_rises
from ..engine.operations.mixture_fit import MixtureSolution
from ..evaluation.centroid_index import count_orphans
from ..lazy import cached_property


class Objective(NamedTuple):
    """The quantity that an algorithm tries to improve, and its value at one step."""

    name: str
    value: float
    higher_is_better: bool


class Phase(StrEnum):
    """What has just happened at a step. Each member equals its name as a string, so `step.phase == "done"` works."""

    SEED = "seed"  # one more of the starting centroids is placed
    INIT = "init"  # all are placed, and the points have their first labels
    SWAP = "swap"  # a centroid jumps to another place, and no label changes yet
    REALLOCATE = "reallocate"  # the points of its old cluster go to their nearest centroid
    ATTRACT = "attract"  # it takes the points to which it has become the nearest
    UPDATE = "update"  # the centroids move to the means of their points
    ASSIGN = "assign"  # the points go to their nearest centroid
    MAXIMISE = "maximise"  # EM fits each component to its share of the points
    EXPECT = "expect"  # it shares each point out among the components, by their densities
    ACCEPT = "accept"  # a trial has improved the objective, and its solution is kept
    REJECT = "reject"  # a trial has not, and the solution from before it is back
    TRIM = "trim"  # ball k-means draws a ball around each centroid
    RESTART = "restart"  # another try begins, from new centroids
    MERGE = "merge"  # clusters are joined
    ADD = "add"  # global k-means adds a centroid
    SPLIT = "split"  # a cluster is cut in two
    POOL = "pool"  # the genetic algorithm puts the centroids of two parents together
    KEEP = "keep"  # a try, child or split is the best so far
    DISCARD = "discard"  # it is not, and the best so far is back
    MOVE = "move"  # Hartigan's method moves one point to another cluster
    PASS = "pass"  # it has offered each point a move
    ARRIVE = "arrive"  # more points of a stream have come
    COLLAPSE = "collapse"  # the centroids of streaming k-means are merged into fewer
    REDUCE = "reduce"  # its stream has ended, and k centroids are placed on its sketch
    DONE = "done"  # the run has ended, with this result


class Swap(NamedTuple):
    """The jump that begins a trial."""

    centroid: int  # its index
    origin: Floats  # where it was, shape (d,)
    position: Floats  # where it lands, shape (d,)


class Context(NamedTuple):
    """Where a step stands in its run. A round is the start, a trial or other attempt, or one move outside these."""

    round: int = 0
    trials: int = 0
    accepted: int = 0
    successful: int = 0
    iteration: int = 0  # of the k-means under way, from 1
    swap: Swap | None = None  # of the trial under way
    attempt: int = 0  # the number of the try, child or split under way, which ends in `keep` or `discard`
    detail: Any = None  # whatever else the algorithm has to say about the step


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """The state of a run after one phase. It never changes, and its arrays are read-only.

    In the shapes below there are n points in d dimensions, and k is the number of centroids at this step.

    Attributes:
        phase: What has just happened. A custom algorithm may give any string.
    """

    phase: Phase
    _solution: Solution
    _context: Context
    _truth: Floats | None

    @property
    def centroids(self) -> Floats:
        """One row per cluster, shape (k, d)."""
        return frozen(self._solution.centroids)

    @cached_property
    def labels(self) -> Ints:
        """Each point's cluster, from 0 to k − 1, shape (n,). They are computed when first asked for."""
        return frozen(self._solution.labels())

    @property
    def cluster_weights(self) -> Floats:
        """Each cluster's total weight, shape (k,). Without weights, that is its number of points."""
        weights = self._solution.weights  # set only where they do not count all points, as in ball k-means
        if weights is None:
            weights = self._tally[1]
        return frozen(weights * self._solution.engine.scale)

    @property
    def cluster_errors(self) -> Floats:
        """Each cluster's part of the SSE, shape (k,)."""
        return frozen(self._tally[0] * self._solution.engine.scale)

    @cached_property
    def removal_costs(self) -> Floats:
        """How much the SSE would rise if a centroid were gone and its points went to the next nearest, shape (k,)."""
        rises = removal_rises(self.points, self.centroids, self.labels)
        weights = self._solution.engine.given_weights
        costs = np.bincount(self.labels, weights * np.where(weights > 0, rises, 0), len(self.centroids))
        return frozen(costs.astype(float))

    @property
    def points(self) -> Floats:
        """The data, in float64, shape (n, d)."""
        return self._solution.engine.given_points

    @property
    def weights(self) -> Floats:
        """Each point's weight, shape (n,). Without weights, each is 1."""
        return self._solution.engine.given_weights

    @property
    def sse(self) -> float:
        """The weighted sum of squared distances from the points to the centroids of their labels."""
        return self._error * self._solution.engine.scale

    @property
    def nmse(self) -> float:
        """The SSE per unit of weight and per dimension, which the Random Swap papers call the MSE."""
        return self._solution.engine.nmse(self._error)

    @property
    def objective(self) -> Objective:
        """What the algorithm tries to improve: its `name`, its `value` here, and whether `higher_is_better`."""
        if self._mixture:
            return Objective("log-likelihood", self._mixture.log_likelihood, higher_is_better=True)
        return Objective("MSE", self.nmse, higher_is_better=False)

    @property
    def covariances(self) -> Floats | None:
        """Each component's covariance as a whole matrix, shape (k, d, d). It is None unless this is a mixture."""
        return frozen(self._mixture.mixture.covariances) if self._mixture else None

    @property
    def mixing(self) -> Floats | None:
        """Each component's weight, shape (k,), which add up to 1. It is None unless this is a mixture."""
        return frozen(self._mixture.mixture.mixing) if self._mixture else None

    @property
    def responsibilities(self) -> Floats | None:
        """The probability that each point comes from each component, shape (n, k), or None unless this is a mixture.

        Like the labels, they are those of the latest `expect`. They are worked out each time that they are asked for.
        """
        return self._mixture.responsible.responsibilities(self.points) if self._mixture else None

    @property
    def log_likelihood(self) -> float | None:
        """The weighted mean of the points' log-densities under these components, or None unless this is a mixture."""
        return self._mixture.log_likelihood if self._mixture else None

    @property
    def _mixture(self) -> MixtureSolution | None:
        return self._solution if isinstance(self._solution, MixtureSolution) else None

    @cached_property
    def ci(self) -> int | None:
        """The centroid index, which counts the true clusters that are missed. It is None if the run has no `truth`."""
        return None if self._truth is None else count_orphans(self._solution.centroids, self._truth)

    @property
    def trials(self) -> int:
        """How many swaps have been tried, with the one under way."""
        return self._context.trials

    @property
    def accepted(self) -> int:
        """How many swaps have improved the objective, and so were kept."""
        return self._context.accepted

    @property
    def successful(self) -> int | None:
        """How many of the accepted swaps have also lowered the CI. It is None if the run has no `truth`."""
        return None if self._truth is None else self._context.successful

    @cached_property
    def _tally(self) -> Floats:
        return self._solution.light().tally  # on a copy, so that the step does not come to hold a partition

    @cached_property
    def _error(self) -> float:
        return float(self._tally[0].sum())

    def __repr__(self) -> str:
        counts = f"trials={self.trials}, accepted={self.accepted}, successful={self.successful}"
        quality = f"log_likelihood={self.log_likelihood:.6g}" if self._mixture else f"nmse={self.nmse:.6g}"
        return f"Step({self.phase}, k={len(self.centroids)}, {quality}, ci={self.ci}, {counts})"
