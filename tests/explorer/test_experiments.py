import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import joblib
import msgspec
import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from randomswap import core, datasets
from randomswap.core.engine import Solution
from randomswap.explorer import cli, experiments
from randomswap.explorer.experiments import jobs
from randomswap.explorer.experiments.intervals import against, wilson
from randomswap.explorer.experiments.sheet import Sheet
from randomswap.explorer.experiments.theory import EXPERIMENTS, failure, scaling
from randomswap.explorer.experiments.theory.figure import AxisScale, Figure
from randomswap.explorer.experiments.theory.subject import caveats, stuck, subject
from randomswap.explorer.runs.long_work import complete
from randomswap.explorer.runs.notation import percent

BLOBS = datasets.load("blobs")
RANDOM = np.random.default_rng(0)


def small(name, data="blobs", k=None, function=None):
    entry = EXPERIMENTS[name]
    return (function or getattr(experiments, name))(
        data, k, **{o: v for o, v in {"runs": 2, "trials": 60}.items() if o in entry.options}
    )


def untimed(table):
    return table.drop(columns="seconds", errors="ignore")


def swapped(seed, swaps, **options):
    return core.random_swap(BLOBS.points, 15, seed=seed, swaps=swaps, truth=BLOBS.centroids, **options)


@pytest.fixture
def command(monkeypatch, capsysbinary):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["randomswap", "experiment", *map(str, arguments)])
        cli.main()
        return capsysbinary.readouterr().out

    return run


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_table_is_the_same_on_one_thread_on_three_and_in_slices(name):
    with joblib.parallel_config(backend="sequential"):
        alone = small(name)
    with joblib.parallel_config(n_jobs=3):
        pd.testing.assert_frame_equal(untimed(small(name)), untimed(alone))
    pd.testing.assert_frame_equal(
        untimed(complete(small(name, function=EXPERIMENTS[name].function)).frame()), untimed(alone)
    )


@pytest.mark.parametrize("name", EXPERIMENTS)
@pytest.mark.parametrize(
    ("data", "k"), [("dozen", None), ("weighted", None), (RANDOM.integers(0, 3, (99, 2)), 5), (np.eye(3), 3)]
)
def test_awkward_data_give_a_report_with_no_number_missing(name, data, k):
    table = complete(small(name, data, k, EXPERIMENTS[name].function))
    if len(table):
        sentence, figures = EXPERIMENTS[name].module.report(table)
        assert sentence.endswith(".") and "nan" not in sentence
        json.dumps(msgspec.to_builtins([figure.content() for figure in figures], enc_hook=float), allow_nan=False)
    else:
        assert name in ("good_swap", "scaling")


def test_failure_counts_the_trials_of_the_librarys_runs():
    runs = failure.by_run(complete(failure.failure(seed=5, runs=4)))
    assert dict(zip(runs.seed, runs.trials)) == {
        seed: next(step.trials for step in swapped(seed, 999) if step.phase == "accept" and not step.ci)
        for seed in range(5, 9)
    }
    assert runs.ci.tolist() == [next(swapped(seed, 0)).ci for seed in range(5, 9)]


def test_good_swap_counts_what_single_trials_give():
    source = complete(subject("blobs", None))
    kept = complete(stuck(source, 1, 1))
    verdicts = [
        core.try_swap(BLOBS.points, kept, index, source.engine.points_at(place), truth=BLOBS.centroids).finish()
        for index, place in Solution(source.engine, kept).random_swaps(1, 1, 200).tolist()
    ]
    row = experiments.good_swap(runs=1, trials=200).iloc[0]
    assert core.centroid_index(kept, BLOBS.centroids) == 1
    assert row.successful == sum(step.successful for step in verdicts) > 0
    assert row.accepted == sum(step.accepted for step in verdicts)


def test_checkpoints_are_the_ends_of_shorter_runs():
    for row in experiments.iterations(runs=1, trials=80).iloc[::9].itertuples():
        assert row.mse == swapped(1, row.trials, iterations=row.iterations).finish().nmse
    for row in experiments.starts(runs=1).query("algorithm == 'k-means'").iloc[::7].itertuples():
        assert row.mse == core.kmeans(BLOBS.points, 15, seed=1, init=row.start, max_iterations=row.round).finish().nmse


@pytest.mark.parametrize(("data", "n", "k"), [("blobs", 5000, 15), ("weighted", 1524, 3), ("separated-32", 1024, 16)])
def test_the_three_methods_make_the_same_trials(data, n, k):
    table = experiments.cost(data, runs=1).set_index(["method", "phase"])
    assert table.mse.to_numpy() == pytest.approx(table.mse.iloc[0], rel=1e-9)
    assert table.counted["activity detection", "k-means"] <= table.counted["full search", "k-means"] == 2 * k * n


def test_scaling_varies_one_thing_at_a_time():
    kinds = small("scaling").groupby("factor")[["n", "k", "w"]].nunique()
    assert kinds.T.to_dict("list") == {"alpha": [1, 1, 1], "k": [1, 6, 1], "n": [5, 1, 1], "w": [1, 1, 4]}
    x = np.array([1.0, 3, 8])
    assert scaling.slope(x, 5 * x**2)[0] == pytest.approx(2)


def test_the_neighbourhood_table_gives_alpha():
    table = experiments.neighbourhood()
    assert 1 + 2 * (table.verdict == "neighbours").sum() / 15 == experiments.calculator().alpha[0]
    row = table[table.verdict == "apart"].iloc[0]
    assert row.reach < row.gap == pytest.approx(np.linalg.norm(BLOBS.points[row.point_a] - BLOBS.points[row.point_b]))


def test_intervals_verdicts_and_a_floor_that_says_so():
    assert wilson(10, 100) == pytest.approx((0.0552, 0.1744), abs=1e-4)
    assert [against(1.9, 2.1, theory).partition(" by ")[2] for theory in (2.05, 2.4, 0.5)] == [
        "",
        "14% to 26%",
        "a factor of 3.8 to 4.2",
    ]
    assert against(0, 1, 8) == "which is too high by a factor of 8 or more"
    figure = Figure("", "", y=AxisScale(True, percent, floor=0.005))
    figure.dots("", [1, 2], [0, 1])
    assert figure.content().axes["y"]["labels"][0] == "≤0.5%"


def test_jobs_without_an_end_stop_when_another_fails():
    def job(fails):
        while not fails:
            yield
        raise InterruptedError

    with joblib.parallel_config(n_jobs=3), pytest.raises(InterruptedError):
        jobs.at_full_speed(jobs.rows_of([partial(job, fails) for fails in (True, False, False)]))


def test_lent_threads_give_the_results_in_order():
    def job(number):
        yield from range(20_000 * (number % 3))
        return [number]

    with ThreadPoolExecutor(3) as pool:
        token = jobs.helpers.set((3, pool.map))
        assert complete(jobs.rows_of([partial(job, number) for number in range(200)])) == list(range(200))
        jobs.helpers.reset(token)


def test_a_dask_cluster_gives_the_table_that_threads_give(command):
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        done = cluster.scheduler.task_prefixes
        for arguments in ["failure", "--data", "blobs", "weighted", "--runs", 9], ["plateaus", "-k", 9, "--runs", 3]:
            assert command(*arguments, "--scheduler", cluster.scheduler_address) == command(*arguments)
        assert sum(prefix.state_counts["memory"] for prefix in done.values()) > 10


def test_the_command_takes_a_file_whose_name_stays_text(command, tmp_path):
    path = tmp_path / "=1+1.txt"
    np.savetxt(path, BLOBS.points[:400])
    table = pd.read_csv(io.BytesIO(command("calculator", "--data", path, "-k", 10, "--alpha", 5, "--risk", 0.2)))
    assert table.iloc[0][["data", "needed"]].tolist() == ["'=1+1.txt", 6]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cost", "--risk", 0.1], "no option --risk"),
        (["cost", "--data", "s1", "s2"], "takes one"),
        (["cost", "--data", "blobz"], "try blobs"),
        (["cost", "--runs", 0], "runs must be"),
        (["cost", "-k", 1], "k must be at least 2"),
    ],
)
def test_the_command_names_what_is_wrong(command, capsysbinary, arguments, cause):
    with pytest.raises(SystemExit):
        command(*arguments)
    assert cause in capsysbinary.readouterr().err.decode()


def caveats_of(data, k):
    return complete(caveats([complete(subject(data, k))]))


def test_a_report_says_when_the_ci_is_not_what_it_seems():
    assert caveats_of("blobs", None) == ""
    assert "stands in" in caveats_of("blobs", 8)
    truth = np.outer(np.arange(4), (0, 9))
    stripes = np.random.default_rng(1).normal(size=(400, 2)) * (100, 1) + np.tile(truth, (100, 1))
    assert "misses the true clusters" in caveats_of(datasets.Dataset(points=stripes, centroids=truth), None)
    assert "cannot tell" in against(-20, 120, 8)


def test_several_sets_of_one_name_stay_apart():
    frames = [pd.DataFrame(datasets.load("blobs", n=n, k=3).points) for n in (50, 90)]
    assert experiments.failure(frames, 3, runs=2).data.unique().tolist() == ["Your data (1)", "Your data (2)"]


def test_theory_that_fits_only_the_mean_of_unlike_solutions_is_not_borne_out():
    def verdict(successes):
        row = {"k": 8, "alpha": 1.75, "trials": 1000, "predicted": 0.048}
        return EXPERIMENTS["good_swap"].report(Sheet(row | {"successful": n} for n in successes), "").sentence

    assert "bears out" in verdict([44, 48, 52] * 10)
    assert "fits only their mean: it is too high for 20 of them and too low for 10" in verdict([17, 17, 110] * 10)


@pytest.mark.parametrize(
    ("excesses", "spread", "words"),
    [
        ([0.30, 0.10, 0.11, 0.2, 0.2], 0.02, "from 10% above the lowest, with 2 per trial, to 30%, with 1. No setting"),
        ([0.10, 0.20, 0.30, 0.3, 0.3], 0.02, "The papers' two is at 20%, and so not the best here"),
        ([0.10, 0.11, 0.10, 0.1, 0.1], 0.05, "these runs show no best setting"),
    ],
)
def test_the_verdict_on_iterations_is_read_off_the_curves(excesses, spread, words):
    rows = []
    for setting, excess in enumerate(excesses, 1):
        for seed, offset in enumerate([-spread, spread] * 3):
            for trials, mse in (1, 1 + excess + offset), (10, 1 + excess + offset), (11, 1):
                run = {"data": "A", "iterations": setting, "seed": seed}
                rows.append(run | {"trials": trials, "seconds": trials / 100, "mse": mse})
    assert words in EXPERIMENTS["iterations"].report(Sheet(rows), "").sentence
