"""A class's entries against each other: each in a process of its own, with a time limit for every run."""

import math
import multiprocessing
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ... import core
from ...core.engine import Solution
from ...datasets import Dataset
from ..algorithms import ALGORITHMS
from ..algorithms.plugins import load
from ..runs.long_work import complete
from ..runs.source import Source
from ..runs.warm_up import warm_up
from .theory.figure import wilson
from .timing import measure

STARTING = 180.0  # seconds for a process to import and compile, before any entry's code runs
ALL = "all"  # in place of a data set


class Entrant(NamedTuple):
    name: str
    file: Path | None = None  # of one that is not built in

    @property
    def title(self) -> str:
        return ": ".join(filter(None, [self.file and str(self.file), self.name]))


class Score(NamedTuple):
    ci: int
    mse: float
    seconds: float
    k: int


class Failed(Exception):
    pass


def _serve(pipe: Any, entrant: Entrant, sources: list[Source], seeds: range) -> None:
    """It is told no truth, and answers with centroids, which are scored outside."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # an entry's prints would get into a printed table
    try:
        for source in sources:
            list(warm_up([core.random_swap if entrant.file else ALGORITHMS[entrant.name].function], source.d))
        pipe.send(None)
        pipe.send(load(entrant.file) if entrant.file else [])
        for source, seed in ((source, seed) for source in sources for seed in seeds):
            result = complete(measure(source, entrant.name, seed, None, math.inf))
            pipe.send((result.centroids.tolist(), result.seconds))
    except ValueError as error:
        pipe.send(str(error))


def _answers(entrant: Entrant, sources: list[Source], seeds: range, limit: float) -> Iterator[Any]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    blind = [Source(Dataset(points=one.data.points, weights=one.data.weights, k=one.data.k)) for one in sources]
    (process := context.Process(target=_serve, args=(theirs, entrant, blind, seeds), daemon=True)).start()
    theirs.close()
    try:
        for patience in STARTING, max(limit, 30), *[limit] * (len(sources) * len(seeds)):  # an import can be slow
            if not ours.poll(patience):
                raise Failed(f"it took more than {patience:g} s")
            if isinstance(answer := ours.recv(), str):
                raise Failed(answer)
            yield from [answer] * (answer is not None)
    except (EOFError, BrokenPipeError):  # on Windows, `poll` raises the second
        raise Failed("its process ended without an answer") from None
    finally:
        process.kill()
        process.join()


def names_in(file: Path, limit: float) -> list[str]:
    return [*_answers(Entrant("", file), [], range(0), limit)][0]


def scores(entrant: Entrant, sources: list[Source], seeds: range, limit: float) -> Iterator[Score | str]:
    """For each set and seed in turn. A failure, which comes as its cause, ends only that set."""
    while sources:
        done = 0
        answers = _answers(entrant, sources, seeds, limit)
        try:
            next(answers)
            for done, (centroids, seconds) in enumerate(answers, 1):
                source = sources[(done - 1) // len(seeds)]
                yield _score(source, np.array(centroids), seconds)
            return
        except Failed as failure:
            yield from [str(failure)] * (len(seeds) - done % len(seeds))
            sources = sources[done // len(seeds) + 1 :]


def _score(source: Source, centroids: np.ndarray, seconds: float) -> Score:
    truth: Any = source.data.centroids
    mse = source.engine.nmse(Solution(source.engine, centroids).error)
    return Score(core.centroid_index(centroids, truth), mse, seconds, len(centroids))


def ranking(
    results: dict[str, list[list[Score | str]]], sources: list[Source], names: list[str]
) -> list[dict[str, Any]]:
    """Rows for all sets together, if there are several, and then for each. `results` are by title, set and seed."""
    finished = [
        [one for runs in results.values() for one in runs[i] if isinstance(one, Score)] for i in range(len(names))
    ]
    lowest = [
        min((one.mse for one in found if one.k == source.data.k), default=0.0) or 1.0
        for found, source in zip(finished, sources)
    ]
    groups = {ALL: range(len(names))} if names[1:] else {}
    rows = []
    for data, picked in (groups | {name: [i] for i, name in enumerate(names)}).items():
        own = [
            {"data": data, "rank": 0, "entry": title} | _summary([runs[i] for i in picked], [lowest[i] for i in picked])
            for title, runs in results.items()
        ]
        own.sort(
            key=lambda row: (
                bool(row["problem"]),
                row.get("ci", 0),
                round(row.get("mse_above_best", 0), 4),
                row.get("seconds", 0),
            )
        )
        rows += [row | {"rank": "" if row["problem"] else rank} for rank, row in enumerate(own, 1)]
    return rows


def _summary(runs: list[list[Score | str]], lowest: list[float]) -> dict[str, Any]:
    """Means over the seeds, and their 95% intervals by the bootstrap."""
    if causes := [one for own in runs for one in own if isinstance(one, str)]:
        return {"problem": causes[0]}
    ci, mse, seconds, k = np.array(runs, float).transpose(2, 0, 1)  # each by set and seed
    draws = np.random.default_rng(0).integers(ci.shape[1], size=(2000, ci.shape[1]))
    row: dict[str, Any] = {"runs": ci.size, "k": k.mean()}
    columns = {"ci": ci, "mse_above_best": mse / np.array(lowest)[:, None] - 1} | ({} if runs[1:] else {"mse": mse})
    for name, values in (columns | {"seconds": seconds}).items():
        low, high = np.percentile(values.mean(axis=0)[draws].mean(axis=1), [2.5, 97.5])
        row |= {name: values.mean(), f"{name}_low": low, f"{name}_high": high}
    low, high = wilson((ci == 0).sum(), ci.size)
    return row | {"success": (ci == 0).mean(), "success_low": float(low), "success_high": float(high), "problem": ""}
