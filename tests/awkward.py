"""Seeded data of the kinds that break clustering code."""

import numpy as np

KINDS = ["blobs", "ties", "duplicates", "offset", "tiny", "outliers", "skewed"]
WEIGHTS = ["none", "whole", "zeros", "wild"]
SEEDS = range(len(KINDS) * len(WEIGHTS))


def case(seed, d):
    """Points, weights and k. Consecutive seeds go through every kind of points with every kind of weights."""
    random = np.random.default_rng([seed, d])
    n = random.integers(150, 900)
    k = int(random.integers(2, 24))
    centres = random.uniform(-10, 10, (k, d))
    blobs = centres[random.integers(k, size=n)] + random.normal(size=(n, d))
    points = _points(KINDS[seed % len(KINDS)], blobs, random)
    weights = _weights(WEIGHTS[seed % len(WEIGHTS)], n, random)
    return points, weights, k


def _points(kind, blobs, random):
    n, d = blobs.shape
    match kind:
        case "blobs":
            return blobs
        case "ties":
            side = max(2, round(64 ** (1 / d)))  # of a grid with about 64 nodes
            return random.integers(0, side, (n, d)).astype(float)
        case "duplicates":
            return blobs[random.integers(60, size=n)]
        case "offset":
            return np.round(blobs * 4) + 1e9
        case "tiny":
            return blobs * 1e-30
        case "outliers":
            is_outlier = np.arange(n) % 97 == 5
            return blobs * np.where(is_outlier, 1e9, 1)[:, None]
        case "skewed":
            return np.exp(blobs * 6)


def _weights(kind, n, random):
    match kind:
        case "none":
            return None
        case "whole":
            return random.integers(1, 5, n).astype(float)
        case "zeros":
            weights = random.uniform(size=n)
            return np.where(random.uniform(size=n) < 0.7, weights, 0.0)
        case "wild":
            return 10 ** random.uniform(-40, 5, n)
