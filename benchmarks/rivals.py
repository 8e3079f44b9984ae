"""Random Swap and guided swap beside scikit-learn and bkmeans, on the same data."""

from collections.abc import Callable
from statistics import geometric_mean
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

from .report import OUR_COLOUR, THEIR_COLOUR, plots, table, times
from .sets import SOLVED, unseen
from .timing import compile_kernels, timed, timed_run

TRIALS = 5000


def their_trial(data: Dataset, kept: Floats, count: int) -> float:
    """Return the median seconds of `count` trials of Random Swap from the kept centroids, done with `KMeans`."""
    random = np.random.default_rng(0)
    seconds = []
    for _ in range(count):
        swapped = kept.copy()
        swapped[random.integers(len(kept))] = random.choice(data.points)
        model: Any = KMeans(len(kept), init=swapped, n_init=1, max_iter=2, tol=0)  # pyright: ignore[reportArgumentType]
        seconds.append(timed(model.fit, data.points)[0])
    return float(np.median(seconds))


def trials() -> str:
    """Time one trial of Random Swap, beside the same trial done with scikit-learn."""
    cases = [(name, datasets.load(name)) for name in ("s1", "a3", "birch1", "bridge")]
    cases += [(f"unseen, {kind}", unseen(kind)) for kind in ("round", "uneven", "heavy-tailed", "uniform")]
    cases += [(f"unseen, {d}-D", unseen("round", d, n=20_000, k=50)) for d in (3, 8, 64)]
    cases += [("uniform, 64-D", unseen("uniform", d=64, n=5000, k=50))]
    rows = []
    pairs = {}
    for name, data in cases:
        compile_kernels(core.random_swap, data)
        runs = []
        for seed in range(3):  # in turns, so that a busy spell of the machine hits both
            seconds, done = timed_run(core.random_swap, data, seed=seed, swaps=TRIALS)
            runs.append((seconds / TRIALS, their_trial(data, done.centroids, 25)))
        ours, theirs = np.median(runs, axis=0)
        pairs[name] = ours, theirs
        shape = f"{len(data.points):,} × {data.points.shape[1]}, k = {data.k}"
        rows.append([name, shape, duration(ours), duration(theirs), times(theirs / ours)])
    _plot_pairs("trials", pairs, "Random Swap", "scikit-learn", "seconds per trial")
    return table("Set | Size | Ours | scikit-learn | Faster by", rows)


def timed_bkmeans(data: Dataset, seed: int) -> tuple[float, Any]:
    """Fit breathing k-means, and return the seconds that it took and the model."""
    model: Any = BKMeans(n_clusters=data.k, random_state=seed)
    seconds = timed(model.fit, data.points)[0]
    return seconds, model


def bkmeans_results(data: Dataset, seeds: range) -> Floats:
    """Return the seconds and the SSE of bkmeans for each seed, shape (seeds, 2)."""
    runs = (timed_bkmeans(data, seed) for seed in seeds)
    return np.array([(seconds, model.inertia_) for seconds, model in runs])


def our_results(algorithm: Callable[..., core.Run], data: Dataset, seeds: range, **options: Any) -> Floats:
    """Return the seconds and the SSE of one of our algorithms for each seed, shape (seeds, 2)."""
    runs = (timed_run(algorithm, data, seed=seed, **options) for seed in seeds)
    return np.array([(seconds, done.sse) for seconds, done in runs])


def guided() -> str:
    """Compare guided swap with bkmeans: the time of a run, and how often it finds every cluster."""
    rows = []
    pairs = {}
    for name in SOLVED:
        data = datasets.load(name)
        truth = data.centroids
        assert truth is not None
        compile_kernels(core.guided_swap, data)
        our_runs = [timed_run(core.guided_swap, data, seed=seed) for seed in range(100)]
        their_runs = [timed_bkmeans(data, seed) for seed in range(5)]
        we_solved = sum(core.centroid_index(done.centroids, truth) == 0 for _, done in our_runs)
        they_solved = sum(core.centroid_index(model.cluster_centers_, truth) == 0 for _, model in their_runs)
        ours = float(np.median([seconds for seconds, _ in our_runs]))
        theirs = float(np.median([seconds for seconds, _ in their_runs]))
        pairs[name] = ours, theirs
        rows.append(
            [name, duration(ours), f"{we_solved} of 100", duration(theirs), f"{they_solved} of 5", times(theirs / ours)]
        )
    _plot_pairs("guided", pairs, "guided swap", "bkmeans", "seconds per run")
    mean = geometric_mean(theirs / ours for ours, theirs in pairs.values())
    text = table("Set | Guided swap | CI = 0 | bkmeans | CI = 0 | Faster by", rows)
    return f"{text}\n\nGeometric mean: {times(mean)} faster."


def descent(data: Dataset, seed: int, goal: float, limit: float) -> Floats:
    """Run guided swap until its SSE reaches the goal, or for `limit` seconds.

    Returns:
        The seconds and the SSE of each solution that it accepted, shape (solutions, 2).
    """
    began = perf_counter()
    path = []
    sse = np.inf
    run = core.guided_swap(data.points, data.k or 0, seed=seed, patience=10**6)
    while sse > goal and perf_counter() < began + limit:
        step = Stepper(run).advance()
        if isinstance(step, core.Step) and step.phase == "accept":
            seconds = perf_counter() - began
            sse = step.sse
            path.append((seconds, sse))
    return np.array(path)


def _seconds_to_reach(goal: float, path: Floats) -> float:
    seconds, sse = path[-1]
    return seconds if sse <= goal else np.inf


def codebooks() -> str:
    """Time how soon guided swap reaches the SSE of bkmeans, on sets that have no true clusters."""
    rows = []
    with plots("codebooks", 2) as panels:
        for panel, name in zip(panels, ("europe", "bridge")):
            data = datasets.load(name)
            compile_kernels(core.guided_swap, data)
            their_results = bkmeans_results(data, range(5))
            theirs, goal = np.median(their_results, axis=0)
            paths = [descent(data, seed, goal, limit=theirs) for seed in range(9)]
            ours = float(np.median([_seconds_to_reach(goal, path) for path in paths]))
            usual_seconds, usual_sse = np.median(our_results(core.guided_swap, data, range(9)), axis=0)
            usual = f"{duration(usual_seconds)}, SSE {usual_sse / goal - 1:+.1%}"
            rows.append([name, duration(theirs), duration(ours), times(theirs / ours), usual])
            _plot_descents(panel, name, paths, their_results, goal)
    return table("Set | bkmeans | Guided swap, to the same SSE | Sooner by | With the default patience", rows)


def _plot_descents(panel: Any, title: str, paths: list[Floats], their_results: Floats, goal: float) -> None:
    def percent_above_goal(results: Floats) -> Floats:
        return 100 * (results[:, 1] / goal - 1)

    for i, path in enumerate(paths):
        label = "guided swap" if i == 0 else None
        panel.plot(path[:, 0], percent_above_goal(path), color=OUR_COLOUR, lw=1, label=label)
    panel.plot(their_results[:, 0], percent_above_goal(their_results), "s", color=THEIR_COLOUR, label="bkmeans")
    panel.axhline(0, color=THEIR_COLOUR, lw=0.8, ls="--")
    panel.set(title=title, xscale="log", xlabel="seconds", ylabel="SSE above bkmeans, %", ylim=(-0.7, 5))


def _plot_pairs(file: str, pairs: dict[str, tuple[float, float]], our_label: str, their_label: str, unit: str) -> None:
    """Plot our time and theirs for each set, as two marks joined by a line."""
    names = list(pairs)
    ours, theirs = np.array(list(pairs.values())).T
    with plots(file, height=3.6) as [panel]:
        panel.hlines(names, ours, theirs, color="#d3d8e0")
        panel.plot(ours, names, "o", color=OUR_COLOUR, label=our_label)
        panel.plot(theirs, names, "s", color=THEIR_COLOUR, label=their_label)
        panel.set(xscale="log", xlabel=unit)
        panel.invert_yaxis()
