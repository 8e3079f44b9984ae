import gc
import tracemalloc

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

from randomswap import core
from randomswap.core.engine import Solution
from randomswap.datasets.builtin.catalogue import ENTRIES

POINTS = np.random.default_rng(1).normal(size=(500, 2))


def test_a_step_cannot_be_changed():
    step = next(core.kmeans(POINTS, 3))
    for name in "centroids", "labels", "cluster_weights":
        with pytest.raises(ValueError, match="read-only"):
            getattr(step, name)[0] = 0
    with pytest.raises(AttributeError):
        step.phase = "done"


def test_without_truth_there_is_no_ci_and_no_success():
    done = core.random_swap(POINTS, 3, swaps=20, seed=1).finish()
    assert (done.ci, done.successful, done.trials) == (None, None, 20)


def test_a_finished_run_yields_nothing_more_and_keeps_its_result():
    run = core.kmeans(POINTS, 3)
    assert run.finish() is run.finish()
    assert list(run) == []


def test_an_interrupted_run_never_passes_for_finished(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Solution, "rejections", interrupt)
    run = core.random_swap(POINTS, 3)
    with pytest.raises(KeyboardInterrupt):
        run.finish()
    with pytest.raises(RuntimeError, match="interrupted"):
        run.finish()


def test_kmeans_plus_plus_yields_a_step_per_seed():
    steps = list(core.kmeans(POINTS, 4, init="k-means++"))[:5]
    assert [(step.phase, len(step.centroids)) for step in steps] == [*(("seed", j + 1) for j in range(4)), ("init", 4)]


@pytest.mark.parametrize("algorithm", [core.kmeans, core.guided_swap])
def test_the_thread_count_changes_no_bit(algorithm):
    points = np.random.default_rng(1).normal(size=(100_000, 2))
    alone = [algorithm(points, 20, seed=seed).finish() for seed in (5, 3, 8)]
    for threads in 1, 2, 4:
        together = core.run_many(algorithm, points, 20, seeds=(5, 3, 8), threads=threads)
        for a, b in zip(alone, together, strict=True):
            assert a.centroids.tobytes() == b.centroids.tobytes()
            assert a.labels.tobytes() == b.labels.tobytes()
            assert a.sse == b.sse


@pytest.mark.parametrize("d", [2, 12])
def test_steps_hold_nothing_per_point(d):
    points = np.random.default_rng(1).normal(size=(20_000, d))
    list(core.random_swap(points, 5, swaps=1))
    run = core.random_swap(points, 5, swaps=20)
    tracemalloc.start()
    steps = [step for step in run if step.sse]
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held / len(steps) < len(points) / 4


@pytest.mark.parametrize("name", ["s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance", "birch1", "birch2", "dim032"])
def test_swaps_reach_the_lowest_known_error(real, name):
    data = real(name)
    algorithms = [core.guided_swap]
    if data.k < 100:
        algorithms.append(core.random_swap)
    for algorithm in algorithms:
        done = algorithm(data.points, data.k, seed=1, truth=data.centroids).finish()
        assert done.ci == 0
        assert done.sse == pytest.approx(ENTRIES[name].best_sse, rel=5e-4)


@pytest.mark.parametrize(("name", "mean_ci"), [("s1", 1.9), ("s4", 0.9), ("a3", 6.7), ("unbalance", 3.9)])
def test_kmeans_fails_as_often_as_published(real, name, mean_ci):
    data = real(name)
    runs = core.run_many(core.kmeans, data.points, data.k, seeds=range(300), truth=data.centroids)
    assert np.mean([done.ci for done in runs]) == pytest.approx(mean_ci, abs=0.25)


def test_kernels_return_only_numbers_so_that_ctrl_c_cannot_crash_them():
    for points in POINTS, np.tile(POINTS, 4):
        assert core.guided_swap(points, 3, truth=points[:3]).finish().ci is not None
    kernels = [
        item for item in gc.get_objects() if issubclass(type(item), Dispatcher) and item.targetoptions.get("nogil")
    ]
    returned = {str(signature.return_type) for kernel in kernels for signature in kernel.nopython_signatures}
    assert len(kernels) > 10
    assert [name for name in returned if "array" in name] == []
