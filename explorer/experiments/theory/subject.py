"""What an experiment works on: its data, its seeds, and the stuck solutions that it starts from."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from .... import core
from ....core import validation
from ....core.arrays import Floats
from ....core.engine.backend import COMPILED
from ....core.engine.operations.draws import branch, uniforms
from ....datasets import Dataset
from ....datasets.readers.data_frames import is_frame
from ...runs.loading import given, named
from ...runs.long_work import Work, finished
from ...runs.source import Source
from ...runs.stand_in import with_truth
from ...runs.true_neighbours import measure_alpha
from ...runs.warm_up import warm_up

Data = Any  # a name of the catalogue, a path, a Dataset, a DataFrame or points
BROWSER_SLOWDOWN = 40  # roughly how many times longer a trial takes in a browser
DEFAULT_SET_SIZE = 150_000  # its points × dimensions × clusters
ATTEMPTS_TO_GET_STUCK = 59


def subject(data: Data, k: int | None) -> Work[Source]:
    """Load the data of an experiment, with true centroids that a run can reach.

    Args:
        data: A name of the catalogue, a path, a `Source`, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters, or None for that of the data.

    Returns:
        The data. If they have no true centroids at this k, guided swap's best solution stands in for them.

    Raises:
        ValueError: If the data cannot be read, or k is below 2 or too large for them.
    """
    source = _as_source(data)
    k = validation.cluster_count("k", source.data.k if k is None else k, source.engine)
    if k < 2:
        raise ValueError("k must be at least 2, or there is nothing to swap")
    if k != source.data.k:
        source = Source(replace(source.data, centroids=None, labels=None, k=k), title=source.title)
    yield from warm_up([core.random_swap], source.d)  # or the first job would be timed with the compiler
    return (yield from with_truth(source, k))


def _as_source(data: Data) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, str | os.PathLike):
        return named(data)
    return given(data)


def subjects(data: Data, k: int | None) -> Work[list[Source]]:
    """Like `subject`, for one set or a list of them. Each gets a title of its own, since results go by title."""
    sets = data if _is_list_of_sets(data) else [data]
    sources = []
    for each_set in sets:
        source = yield from subject(each_set, k)
        sources.append(source)
    if len({source.title for source in sources}) < len(sources):
        return [source.changed(title=f"{source.title} ({i})") for i, source in enumerate(sources, 1)]
    return sources


def _is_list_of_sets(data: Data) -> bool:
    """Tell a list of data sets from a list of points."""
    if not isinstance(data, list | tuple) or not data:
        return False
    return all(isinstance(item, str | os.PathLike | Source | Dataset) or is_frame(item) for item in data)


def caveats(sources: list[Source]) -> Work[str]:
    """Say what CI means on these data, where that is not plain. Each sentence begins with a space."""
    about_stand_in = ""
    for source in sources:
        if source.stand_in:
            about_stand_in = " With no true clusters at this k, guided swap's best solution stands in for them."
            continue
        truth: Any = source.data.centroids
        best = yield from finished(core.guided_swap(source.engine, len(truth), init=truth, seed=1, truth=truth))
        if best.ci:
            misleading = f" On {source.title} a low MSE misses the true clusters: guided swap ends at CI = {best.ci}."
            return misleading + about_stand_in
    return about_stand_in


def k_of(source: Source) -> int:
    """Return the number of clusters, which is always known once the data have been through `subject`."""
    return source.data.k or 1


def data_columns(source: Source) -> Work[dict[str, Any]]:
    """Return the columns that say what was measured: `data`, `k` and `alpha`."""
    alpha = yield from measure_alpha(source)
    return {"data": source.title, "k": k_of(source), "alpha": alpha}


def run_seeds(source: Source, seed: int, runs: int | None, usual: int, least: int = 3) -> range:
    """Return the seed of each run, counting up from `seed`.

    Without `runs`, there are `usual` runs on the default set, and fewer on larger data, down to `least`. No clock has
    a say in that, so a table is the same on every machine.
    """
    if runs is None:
        slowdown = 1 if COMPILED else BROWSER_SLOWDOWN
        size = source.n * source.d * k_of(source)
        share = min(DEFAULT_SET_SIZE / size, 1) ** 0.8
        runs = max(round(usual / slowdown * share), least)
    first = validation.integer("seed", seed, 0, 2**62)
    return range(first, first + validation.integer("runs", runs, 1))


def stuck(source: Source, ci: int, seed: int) -> Work[Floats | None]:
    """Find a solution at which k-means is stuck with this CI, by moving so many true centroids to random points.

    Returns:
        The centroids, shape (k, d), or None if no attempt ends with this CI.
    """
    engine = source.engine
    k = k_of(source)
    for attempt in range(1, ATTEMPTS_TO_GET_STUCK + 1):
        draws = uniforms(branch(seed, attempt), k + ci)
        moved = np.argsort(draws[:k])[:ci]
        places = engine.weighty[(draws[k:] * len(engine.weighty)).astype(int)]
        start = np.array(source.data.centroids)
        start[moved] = engine.points_at(places)
        end = yield from finished(core.kmeans(engine, k, init=start, truth=source.data.centroids))
        if end.ci == ci:
            return end.centroids.copy()
    return None
