"""All the algorithms beside each other, and agglomerative beside SciPy."""

import numpy as np
from scipy.cluster import hierarchy

from randomswap import core, datasets
from randomswap.explorer.algorithms import ALGORITHMS
from randomswap.explorer.experiments.timing import Summary, measure
from randomswap.explorer.runs.loading import from_catalogue
from randomswap.explorer.runs.long_work import complete
from randomswap.explorer.runs.notation import duration
from randomswap.explorer.runs.warm_up import warm_up

from .report import table, timed, times
from .rivals import SOLVED, finished, unseen, warm
from .scale import PEAK, fresh

BIRCH = """
import time
data = datasets.load("birch1")
core.agglomerative(data.points[:99], 3).finish()
began = time.perf_counter()
core.agglomerative(data.points, 100).finish().labels
print(time.perf_counter() - began, peak())
"""


def ward() -> str:
    rows = []
    for name, data in ("s1", datasets.load("s1")), ("5,000 points of 16-D noise", unseen("uniform", 16, 5000, 15)):
        warm(core.agglomerative, data)
        pairs = [(finished(core.agglomerative, data)[0], timed(hierarchy.ward, data.points)[0]) for _ in range(5)]
        ours, theirs = np.median(pairs, axis=0)
        rows.append([name, duration(ours), duration(theirs), times(theirs / ours)])
    seconds, peak = fresh(PEAK + BIRCH)
    ours = f"{duration(seconds)}, {peak / 1e6:.0f} MB for the whole process"
    return table("Set | Ours | SciPy | Faster by", [*rows, ["birch1", ours, "", ""]])


def compare() -> str:
    rows = []
    for name in (*SOLVED, "dim032", "bridge"):
        source = from_catalogue(name)
        list(warm_up([entry.function for entry in ALGORITHMS.values()], source.d))
        seeds = range(1, 4 if (k := source.data.k or 0) >= 100 else 11)
        found = [Summary.of([complete(measure(source, algorithm, seed)) for seed in seeds]) for algorithm in ALGORITHMS]
        _, reference = source.reference(k) or ("", min(summary.nmse for summary in found))
        rows.append([name, *(_cell(summary, reference) for summary in found)])
    return table(" | ".join(["Set", *(entry.title for entry in ALGORITHMS.values())]), rows)


def _cell(summary: Summary, reference: float) -> str:
    excess = f"{round(summary.nmse / reference - 1, 3) + 0.0:+.1%}"
    solved = [] if summary.success is None else [f"{summary.success:.0%}"]
    return "<br>".join([duration(summary.seconds), excess, *solved])
