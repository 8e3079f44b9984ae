"""The analysis and its solver on real tables, beside what an analyst would otherwise run."""

import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import StandardScaler

from randomswap import core, datasets, explorer
from randomswap.core.arrays import Floats
from randomswap.explorer.runs.notation import duration

from .report import table, timed, times
from .scale import PEAK, fresh

WITHOUT_CLASSES = ("USArrests", "creditcard", "marketing_campaign", "titanic", "wholesale")
MCLUST = """
suppressMessages(library(mclust))
set.seed(1)
cat(Mclust(read.csv(commandArgs(TRUE)[1], header = FALSE), verbose = FALSE)$classification)
"""
GROWTH = """
import time
from benchmarks.tables import customers
from randomswap import explorer
explorer.cluster(customers(300)).kind
frame = customers({rows})
before, began = peak(), time.perf_counter()
explorer.cluster(frame).kind
print(time.perf_counter() - began, peak() - before)
"""


def _paths() -> list[Path]:
    return sorted((Path(os.environ["RANDOMSWAP_DATA"]).parent / "tables").glob("*.csv"))


def _answer(path: Path) -> tuple[Any, str]:
    with warnings.catch_warnings(action="ignore"):
        result = explorer.cluster(path)
    return result, result.kind


def _kmeans(k: int, seed: int) -> Any:
    return KMeans(k, random_state=seed).set_params(n_init=10)


def _sweep(points: Floats) -> np.ndarray:
    solutions = [_kmeans(k, 1).fit_predict(points) for k in range(2, 13)]
    return max(solutions, key=lambda labels: silhouette_score(points, labels))


def _mclust(points: Floats) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        np.savetxt(path, points[:, points.std(axis=0) > 0], delimiter=",")
        output = subprocess.run(["Rscript", "-e", MCLUST, path], capture_output=True, check=True).stdout
    return np.array(output.split(), int)


def agreement() -> str:
    """The ARI against the known classes, with k unknown."""
    _answer(_paths()[0])
    rows, scores = [], []
    for path in _paths():
        if path.stem in WITHOUT_CLASSES:
            continue
        seconds, (result, kind) = timed(_answer, path)
        frame = pd.read_csv(path)[result.labels.notna().to_numpy()]
        points = StandardScaler().fit_transform(SimpleImputer().fit_transform(frame[result.centroids.columns]))
        rivals = [_sweep(points), _mclust(points)]
        scores.append([adjusted_rand_score(frame["class"], labels) for labels in (result.labels.dropna(), *rivals)])
        ks = [result.k, *(len(np.unique(labels)) for labels in rivals)]
        cells = [f"{score:.2f} ({k})" for score, k in zip(scores[-1], ks)]
        rows.append([path.stem, f"{len(frame):,}", len(set(frame["class"])), *cells, kind, duration(seconds)])
    rows.append(["**Mean**", "", "", *(f"**{mean:.2f}**" for mean in np.mean(scores, axis=0)), "", ""])
    return table("Table | Rows | Classes | Ours | scikit-learn | mclust | Our verdict | Our time", rows)


def _problems() -> Iterator[tuple[Floats, int]]:
    for path in _paths():
        for standardise in False, True:
            with warnings.catch_warnings(action="ignore"):
                points = datasets.read(path, standardise=standardise).points
            yield from ((points, k) for k in (2, 3, 4, 6, 8, 10))


def _solve(name: str, points: Floats, k: int, seed: int) -> float:
    if name == "KMeans":
        return float(_kmeans(k, seed).fit(points).inertia_)
    return core.tuned_swap(points, k, seed=seed, effort=name).finish().sse


def stuck() -> str:
    """How far each run ends above the lowest SSE that any has reached."""
    titles = {"fast": "`tuned_swap`", "quick": '`effort="quick"`', "KMeans": "`KMeans(n_init=10)`"}
    for d in 2, 8:
        _solve("fast", np.random.RandomState(0).normal(size=(200, d)), 3, 0)
    runs = []
    for points, k in _problems():
        found = np.array([[timed(_solve, name, points, k, seed) for seed in range(5)] for name in titles])
        long = core.random_swap(points, k, seed=1, init="greedy", swaps=1000).finish()
        lowest = min(found[..., 1].min(), core.hartigan(points, k, init=long.centroids).finish().sse)
        runs.append([found[..., 0], found[..., 1] / lowest - 1])
    seconds, excesses = np.transpose(runs, (1, 2, 0, 3))
    rows = [
        [
            title,
            f"{np.mean(own > 0.01):.1%}",
            f"{own.max():.1%}",
            f"{own.mean():.2%}",
            times(time.sum() / seconds[-1].sum()),
        ]
        for title, own, time in zip(titles.values(), excesses, seconds)
    ]
    slower = np.mean(seconds[0].sum(axis=1) > seconds[-1].sum(axis=1))
    text = table("Solver | Runs over 1% above | The worst | The mean | Time, against `KMeans`", rows)
    return f"{text}\n\n`tuned_swap` takes longer than `KMeans` on {slower:.0%} of the {len(runs)} problems."


def customers(rows: int) -> pd.DataFrame:
    """Five groups in ten columns, of which one has a long tail and one has gaps."""
    random = np.random.default_rng(0)
    centres = 3 * random.standard_normal((5, 10))
    values = random.standard_normal((rows, 10))
    for part in np.array_split(values, 1 + rows // 10_000):
        part += centres[random.integers(5, size=len(part))]
    values[:, 0] = np.exp(values[:, 0] / 2)
    values[random.random(rows) < 0.05, 1] = np.nan
    return pd.DataFrame(values, columns=[*"abcdefghij"], copy=False)


def growth() -> str:
    rows = []
    for size in 2000, 10_000, 100_000, 1_000_000:
        seconds, memory = map(float, fresh(PEAK + GROWTH.format(rows=size)))
        rows.append([f"{size:,}", duration(seconds), f"{memory / 1e6:,.0f} MB"])
    return table("Rows | Time | Extra memory", rows)
