"""Ways to make a trial one phase at a time, so that each phase can be timed and its distances counted."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.engine import Engine, Solution
from ....core.engine.operations import distance_counts
from ...runs.long_work import Work, now
from ...runs.source import Source

PHASES = ("swap", "repartition", "k-means")
ITERATIONS = 2  # of k-means in a trial
FIRST_TRIAL = 201  # the number from which the measured trials draw their swaps
MEASURED_TRIALS = 10


class TextbookTrial:
    """A trial by plain arrays and loops, in which each point remembers its distance to its own centroid.

    Args:
        source: The data.
        kept: The centroids that every trial starts from, shape (k, d).
        active_only: Whether k-means compares the points only with the centroids that have moved.
    """

    def __init__(self, source: Source, kept: Floats, active_only: bool) -> None:
        self.points = np.array(source.data.points, order="C")
        self.weights = source.engine.weights_at(source.engine.rows.places)
        self.active_only = active_only
        self.all_centroids = np.arange(len(kept), dtype=np.int32)
        self.kept = kept
        self.kept_labels = np.zeros(source.n, np.int32)
        self.kept_errors = np.full(source.n, np.inf)
        distance_counts.assign(self.points, kept, self.all_centroids, self.kept_labels, self.kept_errors)

    def phases(self, index: int, position: Floats) -> Iterator[None]:
        """Try moving one centroid to a position, and yield after each of the `PHASES`."""
        centroids = self.kept.copy()
        active = self.all_centroids.copy()
        centroids[index] = position
        yield

        labels = self.kept_labels.copy()
        self.errors = self.kept_errors.copy()
        swapped = active[index : index + 1]
        self.repartition_distances = distance_counts.assign(self.points, centroids, swapped, labels, self.errors)
        yield

        self.kmeans_distances = 0
        for _ in range(ITERATIONS):
            moved = distance_counts.update(self.points, self.weights, labels, centroids, active)
            searched = active[:moved] if self.active_only else self.all_centroids
            self.kmeans_distances += distance_counts.assign(self.points, centroids, searched, labels, self.errors)
        yield

    def outcome(self) -> tuple[list[int], float]:
        """Return the distances of each phase of the last trial, and the MSE that it reached."""
        mse = float(np.average(self.errors, weights=self.weights)) / self.points.shape[1]
        return [0, self.repartition_distances, self.kmeans_distances], mse


class TreeTrial:
    """A trial by the engine's search tree, even on data with too many dimensions for that to pay."""

    def __init__(self, source: Source, kept: Floats) -> None:
        engine = source.engine
        if not engine.walks:
            engine = Engine(source.data.points, source.data.weights, walks=True)
        self.kept = Solution(engine, kept)

    def phases(self, index: int, position: Floats) -> Iterator[None]:
        """Try moving one centroid to a position, and yield after each of the `PHASES`."""
        candidate = self.kept.moved(index, position)
        yield

        candidate = candidate.assigned()
        self.searched_sites = [candidate.partition.sites]  # asking for the partition is what computes it
        yield

        for _ in range(ITERATIONS):
            candidate = candidate.updated().assigned()
            self.searched_sites.append(candidate.partition.sites)
        self.result = candidate
        yield

    def outcome(self) -> tuple[list[int], float]:
        """Return the distances of each phase of the last trial, and the MSE that it reached."""
        engine = self.kept.engine
        moves = pairwise([self.kept.sites, *self.searched_sites])
        repartition, *iterations = [distance_counts.walked(engine.tree, before, after) for before, after in moves]
        return [0, repartition, sum(iterations)], engine.nmse(self.result.error)


class TrialCost(NamedTuple):
    """Means over some trials. The arrays have a value for each of the `PHASES`."""

    distances: Floats
    seconds: Floats
    mse: float


def measure_trials(method: TextbookTrial | TreeTrial, source: Source, kept: Floats, seed: int) -> Work[TrialCost]:
    """Make some trials from the centroids `kept`. With one seed, every method makes the same ones."""
    swaps = Solution(source.engine, kept).random_swaps(seed, FIRST_TRIAL, 1 + MEASURED_TRIALS)
    measurements = []
    for index, place in swaps.tolist():
        clock = [now()]
        for _ in method.phases(index, source.engine.points_at(place)):
            clock.append(now())
        distances, mse = method.outcome()
        measurements.append([*distances, *np.diff(clock), mse])
        yield
    mean = np.mean(measurements[1:], axis=0)  # the first trial may have waited for the compiler
    return TrialCost(distances=mean[: len(PHASES)], seconds=mean[len(PHASES) : -1], mse=float(mean[-1]))
