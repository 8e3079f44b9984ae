"""Repeated k-means, agglomerative, global k-means, X-means and the genetic algorithm, each against an oracle."""

import pickle
from itertools import pairwise

import awkward
import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.metrics import adjusted_rand_score

from randomswap import core, datasets
from randomswap.core.algorithms.xmeans import bic
from randomswap.core.engine import Engine, Solution

ALL = [
    (core.repeated_kmeans, {"repeats": 3, "init": "k-means++"}),
    (core.ball_kmeans, {"runs": 2, "max_iterations": 5}),
    (core.agglomerative, {}),
    (core.global_kmeans, {}),
    (core.global_kmeans, {"exact": True, "candidates": 5}),
    (core.xmeans, {}),
    (core.genetic, {"population": 3, "generations": 2}),
]
BLOBS = datasets.load("overlap-3").points[::10]


def small(seed, d=2, n=70):
    random = np.random.default_rng(seed)
    weights = random.uniform(0.2, 3, n) if seed % 2 else np.ones(n)
    return random.normal(size=(n, d)) + 4 * random.integers(0, 3, (n, d)), weights


@pytest.mark.parametrize(("algorithm", "options"), ALL)
@pytest.mark.parametrize("d", [2, 7])
def test_every_step_is_true_to_itself_and_finishing_gives_the_same(algorithm, options, d):
    for seed in awkward.SEEDS[::2] if d == 2 else awkward.SEEDS[1::4]:
        points, weights, k = awkward.case(seed, d)
        arguments = {"weights": weights, "seed": seed, "truth": points[:k], **options}
        steps = list(algorithm(points, min(k, 8), **arguments))
        masses = np.ones(len(points)) if weights is None else weights
        assert [step.phase for step in steps if step.phase != "seed"].index("init") == 0
        for step in [*steps[:: 1 + len(steps) // 12], steps[-1]]:
            assert_allclose(step.sse, naive.sse(points, masses, step.labels, step.centroids), rtol=1e-12)
            assert_allclose(step.cluster_weights, np.bincount(step.labels, masses, len(step.centroids)), rtol=1e-12)
            assert step.ci == naive.centroid_index(step.centroids, points[:k])
        done = algorithm(points, min(k, 8), **arguments).finish()
        assert done.phase == "done"
        assert done.centroids.tobytes() == steps[-1].centroids.tobytes()
        assert done.sse == steps[-1].sse
        assert_array_equal(done.labels, naive.nearest(points, done.centroids))
        assert algorithm is core.xmeans or len(done.centroids) == min(k, 8)


@pytest.mark.parametrize(("algorithm", "options"), [*ALL, (core.ball_kmeans, {"metric": "cosine"})])
def test_every_step_can_be_pickled(algorithm, options):
    for step in algorithm(BLOBS[::9], 3, seed=1, **options):
        copy = pickle.loads(pickle.dumps(step))
        assert (copy.sse, copy.labels.tolist()) == (step.sse, step.labels.tolist())


@pytest.mark.parametrize("weight", [1 / 500, 1e305])
def test_xmeans_refuses_weights_that_cannot_be_counts(weight):
    with pytest.raises(ValueError, match="weights count as numbers of points"):
        core.xmeans(BLOBS, 30, weights=np.full(500, weight))


@pytest.mark.parametrize(("algorithm", "options"), ALL)
def test_edge_cases(algorithm, options):
    def result(points, k, **arguments):
        done = algorithm(points, k, seed=1, **options, **arguments).finish()
        return sorted(done.centroids.ravel().tolist()), done.sse

    assert result([0, 2, 3, 10], 1) == ([3.75], 56.75)
    assert result([7, 7], 1) == ([7], 0)
    if algorithm is not core.xmeans:
        assert result([0, 2, 3, 10, 3], 4) == ([0, 2, 3, 10], 0)
        assert result([0, 2, 100, 102, 1000], 2, weights=[1, 1, 1, 1, 0]) == ([1, 101], 4)
        assert result([100, 101, 190, 191], 2, weights=[1e307] * 4) == ([100.5, 190.5], 1e307)
        with pytest.raises(ValueError, match="k = 3 is more than the 2 distinct"):
            algorithm([1, 1, 1, 5, 5], 3)


def test_repeated_kmeans_keeps_the_best_of_its_tries():
    steps = list(core.repeated_kmeans(BLOBS, 15, seed=4, repeats=12))
    starts = [step.centroids for step in steps if step.phase in ("init", "restart")]
    errors = [naive.kmeans(BLOBS, np.ones(500), start)[1] for start in starts]
    assert len(set(errors)) == 12
    assert [step.sse for step in steps if step.phase in ("keep", "discard")] == pytest.approx(
        np.minimum.accumulate(errors)
    )
    assert_array_equal(starts[0], next(core.kmeans(BLOBS, 15, seed=4)).centroids)


@pytest.mark.parametrize("d", [1, 2, 3, 12])
def test_agglomerative_makes_scipys_merges(d):
    points = small(d, d, 1500)[0]
    tree = ward(points)
    for step in core.agglomerative(points, 3):
        if step.phase == "merge":
            assert adjusted_rand_score(step.labels, fcluster(tree, len(step.centroids), "maxclust")) == 1


@pytest.mark.parametrize("kind", ["weights", "ties"])
def test_agglomerative_weighs_and_breaks_ties_as_the_oracle(kind):
    if kind == "weights":
        points, weights = small(1)
    else:
        points = np.indices((8, 8)).reshape(2, -1).T.astype(float)
        weights = np.ones(64)
    for step in core.agglomerative(points, 2, weights=weights):
        if step.phase == "merge":
            assert_allclose(step.centroids, naive.merged(points, weights, len(step.centroids)), atol=1e-12)


@pytest.mark.parametrize(
    ("name", "nmse", "ci"), [("s1", 8.93, 0), ("s2", 13.44, 0), ("s3", 17.70, 0), ("s4", 17.52, 1)]
)
def test_agglomerative_gives_the_published_figures(real, name, nmse, ci):
    data = real(name)
    done = core.agglomerative(data.points, 15, truth=data.centroids).finish()
    assert (round(done.nmse / 1e8, 2), done.ci) == (nmse, ci)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("seed", "d"), [(0, 2), (1, 2), (3, 5)])
def test_global_kmeans_adds_the_best_candidate(exact, seed, d):
    points, weights = small(seed, d, 60 if exact else 700)
    for before, step in pairwise(core.global_kmeans(points, 6, weights=weights, exact=exact)):
        if step.phase == "add":
            squares = naive.distances(points, before.centroids).min(axis=1)
            scores = -weights @ np.maximum(squares[:, None] - naive.distances(points, points), 0)
            if exact:
                scores = np.array([naive.kmeans(points, weights, np.vstack([before.centroids, x]))[1] for x in points])
            assert_array_equal(step.centroids[-1], points[np.argmax(scores <= scores.min() + 1e-9)])


def test_global_kmeans_caps_its_candidates_by_seed():
    def added(**options):
        return [s.centroids[-1].tolist() for s in core.global_kmeans(BLOBS, 5, **options) if s.phase == "add"]

    assert added(seed=1) == added(seed=2) == added(seed=3, candidates=500)
    assert added(seed=1, candidates=3) != added(seed=2, candidates=3)


@pytest.mark.parametrize(("d", "expected"), [(1, [-20.088, -15.256, -17.910]), (2, [-35.121, -20.403, -22.906])])
def test_xmeans_bic_on_the_worked_example(d, expected):
    def padded(values):
        return np.column_stack([values, np.zeros((len(values), d - 1))])

    points = padded([0.0, 1, 2, 10, 11, 12])
    scores = [bic(Solution(Engine(points), padded(centroids))) for centroids in ([6], [1, 11], [0.5, 2, 11])]
    assert scores == pytest.approx(expected, abs=1e-3)
    for persist in False, True:
        assert sorted(core.xmeans(points, 5, seed=1, persist=persist).finish().centroids[:, 0]) == [1, 11]


@pytest.mark.parametrize(("points", "centroids"), [([0, 0, 0, 5, 5, 5], [0, 5]), ([7, 7, 7, 7], [7]), ([3], [3])])
def test_xmeans_without_variance(points, centroids):
    done = core.xmeans(points, 4, seed=1).finish()
    assert (sorted(done.centroids.ravel()), done.sse) == (centroids, 0)


def test_xmeans_keeps_the_splits_that_raise_the_bic():
    points, weights = small(1, n=400)
    points[:, 0] += 20 * (np.arange(400) % 3)
    steps = list(core.xmeans(points, 30, weights=weights, seed=1, persist=False))
    verdicts = set()
    for split, verdict in pairwise(steps):
        if split.phase == "split":
            halves = [split._context.detail.cluster, len(split.centroids) - 1]
            inside = np.isin(split.labels, halves)
            labels = split.labels[inside]
            as_one = naive.bic(points[inside], weights[inside], np.zeros_like(labels))
            as_two = naive.bic(points[inside], weights[inside], labels)
            assert split._context.detail[1:3] == pytest.approx((as_one, as_two))
            assert verdict.phase == ("keep" if as_two > as_one else "discard")
            verdicts.add(verdict.phase)
    assert verdicts == {"keep", "discard"}


def test_xmeans_must_persist_to_find_evenly_spread_clusters():
    data = datasets.load("blobs")
    assert len(core.xmeans(data.points, 30, seed=1, persist=False).finish().centroids) == 1
    assert core.xmeans(data.points, 30, seed=1, truth=data.centroids).finish().ci == 0
    assert len(core.xmeans(data.points, 7, seed=1).finish().centroids) <= 7


def test_a_child_is_its_parents_merged_and_the_best_survives():
    weights = np.random.default_rng(0).uniform(0.5, 2, 500)
    steps = list(core.genetic(BLOBS, 15, weights=weights, seed=1, population=4, generations=3))
    pools = [(pool, merged) for pool, merged in pairwise(steps) if pool.phase == "pool"]
    assert len(pools) == 9
    for pool, merged in pools:
        assert_array_equal(pool.centroids, np.vstack([parent.centroids for parent in pool._context.detail.parents]))
        means = naive.means(BLOBS, weights, pool.labels, pool.centroids)
        used = pool.cluster_weights > 0
        assert_allclose(merged.centroids, naive.merged(means[used], pool.cluster_weights[used], 15))
    assert steps[-1].sse == pytest.approx(min(a.sse for a, b in pairwise(steps) if b.phase in ("keep", "discard")))


@pytest.mark.parametrize("name", ["s1", "s2", "s3", "s4"])
@pytest.mark.parametrize("algorithm", [core.genetic, core.global_kmeans])
def test_the_s_sets_are_solved(real, name, algorithm):
    data = real(name)
    assert algorithm(data.points, 15, seed=1, truth=data.centroids).finish().ci == 0
