"""Words, numbers and files claim no more than is known, and agree with each other."""

import io

import numpy as np
import pytest
from messaging import Client
from PIL import Image

from randomswap import core
from randomswap.explorer import experiments
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.experiments.theory import scaling
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs.notation import percent

NOISE = np.random.default_rng(0).random((600, 2))


def captions(client):
    said = [client.go(0, 0).caption[1], *(client.forward().caption[1] for _ in range(25)), client.go().caption[1]]
    return " ".join(said)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_without_true_clusters_none_is_missed_or_crowded(algorithm):
    client = Client(NOISE, 12)
    client.set(algorithm=algorithm, swaps=200)
    said = captions(client)
    assert not [word for word in ("miss", "crowded", "stuck", "CI ") if word in said]
    assert "CI*" in said


def test_a_run_that_beats_the_stand_in_can_replace_it_for_its_visitor_and_link():
    client = Client(NOISE, 60)
    done = client.go()
    assert done.numbers.ci > 0
    assert done.caption[1].endswith("It beats the best known solution.")
    sse = client.step.sse
    client.set(**done.onward[1])
    assert (client.frame.numbers.ci, client.step.sse, client.frame.onward) == (0, sse, None)
    assert client.frame.caption[1].endswith("It agrees with the best known solution.")
    best = client.step.centroids
    client.set(seed=2)
    client.go()
    assert client.step.ci == core.centroid_index(client.step.centroids, best)
    client.set(k=59)
    client.set(k=60)
    assert client.view.shown["best"] == []


def test_the_best_known_solution_travels_in_a_link_and_a_worse_one_is_ignored():
    client = Client()
    other = Client()
    client.set(data="drawing", drawing=[[*point, 0] for point in (500 * NOISE).tolist()], k=60)
    client.set(**client.go().onward[1])
    other.send(ask.OpenLink(client.take("link")))
    assert other.state == client.state
    client.set(best=client.go(0).drawing and client.step.centroids.tolist())
    assert client.step.ci > 0


def test_an_attempt_has_the_ci_of_its_rings():
    client = Client()
    client.set(algorithm="repeated_kmeans")
    frame = client.go(9, 2)
    assert frame.numbers.trial_ci == client.step.ci == np.sum(frame.drawing.claims == 0)
    assert frame.numbers.ci == client.view.moment.kept.ci != client.step.ci


def test_files_of_a_trial_all_hold_the_kept_solution_and_say_so():
    client = Client()
    client.set(data="flower", k=4)
    client.go(3, 0)
    file = client.send(ask.FileWanted("centroids"))["Download"]
    palette = np.loadtxt(io.BytesIO(file.content), delimiter=",", skiprows=1, encoding="utf-8-sig")[:, 1:4]
    colours = np.unique(np.asarray(Image.open(io.BytesIO(client.take("image"))).convert("RGB")).reshape(-1, 3), axis=0)
    assert sorted(np.rint(palette).tolist()) == colours.tolist()
    assert "holds the kept solution, and not the trial" in file.note


def test_one_is_singular_and_large_shares_are_written_out():
    client = Client()
    client.set(algorithm="kmeans")
    assert [client.go(round).numbers.counters for round in (1, 2)] == [{"Iteration": 1}, {"Iterations": 2}]
    assert [percent(share) for share in (10, 0.1234, 0)] == ["1,000%", "12.3%", "0%"]


def test_a_wide_interval_cannot_tell():
    verdicts = [scaling.verdict(slope, half, 2) for slope, half in [(2.1, 0.3), (1.2, 1.5), (1.2, 0.3)]]
    assert verdicts == [True, None, False]


@pytest.mark.parametrize("option", ["alpha", "swaps"])
def test_the_calculator_takes_nothing_above_k(option):
    with pytest.raises(ValueError, match="15"):
        experiments.calculator(**{option: 16})


def test_lessons_name_ci_only_once_it_is_explained():
    client = Client(view="learn")
    for lesson, card in (0, 0), (0, 3), (1, 0), (1, 2), (2, 0):
        client.send(ask.OpenCard(lesson, card))
        assert ("CI" in captions(client)) == (lesson == 2)
    client.send(ask.OpenCard(0, 0), ask.OpenInExplore())
    client.visit("explore")
    assert "CI" in client.frame.caption[1]


def test_the_lesson_on_alpha_draws_the_neighbours_that_it_counts():
    client = Client(view="learn")
    card = client.send(ask.OpenCard(6, 0))["Card"]
    alpha = 1 + 2 * len(client.frame.marks.shapes) / client.view.run.k
    assert f"α = {alpha:.3g} " in "".join(words for words, _ in card.text)
