"""How far points lie from their clusters, and how sure it is that they belong there."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.engine.gaussians import Mixture, batches
from ...core.evaluation import scores

DOUBTFUL = 0.8  # the probability below which a row's cluster is in doubt


def distances(points: Floats, centroids: Floats, mixture: Mixture | None) -> Floats:
    """Return each point's distance from each cluster, shape (n, k). That from an oval is in its own deviations."""
    return mixture.distances(points) if mixture else np.sqrt(scores.squares(points, centroids))


def own_distances(points: Floats, labels: Ints, centroids: Floats, mixture: Mixture | None) -> Floats:
    """Return each point's distance from its own cluster, shape (n,), as `distances` measures it."""
    own = np.empty(len(points))
    for rows in batches(len(points), len(centroids) if mixture else 1, points.shape[1]):
        if mixture:
            own[rows] = _picked(mixture.distances(points[rows]), labels[rows])
        else:
            own[rows] = np.linalg.norm(points[rows] - centroids[labels[rows]], axis=1)
    return own


def oval_probabilities(points: Floats, mixture: Mixture) -> tuple[Ints, Floats]:
    """Return each point's likeliest oval, and the probability that it comes from there, both of shape (n,)."""
    labels = np.empty(len(points), np.int32)
    probabilities = np.empty(len(points))
    for rows in batches(len(points), *mixture.means.shape):
        shares = mixture.responsibilities(points[rows])
        labels[rows] = shares.argmax(axis=1)
        probabilities[rows] = shares.max(axis=1)
    return labels, probabilities


def round_probabilities(points: Floats, labels: Ints, centroids: Floats, variance: float) -> Floats:
    """Return the probability of each point's cluster, if all are round Gaussians with one weight and this variance."""
    probabilities = np.ones(len(points))
    for rows in batches(len(points), len(centroids), 1) if variance > 0 else ():
        squares = scores.squares(points[rows], centroids)
        densities = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * variance))
        probabilities[rows] = _picked(densities, labels[rows]) / densities.sum(axis=1)
    return probabilities


def _picked(by_cluster: Floats, labels: Ints) -> Floats:
    return by_cluster[np.arange(len(labels)), labels]
