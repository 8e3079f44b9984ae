"""Big data, threads, memory, compilation and interruption."""

import signal
import tempfile
import threading
import tracemalloc
from collections.abc import Callable
from time import perf_counter

import numpy as np

from randomswap import core, datasets
from randomswap.explorer.runs.notation import duration
from randomswap.explorer.runs.recording import Recording

from .report import table, times
from .rivals import TRIALS
from .sets import unseen
from .timing import PEAK, compile_kernels, run_script, timed, timed_run

BIG = """
random = np.random.default_rng(0)
core.random_swap(random.random((99, 2)), 3, swaps=9).finish().labels
before = peak()
points = random.normal(0, 0.015, (10_000_000, 2))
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


def growth() -> list[str]:
    """Measure how much longer a trial takes on ten times the points."""
    small = unseen("round", n=100_000, k=100)
    large = unseen("round", n=1_000_000, k=100)
    compile_kernels(core.random_swap, small)
    pairs = []
    for seed in range(3):
        pairs.append([timed_run(core.random_swap, data, seed=seed)[0] / TRIALS for data in (small, large)])
    on_small, on_large = np.median(pairs, axis=0)
    name = f"A trial at {len(small.points):,} and at {len(large.points):,} points, k = 100"
    return [name, f"{duration(on_small)} and {duration(on_large)}: {times(on_large / on_small)}"]


def memory() -> list[str]:
    """Measure the peak memory of a large run, as a multiple of its points."""
    added, whole = run_script(PEAK + BIG)
    result = f"{times(added)} the points, themselves included; {times(whole)} with Python and numba"
    return ["Peak memory, 10 million 2-D points, k = 100", result]


def threads(algorithm: Callable[..., core.Run], name: str, runs: int) -> list[str]:
    """Measure how much sooner two threads finish many runs than one does."""
    data = datasets.load(name)

    def seconds(count: int) -> float:
        return timed(core.run_many, algorithm, data.points, data.k or 0, seeds=range(runs), threads=count)[0]

    compile_kernels(algorithm, data)
    gain = float(np.median([seconds(1) / seconds(2) for _ in range(5)]))
    measure = f"Two threads against one: {runs} runs of `{algorithm.__name__}` on {name}"
    return [measure, f"{gain:.2f}×"]


def recording() -> list[str]:
    """Measure the memory that the page needs to remember a long run."""
    data = datasets.load("s2")
    few, many = 10_000, 100_000
    sizes = {}
    for swaps in few, many:
        kept = Recording(core.random_swap(data.points, 15, seed=1, swaps=swaps, truth=data.centroids))
        tracemalloc.start()
        while not kept.complete:
            kept.extend()
        sizes[swaps] = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    per_trial = (sizes[many] - sizes[few]) / (many - few)
    result = f"{sizes[many] / 1e6:.1f} MB; {per_trial:.0f} bytes for each further trial"
    return ["A recording of 100,000 trials on s2", result]


def compilation(name: str) -> list[str]:
    """Time a short program with an empty cache of kernels, and again with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        script = COMPILE.format(name=name)
        [first] = run_script(script, NUMBA_CACHE_DIR=cache)
        [later] = run_script(script, NUMBA_CACHE_DIR=cache)
    result = f"{duration(first)} the first time ever, {duration(later)} from then on"
    return [f"Import and run k-means and both swaps on {name}", result]


def interruption() -> list[str]:
    """Measure how long a run goes on after Ctrl-C."""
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
    rows = [
        growth(),
        memory(),
        threads(core.random_swap, "s1", runs=16),
        threads(core.random_swap, "birch1", runs=4),
        threads(core.guided_swap, "birch1", runs=40),
        threads(core.guided_swap, "s1", runs=400),
        recording(),
        compilation("blobs"),
        compilation("separated-32"),
        interruption(),
    ]
    return table("Measure | Result", rows)
