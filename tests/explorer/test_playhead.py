import math

import numpy as np
import pytest

from randomswap import core, datasets
from randomswap.explorer.playhead import Goal, Playhead
from randomswap.explorer.recording import Kind, Recording
from randomswap.explorer.speeds import SPEEDS

DATA = datasets.load("overlap-3")
POINTS = DATA.points[::10]
RUNS = {
    "random swap": lambda: core.random_swap(POINTS, 15, seed=3, swaps=60, truth=DATA.centroids),
    "until converged": lambda: core.random_swap(POINTS, 15, seed=3, swaps=9, iterations=None, init="k-means++"),
    "no trials": lambda: core.random_swap(POINTS, 15, seed=3, swaps=0),
    "many dimensions": lambda: core.random_swap(np.tile(POINTS, 4), 6, seed=3, swaps=25),
    "k-means": lambda: core.kmeans(POINTS, 15, seed=3),
    "guided swap": lambda: core.guided_swap(POINTS, 15, seed=3, init="corner", patience=4),
    "repeated k-means": lambda: core.repeated_kmeans(POINTS, 15, seed=3, repeats=5),
    "ball k-means": lambda: core.ball_kmeans(POINTS, 5, seed=3, runs=4, metric="manhattan", test_fraction=0.1),
    "agglomerative": lambda: core.agglomerative(POINTS, 15),
    "global k-means": lambda: core.global_kmeans(POINTS, 4, seed=3, exact=True, candidates=9),
    "x-means": lambda: core.xmeans(POINTS, 9, seed=3),
    "genetic": lambda: core.genetic(POINTS, 15, seed=3, population=3, generations=3),
}


def facts(step):
    return step.phase, step.trials, step.accepted, step.ci, step.sse, step.centroids.tobytes(), step.labels.tobytes()


def arrived(playhead):
    while playhead.goal:
        playhead.pursue()
    return playhead.moments()[0].step


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_stepping_forth_and_back_shows_the_librarys_steps(run):
    steps, playhead = [facts(step) for step in run()], Playhead([Recording(run())])
    for expected in steps:
        assert facts(arrived(playhead)) == expected
        playhead.step()
    assert playhead.at_end
    for expected in reversed(steps):
        assert facts(arrived(playhead)) == expected
        playhead.back()
    assert (playhead.round, playhead.phase) == (0, 0)


def test_every_step_has_a_place_to_seek():
    steps, playhead = list(RUNS["random swap"]()), Playhead([Recording(RUNS["random swap"]())])
    for index in np.random.default_rng(0).permutation(len(steps)):
        playhead.seek(index / 8)
        assert facts(arrived(playhead)) == facts(steps[index])


@pytest.mark.parametrize(("kind", "counter"), [(Kind.ACCEPTED, "accepted"), (Kind.SUCCESSFUL, "successful")])
def test_next_visits_each_swap_of_its_kind_and_then_the_end(kind, counter):
    playhead, total = Playhead([Recording(RUNS["random swap"]())]), getattr(RUNS["random swap"]().finish(), counter)
    seen = []
    for _ in range(total + 1):
        playhead.head_for(Goal(math.inf, kind=kind))
        seen.append((arrived(playhead).phase, getattr(arrived(playhead), counter)))
    assert seen == [*(("accept", i + 1) for i in range(total)), ("done", total)]


def test_the_recorded_results_are_those_of_the_trials():
    steps, playhead = list(RUNS["random swap"]()), Playhead([Recording(RUNS["random swap"]())])
    playhead.seek(1e9)
    arrived(playhead)
    assert list(playhead.recordings[0].results[1:-1]) == pytest.approx([step.nmse for step in steps[7:-1:8]], rel=1e-9)


@pytest.mark.parametrize("speed", SPEEDS.values(), ids=SPEEDS)
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_every_speed_always_moves_on(run, speed):
    playhead = Playhead([Recording(run())])
    while not playhead.at_end:
        before = playhead.round, playhead.phase
        speed(playhead)
        arrived(playhead)
        assert (playhead.round, playhead.phase) > before


def test_of_two_recordings_the_shorter_waits_at_its_end():
    playhead = Playhead([Recording(RUNS["k-means"]()), Recording(RUNS["random swap"]())])
    playhead.seek(50)
    arrived(playhead)
    assert [(moment.step.phase, moment.step.trials) for moment in playhead.moments()] == [("done", 0), ("reject", 50)]
