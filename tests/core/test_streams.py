"""Streaming k-means and mini-batch k-means."""

import math

import numpy as np
import pytest

from randomswap import core, datasets
from randomswap.core.engine.operations.draws import uniforms
from randomswap.core.run.driver import context_of

BLOBS = datasets.load("blobs", n=1500)


@pytest.mark.parametrize("order", ["given", "shuffled", "sorted"])
def test_the_sketch_stays_small_and_keeps_the_weight_and_the_mean_of_what_has_arrived(order):
    weights = np.random.default_rng(0).integers(0, 3, 1500).astype(float)
    phases = set()
    for step in core.streaming_kmeans(BLOBS.points, 15, weights=weights, seed=1, order=order):
        phases.add(step.phase)
        stream = context_of(step).detail
        seen = stream.rows[: stream.arrived]
        assert len(stream.centroids) <= 2 * math.ceil(15 * math.log(len(stream.rows))) + 1
        assert 2 * stream.weights.sum() == weights[seen].sum()  # the engine halves these weights
        mean = np.average(BLOBS.points[seen], axis=0, weights=weights[seen])
        np.testing.assert_allclose(np.average(stream.centroids, axis=0, weights=stream.weights), mean)
    assert sorted(seen) == np.flatnonzero(weights).tolist()
    assert phases == {"init", "arrive", "collapse", "reduce", "trim", "update", "assign", "done"}


def test_a_point_joins_its_nearest_centroid_unless_it_becomes_one():
    steps = list(core.streaming_kmeans(BLOBS.points, 15, seed=3))
    collapse = max(i for i, step in enumerate(steps) if step.phase == "collapse")
    before, after = (context_of(step).detail for step in steps[collapse : collapse + 2])
    places = list(before.centroids)
    weights = list(before.weights)
    chances = []  # squared distance over draw, and whether the point became a centroid
    for i in range(before.arrived, after.arrived):
        point = BLOBS.points[i]
        squares = ((np.array(places) - point) ** 2).sum(axis=1)
        j = squares.argmin()
        chances.append((squares[j] / uniforms(3, 1500)[i], i in after.ids))
        if i in after.ids:
            places.append(point)
            weights.append(1)
        else:
            places[j] = (weights[j] * places[j] + point) / (weights[j] + 1)
            weights[j] += 1
    np.testing.assert_allclose(after.centroids, places)
    became = [is_new for _, is_new in sorted(chances)]
    assert became == sorted(became)  # so one cutoff explains them all


@pytest.mark.parametrize("seed", range(3))
def test_a_sorted_stream_defeats_mini_batches_but_not_the_sketch(seed):
    options = {"seed": seed, "truth": BLOBS.centroids, "order": "sorted"}
    assert core.streaming_kmeans(BLOBS.points, 15, **options).finish().ci == 0
    assert core.mini_batch_kmeans(BLOBS.points, 15, **options).finish().ci > 4


def test_mini_batches_keep_running_means():
    steps = list(core.mini_batch_kmeans(BLOBS.points, 15, seed=1))
    centroids = steps[0].centroids.copy()
    counts = np.zeros(15)
    for first in range(0, 1500, 38):
        batch = BLOBS.points[first : first + 38]
        for point, j in zip(batch, ((batch[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)):
            counts[j] += 1
            centroids[j] += (point - centroids[j]) / counts[j]
    np.testing.assert_allclose(steps[-1].centroids, centroids)


@pytest.mark.parametrize("algorithm", [core.streaming_kmeans, core.mini_batch_kmeans])
@pytest.mark.parametrize(("points", "k"), [([[1.0]], 1), ([[0.0]] * 90 + [[1.0], [2.0]], 3), (np.eye(30), 1)])
def test_a_tiny_or_repetitive_stream(algorithm, points, k):
    done = algorithm(points, k, seed=1).finish()
    assert len(done.centroids) == k and np.isfinite(done.sse)
    with pytest.raises(ValueError, match="order must be"):
        algorithm(points, k, order="backwards")
