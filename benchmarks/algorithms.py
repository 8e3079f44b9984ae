"""All the algorithms beside each other, and agglomerative beside SciPy."""

import numpy as np
from scipy.cluster import hierarchy

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS, usual_rivals
from randomswap.explorer.experiments.timing import Summary, measure
from randomswap.explorer.runs.loading import from_catalogue
from randomswap.explorer.runs.long_work import complete
from randomswap.explorer.runs.notation import duration
from randomswap.explorer.runs.source import Source
from randomswap.explorer.runs.warm_up import warm_up

from .report import table, times
from .sets import SOLVED, unseen
from .timing import PEAK, compile_kernels, run_script, timed, timed_run

BIRCH = """
import time
data = datasets.load("birch1")
core.agglomerative(data.points[:99], 3).finish()
began = time.perf_counter()
core.agglomerative(data.points, 100).finish().labels
print(time.perf_counter() - began, peak())
"""


def ward() -> str:
    """Time agglomerative clustering beside SciPy's Ward linkage."""
    sets = {"s1": datasets.load("s1"), "5,000 points of 16-D noise": unseen("uniform", d=16, n=5000, k=15)}
    rows = []
    for name, data in sets.items():
        compile_kernels(core.agglomerative, data)
        pairs = []
        for _ in range(5):
            our_seconds = timed_run(core.agglomerative, data)[0]
            their_seconds = timed(hierarchy.ward, data.points)[0]
            pairs.append((our_seconds, their_seconds))
        ours, theirs = np.median(pairs, axis=0)
        rows.append([name, duration(ours), duration(theirs), times(theirs / ours)])
    seconds, peak = run_script(PEAK + BIRCH)
    rows.append(["birch1", f"{duration(seconds)}, {peak / 1e6:.0f} MB for the whole process", "", ""])
    return table("Set | Ours | SciPy | Faster by", rows)


def compare() -> str:
    """Tabulate each algorithm's time, error and rate of success on each benchmark set."""
    rows = []
    for name in (*SOLVED, "dim032", "bridge"):
        source = from_catalogue(name)
        list(warm_up([ALGORITHMS[name].function for name in usual_rivals()], source.d))
        k = source.data.k or 0
        runs = 3 if k >= 100 else 10
        summaries = [_summarise(source, algorithm, runs) for algorithm in usual_rivals()]
        if known := source.reference(k):
            _, reference = known
        else:
            reference = min(summary.nmse for summary in summaries)
        rows.append([name, *(_cell(summary, reference) for summary in summaries)])
    titles = [ALGORITHMS[name].title for name in usual_rivals()]
    return table(" | ".join(["Set", *titles]), rows)


def _summarise(source: Source, algorithm: str, runs: int) -> Summary:
    return Summary.of([complete(measure(source, algorithm, seed)) for seed in range(1, runs + 1)])


def _cell(summary: Summary, reference: float) -> str:
    excess = round(summary.nmse / reference - 1, 3) + 0.0  # adding zero turns -0.0 into 0.0
    lines = [duration(summary.seconds), f"{excess:+.1%}"]
    if summary.success is not None:
        lines.append(f"{summary.success:.0%}")
    return "<br>".join(lines)
