"""The arithmetic of ball k-means, under any of its metrics."""

import numpy as np

from ...arrays import Floats, Ints
from ..backend import BACKEND
from ..common import METRICS as METRICS
from ..engine import Engine
from ..solution import Labelled, Solution


def distances(points: Floats, centroids: Floats, metric: str) -> Floats:
    """Return the distance from every point, shape (n, d), to every centroid, shape (k, d), as a table (n, k)."""
    return BACKEND.balls.distances(points, centroids, METRICS.index(metric))


def nearest(points: Floats, centroids: Floats, metric: str) -> Ints:
    """Return for each point, shape (n, d), the index of the nearest centroid, shape (k, d)."""
    return BACKEND.balls.nearest(points, centroids, METRICS.index(metric))


class Balls:
    """The ball around each site, and the points in it.

    Args:
        engine: The data.
        metric: One of METRICS.
        trim: A ball's radius, as a share of the distance from its site to the nearest other site.
        held_out: The rows that are in no ball, and judge the result.
    """

    def __init__(self, engine: Engine, metric: str, trim: float, held_out: Ints) -> None:
        self.engine = engine
        self.metric = metric
        self.trim = trim
        self.held_out = held_out
        self.points = engine.points_at(engine.rows.places)
        self.weights = engine.weights_at(engine.rows.places)
        self.fitted = np.ones(engine.n, bool)
        self.fitted[held_out] = False

    def solution(self, centroids: Floats, sites: Floats) -> Solution:
        """Return the solution in which each point belongs to its nearest site under the metric."""
        if self.metric.endswith("euclidean"):
            return Solution(self.engine, centroids, sites)
        return Labelled(self.engine, centroids, lambda: nearest(self.points, sites, self.metric), sites)

    def radii(self, sites: Floats) -> Floats:
        """Return the radius of each site's ball, shape (k,)."""
        return self.trim * BACKEND.balls.gaps(sites, METRICS.index(self.metric))

    def inside(self, sites: Floats, labels: Ints) -> np.ndarray:
        """Tell for each row, shape (n,), whether it is in the ball of its cluster."""
        return self.fitted & (self._own_distances(sites, labels) < self.radii(sites)[labels])

    def means(self, sites: Floats, labels: Ints) -> tuple[Floats, Floats]:
        """Return the mean of the points in each ball, or the site of an empty one; and their weight."""
        weights_inside = np.where(self.inside(sites, labels), self.weights, 0.0)
        return BACKEND.balls.means(self.points, weights_inside, labels, sites)

    def cost(self, solution: Solution) -> float:
        """Return the weighted sum of distances, over the held-out points if there are any."""
        costs = self.weights * self._own_distances(solution.centroids, solution.labels())
        if len(self.held_out):
            costs = costs[self.held_out]
        return float(costs.sum())

    def _own_distances(self, sites: Floats, labels: Ints) -> Floats:
        return BACKEND.balls.own_distances(self.points, sites, labels, METRICS.index(self.metric))
