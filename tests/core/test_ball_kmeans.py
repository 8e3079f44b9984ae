from collections import Counter

import awkward
import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import chisquare

from randomswap import core, datasets

METRICS = {"euclidean": "euclidean", "sqeuclidean": "sqeuclidean", "manhattan": "cityblock", "cosine": "cosine"}
BLOBS = datasets.load("overlap-3").points[::10]


@pytest.mark.parametrize(
    ("points", "weights", "start", "trim", "centroids", "corrected", "plain"),
    [
        ([0, 1, 2, 10, 11, 12, 30], None, [1, 11], 0.5, [1, 11], [3, 4], [3, 3]),
        ([0, 4, 16], None, [0, 16], 0.25, [0, 16], [2, 1], [1, 1]),
        ([0, 4, 16], None, [0, 16], 0.26, [2, 16], [2, 1], [2, 1]),
        ([0, 4, 20], [3, 1, 1], [0, 20], 0.9, [1, 20], [4, 1], [4, 1]),
        ([4, 6, 20], None, [0, 20], 0.1, [0, 20], [2, 1], [0, 1]),
    ],
)
def test_worked_examples(points, weights, start, trim, centroids, corrected, plain):
    for correct, expected in (True, corrected), (False, plain):
        options = {"weights": weights, "init": start, "trim_fraction": trim, "correct_weights": correct}
        done = core.ball_kmeans(points, 2, **options).finish()
        assert (done.centroids.ravel().tolist(), done.cluster_weights.tolist()) == (centroids, expected)


def test_the_corners_of_a_cube_get_equal_weights():
    corners = np.indices((2,) * 4).reshape(4, -1).T
    points = np.tile(corners, (625, 1)) + np.random.default_rng(0).normal(0, 0.01, (10_000, 4))
    assert core.ball_kmeans(points, 16, seed=1, runs=3).finish().cluster_weights.tolist() == [625] * 16


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("held", [0, 0.3])
@pytest.mark.parametrize("d", [2, 6])
def test_passes_match_the_oracle(metric, held, d):
    for seed in range(0, 28, 7):
        points, weights, k = awkward.case(seed, d)
        weights = np.ones(len(points)) if weights is None else weights
        options = {"metric": metric, "test_fraction": held, "trim_fraction": 0.6, "correct_weights": False}
        steps = list(core.ball_kmeans(points, k, weights=weights, seed=seed, init="random", **options))
        fitted = steps[0]._context.detail.fitted
        assert (~fitted).sum() == int(held * len(points))
        passes = naive.ball_passes(points[fitted], weights[fitted], steps[0].centroids, 0.6, METRICS[metric])
        for step, (centroids, in_balls) in zip([s for s in steps if s.phase == "assign"], passes, strict=True):
            assert_allclose(step.centroids, centroids, atol=1e-12)
            assert_allclose(step.cluster_weights, in_balls)
            assert_array_equal(step.labels, cdist(points, step.centroids, METRICS[metric]).argmin(axis=1))
            assert_allclose(step.sse, naive.sse(points, weights, step.labels, step.centroids))


@pytest.mark.parametrize("held", [0, 0.2])
def test_the_run_with_the_least_sum_of_distances_is_kept(held):
    steps = list(core.ball_kmeans(BLOBS, 15, seed=2, runs=8, test_fraction=held, metric="manhattan"))
    judges = BLOBS[~steps[0]._context.detail.fitted] if held else BLOBS
    ends = [before for before, step in zip(steps, steps[1:]) if step.phase in ("keep", "discard")]
    costs = [cdist(judges, end.centroids, "cityblock").min(axis=1).sum() for end in ends]
    assert len(set(costs)) == 8 and np.argmin(costs) > 0
    assert_array_equal(steps[-1].centroids, ends[np.argmin(costs)].centroids)
    assert steps[-1].cluster_weights.sum() == len(BLOBS)


def test_the_first_seed_is_drawn_with_the_stated_odds():
    points = np.array([0.0, 1, 3, 9])
    weights = np.array([1.0, 2, 3, 0.5])
    squares = (points - np.average(points, weights=weights)) ** 2
    odds = weights * (weights @ squares + weights.sum() * squares)
    seen = Counter(next(core.ball_kmeans(points, 2, weights=weights, seed=s)).centroids.item() for s in range(2000))
    assert chisquare([seen[x] for x in points], 2000 * odds / odds.sum()).pvalue > 0.001


@pytest.mark.parametrize("name", ["outliers", "weighted"])
def test_trimming_beats_plain_means_on_the_sets_made_for_it(name):
    data = datasets.load(name)

    def miss(algorithm, **options):
        done = algorithm(data.points, 3, weights=data.weights, seed=1, **options).finish()
        return cdist(data.centroids, done.centroids).min(axis=1).max()

    assert max(miss(core.ball_kmeans), miss(core.ball_kmeans, init="random")) < 2
    assert miss(core.kmeans, init=data.centroids) > 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trim_fraction": 0}, "trim_fraction must be a number above 0"),
        ({"trim_fraction": float("nan")}, "trim_fraction must be a number above 0"),
        ({"test_fraction": 1}, "test_fraction must be a number from 0 to below 1"),
        ({"test_fraction": 0.1}, "holds out none of the 4 points"),
        ({"test_fraction": 0.8}, "more than the 1 distinct points that test_fraction leaves"),
        ({"metric": "chebyshev"}, "metric must be one of"),
        ({"runs": 0}, "runs must be at least 1"),
        ({"correct_weights": "no"}, "correct_weights must be True or False"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        core.ball_kmeans([0, 2, 3, 10], 2, **options)
