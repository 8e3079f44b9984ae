import naive
import numpy as np
import pytest
from messaging import Session

from randomswap import core, datasets
from randomswap.explorer import probing
from randomswap.explorer.recording import Kind
from randomswap.explorer.runs.loading import from_catalogue

BLOBS = datasets.load("blobs")


def swap(session, centroid, point):
    session.send("swap", {"centroid": centroid, "place": session.place(point)})
    return session.send("pause")


def test_swaps_by_hand_give_the_run_that_the_library_gives_and_undo_goes_back():
    session = Session()
    session.send("seek", 30)
    before = session.state
    swap(session, 3, BLOBS.centroids[0])
    session.send("seek", 45)
    shown = swap(session, 1, [300, 300])
    assert shown["marks"][-1] == [31, 46]
    session.send("finish")
    chosen = {trial: (index, place) for trial, index, place in session.view.settings["chosen"]}
    np.testing.assert_allclose(chosen[46][1], [300, 300], atol=1e-4)
    expected = core.random_swap(BLOBS.points, 15, seed=1, chosen=chosen, truth=BLOBS.centroids).finish()
    assert (session.step.sse, session.step.accepted) == (expected.sse, expected.accepted)
    session.send("undo"), session.send("undo")
    assert session.state == before


@pytest.mark.parametrize("algorithm", ["kmeans", "guided_swap", "agglomerative", "xmeans"])
def test_a_swap_from_another_algorithm_starts_random_swap_at_its_centroids(algorithm):
    session = Session()
    session.send("set", {"algorithm": algorithm})
    session.send("finish")
    before, centroids = session.state, session.step.centroids
    swap(session, 0, [0, 0])
    session.send("restart")
    assert (session.view.store.algorithm, session.step.centroids.tolist()) == ("random_swap", centroids.tolist())
    session.send("undo")
    assert session.state == before


def test_in_many_dimensions_a_drop_lands_on_the_point_drawn_there():
    data = datasets.load("separated-32")
    session = Session(data)
    swap(session, 2, data.points[500])
    assert session.view.settings["chosen"] == [[1, 2, data.points[500].tolist()]]


def test_starting_centroids_are_added_moved_and_removed():
    session = Session()
    for edit, start in [
        ({"afresh": True, "place": [100, 100]}, [[100, 100]]),
        ({"place": [900, 500]}, [[100, 100], [900, 500]]),
        ({"centroid": 0, "place": [200, 700]}, [[200, 700], [900, 500]]),
        ({"centroid": 1}, [[200, 700]]),
        ({"centroid": 0}, [[200, 700]]),
    ]:
        session.send("place", edit | ({"place": session.place(edit["place"])} if "place" in edit else {}))
        np.testing.assert_allclose(session.step.centroids, start, atol=1e-4)
    assert session.notice == "A start needs from 1 to 1,000 centroids."


def test_every_mark_of_the_map_is_the_verdict_of_that_trial():
    source = from_catalogue("blobs")
    stuck = core.kmeans(BLOBS.points, 15, seed=1, truth=BLOBS.centroids).finish()
    places, kinds = probing.places(source, [-1, -0.8, 1, 0.8])[0][:40], set()
    for index in range(15):
        for place, kind in zip(places, probing.outcomes(source, stuck.centroids, index, places, 2)):
            done = core.try_swap(BLOBS.points, stuck.centroids, index, place, truth=BLOBS.centroids).finish()
            assert kind == (Kind.SUCCESSFUL if done.successful else Kind.ACCEPTED if done.accepted else Kind.REJECTED)
            kinds.add(kind)
    assert len(kinds) == 3


def test_the_worksheet_holds_each_steps_arithmetic():
    data = datasets.load("dozen")
    session = Session(data)
    for _ in range(9):
        sheet, step = session.send("step")["worksheet"], session.step
        squares = np.array(sheet["squares"], float)
        np.testing.assert_allclose(squares, naive.distances(data.points, step.centroids), atol=0.005)
        assert sheet["labels"] == step.labels.tolist()
        assert sum(float(error) for *_, error in sheet["clusters"]) == pytest.approx(step.sse, abs=0.02)


def test_a_drawings_brushes_are_its_true_clusters():
    session = Session()
    session.send("set", {"data": "drawing", "drawing": [[0, 0, 4], [2, 0, 4], [9, 9, 1], [9, 7, 1]]})
    assert session.view.lanes[0].source.data.centroids.tolist() == [[9, 8], [1, 0]]


def test_without_truth_ci_is_against_guided_swap_and_says_so():
    session = Session(BLOBS.points, k=15)
    assert session.view._latest["cast"][0]["stand_in"]
    assert session.step.ci == next(core.random_swap(BLOBS.points, 15, seed=1, truth=BLOBS.centroids)).ci
    assert b"ci_against_guided_swap" in session.take("history")
