"""Beside scikit-learn and bkmeans, on the same data."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from bkmeans import BKMeans
from sklearn.cluster import KMeans

from randomswap import core, datasets
from randomswap.core.arrays import Floats
from randomswap.core.run.driver import Stepper
from randomswap.datasets import Dataset
from randomswap.explorer.runs.notation import duration

from .report import OURS, THEIRS, plots, table, timed, times

TRIALS = 5000
SOLVED = ("s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance", "birch1", "birch2")


def unseen(kind: str, d: int = 2, n: int = 60_000, k: int = 70) -> Dataset:
    """Sets unlike those that the engine was tuned on."""
    random = np.random.default_rng(2026)
    centres = random.uniform(0, 1, (k, d))
    labels = random.integers(k, size=n)
    if kind == "uneven":
        labels = random.choice(k, n, p=random.dirichlet(np.full(k, 0.7)))
    noise = {
        "round": lambda: random.normal(0, 0.015, (n, d)),
        "uneven": lambda: random.normal(0, 1, (n, d)) * random.uniform(0.003, 0.04, (k, d))[labels],
        "heavy-tailed": lambda: 0.012 * random.standard_t(3, (n, d)),
        "uniform": lambda: random.uniform(0, 1, (n, d)) - centres[labels],
    }
    return Dataset(points=centres[labels] + noise[kind](), k=k)


def finished(algorithm: Callable[..., core.Run], data: Dataset, **options: Any) -> tuple[float, core.Step]:
    """The time of a whole call, once its kernels are compiled."""
    return timed(lambda: algorithm(data.points, data.k, **options).finish())


def warm(algorithm: Callable[..., core.Run], data: Dataset) -> None:
    algorithm(data.points[:500], 3, seed=0).finish()


def their_trial(data: Dataset, kept: Floats, count: int) -> float:
    random = np.random.default_rng(0)
    seconds = []
    for _ in range(count):
        swapped = kept.copy()
        swapped[random.integers(len(kept))] = random.choice(data.points)
        model: Any = KMeans(len(kept), init=swapped, n_init=1, max_iter=2, tol=0)  # pyright: ignore[reportArgumentType]
        seconds.append(timed(model.fit, data.points)[0])
    return float(np.median(seconds))


def trials() -> str:
    cases = [(name, datasets.load(name)) for name in ("s1", "a3", "birch1", "bridge")]
    cases += [(f"unseen, {kind}", unseen(kind)) for kind in ("round", "uneven", "heavy-tailed", "uniform")]
    cases += [(f"unseen, {d}-D", unseen("round", d, 20_000, 50)) for d in (3, 8, 64)]
    cases += [("uniform, 64-D", unseen("uniform", 64, 5000, 50))]
    rows, pairs = [], []
    for name, data in cases:
        warm(core.random_swap, data)
        runs = []
        for seed in range(3):  # in turns, so that a busy spell of the machine hits both
            seconds, done = finished(core.random_swap, data, seed=seed, swaps=TRIALS)
            runs.append((seconds / TRIALS, their_trial(data, done.centroids, 25)))
        pairs.append(pair := np.median(runs, axis=0))
        ratio = pair[1] / pair[0]
        shape = f"{len(data.points):,} × {data.points.shape[1]}, k = {data.k}"
        rows.append([name, shape, *map(duration, pair), times(ratio)])
    _dumbbells("trials", [name for name, *_ in cases], pairs, "Random Swap", "scikit-learn", "seconds per trial")
    return table("Set | Size | Ours | scikit-learn | Faster by", rows)


def breathe(data: Dataset, seed: int) -> tuple[float, Any]:
    model: Any = BKMeans(n_clusters=data.k, random_state=seed)
    return timed(model.fit, data.points)[0], model


def guided() -> str:
    rows = []
    pairs = []
    solved = []
    for name in SOLVED:
        data = datasets.load(name)
        assert data.centroids is not None
        warm(core.guided_swap, data)
        ours = [finished(core.guided_swap, data, seed=seed) for seed in range(100)]
        theirs = [breathe(data, seed) for seed in range(5)]
        solved.append(sum(core.centroid_index(done.centroids, data.centroids) == 0 for _, done in ours))
        right = sum(core.centroid_index(model.cluster_centers_, data.centroids) == 0 for _, model in theirs)
        pairs.append(pair := [float(np.median([seconds for seconds, _ in runs])) for runs in (ours, theirs)])
        rows.append(
            [
                name,
                duration(pair[0]),
                f"{solved[-1]} of 100",
                duration(pair[1]),
                f"{right} of 5",
                times(pair[1] / pair[0]),
            ]
        )
    mean = float(np.exp(np.mean([np.log(theirs / ours) for ours, theirs in pairs])))
    _dumbbells("guided", list(SOLVED), pairs, "guided swap", "bkmeans", "seconds per run")
    summary = f"Geometric mean: {times(mean)} faster."
    return table("Set | Guided swap | CI = 0 | bkmeans | CI = 0 | Faster by", rows) + f"\n\n{summary}"


def descent(data: Dataset, seed: int, goal: float, limit: float) -> Floats:
    """The time and SSE of each solution that an untiring guided swap keeps, until it reaches the goal."""
    began = perf_counter()
    path = [(0.0, np.inf)]
    run = core.guided_swap(data.points, data.k or 0, seed=seed, patience=10**6)
    while path[-1][1] > goal and perf_counter() < began + limit:
        if isinstance(step := Stepper(run).advance(), core.Step) and step.phase == "accept":
            path.append((perf_counter() - began, step.sse))
    return np.array(path[1:])


def codebooks() -> str:
    rows = []
    with plots("codebooks", 2) as panels:
        for panel, name in zip(panels, ("europe", "bridge")):
            data = datasets.load(name)
            warm(core.guided_swap, data)
            theirs = np.array(
                [(seconds, model.inertia_) for seconds, model in (breathe(data, seed) for seed in range(5))]
            )
            seconds, error = np.median(theirs, axis=0)
            paths = [descent(data, seed, error, seconds) for seed in range(9)]
            ours = float(np.median([path[-1, 0] if path[-1, 1] <= error else np.inf for path in paths]))
            usual = np.median(
                [(t, done.sse) for t, done in (finished(core.guided_swap, data, seed=s) for s in range(9))], 0
            )
            reached = [duration(ours), times(seconds / ours)]
            rows.append([name, duration(seconds), *reached, f"{duration(usual[0])}, SSE {usual[1] / error - 1:+.1%}"])
            for i, path in enumerate(paths):
                panel.plot(
                    path[:, 0], 100 * (path[:, 1] / error - 1), color=OURS, lw=1, label=None if i else "guided swap"
                )
            panel.plot(theirs[:, 0], 100 * (theirs[:, 1] / error - 1), "s", color=THEIRS, label="bkmeans")
            panel.axhline(0, color=THEIRS, lw=0.8, ls="--")
            panel.set(title=name, xscale="log", xlabel="seconds", ylabel="SSE above bkmeans, %", ylim=(-0.7, 5))
    return table("Set | bkmeans | Guided swap, to the same SSE | Sooner by | With the default patience", rows)


def _dumbbells(file: str, names: list[str], pairs: list[Any], ours: str, theirs: str, unit: str) -> None:
    with plots(file, height=3.6) as [panel]:
        fast, slow = np.array(pairs).T
        panel.hlines(names, fast, slow, color="#d3d8e0")
        panel.plot(fast, names, "o", color=OURS, label=ours)
        panel.plot(slow, names, "s", color=THEIRS, label=theirs)
        panel.set(xscale="log", xlabel=unit)
        panel.invert_yaxis()
