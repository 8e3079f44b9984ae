"""Runs whose every step is compared between the two engines."""

import zlib

import numpy as np

from randomswap import core
from randomswap.core.evaluation import neighbours


def costly(step, rng):
    return step.removal_costs.argmin(), step.points[rng.integers(len(step.points))]


ALGORITHMS = {
    "kmeans": (core.kmeans, {}),
    "plus-plus": (core.kmeans, {"init": "k-means++"}),
    "corner": (core.kmeans, {"init": "corner"}),
    "random_swap": (core.random_swap, {"swaps": 40}),
    "converging": (core.random_swap, {"swaps": 10, "iterations": None}),
    "rule": (core.random_swap, {"swaps": 20, "choose": costly}),
    "guided_swap": (core.guided_swap, {}),
    "repeated_kmeans": (core.repeated_kmeans, {"repeats": 4}),
    "ball_kmeans": (core.ball_kmeans, {"runs": 2, "test_fraction": 0.2}),
    "manhattan": (core.ball_kmeans, {"metric": "manhattan", "max_iterations": 8}),
    "cosine": (core.ball_kmeans, {"metric": "cosine", "max_iterations": 8}),
    "agglomerative": (core.agglomerative, {}),
    "global_kmeans": (core.global_kmeans, {}),
    "exact": (core.global_kmeans, {"exact": True, "candidates": 5}),
    "xmeans": (core.xmeans, {}),
    "genetic": (core.genetic, {"population": 4, "generations": 3}),
    "hartigan": (core.hartigan, {}),
    "tuned_swap": (core.tuned_swap, {}),
}
DATA = {"plane": (2, False), "weighted": (2, True), "line": (1, False), "5-D": (5, True), "35-D": (35, False)}
CASES = [f"{algorithm} {data}" for algorithm in [*ALGORITHMS, "theory"] for data in DATA]
CASES += [f"ties {d}" for d in (2, 7)]


def answer(name):
    """What must be equal, and the errors, which may differ in their last digits."""
    algorithm, data = name.split()
    seed = zlib.crc32(name.encode())
    if algorithm == "ties":  # and enough centroids for every shortcut
        points = np.random.default_rng(seed).integers(0, round(900 ** (1 / int(data))), (500, int(data)))
        steps = [*core.random_swap(points, 40, seed=seed, swaps=30)]
        return [zlib.crc32(s.centroids.tobytes() + s.labels.tobytes()) for s in steps], [step.sse for step in steps]
    d, weighted = DATA[data]
    random = np.random.default_rng(seed)
    truth = random.uniform(-10, 10, (9, d))
    points = truth[random.integers(9, size=400)] + random.normal(size=(400, d)) * (1 + d / 8)
    weights = random.uniform(size=400) * 9 * (random.uniform(size=400) < 0.8) if weighted else None
    if algorithm == "theory":
        touching = d == 2 and sorted(neighbours.voronoi(truth))
        choice = core.choose_k(points, 10, weights=weights, seed=seed)
        return [touching, core.theory.neighborhood_size(points, truth), choice.k], choice.scores["silhouette"][1:]
    function, options = ALGORITHMS[algorithm]
    steps = [*function(points, 9, weights=weights, seed=seed, truth=truth, **options)]
    steps.append(function(points, 9, weights=weights, seed=seed, truth=truth, **options).finish())
    kind = np.float32 if algorithm == "genetic" and weighted else float  # it merges by sums of weights, which round
    exact = [
        (str(s.phase), s.trials, s.ci, zlib.crc32(s.centroids.astype(kind).data), zlib.crc32(s.labels.data))
        for s in steps
    ]
    return exact, [step.sse for step in steps]
