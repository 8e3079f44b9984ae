import pytest
from runs import RUNS

from randomswap.core.run.driver import context_of
from randomswap.explorer.runs.recording import LAST, Recording


def facts(step):
    swap = context_of(step).swap
    where = context_of(step)._replace(swap=swap and (swap.centroid, *swap.origin, *swap.position), detail=None)
    return step.phase, where, step.ci, step.sse, step.centroids.tobytes(), step.labels.tobytes()


def recorded(run):
    recording = Recording(run)
    list(recording.reach(LAST))
    return recording


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_every_place_holds_the_librarys_step_in_any_order(run):
    steps = [facts(step) for step in run()]
    recording = recorded(run())
    places = [(round, phase) for round in range(len(recording)) for phase in range(recording.count(round))]
    assert [facts(recording.moment(*place).step) for place in places] == steps
    assert [facts(recording.moment(*place).step) for place in reversed(places)] == steps[::-1]


def test_the_recorded_results_are_those_of_the_trials():
    steps = list(RUNS["random swap"]())
    recording = recorded(RUNS["random swap"]())
    assert list(recording.results[1:-1]) == pytest.approx([step.nmse for step in steps[7:-1:8]], rel=1e-9)
