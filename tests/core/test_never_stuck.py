"""Tuned swap on the kind of small, heavy-tailed table on which chosen swaps alone get stuck."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

from randomswap import core
from randomswap.core.engine import Engine, Solution
from randomswap.core.engine.operations.far_swaps import FarSwaps


def excesses(points, k, effort="fast"):
    errors = np.array([core.tuned_swap(points, k, seed=seed, effort=effort).finish().sse for seed in range(10)])
    return errors / KMeans(k, n_init=30, random_state=0).fit(points).inertia_ - 1


@pytest.mark.parametrize("d", [2, 6])
def test_heavy_tails_leave_no_run_far_above_thirty_starts_of_kmeans(d):
    points = np.random.RandomState(d).lognormal(size=(900, d))
    assert max(excesses(points, k).max() for k in (2, 3, 5)) < 0.01
    assert max(excesses(points, k, "quick").max() for k in (2, 3, 5)) > 0.01


@pytest.mark.parametrize(("name", "k"), [("hawks", 3), ("wholesale", 2)])
def test_real_tables_do_not_trap_it(name, k, user_file):
    table = pd.read_csv(user_file(f"{name}.csv", "tables")).select_dtypes("number")
    points = table.loc[:, table.isna().mean() < 0.1].dropna().to_numpy()
    assert excesses(points, k).max() < 0.01
    assert excesses((points - points.mean(axis=0)) / points.std(axis=0), k).max() < 0.01


def test_large_data_get_no_random_swaps():
    points = np.random.RandomState(0).normal(size=(3000, 2))
    fast, quick = (core.tuned_swap(points, 20, seed=1, effort=effort).finish() for effort in ("fast", "quick"))
    assert (fast.trials, fast.sse) == (quick.trials, quick.sse)


def test_a_swap_lands_on_a_point_by_its_weighted_error():
    points = np.array([[0.0], [1.0], [2.0], [10.0], [50.0]])
    engine = Engine(points, np.array([1.0, 4.0, 3.0, 1.0, 0.0]))
    swaps = FarSwaps(1, Solution(engine, points[[0, 3]]), 4000).swaps(1, 4000)
    landings, counts = np.unique(engine.points_at(swaps[:, 1]), return_counts=True)
    assert landings.tolist() == [1, 2] and counts[0] / 4000 == pytest.approx(4 / 16, abs=0.03)
    assert swaps[:4, 0].tolist() == [1, 0, 1, 0]
