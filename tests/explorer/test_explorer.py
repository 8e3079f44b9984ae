"""The view without a browser: what it would send to one."""

import re
import threading

import naive
import numpy as np
import pytest

from randomswap import core, datasets
from randomswap.explorer import Explorer, turns
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.player import IN_FLIGHT
from randomswap.explorer.runs.notation import Unit

RANDOM = np.random.default_rng(1)
POINTS = RANDOM.normal(size=(200, 2))


def after(explorer, name, value=None):
    """All that the page shows once this message has been dealt with."""
    explorer._view.receive(name, value)
    explorer._view.player.settled()
    return explorer._view._latest


def test_the_step_can_be_read_before_anything_is_shown():
    weights = RANDOM.uniform(size=200)
    expected = next(core.random_swap(POINTS, 5, weights=weights, seed=9, truth=POINTS[:3]))
    step = Explorer(POINTS, k=5, weights=weights, seed=9, truth=POINTS[:3]).step
    assert (step.phase, step.sse, step.ci) == ("init", expected.sse, expected.ci)


@pytest.mark.parametrize(("data", "k"), [(None, 15), (datasets.load("rings"), 3), (POINTS, 8), ([1, 2, 3, 3], 3)])
def test_k_defaults_to_the_datas_own(data, k):
    assert len(Explorer(data).step.centroids) == k


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": [[0, 0], [1, np.nan]]}, "row 1 holds nan"),
        ({"data": POINTS, "k": 201}, "k must be from 1 to 200"),
        ({"data": POINTS, "truth": [1, 2]}, "truth must have 2 coordinates"),
        ({"weights": [1]}, "need the points"),
    ],
)
def test_bad_input_is_refused_at_the_call(arguments, message):
    with pytest.raises(ValueError, match=message):
        Explorer(**arguments)


def test_too_many_clusters_are_refused_and_the_run_stays():
    explorer = Explorer([1, 1, 1, 5, 5, 9], k=2)
    step = after(explorer, "step") and explorer.step
    assert after(explorer, "set", {"k": 4})["notice"]["text"] == "k = 4 is more than the 3 distinct points."
    assert (explorer._view.store.k, explorer.step) == (2, step)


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
    explorer = Explorer(points, k=k, truth=np.array(points)[:k])
    shown = after(explorer, "set", {"algorithm": algorithm, "swaps": 3, "patience": 2, "repeats": 3, "generations": 1})
    while True:
        assert shown["notice"] is None
        assert not re.search(r"\b(nan|inf|None)\b", str([shown["frame"]["lanes"][0]["caption"], shown["history"]]))
        if not shown["frame"]["can"]["step"]:
            break
        after(explorer, "painted", shown["frame"]["serial"])
        shown = after(explorer, "step")
    assert explorer.step.phase == "done"


def test_captions_count_the_points_that_changed():
    explorer, steps = Explorer(POINTS, k=5), core.random_swap(POINTS, 5, seed=1)
    before = next(steps)
    for step in [next(steps) for _ in range(5)]:
        frame = after(explorer, "step")["frame"]["lanes"][0]
        changed = step.labels != before.labels
        np.testing.assert_array_equal(np.frombuffer(frame["labels"], np.uint16), 2 * step.labels + changed)
        if changed.any():
            assert f"{changed.sum()} points" in frame["caption"][1]
        before = step


def test_big_data_in_many_dimensions_is_a_labelled_sample():
    explorer = Explorer(RANDOM.normal(size=(30_000, 5)), k=3)
    shown = after(explorer, "pause")
    assert shown["scene"]["note"].startswith("A random sample of 20,000 of the 30,000 points. PCA view of 5 dim")
    assert len(shown["frame"]["lanes"][0]["labels"]) == 2 * 20_000


@pytest.mark.parametrize("reads_ahead", ["at once", "late"])
def test_playing_stops_sending_and_working_when_nothing_is_painted(reads_ahead, monkeypatch):
    explorer = None
    if reads_ahead == "late":
        monkeypatch.setattr(turns, "is_quiet", lambda: explorer and explorer._view.player.sent >= IN_FLIGHT)
    explorer = Explorer(POINTS, k=5)
    after(explorer, "speed", 5)
    after(explorer, "play")
    for thread in threading.enumerate():
        if thread.name == "randomswap-player":
            thread.join()
    assert explorer._view.player.sent == IN_FLIGHT
    assert after(explorer, "painted", IN_FLIGHT)["frame"]["moving"]


def test_close_errors_are_written_with_enough_digits_to_differ():
    assert Unit.fitting(1.3e9).pair(1.3279111e9, 1.3279122e9) == ("13.27911×10⁸", "13.27912×10⁸")
    assert Unit.fitting(1126.0).pair(1126.0, 1126.0) == ("1,126", "1,126")


def looks(frame):
    values = np.frombuffer(frame["looks"], np.uint8)
    return (values & 127) / 80, values > 127


def test_points_are_shaded_by_their_chance_of_being_the_next_seed():
    weights = RANDOM.uniform(size=200)
    explorer = Explorer(POINTS, k=5, weights=weights)
    after(explorer, "set", {"algorithm": "kmeans_plus_plus"})
    opacity, _ = looks(after(explorer, "step")["frame"]["lanes"][0])
    odds = weights * naive.distances(POINTS, explorer.step.centroids).min(axis=1)
    np.testing.assert_allclose(opacity, 0.1 + 1.3 * odds / odds.max(), atol=1 / 79)


def test_points_outside_their_ball_fade_and_held_out_ones_are_hollow():
    explorer = Explorer(POINTS, k=3)
    after(explorer, "set", {"algorithm": "ball_kmeans", "test_fraction": 0.25, "trim_fraction": 0.5})
    frame = after(explorer, "seek", 1)["frame"]["lanes"][0]
    while frame["phase"] != "assign":
        frame = after(explorer, "step")["frame"]["lanes"][0]
    step, (opacity, hollow) = explorer.step, looks(frame)
    radii = 0.5 * np.sqrt(np.sort(naive.distances(step.centroids, step.centroids))[:, 1])
    outside = np.sqrt(naive.distances(POINTS, step.centroids).min(axis=1)) >= radii[step.labels]
    assert hollow.sum() == 50
    np.testing.assert_array_equal(opacity < 1, outside & ~hollow)
    scale = explorer._view.lanes[0].source.projection.scale
    assert [radius * scale for _, _, radius, _ in frame["shapes"]] == pytest.approx(radii)


@pytest.mark.parametrize("metric", ["sqeuclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("d", [1, 2, 5])
def test_every_metric_has_a_picture(metric, d):
    explorer = Explorer(RANDOM.normal(size=(60, d)), k=2)
    after(explorer, "set", {"algorithm": "ball_kmeans", "metric": metric, "runs": 2, "init": "random"})
    shown = after(explorer, "step")
    assert (shown["notice"], shown["frame"]["lanes"][0]["phase"]) == (None, "trim")
    assert len(shown["frame"]["lanes"][0]["shapes"]) == 2 * (d == 2 or metric == "sqeuclidean")


@pytest.mark.parametrize(("limit", "words"), [(6, "stops at its limit"), (7, "is stuck")])
def test_kmeans_is_called_stuck_only_once_it_has_converged(limit, words):
    explorer = Explorer()
    after(explorer, "set", {"algorithm": "kmeans", "max_iterations": limit})
    while (frame := after(explorer, "step")["frame"]["lanes"][0])["phase"] != "done":
        explorer._view.receive("painted", explorer._view.player.sent)
    assert words in frame["caption"][1] and frame["stuck"] == (limit == 7)


def test_the_default_run_opens_with_a_textbook_swap():
    _, sentence = after(Explorer(), "step")["frame"]["lanes"][0]["caption"]
    assert "leaves a crowded cluster for a missed one" in sentence
