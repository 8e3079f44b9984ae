"""A data set as the explorer uses it. Nothing in one changes, so visitors share it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from ... import core
from ...core import validation
from ...core.arrays import Floats, Ints
from ...core.engine import Engine
from ...core.evaluation import neighbours
from ...core.evaluation.choose_k import Ranking
from ...core.lazy import cached_property
from ...datasets import Dataset
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.tables.selection import dominant
from ..analysis.study import Study
from .projection import Projection, few
from .squares import Squares
from .work import Shared, Work, finished

OWN, DRAWING = "own", "drawing"  # the names of data that are not the catalogue's
SEPARATING = -1  # in place of a column to look through
USUAL_K, PICTURE_K = 8, 32  # a picture gains from every k, so the search for its clusters stops there
MAX_DRAWN = 20_000


class Reference(NamedTuple):
    name: str
    nmse: float


class Source(Study):
    stand_in = False  # whether the best known solution stands in for true centroids
    saved_as: str | None = None  # the saved run that these data came in

    def __init__(self, data: Dataset, name: str = OWN, title: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        self.name = name
        self.entry = ENTRIES.get(name)
        self.title = self.entry.title if self.entry else title
        self.options = options or {}
        self.image = origin_of(data) if isinstance(origin_of(data), ImagePoints) else None
        self._best: dict[int, core.Step] = {}
        self._projections = lru_cache(maxsize=4)(partial(Projection, data.points, data.columns))
        self._separating = lru_cache(maxsize=2)(partial(_separating, data))
        self.ranking = Shared(partial(_ranked, data))  # of the numbers of clusters
        self._ways: dict[str, Source] = {}

    @classmethod
    def own(cls, data: Dataset, title: str, name: str = OWN) -> Self:
        """With a k that the points can fill."""
        weighty = data.points[:100_000] if data.weights is None else data.points[data.weights > 0][:100_000]
        k = data.k or USUAL_K
        distinct = next(n for size in (4 * k, None) if (n := len(np.unique(weighty[:size], axis=0))) >= k or not size)
        return cls(replace(data, k=min(k, distinct)), name, title)

    @property
    def size(self) -> int:
        """The bytes that it holds, with its files and the engine's copies."""
        copies = 5 if self.prepared else 4
        return copies * self.data.points.nbytes + sum(len(file.content) for file in files_of(self.data))

    def projection(self, across: int | None = None, up: int | None = None, k: int = 1) -> Projection:
        """Through two of its columns, or so as to separate a good solution's k clusters, or else as usual."""
        if self.d > 2 and SEPARATING in (across, up):
            return self._separating(k)
        chosen = self.d > 2 and across is not None and up is not None and max(across, up) < self.d
        return self._projections((across, up) if chosen else None)

    def separating(self, labels: Ints) -> Projection:
        return Projection(self.data.points, self.data.columns, labels=labels[few(self.n)] if self.d > 2 else None)

    @property
    def scalable(self) -> bool:
        """Whether its columns may have unlike units."""
        return "standardise" in self.entry.options if self.entry else self.name == OWN and not self.image and self.d > 1

    @cached_property
    def imbalance(self) -> str:
        """A warning, if one column outweighs the rest in data that were not prepared."""
        if self.prepared or not self.scalable or self.pictures or (column := dominant(self.data)) is None:
            return ""
        return f"“{self.columns[column][:40]}” varies so much more than the other columns that it decides the clusters."

    @cached_property
    def pictures(self) -> Squares | None:
        """Where each row is one."""
        if self.image:
            return Squares(4, 0, 255) if self.image.way == "blocks" else None
        return Squares.of(self.preparation.in_own_units(self.data.points[few(self.n)]))

    def new_engine(self) -> Engine:
        """With its tree, which most of the explorer's algorithms need."""
        return Engine(self.data.points, self.data.weights)

    def changed(self, **changes: Any) -> Self:
        _ = self.engine, self._reference  # so that the copy shares them
        vars(other := object.__new__(type(self))).update(vars(self) | changes)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine gets the numbers, and prepares them itself."""
        data = traced(replace(self.data, labels=None), None, ())
        return Source, (data, self.name, self.title), {"stand_in": self.stand_in}

    def quantised(self, way: str | None) -> "Source":
        if self.image is None or way in (None, self.image.way):
            return self
        if way not in self._ways:
            data = replace(replace(self.image, way=way).dataset(), notes=self.data.notes)
            self._ways[way] = Source.own(traced(data, origin_of(data), files_of(self.data)), self.title)
        return self._ways[way]

    def at(self, k: int | None) -> Self:
        """Data without truth can have any k as their own."""
        return (
            self
            if k in (None, self.data.k) or self.data.centroids is not None
            else self.changed(data=replace(self.data, k=k))
        )

    def judged(self, k: int | None, rival: list[list[float]] | None = None) -> Work[Self]:
        """With true centroids, or else the best known: those of guided swap's best run, or a `rival` that beats it."""
        if self.data.centroids is not None:
            return self
        k = k or self.data.k or 1
        if k not in self._best:
            results = []
            for seed in range(np.clip(2 * 10**7 // (self.n * self.d * k), 1, 10)):
                run = core.guided_swap(self.engine, k, seed=2**40 + seed)  # no seed that a visitor can choose
                results.append((yield from finished(run)))
            self._best[k] = min(results, key=lambda step: step.sse)
        best = self._best[k]
        if rival and np.shape(rival) == best.centroids.shape:
            other = core.kmeans(self.engine, k, init=rival, max_iterations=0).finish()
            best = min(best, other, key=lambda step: step.sse)
        reference = Reference("best known", best.nmse)
        return self.changed(
            data=replace(self.data, k=k, centroids=best.centroids.copy()), stand_in=True, _reference=reference
        )

    def reference(self, k: int) -> Reference | None:
        """An MSE to measure runs against, where one is known for this k."""
        return self._reference if k == self.data.k else None

    @cached_property
    def _reference(self) -> Reference | None:
        if self.entry and self.entry.best_sse:
            return Reference("best known", self.entry.best_sse / (self.n * self.d))
        if (truth := self.data.centroids) is None or len(truth) != self.data.k:
            return None
        return Reference("k-means from the truth", core.kmeans(self.engine, len(truth), init=truth).finish().nmse)

    def settled(self) -> Work[tuple[Floats, list[neighbours.Pair]]]:
        """A good solution, which is k-means from the true centroids, and its possible neighbours."""
        truth: Any = self.data.centroids
        good = (yield from finished(core.kmeans(self.engine, len(truth), init=truth))).centroids.copy()
        found = []
        for pair in neighbours.pairs(self.engine, good):
            yield found.append(pair)
        return good, found

    def alpha(self) -> Work[float]:
        good, pairs = yield from self.settled()
        return neighbours.size(pairs, len(good))

    def warm_up(self, algorithms: list[Callable[..., core.Run]]) -> Iterator[float]:
        """Have the kernels for this kind of data compiled, or read from their cache. Yields the share that is done."""
        stages = [(stage, self.d) for stage in (_build, _label, *algorithms) if (stage, self.d) not in _warm]
        for done, (stage, d) in enumerate(stages):
            yield done / len(stages)
            points = np.arange(8.0 * d).reshape(8, d)
            stage(points, 2, truth=points).finish()
            _warm.add((stage, d))


def _ranked(data: Dataset) -> Work[Ranking]:
    k_max = PICTURE_K if isinstance(origin_of(data), ImagePoints) else None
    return Study(data).ranked(k_max)


def _separating(data: Dataset, k: int) -> Projection:
    engine: Any = Engine(data.points[few(len(data.points))], lazy=True)
    step = core.tuned_swap(engine, validation.distinct(engine, k), seed=1, threads=1).finish()
    return Projection(data.points, data.columns, labels=step.labels)


_warm: set[tuple[Callable[..., core.Run], int]] = set()


def _build(points: Floats, k: int, truth: Floats) -> core.Run:
    return core.kmeans(points, k, max_iterations=0)


def _label(points: Floats, k: int, truth: Floats) -> core.Run:
    for step in (run := core.try_swap(points, points[:k], 0, points[-1], truth=truth)):
        _ = step.labels
    return run
