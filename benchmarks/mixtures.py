"""Gaussian mixtures, beside scikit-learn's and mclust's."""

import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler

from randomswap import datasets
from randomswap.core.arrays import Floats
from randomswap.core.engine.operations.mixture_fit import FLOOR
from randomswap.core.estimators import SwapMixture
from randomswap.explorer.runs.notation import duration

from .report import table, times
from .sets import stretched, unseen
from .tables import WITHOUT_CLASSES, table_paths
from .timing import timed

TIE = 1e-3  # in log-likelihood per row, which is where GaussianMixture stops iterating
MCLUST = """
suppressMessages(library(mclust))
set.seed(1)
points <- read.csv(commandArgs(TRUE)[1], header = FALSE)
k <- as.integer(commandArgs(TRUE)[2])
seconds <- system.time(fit <- Mclust(points, k, "VVV", verbose = FALSE))[["elapsed"]]
cat(seconds, if (is.null(fit)) NaN else fit$loglik / nrow(points))
"""


class Fit(NamedTuple):
    """How long a fit took, and the mean log-likelihood that it reached."""

    seconds: float
    log_likelihood: float
    flat: int = 0  # directions, over all components, in which a variance is little more than its floor


def _problems() -> Iterator[tuple[str, Floats, int]]:
    for name in "s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance":
        data = datasets.load(name)
        yield name, data.points, cast(int, data.k)
    for d in 2, 8:
        yield f"stretched, {d}-D", stretched(d).points, 12
        yield f"unequal, {d}-D", unseen("uneven", d, n=5000, k=12).points, 12
    for path in table_paths():
        if path.stem not in WITHOUT_CLASSES:
            frame = pd.read_csv(path)
            numbers = frame.drop(columns="class").select_dtypes("number")
            varying = numbers.loc[:, numbers.nunique() > 1]
            yield path.stem, SimpleImputer().fit_transform(varying), frame["class"].dropna().unique().size


def _fit(model: SwapMixture | GaussianMixture, points: Floats) -> Fit:
    with warnings.catch_warnings(action="ignore"):
        seconds, _ = timed(model.fit, points)
    flat = np.count_nonzero(np.linalg.eigvalsh(np.asarray(model.covariances_)) < 2 * FLOOR)
    return Fit(seconds, float(model.score(points)), int(flat))


def _mclust(points: Floats, k: int) -> Fit:
    """Fit mclust's model with full covariances. The log-likelihood is NaN where it gives no result."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        np.savetxt(path, points, delimiter=",")
        output = subprocess.run(["Rscript", "-e", MCLUST, path, str(k)], capture_output=True, check=True).stdout
    seconds, log_likelihood = map(float, output.split())
    return Fit(seconds, log_likelihood)


def _cell(fit: Fit) -> str:
    if np.isnan(fit.log_likelihood):
        return "no result"
    flat = f" ({fit.flat} flat)" if fit.flat else ""
    return f"{fit.log_likelihood:.3f} in {duration(fit.seconds)}{flat}"


def _summary(name: str, pairs: list[tuple[Fit, Fit]]) -> str:
    pairs = [(ours, theirs) for ours, theirs in pairs if not np.isnan(theirs.log_likelihood)]
    no_lower = sum(ours.log_likelihood > theirs.log_likelihood - TIE for ours, theirs in pairs)
    speed = times(float(np.median([theirs.seconds / ours.seconds for ours, theirs in pairs])))
    return f"Beside {name}, ours is no lower on {no_lower} of {len(pairs)} sets, at a median of {speed} its speed."


def measure() -> str:
    """Tabulate each program's mean log-likelihood and time, with full covariances, on standardised columns."""
    rows = []
    beside_sklearn = []
    beside_mclust = []
    for name, unscaled, k in _problems():
        points = StandardScaler().fit_transform(unscaled)
        SwapMixture(k, random_state=1).fit(points)  # has the kernels compiled
        ours = _fit(SwapMixture(k, random_state=1), points)
        sklearn = _fit(GaussianMixture(k, n_init=10, random_state=1), points)
        mclust = _mclust(points, k)
        beside_sklearn.append((ours, sklearn))
        beside_mclust.append((ours, mclust))
        rows.append([name, f"{len(points):,} × {points.shape[1]}", k, _cell(ours), _cell(sklearn), _cell(mclust)])
    results = table("Data | Size | k | `SwapMixture` | `GaussianMixture(n_init=10)` | mclust", rows)
    return f"{results}\n\n{_summary('scikit-learn', beside_sklearn)}\n{_summary('mclust', beside_mclust)}"
