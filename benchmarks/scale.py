"""Big data, threads, memory, compilation and interruption."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import tracemalloc
from collections.abc import Callable
from time import perf_counter

import numpy as np

from randomswap import core, datasets
from randomswap.explorer.runs.notation import duration
from randomswap.explorer.runs.recording import Recording

from .report import table, timed, times
from .rivals import TRIALS, finished, unseen, warm

PEAK = """
import numpy as np
from randomswap import core, datasets
peak = lambda: 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
BIG = """
random = np.random.default_rng(0)
core.random_swap(random.random((99, 2)), 3, swaps=9).finish().labels
before, points = peak(), random.normal(0, 0.015, (10_000_000, 2))
points.reshape(100, -1, 2)[:] += random.random((100, 1, 2))
core.random_swap(points, 100, swaps=1000, seed=0).finish().labels
print((peak() - before) / points.nbytes, peak() / points.nbytes)
"""
COMPILE = """
import time
began = time.perf_counter()
from randomswap import core, datasets
data = datasets.load("{name}")
for algorithm in core.kmeans, core.random_swap, core.guided_swap:
    algorithm(data.points, data.k, truth=data.centroids).finish().labels
print(time.perf_counter() - began)
"""


def fresh(code: str, **environment: str) -> list[float]:
    """The numbers that a new process prints."""
    return [
        float(word)
        for word in subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment).split()
    ]


def growth() -> list[str]:
    small, large = sets = [unseen("round", n=n, k=100) for n in (100_000, 1_000_000)]
    warm(core.random_swap, small)
    a, b = np.median(
        [[finished(core.random_swap, data, seed=seed)[0] / TRIALS for data in sets] for seed in range(3)], 0
    )
    name = f"A trial at {len(small.points):,} and at {len(large.points):,} points, k = 100"
    return [name, f"{duration(a)} and {duration(b)}: {times(b / a)}"]


def memory() -> list[str]:
    added, whole = fresh(PEAK + BIG)
    result = f"{times(added)} the points, themselves included; {times(whole)} with Python and numba"
    return ["Peak memory, 10 million 2-D points, k = 100", result]


def threads(algorithm: Callable[..., core.Run], name: str, runs: int) -> list[str]:
    data = datasets.load(name)

    def seconds(count: int) -> float:
        return timed(core.run_many, algorithm, data.points, data.k or 0, seeds=range(runs), threads=count)[0]

    warm(algorithm, data)
    gain = float(np.median([seconds(1) / seconds(2) for _ in range(5)]))
    measure = f"Two threads against one: {runs} runs of `{algorithm.__name__}` on {name}"
    return [measure, f"{gain:.2f}×"]


def recording() -> list[str]:
    data = datasets.load("s2")
    sizes = []
    for swaps in 10_000, 100_000:
        kept = Recording(core.random_swap(data.points, 15, seed=1, swaps=swaps, truth=data.centroids))
        tracemalloc.start()
        while not kept.complete:
            kept.extend()
        sizes.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    each = (sizes[1] - sizes[0]) / 90_000
    result = f"{sizes[1] / 1e6:.1f} MB; {each:.0f} bytes for each further trial"
    return ["A recording of 100,000 trials on s2", result]


def compilation(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as cache:
        [first], [later] = (fresh(COMPILE.format(name=name), NUMBA_CACHE_DIR=cache) for _ in range(2))
    result = f"{duration(first)} the first time ever, {duration(later)} from then on"
    return [f"Import and run k-means and both swaps on {name}", result]


def interruption() -> list[str]:
    data = datasets.load("million")
    lags = []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background begins by ignoring it
    for delay in np.linspace(0.05, 1, 10):
        run = core.random_swap(data.points, 100, swaps=10**7)
        threading.Timer(delay, signal.raise_signal, [signal.SIGINT]).start()
        began = perf_counter()
        try:
            run.finish()
        except KeyboardInterrupt:
            lags.append(perf_counter() - began - delay)
    return ["Ctrl-C in `finish()`, a million points, worst of 10", duration(max(lags))]


def measure() -> str:
    many = [(core.random_swap, "s1", 16), (core.random_swap, "birch1", 4)]
    many += [(core.guided_swap, "birch1", 40), (core.guided_swap, "s1", 400)]
    rows = [growth(), memory(), *(threads(*case) for case in many), recording()]
    rows += [compilation("blobs"), compilation("separated-32"), interruption()]
    return table("Measure | Result", rows)
