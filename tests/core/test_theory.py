import math

import naive
import numpy as np
import pytest

from randomswap import core
from randomswap.core import theory
from randomswap.core.engine.operations import distance_counts
from randomswap.core.evaluation import neighbours


def test_the_formulas_on_paper():
    assert theory.failure_probability(10, 5, 2) == pytest.approx(0.75**2)
    assert theory.failure_probability(10, 5, 2, swaps=3) == pytest.approx(1 - (1 - 0.75**2) ** 3)
    assert theory.trials_needed(10, 5, 0.75**7) == pytest.approx(7)
    assert theory.trial_bounds(10, 5, math.exp(-2)) == pytest.approx((6, 8))
    assert [theory.failure_probability(3, 4, trials) for trials in (0, 1)] == [1, 0]
    assert theory.trials_needed(3, 3, 0.01) == theory.failure_probability(10, 5, 0, swaps=4) == 1


@pytest.mark.parametrize(("k", "alpha", "q", "swaps"), [(15, 4.1, 0.1, 1), (10**6, 1, 1e-18, 40), (2, 1.9, 0.99, 2)])
def test_the_trials_needed_give_that_risk_and_lie_in_their_bounds(k, alpha, q, swaps):
    low, high = theory.trial_bounds(k, alpha, q, swaps)
    trials = theory.trials_needed(k, alpha, q, swaps)
    assert low <= trials <= high
    assert theory.failure_probability(k, alpha, trials, swaps) == pytest.approx(q, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("arguments", "name"), [((0, 2, 0.1), "k"), ((5, 0.5, 0.1), "alpha"), ((5, 2, 1), "q"), ((5, 2, 0.1, 0), "swaps")]
)
def test_a_bad_argument_is_named(arguments, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        theory.trials_needed(*arguments)


@pytest.mark.parametrize("seed", range(12))
def test_alpha_is_the_oracles(seed):
    random = np.random.default_rng(seed)
    offset = 1e6 if seed % 3 == 0 else 0
    points = random.normal(size=(300, 1 + seed % 4)) + offset
    centroids = np.vstack([points[: 2 + seed], points[0], points[0] + 99])  # the last two get no points
    assert theory.neighborhood_size(points, centroids) == naive.neighbourhood(points, centroids)


@pytest.mark.parametrize(("name", "alpha"), [("s1", 3.9), ("s4", 4.9), ("dim032", 1.0), ("birch2", 2.9)])
def test_alpha_of_the_benchmark_sets(real, name, alpha):
    data = real(name)
    good = core.kmeans(data.points, data.k, init=data.centroids).finish()
    assert theory.neighborhood_size(data.points, good.centroids) == pytest.approx(alpha, abs=0.15)


def test_voronoi_neighbours_on_a_line_around_a_centre_and_in_many_dimensions():
    assert neighbours.voronoi(np.array([[0.0, 0], [5, 5], [1, 1], [2, 2]])) == {(0, 2), (2, 3), (1, 3)}
    assert len(neighbours.voronoi(np.array([[0.0, 0], [2, 0], [0, 2], [-2, 0], [0, -2]]))) == 8
    assert len(neighbours.voronoi(np.eye(9))) == 36
    assert neighbours.voronoi(np.random.default_rng(0).normal(size=(30, 9))) is None


def test_activity_detection_counts_as_on_paper():
    points = np.array([[0.0], [1], [10], [20]])
    labels = np.zeros(4, np.int32)
    errors = np.full(4, np.inf)
    everything = np.arange(3, dtype=np.int32)
    assert distance_counts.assign(points, np.array([[0.0], [10], [20]]), everything, labels, errors) == 12
    moved = distance_counts.assign(points, np.array([[0.0], [1], [20]]), np.array([1], np.int32), labels, errors)
    assert (moved, labels.tolist(), errors.tolist()) == (3 + 3, [0, 1, 1, 2], [0, 0, 81, 0])
