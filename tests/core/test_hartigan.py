"""The greedy start, Hartigan's method and tuned swap, against plain NumPy."""

import pickle
import signal
import threading
from functools import partial
from itertools import pairwise

import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from randomswap import core, datasets
from randomswap.core.engine import Engine, threads
from randomswap.core.engine.operations.point_moves import Clustering

THOROUGH = partial(core.tuned_swap, effort="thorough")
SOLVERS = {"hartigan": core.hartigan, "fast": core.tuned_swap, "thorough": THOROUGH}


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr("randomswap.core.algorithms.tuned_swap.TRIALS", 30)


def case(seed):
    """Points of all kinds, their weights or None, and k."""
    random = np.random.default_rng(seed)
    n = random.integers(45, 400)
    d = [1, 2, 3, 5, 16, 37, 70][seed % 7]
    k = random.choice([1, 2, 7, 17, 40])
    points = random.normal(size=(n, d)) + 3 * random.normal(size=(6, d))[random.integers(6, size=n)]
    variants = [points, points.astype(np.float32), np.round(30 * points), points + 1e6, 1e-9 * points]
    points = variants[seed % 5]
    if seed % 11 == 0:
        points[:3] *= 1e6  # so that float32 sees all the others as one point
    weights = [None, random.uniform(0.1, 9, n), 1.0 * random.integers(0, 4, n)][seed % 3]
    weighty = points if weights is None else points[weights > 0]
    return points, weights, min(k, len(np.unique(weighty, axis=0)))


def plain(points, weights):
    return points.astype(np.float64), np.ones(len(points)) if weights is None else weights


def same(a, b):
    return (a.centroids.tobytes(), a.labels.tobytes(), a.sse) == (b.centroids.tobytes(), b.labels.tobytes(), b.sse)


@pytest.mark.parametrize("seed", range(35))
def test_a_pass_makes_the_moves_of_the_naive_one(seed):
    points, weights, k = case(seed)
    clustering = Clustering(Engine(points, weights, lazy=True), points[:k] + 0.01 * points.std(), 1)
    clustering.batch = 50
    list(clustering.assign())
    labels = clustering.state.labels
    centroids = clustering.state.centroids
    assert_array_equal(labels, naive.distances(plain(points, weights)[0], centroids).argmin(axis=1))
    clustering.update()
    expected = naive.hartigan_pass(*plain(points, weights), labels, centroids, 50)
    list(clustering.sweep(clustering.everyone))
    assert_array_equal(labels, expected)


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("seed", range(35))
def test_every_step_is_true_and_the_last_is_that_of_finishing(name, seed):
    given, weights, k = case(seed)
    solve = partial(SOLVERS[name], k=k, weights=weights, seed=seed)
    points, masses = plain(given, weights)
    steps = list(solve(given))
    for step in steps[k - 1 :]:
        assert step.sse == pytest.approx(naive.sse(points, masses, step.labels, step.centroids), rel=1e-7, abs=0)
    kept = [step.sse for step in steps[k:] if not step._context.swap or step.phase in ("accept", "reject")]
    assert all(after <= before * (1 + 1e-7) for before, after in pairwise(kept))
    done = steps[-1]
    squares = naive.distances(points, steps[-1].centroids)
    assert_allclose(squares[np.arange(len(points)), done.labels], squares.min(axis=1), rtol=1e-12)
    assert same(done, solve(given).finish())
    assert same(done, solve(np.asfortranarray(points)).finish())
    assert same(done, solve(Engine(points, weights), weights=None).finish())
    assert same(done, pickle.loads(pickle.dumps(done)))
    if name != "fast":
        settled = naive.hartigan_pass(points, masses, done.labels, done.centroids, margin=1e-7)
        assert_array_equal(settled[masses > 0], done.labels[masses > 0])


def test_a_move_takes_the_point_that_kmeans_leaves():
    stuck = core.kmeans([0, 4, 7], 2, init=[2, 7]).finish()
    [moved] = (step for step in core.hartigan([0, 4, 7], 2, init=stuck.centroids) if step.phase == "move")
    assert (stuck.sse, moved.sse) == (8, 4.5)
    assert moved.labels.tolist() == [0, 1, 1]
    assert moved.centroids.tolist() == [[0], [5.5]]


@pytest.mark.parametrize("name", SOLVERS)
def test_the_thread_count_changes_no_bit(name, monkeypatch):
    monkeypatch.setattr(threads, "WORTH_SHARING", 1000)
    points = np.random.default_rng(1).normal(size=(3000, 20))
    one, *others = (SOLVERS[name](points, 20, seed=1, threads=count).finish() for count in (1, 2, 5, None))
    assert all(same(one, other) for other in others)


def test_greedy_seeds_have_the_odds_of_the_naive_draw():
    points = np.array([[0.0], [1], [3], [7], [8], [12]])
    weights = np.array([3.0, 1, 1, 2, 0, 1])
    runs = (core.hartigan(points, 3, weights=weights, seed=seed, max_passes=0).finish() for seed in range(3000))
    found = np.array([run.centroids[:, 0] for run in runs])
    random = np.random.default_rng(1)
    expected = np.array([naive.greedy(points, weights, 3, random)[:, 0] for _ in range(3000)])

    def frequencies(draws):
        return (draws[..., None] == points[:, 0]).mean(axis=0)

    assert_allclose(frequencies(found), frequencies(expected), atol=0.04)


@pytest.mark.parametrize("algorithm", [core.kmeans, core.random_swap, core.repeated_kmeans, core.ball_kmeans])
def test_greedy_is_a_start_for_all(algorithm):
    points = datasets.load("blobs", n=300).points
    start = next(step for step in algorithm(points, 15, init="greedy", seed=1) if step.phase == "init")
    assert len({*map(tuple, start.centroids)} & {*map(tuple, points)}) == 15


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("d", [1, 6])
@pytest.mark.parametrize(
    ("values", "weights", "k", "sse"),
    [
        ([0, 2, 3, 10], None, 4, 0),
        ([0, 2, 3, 10], None, 1, 56.75),
        ([0, 2, 10, 12, 1000], [1, 1, 1, 1, 0], 2, 4),
        ([100, 101, 110, 111], [1e307] * 4, 2, 1e307),
        ([0, 1e-200, 2e-200, 1], None, 4, 0),
        ([0] * 5000 + [1, 2], None, 3, 0),
        ([0, 1, 5, 6], [1, 1e-30, 1, 2.0**100], 3, 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_edge_cases(name, d, values, weights, k, sse):
    points = np.array(values, float)[:, None] * np.eye(d)[0]
    assert SOLVERS[name](points, k, weights=weights, seed=1).finish().sse == pytest.approx(sse, abs=1e-20)


def test_float32_is_summed_in_float64_and_a_far_start_does_no_harm():
    points = np.repeat(np.float32([[1000] * 4, [1001] * 4]), 200_000, axis=0)
    assert core.tuned_swap(points, 1).finish().centroids.tolist() == [[1000.5] * 4]
    assert core.hartigan([0, 1, 10, 11], 3, init=[0, 10, 1e100]).finish().sse == 0.5


@pytest.mark.parametrize("name", ["blobs", "many-50", "dense-sparse", "separated-64"])
def test_fast_finds_every_cluster(name):
    data = datasets.load(name)
    runs = core.run_many(core.tuned_swap, data.points, data.k, seeds=range(10), truth=data.centroids, init="corner")
    assert [run.ci for run in runs] == [0] * 10


@pytest.mark.parametrize("options", [{"effort": "best"}, {"threads": 0}, {"init": "greed"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} must be"):
        core.tuned_swap([1, 2, 3], 2, **options)


def test_ctrl_c_does_not_wait_for_a_long_trial(monkeypatch, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores the signal
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    release = threading.Event()
    ended = threading.Event()

    def endless(*_):
        signal.raise_signal(signal.SIGINT)
        release.wait(60)
        ended.set()

    monkeypatch.setattr(threads, "LONG", 1)
    monkeypatch.setattr("randomswap.core.engine.lloyd.skip_trials.rejections", endless)
    with pytest.raises(KeyboardInterrupt):
        core.random_swap(np.random.default_rng(1).normal(size=(99, 8)), 3).finish()
    assert not ended.is_set()
    release.set()


def test_twin_centroids_agree_with_themselves():
    twins = [[0, 0], [0, 0], [5, 5]]
    assert core.centroid_index(twins, twins) == 0
    assert core.centroid_index(twins, [[0, 0], [5, 5], [9, 9]]) == 1
    near = [[0, 0], [1, 0], [5, 5]]
    assert core.centroid_index(near, twins) == core.centroid_index(near[::-1], twins) == 1
