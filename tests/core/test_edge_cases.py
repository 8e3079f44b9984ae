"""Small inputs whose results were worked out on paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from randomswap import core

BASE = np.array([0.0, 2, 3, 10])
START = np.array([0.0, 2])
SEQUENCE = [65, 38, 33, 26.5, 18.25, 14 / 3]
SEARCHES = [core.kmeans, core.random_swap, core.guided_swap]


def kmeans(points, start, **options):
    return core.kmeans(points, len(start), init=start, **options)


@pytest.mark.parametrize(
    ("points", "start", "options", "centroids", "labels", "sse"),
    [
        pytest.param(BASE, START, {}, [5 / 3, 10], [0, 0, 0, 1], 14 / 3, id="base"),
        pytest.param(BASE[:, None], START[:, None], {}, [5 / 3, 10], [0, 0, 0, 1], 14 / 3, id="a column"),
        pytest.param([0, 1, 10, 11], [0, 10, 100], {}, [0.5, 10.5, 100], [0, 0, 1, 1], 1, id="empty cluster"),
        pytest.param(BASE, START, {"max_iterations": 1}, [0, 5], [0, 0, 1, 1], 33, id="no stale labels"),
        pytest.param(
            [0, 2, 10, 12, 1000], [0, 10], {"weights": [1, 1, 1, 1, 0]}, [1, 11], [0, 0, 1, 1, 1], 4, id="zero weight"
        ),
        pytest.param([0, 2, 1000], [0, 900], {"weights": [1, 1, 0]}, [1, 900], [0, 0, 1], 2, id="weightless cluster"),
        pytest.param(
            [100, 101, 110, 111], [100, 110], {"weights": [1e307] * 4}, [100.5, 110.5], [0, 0, 1, 1], 1e307, id="huge"
        ),
        pytest.param([0, 1, 2], [0, 2], {"max_iterations": 0}, [0, 2], [0, 0, 1], 1, id="tie"),
        pytest.param([0, 1, 2], [2, 0], {"max_iterations": 0}, [2, 0], [1, 0, 0], 1, id="tie, reversed"),
        pytest.param(
            [[0] * 5, [2, 0, 0, 0, 0], [9] * 5],
            [[0] * 5, [9] * 5],
            {},
            [1, 0, 0, 0, 0] + [9] * 5,
            [0, 0, 1],
            2,
            id="d > n",
        ),
        pytest.param(np.uint8([0, 10, 240, 250]), np.uint8([0, 250]), {}, [5, 245], [0, 0, 1, 1], 100, id="uint8"),
        pytest.param(range(300), range(300), {}, range(300), range(300), 0, id="labels past 255"),
    ],
)
def test_kmeans_result(points, start, options, centroids, labels, sse):
    done = kmeans(points, start, **options).finish()
    assert_allclose(done.centroids.ravel(), centroids, rtol=1e-15)
    assert_array_equal(done.labels, labels)
    assert_allclose(done.sse, sse, rtol=1e-14)


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-9)])
def test_every_half_step_survives_offset_and_scale(offset, scale):
    steps = list(kmeans(BASE * scale + offset, START * scale + offset))
    assert [step.phase for step in steps] == ["init", *["update", "assign"] * 3, "done"]
    assert_allclose([step.sse / scale**2 for step in steps[:6]], SEQUENCE, rtol=1e-12)
    assert_allclose((steps[-1].centroids.ravel() - offset) / scale, [5 / 3, 10], rtol=1e-7)
    assert_array_equal(steps[-1].labels, [0, 0, 0, 1])


def test_float32_is_summed_exactly():
    done = core.kmeans(np.repeat(np.float32([1000, 1001]), 500_000), 1).finish()
    assert (done.centroids.item(), done.sse) == (1000.5, 250_000)


@pytest.mark.parametrize(("points", "weights"), [(BASE, [3, 1, 2, 1]), ([0, 0, 0, 2, 3, 3, 10], None)])
def test_whole_weights_are_repeated_points(points, weights):
    steps = list(kmeans(points, START, weights=weights))
    assert_allclose([step.sse for step in steps[:4]], [66, 41, 38.75, 107 / 3])
    assert_allclose(steps[3].centroids.ravel(), [0.5, 16 / 3])


@pytest.mark.parametrize("algorithm", SEARCHES)
@pytest.mark.parametrize("init", ["random", "k-means++", "corner"])
class TestEveryAlgorithmAndStart:
    def test_one_cluster(self, algorithm, init):
        done = algorithm(BASE, 1, init=init, seed=1).finish()
        assert (done.centroids.item(), done.sse) == (3.75, 56.75)

    def test_a_centroid_for_every_distinct_point(self, algorithm, init):
        done = algorithm([*BASE, 3, 3], 4, init=init, seed=1).finish()
        assert (sorted(done.centroids.ravel()), done.sse, done.trials) == (list(BASE), 0, 0)

    def test_a_weightless_point_is_never_picked(self, algorithm, init):
        options = {"swaps": 20} if algorithm is core.random_swap else {}
        for seed in range(10):
            run = algorithm([-1000, 0, 2, 10, 12, 1000], 2, weights=[0, 1, 1, 1, 1, 0], init=init, seed=seed, **options)
            assert max(abs(step.centroids).max() for step in run) <= 12

    def test_a_point_of_negligible_weight_is_found_when_it_is_the_only_choice(self, algorithm, init):
        done = algorithm([0, 5, 9], 3, weights=[1, 1, 1e-60], init=init, seed=1).finish()
        assert_allclose(sorted(done.centroids.ravel()), [0, 5, 9])


def test_centroid_index_looks_both_ways():
    assert core.centroid_index([0, 10, 20], [0, 1, 20]) == core.centroid_index([0, 1, 20], [0, 10, 20]) == 1
    assert core.centroid_index([0, 10, 20], [21, 1, 9]) == 0


def test_array_layout_changes_no_bit():
    plain = np.column_stack([BASE, np.ones(4)])
    locked = plain.copy()
    locked.flags.writeable = False
    expected = kmeans(plain, plain[:2]).finish()
    assert_allclose(expected.centroids, [[5 / 3, 1], [10, 1]])
    for points in locked, np.asfortranarray(plain), np.repeat(plain, 2, axis=0)[::2]:
        done = kmeans(points, points[:2]).finish()
        assert (done.centroids.tobytes(), done.sse) == (expected.centroids.tobytes(), expected.sse)


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_the_callers_arrays_and_the_run_leave_each_other_alone(algorithm):
    def arrays():
        return {"points": BASE.copy(), "weights": np.full(4, 3.0), "init": START.copy(), "truth": np.array([2.0, 10])}

    given = arrays()
    spoiled = arrays()
    untouched = algorithm(k=2, seed=1, **given)
    first = next(untouched)
    run = algorithm(k=2, seed=1, **spoiled)
    for array in spoiled.values():
        array[:] = 0
    done = untouched.finish()
    assert repr(run.finish()) == repr(done)
    for name, array in given.items():
        assert array.tobytes() == arrays()[name].tobytes()
        assert not any(np.shares_memory(array, step.centroids) for step in (first, done))


@pytest.mark.parametrize("k", [2**15 - 1, 2**15 + 1])
def test_labels_of_very_many_clusters(k):
    points = np.random.default_rng(0).permutation(k)
    assert next(core.kmeans(points, k, init=points)).labels.tolist() == list(range(k))


@pytest.mark.parametrize("exact", [False, True])
def test_global_kmeans_places_a_centroid_on_a_point_too_near_to_measure(exact):
    done = core.global_kmeans([0, 1e-200, 1], 3, exact=exact).finish()
    assert (len(done.centroids), done.sse, done.labels[0] != done.labels[2]) == (3, 0, True)
