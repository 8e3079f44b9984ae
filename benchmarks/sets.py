"""The data sets that several benchmarks share."""

import numpy as np

from randomswap.datasets import Dataset

# The benchmark sets whose true centroids are known, so that a run either solves one or does not.
SOLVED = ("s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance", "birch1", "birch2")


def unseen(kind: str, d: int = 2, n: int = 60_000, k: int = 70) -> Dataset:
    """Generate a set unlike those that the engine was tuned on. `kind` names the shape of its clusters."""
    random = np.random.default_rng(2026)
    centres = random.uniform(0, 1, (k, d))
    labels = random.integers(k, size=n)
    if kind == "uneven":
        labels = random.choice(k, n, p=random.dirichlet(np.full(k, 0.7)))
    noise = {
        "round": lambda: random.normal(0, 0.015, (n, d)),
        "uneven": lambda: random.normal(0, 1, (n, d)) * random.uniform(0.003, 0.04, (k, d))[labels],
        "heavy-tailed": lambda: 0.012 * random.standard_t(3, (n, d)),
        "uniform": lambda: random.uniform(0, 1, (n, d)) - centres[labels],
    }
    return Dataset(points=centres[labels] + noise[kind](), k=k)


def stretched(d: int, n: int = 5000, k: int = 12) -> Dataset:
    """Generate clusters that are each stretched and tilted in their own way."""
    random = np.random.default_rng(2026)
    centres = random.uniform(0, 1, (k, d))
    shapes = random.normal(0, 0.03, (k, d, d))
    labels = random.integers(k, size=n)
    noise = np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(n, d)))
    return Dataset(points=centres[labels] + noise, k=k)
