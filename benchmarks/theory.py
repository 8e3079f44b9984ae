"""The published figures of the theory, beside those of the experiments on the same sets."""

from collections.abc import Iterator
from typing import Any

from randomswap.explorer import experiments
from randomswap.explorer.experiments.sheet import Sheet
from randomswap.explorer.experiments.theory.failure import by_run, expected
from randomswap.explorer.experiments.theory.iterations import at_equal_time
from randomswap.explorer.runs.notation import percent, plain

from .report import table

SETS = ["s1", "s2", "s3", "s4", "dim032"]
SETS_TITLE = "s1 to s4, dim032"
PUBLISHED_ALPHAS = {
    ("s1", "s2", "s3", "s4"): "4.1 to 4.8",
    ("unbalance",): "2.3",
    ("dim032",): "1.1",
    ("birch1", "birch2"): "5.8; 3.1",
    ("bridge",): "5.4",
}

Row = tuple[str, str, str, str]  # the figure, the sets, the published values and ours


def _sheet(frame: Any) -> Sheet:
    return Sheet(frame.to_dict("records"))


def _neighbourhood_sizes() -> Iterator[Row]:
    for names, alphas in PUBLISHED_ALPHAS.items():
        ours = [f"{experiments.calculator(name).alpha[0]:.1f}" for name in names]
        yield "α", ", ".join(names), alphas, "; ".join(ours)


def _good_swaps() -> Row:
    means: Any = [experiments.good_swap(name, runs=50).mean(numeric_only=True) for name in SETS]
    predicted = [percent(mean.predicted) for mean in means]
    observed = [percent(mean.successful / mean.trials) for mean in means]
    return "Chance of a good swap at CI = 1", SETS_TITLE, "; ".join(predicted), "; ".join(observed)


def _trials_needed() -> Row:
    sheets = [by_run(_sheet(experiments.failure(name, runs=500))) for name in SETS]
    predicted = [plain(expected(runs)) for runs in sheets]
    observed = [plain(runs.trials.mean()) for runs in sheets]
    return "Mean trials to CI = 0", SETS_TITLE, "; ".join(predicted), "; ".join(observed)


def _distances() -> Row:
    names = "s1", "birch1", "bridge"
    estimated = []
    counted = []
    for name in names:
        costs: Any = experiments.cost(name, runs=5)
        active = costs[(costs.method == "activity detection") & (costs.phase == "k-means")]
        estimated.append(plain(active["estimated"].mean()))
        counted.append(plain(active["counted"].mean()))
    figure = "Distances of two k-means iterations with activity detection, 4αN"
    return figure, ", ".join(names), "; ".join(estimated), "; ".join(counted)


def _best_iterations() -> Row:
    names = "bridge", "birch2"
    ours = []
    for name in names:
        sheet = _sheet(experiments.iterations(name, runs=5, trials=2000))
        _, excess = at_equal_time(sheet)  # by the number of iterations
        best = min(excess, key=excess.__getitem__)
        ours.append(f"{best} (two: +{(1 + excess[2]) / (1 + excess[best]) - 1:.1%})")
    return "Best k-means iterations per trial, at equal time", ", ".join(names), "2", "; ".join(ours)


def _kmeans_from_random_points() -> Row:
    names = "s1", "s4", "a3", "unbalance"
    ours = []
    for name in names:
        starts: Any = experiments.starts(name, runs=200, trials=1)
        ends = starts[(starts.start == "random") & (starts["round"] == 300)]
        ours.append(f"{ends.ci.mean():.1f}")
    return "Mean CI of k-means from random points", ", ".join(names), "1.9; 0.9; 6.7; 3.9", "; ".join(ours)


def _long_runs() -> Iterator[Row]:
    bridge_k = 256
    pairs: Any = experiments.plateaus("bridge", runs=4, trials=100_000).query("trials == 100_000")
    gaps = abs(pairs.mse_a - pairs.mse_b) / pairs.mse_a
    yield "Largest gap in MSE between long runs", "bridge", "under 0.3%", percent(gaps.max())
    yield "CI between them, as a share of k", "bridge", "about 9%", f"{pairs.ci.mean() / bridge_k:.0%}"


def published() -> str:
    """Tabulate each published figure beside what its experiment gives."""
    rows = [
        *_neighbourhood_sizes(),
        _good_swaps(),
        _trials_needed(),
        _distances(),
        _best_iterations(),
        _kmeans_from_random_points(),
        *_long_runs(),
    ]
    return table("Figure | Sets | Published | Ours", rows)
