"""EM and Random Swap EM in the explorer: frames, swaps by hand, races, Compare and stored runs."""

import io
import json
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from messaging import Client
from scipy.stats import multivariate_normal

from randomswap import core, datasets
from randomswap.explorer.files import migrations
from randomswap.explorer.messages import requests as ask
from randomswap.explorer.runs.moment import Kind

DATA = datasets.load("stretched")
STUCK = core.em(DATA.points, 8, seed=1, truth=DATA.centroids).finish()
MISSED = DATA.centroids[0].tolist()  # by that run, which has two components in the last cluster
SPARE = int(np.linalg.norm(STUCK.centroids - (930, 110), axis=1).argmin())


def showing(algorithm, **settings):
    client = Client()
    client.set(data="stretched", algorithm=algorithm, **settings)
    assert client.notice is None
    return client


def swap(client, component, position):
    client.send(ask.SwapCentroid(component, client.place(np.array(position))))
    assert client.notice is None
    return client.go(client.at[1])


def shares_in(drawing, k):
    """Rebuild each dot's share in each component, as the browser blends them."""
    dots, components, shares = drawing.blend
    table = np.zeros((len(drawing.labels), k))
    table[dots, components] = shares / 255
    table[np.arange(len(table)), drawing.labels >> 1] = 1 - table.sum(axis=1)
    return table


def test_each_frame_shows_the_ellipses_the_shares_and_the_likelihood_of_its_step():
    client = showing("random_swap_em", em_iterations=3, em_swaps=2)
    scale = client.shown["Scene"].scale
    run = core.random_swap_em(DATA.points, 8, seed=1, max_iterations=3, swaps=2)
    frame = client.go(0, 0)
    phases = set()
    for step in islice(run, 24):
        phases.add(step.phase)
        drawing = frame.drawing
        drawn = drawing.ellipses.reshape(8, 3)[:, [0, 1, 1, 2]].reshape(8, 2, 2) * scale**2
        np.testing.assert_allclose(drawn, step.covariances, rtol=1e-5)
        np.testing.assert_array_equal(drawing.labels >> 1, step.labels)
        np.testing.assert_allclose(shares_in(drawing, 8), step.responsibilities, atol=0.08)
        written = frame.numbers.trial_objective or frame.numbers.objective
        assert written == f"−{-step.log_likelihood:.3f}"
        frame = client.forward()
    assert {"init", "maximise", "expect", "swap"} < phases


def test_an_ellipse_in_many_dimensions_is_the_spread_that_its_points_have_on_the_stage():
    client = Client()
    client.set(data="iris", algorithm="em", k=1)
    xx, xy, yy = client.go().drawing.ellipses
    dots = client.shown["Scene"].points.reshape(-1, 2)
    np.testing.assert_allclose([[xx, xy], [xy, yy]], np.cov(dots.T, bias=True), atol=1e-5)


def test_the_chart_has_the_likelihood_that_each_trial_reached():
    client = showing("random_swap_em", em_swaps=12)
    client.go()
    steps = list(core.random_swap_em(DATA.points, 8, seed=1, swaps=12))
    reached = [before.log_likelihood for before, step in zip(steps, steps[1:]) if step.phase in ("accept", "reject")]
    assert client.view.run.recording.results[-13:-1].tolist() == reached
    objective = client.shown["RunsReady"].runs[0].objective
    assert objective.name == "log-likelihood" and objective.higher_is_better
    assert objective.reference[1] == core.em(DATA.points, 8, init=DATA.centroids).finish().log_likelihood


def test_seeds_have_no_likelihood_yet():
    client = showing("em", init="k-means++")
    assert client.go(0, 2).numbers.objective == "–"
    assert client.go(0).numbers.objective.startswith("−1")


@pytest.mark.parametrize("algorithm", ["em", "random_swap_em"])
@pytest.mark.parametrize("round", [0, 3, 24])
def test_a_swap_by_hand_starts_from_the_mixture_on_screen(algorithm, round):
    client = showing(algorithm)
    client.go(round)
    before = client.step
    frame = swap(client, SPARE, MISSED)
    jump = client.view.run.recording.moment(round + 1, 0).step
    assert frame.round == round + 1 and frame.caption[0] == "Trial 1, yours"
    assert client.shown["RunsReady"].runs[0].by_hand == [round + 1]
    np.testing.assert_array_equal(jump.covariances, before.covariances)
    np.testing.assert_array_equal(np.delete(jump.centroids, SPARE, 0), np.delete(before.centroids, SPARE, 0))
    np.testing.assert_allclose(jump.centroids[SPARE], MISSED, atol=1e-3)

    client.send(ask.Undo())
    assert client.view.shown["algorithm"] == algorithm
    client.go(round)
    assert client.step.log_likelihood == before.log_likelihood


@pytest.mark.parametrize("seed", range(3))
def test_after_any_swaps_by_hand_the_link_and_the_python_lines_give_the_same_run(seed, capsys):
    random = np.random.default_rng(seed)
    client = showing("random_swap_em", em_swaps=6)
    for _ in range(4):
        client.go(int(random.integers(32)))
        swap(client, int(random.integers(8)), DATA.points[random.integers(len(DATA.points))])
        if random.random() < 0.3:
            client.send(ask.Undo())
        client.go()
        fresh = Client()
        fresh.send(ask.OpenLink(client.take("link")))
        assert fresh.notice is None and fresh.state == client.state
        names = {}
        exec(client.take("python").decode(), names)
        assert names["result"].log_likelihood == client.step.log_likelihood
    assert "log_likelihood" in capsys.readouterr().out


def test_the_map_of_swaps_marks_what_a_drop_there_comes_to():
    client = showing("em")
    client.go()
    run = client.view.run
    try_swap = run.swapper(client.step, SPARE, iterations=2)
    assert try_swap(np.array(MISSED)).successful == 1
    assert try_swap(DATA.centroids[3]).accepted == 0
    swap(client, SPARE, MISSED)
    assert client.view.moment.kind == Kind.SUCCESSFUL


def test_a_saved_run_opens_and_has_its_ellipses_even_if_the_replay_differs():
    client = showing("random_swap_em", em_swaps=5, covariance="tied")
    client.go()
    saved = client.take("run")
    other = Client()
    other.open({"a.randomswap": saved})
    assert other.notice is None and other.state == client.state

    arrays = dict(np.load(io.BytesIO(saved)))
    state = json.loads(arrays["randomswap"].tobytes())
    state["settings"]["seed"] = 2
    arrays["randomswap"] = np.frombuffer(json.dumps(state).encode(), np.uint8)
    altered = io.BytesIO()
    np.savez(altered, **arrays)
    other.open({"b.randomswap": altered.getvalue()})
    assert "as they were saved" in other.notice
    np.testing.assert_array_equal(other.step.covariances, client.step.covariances)
    components = zip(other.step.mixing, other.step.centroids, other.step.covariances)
    density = sum(weight * multivariate_normal(mean, spread).pdf(DATA.points) for weight, mean, spread in components)
    assert other.step.log_likelihood == pytest.approx(np.log(density).mean())


def test_the_history_file_names_the_objective():
    client = showing("em")
    client.go()
    table = pd.read_csv(io.BytesIO(client.take("history")))
    assert table.kept_log_likelihood.iloc[-1] == pytest.approx(STUCK.log_likelihood)


def test_in_a_race_each_run_has_its_own_objective_and_all_have_one_start():
    client = Client(view="race")
    client.set(data="stretched", rivals=["kmeans", "em"])
    assert [run.objective.name for run in client.shown["RunsReady"].runs] == ["MSE", "log-likelihood"]
    starts = [run.recording.moment(0, 0).step.centroids for run in client.view.runs]
    np.testing.assert_array_equal(*starts)


def test_compare_measures_each_algorithm_by_its_own_objective():
    client = Client(view="compare")
    comparison = client.set(data="stretched", studied=["kmeans", "em"], seeds=2)["Comparison"]
    assert [objective.name for objective in comparison.objectives] == ["MSE", "log-likelihood"]
    kmeans, em = comparison.rivals
    assert kmeans.runs[0][1] == core.kmeans(DATA.points, 8, seed=1).finish().nmse
    assert em.runs[0][1] == STUCK.log_likelihood


def test_a_mixture_that_would_hold_up_the_server_is_refused():
    client = Client()
    client.set(data="separated-128", algorithm="em", k=100)
    assert "too large to show" in client.notice


def test_a_stored_run_of_a_users_own_em_does_not_become_the_built_in_one():
    stored = {"algorithm": "em", "options": {"em.rounds": 3}}
    assert migrations.run_settings(stored, 2) == {"algorithm": "my_em", "options": {"my_em.rounds": 3}}
    assert migrations.run_settings(stored, 3) == stored
