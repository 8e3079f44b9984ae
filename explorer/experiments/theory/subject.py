"""The data of an experiment, and the pieces of work that several experiments share."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .... import core
from ....core import Phase, Run, Step, validation
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ....core.engine.backend import COMPILED
from ....core.engine.operations.draws import branch, uniforms
from ....core.run.driver import Stepper, context_of
from ....datasets import Dataset
from ....datasets.readers.data_frames import is_frame
from ...runs.loading import given, named
from ...runs.long_work import Work, finished, now
from ...runs.source import Source
from ...runs.stand_in import with_truth
from ...runs.true_neighbours import measure_alpha
from ...runs.warm_up import warm_up
from ..jobs import Rows

Data = Any  # a name of the catalogue, a path, a Dataset, a DataFrame or points
SLOWER = 40  # times, roughly, is a trial in a browser


def subject(data: Data, k: int | None) -> Work[Source]:
    """With centroids that a run can reach: the true ones, or at another k than theirs, guided swap's best."""
    if not isinstance(data, Source):
        data = named(data) if isinstance(data, str | os.PathLike) else given(data)
    k = validation.cluster_count("k", data.data.k if k is None else k, data.engine)
    if k < 2:
        raise ValueError("k must be at least 2, or there is nothing to swap")
    if k != data.data.k:
        data = Source(replace(data.data, centroids=None, labels=None, k=k), title=data.title)
    yield from warm_up([core.random_swap], data.d)  # or the first job would be timed with the compiler
    return (yield from with_truth(data, k))


def subjects(data: Data, k: int | None) -> Work[list[Source]]:
    several = isinstance(data, list | tuple) and data and all(_is_a_set(one) for one in data)
    sources = []
    for one in data if several else [data]:
        sources.append((yield from subject(one, k)))
    if len({source.title for source in sources}) < len(sources):  # results go by title
        return [source.changed(title=f"{source.title} ({i})") for i, source in enumerate(sources, 1)]
    return sources


def _is_a_set(data: Data) -> bool:
    return isinstance(data, str | os.PathLike | Source | Dataset) or is_frame(data)


def caveats(sources: list[Source]) -> Work[str]:
    """What CI means on these data, where that is not plain."""
    said = ""
    for source in sources:
        if source.stand_in:
            said = " With no true clusters at this k, guided swap's best solution stands in for them."
        elif ci := (yield from _best(source)).ci:
            return f" On {source.title} a low MSE misses the true clusters: guided swap ends at CI = {ci}." + said
    return said


def _best(source: Source) -> Work[Step]:
    truth: Any = source.data.centroids
    return finished(core.guided_swap(source.engine, len(truth), init=truth, seed=1, truth=truth))


def size(source: Source) -> int:
    return source.data.k or 1


def seeds(source: Source, seed: int, runs: int | None, usual: int, least: int = 3) -> range:
    """Run r has seed + r. Larger data than the default set get fewer runs than `usual`, by no clock."""
    if runs is None:
        runs = max(
            round(usual / (1 if COMPILED else SLOWER) * min(150_000 / (source.n * source.d * size(source)), 1) ** 0.8),
            least,
        )
    return range(first := validation.integer("seed", seed, 0, 2**62), first + validation.integer("runs", runs, 1))


def facts(source: Source) -> Work[dict[str, Any]]:
    """The columns that say what was measured."""
    return {"data": source.title, "k": size(source), "alpha": (yield from measure_alpha(source))}


def stuck(source: Source, ci: int, seed: int) -> Work[Floats | None]:
    """Where k-means ends with this CI once so many true centroids are moved to random points, if it ever does."""
    engine = source.engine
    k = size(source)
    for attempt in range(1, 60):
        draws = uniforms(branch(seed, attempt), k + ci)
        start = np.array(source.data.centroids)
        places = engine.weighty[(draws[k:] * len(engine.weighty)).astype(int)]
        start[np.argsort(draws[:k])[:ci]] = engine.points_at(places)
        end = yield from finished(core.kmeans(engine, k, init=start, truth=source.data.centroids))
        if end.ci == ci:
            return end.centroids.copy()
    return None


def descent(
    source: Source, seed: int, init: Any = "random", choose: Choose | None = None
) -> Work[tuple[list[tuple[int, int]], float]]:
    """Random Swap until CI = 0 or a limit: (trial, CI) at its start, at each new low and at its end; and its time."""
    limit = min(1000 + 20 * size(source) ** 2, 5000 if source.stand_in else 100_000)
    run = core.random_swap(
        source.engine, size(source), seed=seed, truth=source.data.centroids, swaps=limit, init=init, choose=choose
    )
    stepper = Stepper(run)
    lows = list[tuple[int, int]]()
    seconds = 0.0
    while not lows or lows[-1][1]:
        began = now()
        step = stepper.advance()
        seconds += now() - began
        if step is None:
            return [*lows, (run.finish().trials, lows[-1][1])], seconds
        if isinstance(step, Step) and step.phase in (Phase.INIT, Phase.ACCEPT):
            lows += [(step.trials, step.ci or 0)] * (not lows or (step.ci or 0) < lows[-1][1])
        yield
    return lows, seconds


def ladder(last: int) -> list[int]:
    """0, and some thirty whole numbers up to `last` that are even on a logarithmic scale."""
    return [0, *np.unique(np.geomspace(1, last, 32).round().astype(int)).tolist()]


def trace(run: Run, rounds: Iterable[int]) -> Work[Rows]:
    """The kept solution after each of these rounds, and the processor time until then."""
    stepper = Stepper(run)
    kept = list[Step]()
    clock = {0: 0.0}
    seconds = 0.0
    while True:
        began = now()
        step = stepper.advance()
        clock[stepper.context.round] = seconds = seconds + now() - began
        if step is None:
            break
        if isinstance(step, Step) and step.phase in (Phase.INIT, Phase.ACCEPT if step.trials else Phase.ASSIGN):
            kept.append(step)
        yield
    rows = []
    for round in rounds:
        step = next(step for step in reversed(kept) if context_of(step).round <= round)
        seconds = float(np.interp(round, list(clock), list(clock.values())))  # the engine runs trials in batches
        yield rows.append({"round": round, "seconds": seconds, "mse": step.nmse, "ci": step.ci})
    return rows
