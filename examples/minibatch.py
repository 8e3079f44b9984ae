from collections.abc import Iterator

import numpy as np

from randomswap import core


@core.algorithm
def minibatch_kmeans(
    points: np.ndarray, k: int, rng: np.random.Generator, *, batch: int = 100, rounds: int = 100
) -> Iterator[tuple]:
    """Learns from a few points at a time, in ever smaller steps (Sculley, 2010)."""
    centroids = points[rng.choice(len(points), k, replace=False)]
    seen = np.zeros(k)
    yield "start", centroids
    for _ in range(rounds):
        sample = rng.choice(points, batch)
        labels = ((sample[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        for point, j in zip(sample, labels):
            seen[j] += 1
            centroids[j] += (point - centroids[j]) / seen[j]
        yield "learn", centroids
