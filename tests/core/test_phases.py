"""Every step of every algorithm, on both engines, against the naive oracle."""

import awkward
import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

from randomswap import core, datasets
from randomswap.core.engine import Engine
from randomswap.core.run.protocol import Skipped

ENGINES = [(1, True), (2, True), (3, True), (1, False), (7, False), (20, False)]
ALGORITHMS = [
    (core.kmeans, {"init": "k-means++", "max_iterations": 6}),
    (core.random_swap, {"swaps": 6}),
    (core.random_swap, {"swaps": 3, "iterations": None, "init": "corner"}),
    (core.guided_swap, {"patience": 2}),
]


def check(points, weights, truth, steps):
    weights = np.ones(len(points)) if weights is None else weights
    before = kept = index = None
    trials = accepted = successful = 0
    for step in steps:
        centroids = step.centroids
        labels = naive.nearest(points, step.centroids)
        if step.phase == "swap":
            kept = before
            trials += 1
            labels = before.labels
            (index,) = np.flatnonzero((step.centroids != kept.centroids).any(axis=1))
            assert (points[weights > 0] == step.centroids[index]).all(axis=1).any()
            assert not (kept.centroids == step.centroids[index]).all(axis=1).any()
        elif step.phase in ("accept", "reject"):
            assert (step.phase == "accept") == (before.sse < kept.sse * (1 - 1e-12))
            if step.phase == "accept":
                accepted += 1
                if before.ci < kept.ci:
                    successful += 1
                centroids = before.centroids
            else:
                centroids = kept.centroids
        elif step.phase == "done":
            centroids = before.centroids
        elif step.phase not in ("seed", "init"):
            centroids, labels = naive.successor(points, weights, step.phase, before.centroids, before.labels, index)
        assert_allclose(step.centroids, centroids, rtol=2e-15)
        assert_array_equal(step.labels, labels)
        assert_allclose(step.sse, naive.sse(points, weights, labels, step.centroids), rtol=1e-12)
        assert_allclose(step.nmse, step.sse / weights.sum() / points.shape[1], rtol=1e-12)
        assert_allclose(step.cluster_weights, np.bincount(labels, weights, len(centroids)), rtol=1e-12)
        assert step.ci == naive.centroid_index(step.centroids, truth)
        assert (step.trials, step.accepted, step.successful) == (trials, accepted, successful)
        before = step
    assert before.phase == "done"


@pytest.mark.parametrize(("d", "walks"), ENGINES)
def test_each_step_follows_from_the_one_before(d, walks):
    for seed in awkward.SEEDS:
        points, weights, k = awkward.case(seed, d)
        algorithm, options = ALGORITHMS[(seed + seed // 4) % (4 if d < 7 else 3)]
        run = algorithm(Engine(points, weights, walks), k, seed=seed, truth=points[:k], **options)
        check(points, weights, points[:k], run)


def state(step):
    return (
        step.centroids.tobytes(),
        step.labels.tobytes(),
        step.sse,
        step.ci,
        step.trials,
        step.accepted,
        step.successful,
    )


@pytest.mark.parametrize(("d", "walks"), ENGINES)
def test_finishing_from_anywhere_gives_the_bits_of_stepping(d, walks):
    for seed in awkward.SEEDS:
        points, weights, k = awkward.case(seed, d)
        options = {"swaps": 80, "iterations": [2, 0, 1, 4, None][seed % 5]} if seed % 3 else {}
        algorithm = core.random_swap if options else core.guided_swap
        engine = Engine(points, weights, walks)
        stepped, finished = (algorithm(engine, k, seed=seed, truth=points[:k], **options) for _ in range(2))
        for _ in range(seed):
            next(finished)
        assert state(finished.finish()) == state(list(stepped)[-1])


@pytest.mark.parametrize("d", [1, 3, 7])
def test_both_engines_find_the_same_bits(d):
    for seed in awkward.SEEDS:
        points, weights, k = awkward.case(seed, d)
        engines = (Engine(points, weights, walks) for walks in (True, False))
        a, b = (core.random_swap(engine, k, seed=seed, swaps=60, init="k-means++").finish() for engine in engines)
        assert_array_equal(a.centroids, b.centroids)


@pytest.mark.parametrize(("d", "walks"), ENGINES)
def test_a_skipped_trial_reports_the_result_that_its_replay_reaches(d, walks):
    checked = 0
    for seed in awkward.SEEDS:
        points, weights, k = awkward.case(seed, d)
        run = core.random_swap(Engine(points, weights, walks), k, seed=seed, swaps=25)
        while item := run._advance(hurried=True):
            if not isinstance(item, Skipped):
                continue
            for i, result in enumerate(item.results):
                *_, reached, verdict = item.replay(i)
                assert (verdict.phase, verdict.trials) == ("reject", item.first + i)
                assert_allclose(result, reached.nmse, rtol=1e-6)
                checked += 1
    assert checked > 100


@pytest.mark.parametrize("name", ["blobs", "overlap-4", "separated-32"])
def test_a_trial_is_two_iterations_of_scikit_learn(name):
    data = datasets.load(name)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(data.points))
    steps = list(core.random_swap(data.points, data.k, weights=weights, seed=2, swaps=12))
    trials = [steps[i : i + 7] for i, step in enumerate(steps) if step.phase == "swap"]
    full = [trial for trial in trials if all(step.cluster_weights.all() for step in trial[2:])]
    assert len(full) >= 8
    for swapped, *_, reached in full:
        model = KMeans(data.k, init=swapped.centroids.copy(), n_init=1, max_iter=2, tol=0)
        model.fit(data.points, sample_weight=weights)
        assert_allclose(reached.centroids, model.cluster_centers_, rtol=1e-9)
        assert_array_equal(reached.labels, model.labels_)
        assert_allclose(reached.sse, model.inertia_, rtol=1e-9)


@pytest.mark.parametrize(("iterations", "rounds"), [(0, 0), (1, 1), (3, 3), (None, 1)])
def test_the_phases_of_a_chosen_trial(iterations, rounds):
    run = core.try_swap([0, 1, 10, 11, 20, 21], [0, 1, 15.5], 0, 20, truth=[0.5, 10.5, 20.5], iterations=iterations)
    steps = list(run)
    phases = ["init", "swap", "reallocate", "attract", *["update", "assign"] * rounds, "accept", "done"]
    assert [step.phase for step in steps] == phases
    assert (steps[0].sse, steps[0].ci) == (101, 1)
    assert (steps[-1].sse, steps[-1].ci, steps[-1].successful) == (1.5 if rounds else 52.5, 0, 1)
