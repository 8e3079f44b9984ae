import naive
import numpy as np
import pytest
from messaging import Client

from randomswap import core, datasets
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs import probing
from randomswap.explorer.runs.loading import from_catalogue
from randomswap.explorer.runs.moment import Kind

BLOBS = datasets.load("blobs")


def swap(client, centroid, point):
    return client.send(ask.SwapCentroid(centroid, client.place(point)))


def test_swaps_by_hand_give_the_run_that_the_library_gives_and_undo_goes_back():
    client = Client()
    client.go(30)
    before = client.state
    swap(client, 3, BLOBS.centroids[0])
    client.go(45)
    shown = swap(client, 1, [300, 300])
    assert shown["RunsReady"].runs[0].by_hand == [31, 46]
    client.go()
    chosen = {trial: (index, place) for trial, index, place in client.view.shown["chosen"]}
    np.testing.assert_allclose(chosen[46][1], [300, 300], atol=1e-4)
    expected = core.random_swap(BLOBS.points, 15, seed=1, chosen=chosen, truth=BLOBS.centroids).finish()
    assert (client.step.sse, client.step.accepted) == (expected.sse, expected.accepted)
    client.send(ask.Undo())
    client.send(ask.Undo())
    assert client.state == before


@pytest.mark.parametrize("algorithm", ["kmeans", "guided_swap", "agglomerative", "xmeans"])
def test_a_swap_from_another_algorithm_starts_random_swap_at_its_centroids(algorithm):
    client = Client()
    client.set(algorithm=algorithm)
    client.go()
    before = client.state
    centroids = client.step.centroids
    swap(client, 0, [0, 0])
    client.go(0, 0)
    assert (client.view.settings.algorithm, client.step.centroids.tolist()) == ("random_swap", centroids.tolist())
    client.send(ask.Undo())
    assert client.state == before


def test_in_many_dimensions_a_drop_lands_on_the_point_drawn_there():
    data = datasets.load("separated-32")
    client = Client(data)
    swap(client, 2, data.points[500])
    assert client.view.shown["chosen"] == [[1, 2, data.points[500].tolist()]]


def test_starting_centroids_are_added_moved_and_removed():
    client = Client()
    for edit, start in [
        ({"afresh": True, "place": [100, 100]}, [[100, 100]]),
        ({"place": [900, 500]}, [[100, 100], [900, 500]]),
        ({"centroid": 0, "place": [200, 700]}, [[200, 700], [900, 500]]),
        ({"centroid": 1}, [[200, 700]]),
        ({"centroid": 0}, [[200, 700]]),
    ]:
        client.send(ask.PlaceCentroid(**edit | ({"place": client.place(edit["place"])} if "place" in edit else {})))
        np.testing.assert_allclose(client.step.centroids, start, atol=1e-4)
    assert client.notice == "A start needs from 1 to 1,000 centroids."


def test_every_mark_of_the_map_is_the_verdict_of_that_trial():
    source = from_catalogue("blobs")
    stuck = core.kmeans(BLOBS.points, 15, seed=1, truth=BLOBS.centroids).finish()
    places = probing.places(source, source.viewpoints.chosen(), [-1, -0.8, 1, 0.8])[0][:40]
    kinds = set()
    for index in range(15):
        for place, kind in zip(
            places, probing.outcomes(probing.centroid_swapper(source, stuck.centroids, index, 2), places)
        ):
            done = core.try_swap(BLOBS.points, stuck.centroids, index, place, truth=BLOBS.centroids).finish()
            if done.successful:
                assert kind == Kind.SUCCESSFUL
            elif done.accepted:
                assert kind == Kind.ACCEPTED
            else:
                assert kind == Kind.REJECTED
            kinds.add(kind)
    assert len(kinds) == 3


def test_the_worksheet_holds_each_steps_arithmetic():
    data = datasets.load("dozen")
    client = Client(data)
    for _ in range(9):
        sheet = client.forward().worksheet
        step = client.step
        squares = np.array(sheet.squares, float)
        np.testing.assert_allclose(squares, naive.distances(data.points, step.centroids), atol=0.005)
        assert sheet.labels == step.labels.tolist()
        assert sum(float(error) for *_, error in sheet.clusters) == pytest.approx(step.sse, abs=0.02)


def test_a_drawings_brushes_are_its_true_clusters():
    client = Client()
    client.set(data="drawing", drawing=[[0, 0, 4], [2, 0, 4], [9, 9, 1], [9, 7, 1]])
    assert client.view.run.source.data.centroids.tolist() == [[9, 8], [1, 0]]


def test_without_truth_ci_is_against_guided_swap_and_says_so():
    client = Client(BLOBS.points, k=15)
    assert client.shown["RunsReady"].runs[0].stand_in
    assert client.step.ci == next(core.random_swap(BLOBS.points, 15, seed=1, truth=BLOBS.centroids)).ci
    assert b"ci_against_guided_swap" in client.take("history")
