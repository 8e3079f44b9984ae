"""Seeded data of the kinds that break clustering code."""

import numpy as np

KINDS = ["blobs", "ties", "duplicates", "offset", "tiny", "outliers", "skewed"]
WEIGHTS = ["none", "whole", "zeros", "wild"]


def case(seed, d):
    """Points, weights and k. Consecutive seeds go through every kind of points with every kind of weights."""
    random = np.random.default_rng([seed, d])
    n = random.integers(150, 900)
    k = int(random.integers(2, 24))
    blobs = random.uniform(-10, 10, (k, d))[random.integers(k, size=n)] + random.normal(size=(n, d))
    points = {
        "blobs": lambda: blobs,
        "ties": lambda: random.integers(0, max(2, round(64 ** (1 / d))), (n, d)).astype(float),
        "duplicates": lambda: blobs[random.integers(60, size=n)],
        "offset": lambda: np.round(blobs * 4) + 1e9,
        "tiny": lambda: blobs * 1e-30,
        "outliers": lambda: blobs * np.where(np.arange(n) % 97 == 5, 1e9, 1)[:, None],
        "skewed": lambda: np.exp(blobs * 6),
    }[KINDS[seed % len(KINDS)]]()
    weights = {
        "none": lambda: None,
        "whole": lambda: random.integers(1, 5, n).astype(float),
        "zeros": lambda: random.uniform(size=n) * (random.uniform(size=n) < 0.7),
        "wild": lambda: 10 ** random.uniform(-40, 5, n),
    }[WEIGHTS[seed % len(WEIGHTS)]]()
    return points, weights, k


SEEDS = range(len(KINDS) * len(WEIGHTS))
