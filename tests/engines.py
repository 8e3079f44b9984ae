"""Runs whose every step is compared between the two back ends."""

import zlib
from itertools import product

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
CASES = [f"{algorithm} {data}" for algorithm, data in product([*ALGORITHMS, "theory"], DATA)]
CASES += [f"ties {d}" for d in (2, 7)]


def answer(name):
    """What must be equal, and the errors, which may differ in their last digits."""
    algorithm, data = name.split()
    seed = zlib.crc32(name.encode())
    if algorithm == "ties":
        return answer_on_a_grid(int(data), seed)
    points, weights, truth = blobs(*DATA[data], seed)
    if algorithm == "theory":
        return answer_of_theory(points, weights, truth, seed)
    function, options = ALGORITHMS[algorithm]
    steps = list(function(points, 9, weights=weights, seed=seed, truth=truth, **options))
    steps.append(function(points, 9, weights=weights, seed=seed, truth=truth, **options).finish())
    precision = float
    if algorithm == "genetic" and weights is not None:  # it merges by sums of weights, which round
        precision = np.float32
    return [fingerprint(step, precision) for step in steps], [step.sse for step in steps]


def fingerprint(step, precision):
    centroids = zlib.crc32(step.centroids.astype(precision).data)
    labels = zlib.crc32(step.labels.data)
    return str(step.phase), step.trials, step.ci, centroids, labels


def blobs(d, weighted, seed):
    random = np.random.default_rng(seed)
    truth = random.uniform(-10, 10, (9, d))
    points = truth[random.integers(9, size=400)] + random.normal(size=(400, d)) * (1 + d / 8)
    if not weighted:
        return points, None, truth
    weights = random.uniform(size=400) * 9
    weights[random.uniform(size=400) >= 0.8] = 0
    return points, weights, truth


def answer_on_a_grid(d, seed):
    """Many ties, and enough centroids for every shortcut."""
    side = round(900 ** (1 / d))
    points = np.random.default_rng(seed).integers(0, side, (500, d))
    steps = list(core.random_swap(points, 40, seed=seed, swaps=30))
    exact = [zlib.crc32(step.centroids.tobytes() + step.labels.tobytes()) for step in steps]
    return exact, [step.sse for step in steps]


def answer_of_theory(points, weights, truth, seed):
    touching = sorted(neighbours.voronoi(truth)) if truth.shape[1] == 2 else None
    choice = core.choose_k(points, 10, weights=weights, seed=seed)
    exact = [touching, core.theory.neighborhood_size(points, truth), choice.k]
    return exact, choice.scores["silhouette"][1:]
