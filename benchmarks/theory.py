"""The published figures of the theory, beside those of the experiments on the same sets."""

from collections.abc import Iterator
from typing import Any

from randomswap.explorer import experiments
from randomswap.explorer.experiments.sheet import Sheet
from randomswap.explorer.experiments.theory.failure import by_run, expected
from randomswap.explorer.experiments.theory.iterations import at_equal_time
from randomswap.explorer.runs.notation import percent, plain

from .report import table

S_SETS = ["s1", "s2", "s3", "s4"]
ALPHAS = {
    "s1 s2 s3 s4": "4.1 to 4.8",
    "unbalance": "2.3",
    "dim032": "1.1",
    "birch1 birch2": "5.8; 3.1",
    "bridge": "5.4",
}


def _rows() -> Iterator[tuple[str | list[str], ...]]:
    for names, slides in ALPHAS.items():
        yield (
            "α",
            names.replace(" ", ", "),
            slides,
            [f"{experiments.calculator(name).alpha[0]:.1f}" for name in names.split()],
        )
    sets = [*S_SETS, "dim032"]
    listed = "s1 to s4, dim032"
    swaps: Any = [experiments.good_swap(name, runs=50).mean(numeric_only=True) for name in sets]
    shares = [percent(mean.successful / mean.trials) for mean in swaps]
    yield "Chance of a good swap at CI = 1", listed, [percent(mean.predicted) for mean in swaps], shares
    runs = [by_run(_sheet(experiments.failure(name, runs=500))) for name in sets]
    yield "Mean trials to CI = 0", listed, [plain(expected(r)) for r in runs], [plain(r.trials.mean()) for r in runs]
    costs: Any = [experiments.cost(name, runs=5) for name in ("s1", "birch1", "bridge")]
    active = [one[(one.method == "activity detection") & (one.phase == "k-means")] for one in costs]
    distances = ([plain(one[column].mean()) for one in active] for column in ("estimated", "counted"))
    yield "Distances of two k-means iterations with activity detection, 4αN", "s1, birch1, bridge", *distances
    best = [
        at_equal_time(_sheet(experiments.iterations(name, runs=5, trials=2000)))[1] for name in ("bridge", "birch2")
    ]
    found = [f"{min(one, key=one.__getitem__)} (two: +{one[2] / min(one.values()) - 1:.1%})" for one in best]
    yield "Best k-means iterations per trial, at equal time", "bridge, birch2", "2", found
    starts: Any = [experiments.starts(name, runs=200, trials=1) for name in ("s1", "s4", "a3", "unbalance")]
    ends = [f"{one[(one.start == 'random') & (one['round'] == 300)].ci.mean():.1f}" for one in starts]
    yield "Mean CI of k-means from random points", "s1, s4, a3, unbalance", "1.9; 0.9; 6.7; 3.9", ends
    pairs: Any = experiments.plateaus("bridge", runs=4, trials=100_000).query("trials == 100_000")
    gap = percent((abs(pairs.mse_a - pairs.mse_b) / pairs.mse_a).max())
    yield "Largest gap in MSE between long runs", "bridge", "under 0.3%", gap
    yield "CI between them, as a share of k", "bridge", "about 9%", f"{pairs.ci.mean() / 256:.0%}"


def published() -> str:
    rows = [[cell if isinstance(cell, str) else "; ".join(cell) for cell in row] for row in _rows()]
    return table("Figure | Sets | Published | Ours", rows)


def _sheet(frame: Any) -> Sheet:
    return Sheet(frame.to_dict("records"))
