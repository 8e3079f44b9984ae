"""A seed's draws are a promise: stored runs are replayed from them."""

from collections import Counter
from itertools import permutations

import naive
import numpy as np
import pytest
from scipy.stats import chisquare

from randomswap import core, datasets
from randomswap.core.engine import Engine


def test_trials_draw_from_splitmix_by_seed_and_number():
    points = np.random.default_rng(0).normal(size=(1000, 2))
    for step in core.random_swap(points, 7, seed=41, swaps=30, init=points[:7] + 0.01):
        if step.phase == "swap":
            key = naive.splitmix(naive.splitmix(41, 1), step.trials)
            index = (naive.splitmix(key, 0) >> 11) * 7 >> 53
            row = (naive.splitmix(naive.splitmix(key, 1), 0) >> 11) * 1000 >> 53
            assert step.centroids[index].tolist() == points[row].tolist()


@pytest.mark.parametrize(
    ("algorithm", "init", "expected"),
    [
        (core.kmeans, "random", ([1138.826268115942, 270.1202898550725], 0)),
        (core.kmeans, "k-means++", ([1233.913240131579, 597.8144736842105], 0)),
        (core.random_swap, "corner", ([847.6368189102565, 229.51322115384616], 48)),
        (core.guided_swap, "k-means++", ([1260.4568883384147, 638.1539634146342], 9)),
    ],
)
def test_a_seed_keeps_its_result(algorithm, init, expected):
    done = algorithm(datasets.load("overlap-3").points, 20, seed=1, init=init).finish()
    assert (done.centroids[0].tolist(), done.accepted) == expected


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_starts_are_drawn_with_the_stated_odds(init):
    points = np.array([[0.0], [1], [3], [7]])
    weights = np.array([1.0, 2, 3, 0.5])
    runs = 4000
    engine = Engine(points, weights)
    starts = (core.kmeans(engine, 2, seed=seed, init=init, max_iterations=0).finish() for seed in range(runs))
    seen = Counter(tuple(start.centroids.ravel()) for start in starts)
    squares = naive.distances(points, points)
    odds = weights * (squares if init == "k-means++" else squares > 0)
    observed = []
    expected = []
    for first, second in permutations(range(4), 2):
        chance = weights[first] / weights.sum() * odds[first, second] / odds[first].sum()
        observed.append(seen[points[first, 0], points[second, 0]])
        expected.append(chance * runs)
    assert chisquare(observed, expected).pvalue > 0.001


def test_swaps_pick_any_centroid_and_a_free_point_by_weight():
    run = core.random_swap([0, 10, 11, 12], 2, weights=[50, 1, 6, 1], init=[0, 11], seed=1, swaps=900, iterations=0)
    seen = Counter(tuple(step.centroids.ravel()) for step in run if step.phase == "swap")
    assert set(seen) == {(10, 11), (12, 11), (0, 10), (0, 12)}
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_without_a_seed_runs_differ():
    assert len({next(core.kmeans(np.arange(10_000), 3)).centroids.tobytes() for _ in range(3)}) == 3
