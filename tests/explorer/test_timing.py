import numpy as np
import pytest

from randomswap import core
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.experiments.timing import Summary, TimedRun, measure
from randomswap.explorer.runs.loading import from_catalogue
from randomswap.explorer.runs.long_work import complete


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_measured_run_is_the_librarys_and_its_path_ends_at_its_result(name):
    source = from_catalogue("many-20")
    entry = ALGORITHMS[name]
    data = source.data
    result = complete(measure(source, name, 3))
    done = entry.function(
        data.points, 40 if name == "xmeans" else 20, seed=3, truth=data.centroids, **entry.fixed
    ).finish()
    assert (result.value, result.ci) == tuple(result.path[-1]) == (done.objective.value, done.ci)
    assert result.nmse == done.nmse
    errors = result.path[:, 0][np.isfinite(result.path[:, 0])]
    if done.objective.higher_is_better:
        errors = -errors
    assert entry.function is core.ball_kmeans or (np.diff(errors) <= 0).all()


def test_a_summary_has_medians_a_mean_ci_and_the_share_solved():
    results = [TimedRun(*numbers, 15, np.empty(0), np.empty(0), 0) for numbers in [(1, 10, 0), (2, 20, 0), (9, 90, 3)]]
    assert Summary.of(results) == (2, 20, 15, 1, 2 / 3)
    assert Summary.of([TimedRun(1, 10, None, 15, np.empty(0), np.empty(0), 0)]) == (1, 10, 15, None, None)
