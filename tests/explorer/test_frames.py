"""What a browser would be sent of each step."""

import re

import naive
import numpy as np
import pytest
from messaging import Client

from randomswap import core
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.messages.frames import batch
from randomswap.explorer.runs.notation import Unit

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(200, 2))


def test_too_many_clusters_are_refused_and_the_run_stays():
    client = Client([1, 1, 1, 5, 5, 9], k=2)
    step = client.forward() and client.step
    client.set(k=4)
    assert client.notice == "k = 4 is more than the 3 distinct points."
    assert (client.view.settings.k, client.step) == (2, step)


AWKWARD = {
    "one point": ([[3.0, 4.0]], 1),
    "one dimension": (POINTS[:30, 0], 3),
    "a point per centroid": (POINTS[:4], 4),
    "more dimensions than points": (RANDOM.normal(size=(3, 9)), 2),
    "far away": (POINTS[:40] + 1e9, 3),
    "tiny": (POINTS[:40] * 1e-30, 3),
}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("points", "k"), AWKWARD.values(), ids=AWKWARD)
def test_every_step_of_awkward_data_has_a_frame_and_a_sentence(points, k, algorithm):
    client = Client(points, k=k, truth=np.array(points)[:k])
    client.set(algorithm=algorithm, swaps=3, patience=2, repeats=3, generations=1)
    while client.step.phase != "done":
        client.forward()
    assert client.notice is None
    for reply in client.replies:
        assert not re.search(r"\b(nan|inf|None)\b", str([frame.caption for frame in getattr(reply, "frames", [])]))
        assert np.isfinite(getattr(reply, "results", 0)).all()


def test_captions_count_the_points_that_changed():
    client = Client(POINTS, k=5)
    steps = core.random_swap(POINTS, 5, seed=1)
    before = next(steps)
    for step in [next(steps) for _ in range(5)]:
        frame = client.forward()
        changed = step.labels != before.labels
        np.testing.assert_array_equal(frame.drawing.labels, 2 * step.labels + changed)
        if changed.any():
            assert f"{changed.sum()} points" in frame.caption[1]
        before = step


def test_big_data_in_many_dimensions_is_a_labelled_sample():
    client = Client(RANDOM.normal(size=(30_000, 5)), k=3)
    assert client.shown["Scene"].note.startswith("A random sample of 20,000 of the 30,000 points. PCA view of 5 dim")
    assert len(client.frame.drawing.labels) == 20_000


def test_close_errors_are_written_with_enough_digits_to_differ():
    assert Unit.fitting(1.3e9).pair(1.3279111e9, 1.3279122e9) == ("13.27911×10⁸", "13.27912×10⁸")
    assert Unit.fitting(1126.0).pair(1126.0, 1126.0) == ("1,126", "1,126")


def looks(frame):
    values = frame.drawing.looks
    return (values & 127) / 80, values > 127


def test_points_are_shaded_by_their_chance_of_being_the_next_seed():
    weights = RANDOM.uniform(size=200)
    client = Client(POINTS, k=5, weights=weights)
    client.set(algorithm="kmeans_plus_plus")
    opacity, _ = looks(client.forward())
    odds = weights * naive.distances(POINTS, client.step.centroids).min(axis=1)
    np.testing.assert_allclose(opacity, 0.1 + 1.3 * odds / odds.max(), atol=1 / 79)


def test_points_outside_their_ball_fade_and_held_out_ones_are_hollow():
    client = Client(POINTS, k=3)
    client.set(algorithm="ball_kmeans", test_fraction=0.25, trim_fraction=0.5)
    frame = client.go(1)
    while client.step.phase != "assign":
        frame = client.forward()
    step = client.step
    opacity, hollow = looks(frame)
    radii = 0.5 * np.sqrt(np.sort(naive.distances(step.centroids, step.centroids))[:, 1])
    outside = np.sqrt(naive.distances(POINTS, step.centroids).min(axis=1)) >= radii[step.labels]
    assert hollow.sum() == 50
    np.testing.assert_array_equal(opacity < 1, outside & ~hollow)
    scale = client.shown["Scene"].scale
    assert [radius * scale for _, _, radius, _ in frame.marks.shapes] == pytest.approx(radii)


@pytest.mark.parametrize("metric", ["sqeuclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("d", [1, 2, 5])
def test_every_metric_has_a_picture(metric, d):
    client = Client(RANDOM.normal(size=(60, d)), k=2)
    client.set(algorithm="ball_kmeans", metric=metric, runs=2, init="random")
    frame = client.forward()
    assert (client.notice, client.step.phase) == (None, "trim")
    assert len(frame.marks.shapes) == 2 * (d == 2 or metric == "sqeuclidean")


@pytest.mark.parametrize(("limit", "words"), [(6, "stops at its limit"), (7, "is stuck")])
def test_kmeans_is_called_stuck_only_once_it_has_converged(limit, words):
    client = Client()
    client.set(algorithm="kmeans", max_iterations=limit)
    frame = client.go()
    assert words in frame.caption[1] and bool(frame.onward) == (limit == 7)


def test_the_default_run_opens_with_a_textbook_swap():
    _, sentence = Client().forward().caption
    assert "leaves a crowded cluster for a missed one" in sentence


@pytest.mark.parametrize("points", [POINTS, POINTS + 1e9, POINTS * 1e-30, np.tile(POINTS, 3), POINTS.round()])
def test_a_rejection_quotes_the_mse_that_its_trial_ended_with(points):
    client = Client(points, k=4)
    steps = list(core.random_swap(points, 4, seed=1, swaps=150))
    for tried, verdict in zip(steps, steps[1:]):
        if verdict.phase == "reject":
            assert client.view.run.unit.pair(tried.nmse, verdict.nmse)[0] in client.go(verdict.trials).caption[1]
            np.testing.assert_array_equal(client.frame.drawing.labels, 2 * verdict.labels)


def test_a_batch_holds_only_what_changed():
    client = Client()
    rejections = [client.go(trial) for trial in range(3000, 3020)]
    phases = [client.go(3000, i) for i in range(8)]
    assert [frame.drawing is not None for frame in batch(rejections)] == [True] + [False] * 19
    labels = phases[0].drawing.labels.copy()
    for sent, whole in zip(batch(phases)[1:], phases[1:]):
        gaps, values = sent.drawing.relabelled
        labels[np.cumsum(gaps)] = values
        np.testing.assert_array_equal(labels, whole.drawing.labels)


def test_ball_kmeans_with_two_runs_and_no_iteration_has_its_verdicts():
    client = Client()
    client.set(algorithm="ball_kmeans", runs=2, max_iterations=0)
    assert client.go(1).caption[1].startswith("Kept: ") and client.go().caption[0] == "Done"
