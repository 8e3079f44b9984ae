"""A short run of every kind."""

import numpy as np

from randomswap import core, datasets

DATA = datasets.load("overlap-3")
POINTS = DATA.points[::10]
RUNS = {
    "random swap": lambda: core.random_swap(POINTS, 15, seed=3, swaps=60, truth=DATA.centroids),
    "until converged": lambda: core.random_swap(POINTS, 15, seed=3, swaps=9, iterations=None, init="k-means++"),
    "no trials": lambda: core.random_swap(POINTS, 15, seed=3, swaps=0),
    "many dimensions": lambda: core.random_swap(np.tile(POINTS, 4), 6, seed=3, swaps=25),
    "k-means": lambda: core.kmeans(POINTS, 15, seed=3),
    "guided swap": lambda: core.guided_swap(POINTS, 15, seed=3, init="corner", patience=4),
    "repeated k-means": lambda: core.repeated_kmeans(POINTS, 15, seed=3, repeats=5),
    "ball k-means": lambda: core.ball_kmeans(POINTS, 5, seed=3, runs=4, metric="manhattan", test_fraction=0.1),
    "agglomerative": lambda: core.agglomerative(POINTS, 15),
    "global k-means": lambda: core.global_kmeans(POINTS, 4, seed=3, exact=True, candidates=9),
    "x-means": lambda: core.xmeans(POINTS, 9, seed=3),
    "genetic": lambda: core.genetic(POINTS, 15, seed=3, population=3, generations=3),
}
