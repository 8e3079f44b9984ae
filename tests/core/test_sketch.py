"""`Sketch`, and `TunedSwap` on rows that come in chunks."""

import pickle

import dask.array as da
import numpy as np
import pytest
from sklearn.base import clone

from randomswap import core
from randomswap.core.engine.operations.nearest import Assignment
from randomswap.core.estimators import TunedSwap, tuned
from randomswap.core.sketch import passes

K = 12


def with_rare_clusters(n=60_000, d=5, seed=0):
    """Ten large clusters, and two far ones of five points each. The rows are sorted by cluster."""
    random = np.random.default_rng(seed)
    centres = random.normal(0, 12, (K, d))
    centres[-2:] = 400 * np.eye(2, d)
    labels = np.concatenate([np.sort(random.integers(K - 2, size=n - 10)), np.repeat([K - 2, K - 1], 5)])
    return centres[labels] + random.normal(size=(n, d)), centres


POINTS, TRUTH = with_rare_clusters()


def squares(points, centroids):
    return ((points[:, None] - centroids) ** 2).sum(axis=2)


BEST = core.tuned_swap(POINTS, K, seed=1).finish().sse


@pytest.fixture
def small_sketches(monkeypatch):
    monkeypatch.setitem(tuned.SKETCHES, "fast", (2000, 120))
    monkeypatch.setattr(passes, "CHUNK_ROWS", 9000)


def sketch_of(points, chunk_rows, size=3000, seed=1, **options):
    sketch = core.Sketch(size, seed, **options)
    for first in range(0, len(points), chunk_rows):
        sketch.add(points[first : first + chunk_rows])
    return sketch


@pytest.mark.parametrize("seed", range(12))
def test_nearest_centroids_are_those_of_a_full_search(seed):
    random = np.random.default_rng(seed)
    d, k = random.integers(1, 40, 2)
    scale = 10.0 ** random.integers(-8, 8)
    points = (random.integers(-3, 3, (300, d)) * scale).astype([np.float32, np.float64][seed % 2])
    centroids = points[:k].astype(float) / [1, 1e6][seed % 3 == 0]  # then most points lie far from all
    found = Assignment(points, centroids, threads=2)
    expected = squares(points.astype(float), centroids)
    np.testing.assert_allclose(found.squares, expected.min(axis=1), rtol=1e-12)
    np.testing.assert_allclose(expected[np.arange(300), found.labels], found.squares, rtol=1e-12)


@pytest.mark.parametrize("chunk_rows", [70, 5000, 60_000])
@pytest.mark.parametrize("order", ["sorted", "reversed", "shuffled"])
def test_a_solver_finds_every_cluster_in_it_whatever_the_order(order, chunk_rows):
    rows = {"sorted": slice(None), "reversed": slice(None, None, -1)}
    points = POINTS[rows.get(order, np.random.default_rng(0).permutation(len(POINTS)))]
    sketch = sketch_of(points, chunk_rows)
    assert len(sketch.points) <= 3000 and sketch.weights.sum() == pytest.approx(len(points))
    step = core.tuned_swap(sketch.points, K, weights=sketch.weights, seed=1, truth=TRUTH).finish()
    assert step.ci == 0 and squares(POINTS, step.centroids).min(axis=1).sum() < 1.015 * BEST


def test_its_weighted_sse_is_that_of_all_the_points_for_any_centroids():
    random = np.random.default_rng(2)
    weights = random.lognormal(0, 2, len(POINTS)) * (random.random(len(POINTS)) < 0.8)
    sketch = core.Sketch(3000, seed=1).add(POINTS, weights)
    for k in 1, 3, 30:
        centroids = POINTS[random.integers(len(POINTS), size=k)]
        estimate = sketch.weights @ squares(sketch.points, centroids).min(axis=1)
        assert estimate == pytest.approx(weights @ squares(POINTS, centroids).min(axis=1), rel=0.04)


def test_few_points_are_kept_as_they_are_and_are_its_own():
    chunk = POINTS[:50].copy()
    sketch = core.Sketch().add(chunk, np.arange(50)).add(np.empty((0, 5))).add(chunk, np.zeros(50))
    chunk[:] = 0
    np.testing.assert_array_equal(sketch.points, POINTS[1:50])
    np.testing.assert_array_equal(sketch.weights, np.arange(1, 50))


def test_a_long_stream_leaves_it_small():
    sketch = sketch_of(POINTS, 10, size=50)
    assert len(pickle.dumps(sketch)) < POINTS.nbytes / 20


def test_sketches_merge_also_after_pickling():
    first, second = (sketch_of(half, 7000, seed=seed) for seed, half in enumerate(np.split(POINTS, 2)))
    before = second.points.copy()
    merged = first.merge(pickle.loads(pickle.dumps(second)))
    assert merged.weights.sum() == pytest.approx(len(POINTS))
    assert core.tuned_swap(merged.points, K, weights=merged.weights, seed=1, truth=TRUTH).finish().ci == 0
    np.testing.assert_array_equal(second.points, before)


def test_the_result_depends_on_the_seed_alone():
    one = sketch_of(POINTS, 20_000, threads=1)
    other = core.Sketch(3000, seed=1, threads=2)
    for chunk in np.split(POINTS, 3):
        assert len(other.add(chunk).points)  # looking changes nothing
    np.testing.assert_array_equal(one.points, other.points)


def test_equal_points_keep_their_weight():
    sketch = core.Sketch(10, seed=1).add(np.ones((1000, 2)))
    assert np.all(sketch.points == 1) and sketch.weights.sum() == pytest.approx(1000)


@pytest.mark.parametrize("rows", [100, 60_000])
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
def test_an_unfit_chunk_is_named_and_loses_nothing(rows, value):
    sketch = core.Sketch(500, seed=1).add(POINTS[:10])
    chunk = POINTS[:rows].copy()
    chunk[rows - 7, 2] = value
    with pytest.raises(ValueError, match=f"row {rows - 7:,} is not"):
        sketch.add(chunk)
    with pytest.raises(ValueError, match="5 coordinates"):
        sketch.add(POINTS[:, :2])
    np.testing.assert_array_equal(sketch.points, POINTS[:10])


def test_partial_fit_finds_every_cluster_of_a_sorted_stream(small_sketches):
    model = TunedSwap(K, random_state=1)
    for chunk in np.split(POINTS, 200):
        model.partial_fit(chunk)
    model = pickle.loads(pickle.dumps(model))
    assert core.centroid_index(model.cluster_centers_, TRUTH) == 0
    assert -model.score(POINTS) < 1.02 * BEST
    assert model.inertia_ == pytest.approx(BEST, rel=0.05)
    np.testing.assert_array_equal(model.labels_, model.predict(POINTS[-300:]))
    assert not hasattr(clone(model), "cluster_centers_")


def test_partial_fit_goes_on_from_a_fit_and_a_fit_starts_anew():
    model = TunedSwap(K, random_state=1).fit(POINTS[:-10]).partial_fit(POINTS[-10:])
    assert core.centroid_index(model.cluster_centers_, TRUTH) == 0
    assert model.fit(POINTS[:100]).cluster_weights_.sum() == 100


def as_memmap(points, folder):
    np.save(folder / "points.npy", points)
    return np.load(folder / "points.npy", mmap_mode="r")


@pytest.mark.parametrize("kind", ["memory", "memmap", "dask"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_large_array_is_fitted_by_chunks_with_exact_figures(small_sketches, monkeypatch, tmp_path, kind, is_weighted):
    solved = []
    solve = TunedSwap._solve
    monkeypatch.setattr(TunedSwap, "_solve", lambda *given: (solved.append(len(given[1])), solve(*given)))
    array = {"memory": POINTS, "memmap": as_memmap(POINTS, tmp_path), "dask": da.from_array(POINTS, (7000, 3))}[kind]
    weights = np.random.default_rng(0).integers(1, 4, len(POINTS)) if is_weighted else np.ones(len(POINTS))
    model = TunedSwap(K, random_state=1).fit(array, sample_weight=weights if is_weighted else None)
    assert solved[0] <= 2000 and core.centroid_index(model.cluster_centers_, TRUTH) == 0

    expected = squares(POINTS, model.cluster_centers_)
    assert isinstance(model.labels_, da.Array) == (kind == "dask")
    np.testing.assert_array_equal(model.labels_, expected.argmin(axis=1))
    np.testing.assert_array_equal(model.predict(array), expected.argmin(axis=1))
    np.testing.assert_allclose(model.cluster_weights_, np.bincount(expected.argmin(axis=1), weights))
    assert model.inertia_ == pytest.approx(weights @ expected.min(axis=1))
    assert expected.min(axis=1).sum() < 1.01 * BEST


def test_a_stored_array_gives_one_result_on_any_number_of_threads_and_names_a_bad_row(small_sketches, tmp_path):
    array = as_memmap(POINTS, tmp_path)
    one, two = (TunedSwap(K, random_state=1, threads=threads).fit(array) for threads in (1, 2))
    np.testing.assert_array_equal(one.cluster_centers_, two.cluster_centers_)
    damaged = POINTS.copy()
    damaged[41_234, 0] = np.nan
    with pytest.raises(ValueError, match="row 41,234"):
        one.fit(da.from_array(damaged, 5000))
