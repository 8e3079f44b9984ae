from collections.abc import Iterator

import numpy as np

from randomswap import core


@core.algorithm
def breathing_kmeans(points: np.ndarray, k: int, rng: np.random.Generator, *, depth: int = 5) -> Iterator[tuple]:
    """Adds centroids where the error is high, and removes the least useful (Fritzke, 2020)."""
    best = kmeans(points, points[rng.choice(len(points), k, replace=False)])
    yield "start", best
    depth = min(depth, k)
    while depth > 0:
        errors = errors_of(points, best)
        jitter = 0.01 * np.sqrt(errors.sum() / len(points))
        extra = best[np.argsort(-errors)[:depth]]
        centroids = np.vstack([best, extra + rng.normal(0, jitter, extra.shape)])
        yield "breathe in", centroids
        centroids = kmeans(points, centroids)
        yield "k-means", centroids
        centroids = without_least_useful(points, centroids, depth)
        yield "breathe out", centroids
        centroids = kmeans(points, centroids)
        yield "k-means", centroids
        if errors_of(points, centroids).sum() < 0.9999 * errors.sum():
            best = centroids
        else:
            depth -= 1
            yield "go back", best


def squares(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The squared distance from each point to each centroid."""
    table = np.zeros((len(points), len(centroids)))
    for axis in range(points.shape[1]):
        table += (points[:, axis, None] - centroids[:, axis]) ** 2
    return table


def errors_of(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Each cluster's sum of squared errors."""
    table = squares(points, centroids)
    return np.bincount(table.argmin(axis=1), table.min(axis=1), len(centroids))


def kmeans(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The centroids after ten iterations of k-means."""
    centroids = centroids.copy()
    for _ in range(10):
        labels = squares(points, centroids).argmin(axis=1)
        for j in np.unique(labels):
            centroids[j] = points[labels == j].mean(axis=0)
    return centroids


def without_least_useful(points: np.ndarray, centroids: np.ndarray, count: int) -> np.ndarray:
    """Removes them one at a time, since the neighbour of a removed centroid becomes more useful."""
    for _ in range(count):
        table = squares(points, centroids)
        nearest, second = np.sort(table, axis=1)[:, :2].T
        utility = np.bincount(table.argmin(axis=1), second - nearest, len(centroids))
        centroids = np.delete(centroids, utility.argmin(), axis=0)
    return centroids
