from collections.abc import Iterator

import numpy as np

from randomswap import core


@core.algorithm
def bisecting_kmeans(points: np.ndarray, k: int, rng: np.random.Generator, *, iterations: int = 5) -> Iterator[tuple]:
    """Starts with one cluster, and cuts the worst in two until there are k."""
    centroids = points.mean(axis=0, keepdims=True)
    labels = np.zeros(len(points), int)
    yield "start", centroids, labels
    for new in range(1, k):
        errors = ((points - centroids[labels]) ** 2).sum(axis=1)
        worst = np.bincount(labels, errors).argmax()
        rows = np.flatnonzero(labels == worst)
        pair = rng.choice(np.unique(points[rows], axis=0), 2, replace=False)
        centroids = np.vstack([centroids, pair[1]])
        centroids[worst] = pair[0]
        yield "split", centroids, labels
        for _ in range(iterations):
            squares = ((points[rows, None] - centroids[[worst, new]]) ** 2).sum(axis=2)
            labels[rows] = np.where(squares[:, 1] < squares[:, 0], new, worst)
            for j in worst, new:
                centroids[j] = points[labels == j].mean(axis=0)
            yield "2-means", centroids, labels
