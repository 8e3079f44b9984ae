"""Arrays that are fitted by a sketch, beside MiniBatchKMeans, dask-ml and SuperKMeans."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

from randomswap import core
from randomswap.core.arrays import Floats
from randomswap.core.estimators import TunedSwap
from randomswap.core.sketch.passes import assigned
from randomswap.explorer.runs.notation import duration

from .report import table
from .solver import clouds
from .timing import timed

K = 100
RARE = 3  # of those clusters
SEEDS = range(3)
THREADS = 2
CHUNK_ROWS = 100_000
SHAPES = [(4_000_000, 2), (2_000_000, 32)]


def true_centres(d: int) -> Floats:
    """Place clusters of deviation 1 well apart, and the last few far from all the others."""
    random = np.random.default_rng(0)
    centres = 3 * random.standard_normal((K, d))
    if d == 2:
        centres = 8.0 * np.indices((10, 10)).reshape(2, -1).T + random.uniform(-1.5, 1.5, (K, 2))
    directions = np.sign(random.standard_normal((RARE, d)))
    centres[-RARE:] = centres.mean(axis=0) + centres.std() * directions * np.array([[6], [9], [12]])
    return centres


def cluster_sizes(n: int) -> np.ndarray:
    """Share n rows out. A rare cluster has one row in 20,000."""
    sizes = np.full(K, n // 20_000)
    sizes[:-RARE] = (n - sizes[-RARE:].sum()) // (K - RARE)
    sizes[0] += n - sizes.sum()
    return sizes


def _points(n: int, d: int, order: str) -> Floats:
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(K), cluster_sizes(n))
    if order == "shuffled":
        random.shuffle(labels)
    return true_centres(d)[labels] + random.standard_normal((n, d))


def _sse(points: Floats, centroids: Any) -> float:
    return float(assigned(points, np.asarray(centroids, float), THREADS).squares.sum())


def _by_chunks(model: Any, array: Any) -> Floats:
    for first in range(0, len(array), CHUNK_ROWS):
        model.partial_fit(array[first : first + CHUNK_ROWS])
    return model.cluster_centers_


def _dask_ml(array: Any, seed: int) -> Floats:
    from dask.array.core import from_array
    from dask_ml.cluster import KMeans

    rows_in_a_block: Any = {0: len(array) // 8, 1: -1}
    blocks = from_array(array, chunks=rows_in_a_block)
    with threadpool_limits(1):  # since Dask has a thread for each core
        model: Any = KMeans(K, random_state=seed, oversampling_factor=K, init_max_iter=3, max_iter=10).fit(blocks)
    return model.cluster_centers_


SOLVERS: dict[str, Callable[[Any, int], Any]] = {
    "`TunedSwap.fit`": lambda array, seed: TunedSwap(K, random_state=seed).fit(array).cluster_centers_,
    "`MiniBatchKMeans.fit`": lambda array, seed: MiniBatchKMeans(K, random_state=seed).fit(array).cluster_centers_,
    "Our `partial_fit`": lambda array, seed: _by_chunks(TunedSwap(K, random_state=seed), array),
    "Its `partial_fit`": lambda array, seed: _by_chunks(MiniBatchKMeans(K, random_state=seed), array),
    "dask-ml": _dask_ml,
}


def _cell(solve: Callable[[Any, int], Any], array: Any, lowest: float) -> str:
    seeds = SEEDS[:1] if solve is _dask_ml else SEEDS
    runs = [timed(solve, array, seed) for seed in seeds]
    seconds = float(np.median([seconds for seconds, _ in runs]))
    excess = max(_sse(array, centroids) for _, centroids in runs) / lowest - 1
    ci = max(core.centroid_index(centroids, true_centres(array.shape[1])) for _, centroids in runs)
    return f"{duration(seconds)}, {excess:+,.1%}, CI {ci}"


def _rare_clusters(folder: Path) -> str:
    rows = []
    for n, d in SHAPES:
        for order in "shuffled", "sorted":
            points = _points(n, d, order)
            seconds, whole = timed(lambda points=points: core.tuned_swap(points, K, seed=1).finish())
            np.save(folder / f"{d}-{order}.npy", points)
            array = np.load(folder / f"{d}-{order}.npy", mmap_mode="r")
            cells = [_cell(solve, array, whole.sse) for solve in SOLVERS.values()]
            rows.append([f"{n:,} × {d}, {order}", duration(seconds), *cells])
    return table(" | ".join(["Data", "In memory", *SOLVERS]), rows)


def _wide() -> str:
    from superkmeans import SuperKMeans

    points = clouds(200_000)
    solvers: dict[str, Callable[[int], Any]] = {
        "`core.tuned_swap`, with no sketch": lambda seed: core.tuned_swap(points, 256, seed=seed).finish().centroids,
        "`TunedSwap`": lambda seed: TunedSwap(256, random_state=seed).fit(points).cluster_centers_,
        '`effort="quick"`': lambda seed: TunedSwap(256, effort="quick", random_state=seed).fit(points).cluster_centers_,
        "SuperKMeans": lambda seed: SuperKMeans(256, 128, n_threads=THREADS, seed=seed).train(points),
    }
    rows = []
    lowest = 0.0
    for name, solve in solvers.items():
        runs = [timed(solve, seed) for seed in range(5)]
        error = float(np.mean([_sse(points, centroids) for _, centroids in runs]))
        lowest = lowest or error
        rows.append([name, duration(float(np.median([seconds for seconds, _ in runs]))), f"{error / lowest - 1:+.1%}"])
    return table("200,000 × 128, k = 256 | Time | SSE", rows)


def measure() -> str:
    """Tabulate each solver's time, its SSE against that of the solver in memory, and its CI."""
    for few in _points(200_000, 2, "sorted"), _points(200_000, 32, "sorted"), clouds(200_000):
        TunedSwap(3).fit(few)  # has the kernels compiled
    with threadpool_limits(THREADS), tempfile.TemporaryDirectory() as folder:
        return f"{_rare_clusters(Path(folder))}\n\n{_wide()}"
