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

from .report import table, times
from .timing import PEAK, run_script, timed

WITHOUT_CLASSES = ("USArrests", "creditcard", "marketing_campaign", "titanic", "wholesale")
# Two efforts of tuned swap, and their rival, each with its title.
SOLVERS = {"fast": "`tuned_swap`", "quick": '`effort="quick"`', "KMeans": "`KMeans(n_init=10)`"}
MCLUST = """
suppressMessages(library(mclust))
set.seed(1)
points <- read.csv(commandArgs(TRUE)[1], header = FALSE)
cat(Mclust(points, G = eval(parse(text = commandArgs(TRUE)[2])), verbose = FALSE)$classification)
"""
GROWTH = """
import time
from benchmarks.tables import customers
from randomswap import explorer
explorer.cluster(customers(300)).kind
frame = customers({rows})
before = peak()
began = time.perf_counter()
explorer.cluster(frame).kind
print(time.perf_counter() - began, peak() - before)
"""


def table_paths() -> list[Path]:
    """List the real tables, which lie beside the benchmark sets."""
    return sorted((Path(os.environ["RANDOMSWAP_DATA"]).parent / "tables").glob("*.csv"))


def _answer(path: Path, **options: Any) -> tuple[Any, str]:
    """Analyse a file. Its verdict is read here, so that the time of the call includes it."""
    with warnings.catch_warnings(action="ignore"):
        result = explorer.cluster(path, **options)
    return result, result.kind


def _kmeans(k: int, seed: int) -> Any:
    return KMeans(k, random_state=seed).set_params(n_init=10)


def _sweep(points: Floats) -> np.ndarray:
    """Return the labels of the `KMeans` solution with the best silhouette, for k from 2 to 12."""
    solutions = [_kmeans(k, 1).fit_predict(points) for k in range(2, 13)]
    return max(solutions, key=lambda labels: silhouette_score(points, labels))


def _mclust(points: Floats, ks: str = "1:9") -> np.ndarray:
    """Return the labels that R's mclust gives, which chooses among its shapes and these k by BIC."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        varies = points.std(axis=0) > 0
        np.savetxt(path, points[:, varies], delimiter=",")
        output = subprocess.run(["Rscript", "-e", MCLUST, path, ks], capture_output=True, check=True).stdout
    return np.array(output.split(), int)


def _for_rivals(path: Path, result: Any) -> tuple[pd.DataFrame, Floats]:
    """Return the rows that the analysis used, and its columns with their gaps filled and scaled."""
    frame = pd.read_csv(path).loc[result.labels.notna().to_numpy()]
    filled = SimpleImputer().fit_transform(frame[result.centroids.columns])
    return frame, StandardScaler().fit_transform(filled)


def agreement() -> str:
    """Tabulate each method's ARI against the known classes, with k unknown."""
    _answer(table_paths()[0])  # has the kernels compiled
    rows = []
    all_scores = []
    for path in table_paths():
        if path.stem in WITHOUT_CLASSES:
            continue
        seconds, (result, kind) = timed(_answer, path)
        frame, points = _for_rivals(path, result)
        as_round, _ = _answer(path, shape="round")
        rivals = [as_round.labels.dropna(), _sweep(points), _mclust(points)]
        scores = [adjusted_rand_score(frame["class"], labels) for labels in (result.labels.dropna(), *rivals)]
        all_scores.append(scores)
        ks = [result.k, *(len(np.unique(labels)) for labels in rivals)]
        cells = [f"{score:.2f} ({k})" for score, k in zip(scores, ks)]
        rows.append([path.stem, f"{len(frame):,}", len(set(frame["class"])), *cells, kind, duration(seconds)])
    means = [f"**{mean:.2f}**" for mean in np.mean(all_scores, axis=0)]
    rows.append(["**Mean**", "", "", *means, "", ""])
    return table("Table | Rows | Classes | Ours | Ours, round | scikit-learn | mclust | Our verdict | Our time", rows)


def at_true_k() -> str:
    """Tabulate each method's ARI against the known classes, when it is told their number."""
    rows = []
    all_scores = []
    for path in table_paths():
        if path.stem in WITHOUT_CLASSES:
            continue
        k = len(pd.read_csv(path)["class"].dropna().unique())
        result, _ = _answer(path, k=k)
        as_round, _ = _answer(path, k=k, shape="round")
        frame, points = _for_rivals(path, result)
        ours = [result.labels.dropna(), as_round.labels.dropna()]
        rivals = [_kmeans(k, 1).fit_predict(points), _mclust(points, str(k))]
        scores = [adjusted_rand_score(frame["class"], labels) for labels in ours + rivals]
        all_scores.append(scores)
        rows.append([path.stem, k, result.shape, *(f"{score:.2f}" for score in scores)])
    rows.append(["**Mean**", "", "", *(f"**{mean:.2f}**" for mean in np.mean(all_scores, axis=0))])
    return table("Table | k | Our shape | Ours | Ours, round | `KMeans(n_init=10)` | mclust", rows)


def _problems() -> Iterator[tuple[Floats, int]]:
    for path in table_paths():
        for standardise in False, True:
            with warnings.catch_warnings(action="ignore"):
                points = datasets.read(path, standardise=standardise).points
            for k in 2, 3, 4, 6, 8, 10:
                yield points, k


def _solve(name: str, points: Floats, k: int, seed: int) -> float:
    """Return the SSE that one of `SOLVERS` reaches."""
    if name == "KMeans":
        return float(_kmeans(k, seed).fit(points).inertia_)
    return core.tuned_swap(points, k, seed=seed, effort=name).finish().sse


def _run_solvers(points: Floats, k: int) -> tuple[Floats, Floats]:
    """Return each run's seconds, and its share above the lowest SSE known. Both have shape (solvers, seeds)."""
    runs = []
    for name in SOLVERS:
        runs.append([timed(_solve, name, points, k, seed) for seed in range(5)])
    seconds, errors = np.moveaxis(np.array(runs), -1, 0)
    long_run = core.random_swap(points, k, seed=1, init="greedy", swaps=1000).finish()
    polished = core.hartigan(points, k, init=long_run.centroids).finish()
    lowest = min(errors.min(), polished.sse)
    return seconds, errors / lowest - 1


def stuck() -> str:
    """Tabulate how far each solver's runs end above the lowest SSE that any has reached."""
    for d in 2, 8:  # has the kernels compiled
        _solve("fast", np.random.RandomState(0).normal(size=(200, d)), 3, 0)
    results = [_run_solvers(points, k) for points, k in _problems()]
    # Each solver has an array of shape (problems, seeds) in both.
    seconds = dict(zip(SOLVERS, np.stack([seconds for seconds, _ in results], axis=1)))
    excesses = dict(zip(SOLVERS, np.stack([excess for _, excess in results], axis=1)))
    rows = []
    for name, title in SOLVERS.items():
        excess = excesses[name]
        relative_time = times(seconds[name].sum() / seconds["KMeans"].sum())
        rows.append(
            [title, f"{np.mean(excess > 0.01):.1%}", f"{excess.max():.1%}", f"{excess.mean():.2%}", relative_time]
        )
    slower = np.mean(seconds["fast"].sum(axis=1) > seconds["KMeans"].sum(axis=1))
    text = table("Solver | Runs over 1% above | The worst | The mean | Time, against `KMeans`", rows)
    return f"{text}\n\n`tuned_swap` takes longer than `KMeans` on {slower:.0%} of the {len(results)} problems."


def customers(rows: int) -> pd.DataFrame:
    """Generate five groups in ten columns, of which one has a long tail and one has gaps."""
    random = np.random.default_rng(0)
    centres = 3 * random.standard_normal((5, 10))
    values = random.standard_normal((rows, 10))
    for part in np.array_split(values, 1 + rows // 10_000):
        part += centres[random.integers(5, size=len(part))]
    values[:, 0] = np.exp(values[:, 0] / 2)
    values[random.random(rows) < 0.05, 1] = np.nan
    return pd.DataFrame(values, columns=[*"abcdefghij"], copy=False)


def growth() -> str:
    """Tabulate the time and the memory of the whole analysis as a table grows."""
    rows = []
    for size in 2000, 10_000, 100_000, 1_000_000:
        seconds, memory = run_script(PEAK + GROWTH.format(rows=size))
        rows.append([f"{size:,}", duration(seconds), f"{memory / 1e6:,.0f} MB"])
    return table("Rows | Time | Extra memory", rows)
