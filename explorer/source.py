"""A data set as the explorer uses it. Nothing in one changes, so visitors share it."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import core
from ..core import checks
from ..core.arrays import Floats
from ..core.engine import Engine
from ..core.lazy import cached_property
from ..datasets import Dataset, load, read
from ..datasets.catalog import ENTRIES
from ..datasets.dataset import labelled
from ..datasets.downloads import Progress
from ..datasets.images import Image
from ..datasets.selection import Selection
from .projection import Projection

OWN, DRAWING = "own", "drawing"  # the names of data that are not the catalogue's
USUAL_K = 8
MAX_DRAWN = 20_000


class Reference(NamedTuple):
    name: str
    nmse: float


class Source:
    stand_in = False  # whether guided swap's best solution stands in for true centroids

    def __init__(self, data: Dataset, name: str = OWN, title: str = "", options: dict[str, Any] | None = None) -> None:
        self.data, self.name, self.entry = data, name, ENTRIES.get(name)
        self.title, self.options = self.entry.title if self.entry else title, options or {}
        self.n, self.d = data.points.shape
        self.image = data._origin if isinstance(data._origin, Image) else None
        self._best: dict[int, core.Step] = {}
        self._projections = lru_cache(maxsize=4)(partial(Projection, data.points, data.columns))
        self._building = Lock()  # a whole class may ask at once
        self._ways: dict[str, Source] = {}

    @classmethod
    def own(cls, data: Dataset, title: str, name: str = OWN) -> Self:
        """With a k that the points can fill."""
        weighty = data.points[:100_000] if data.weights is None else data.points[data.weights > 0][:100_000]
        k = data.k or USUAL_K
        distinct = next(n for size in (4 * k, None) if (n := len(np.unique(weighty[:size], axis=0))) >= k or not size)
        return cls(replace(data, k=min(k, distinct)), name, title)

    @cached_property
    def projection(self) -> Projection:
        return self._projections(None)

    @cached_property
    def engine(self) -> Any:
        """What the algorithms take in place of the points, so as not to prepare them again."""
        with self._building:
            if "engine" not in vars(self):
                vars(self)["engine"] = Engine(self.data.points, self.data.weights)
            return self.engine

    def _with(self, **changes: Any) -> Self:
        _ = self.engine, self._reference  # so that the copy shares them
        vars(other := object.__new__(type(self))).update(vars(self) | changes)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine gets the numbers, and prepares them itself."""
        data = replace(self.data, labels=None, _origin=None, _files=())
        return Source, (data, self.name, self.title), {"stand_in": self.stand_in}

    def through(self, across: int | None, up: int | None) -> Self:
        """Seen through two of its columns, or else as usual."""
        columns = (
            (across, up) if self.d > 2 and across is not None and up is not None and max(across, up) < self.d else None
        )
        return self if columns == self.projection.columns else self._with(projection=self._projections(columns))

    def quantised(self, way: str | None) -> "Source":
        if self.image is None or way in (None, self.image.way):
            return self
        if way not in self._ways:
            data = replace(Image(self.image.frames, way).dataset(), notes=self.data.notes, _files=self.data._files)
            self._ways[way] = Source.own(data, self.title)
        return self._ways[way]

    def at(self, k: int | None) -> Self:
        """Data without truth can have any k as their own."""
        return (
            self
            if k in (None, self.data.k) or self.data.centroids is not None
            else self._with(data=replace(self.data, k=k))
        )

    def judged(self, k: int | None, working: Callable[[], object]) -> Self:
        """With true centroids, or else those of guided swap's best run. `working` is called every few milliseconds."""
        if self.data.centroids is not None:
            return self
        k = k or self.data.k or 1
        if k not in self._best:
            results = []
            for seed in range(np.clip(2 * 10**7 // (self.n * self.d * k), 1, 10)):
                run = core.guided_swap(self.engine, k, seed=2**40 + seed)  # no seed that a visitor can choose
                while run._advance(hurried=True):
                    working()
                results.append(run.finish())
            self._best[k] = min(results, key=lambda step: step.sse)
        best = self._best[k]
        reference = Reference("guided swap's best", best.nmse)
        return self._with(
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

    def warm_up(self, algorithms: list[Callable[..., core.Run]]) -> Iterator[float]:
        """Have the kernels for this kind of data compiled, or read from their cache. Yields the share that is done."""
        stages = [(stage, self.d) for stage in (_build, _label, *algorithms) if (stage, self.d) not in _warm]
        for done, (stage, d) in enumerate(stages):
            yield done / len(stages)
            points = np.arange(8.0 * d).reshape(8, d)
            stage(points, 2, truth=points).finish()
            _warm.add((stage, d))


_warm: set[tuple[Callable[..., core.Run], int]] = set()


def _build(points: Floats, k: int, truth: Floats) -> core.Run:
    return core.kmeans(points, k, max_iterations=0)


def _label(points: Floats, k: int, truth: Floats) -> core.Run:
    for step in (run := core.try_swap(points, points[:k], 0, points[-1], truth=truth)):
        _ = step.labels
    return run


def given(data: Dataset | ArrayLike, weights: ArrayLike | None = None, truth: ArrayLike | None = None) -> Source:
    """What a program passes, checked and copied."""
    if not isinstance(data, Dataset):
        data = read(data) if hasattr(data, "columns") else Dataset(points=checks.table("points", data))
    points = checks.table("points", data.points).copy()
    masses = checks.weights(data.weights if weights is None else weights, len(points))
    if weights is not None and isinstance(origin := data._origin, Selection):
        data = replace(data, _origin=replace(origin, roles=origin.roles._replace(weight=None)))
    truth = data.centroids if truth is None else truth
    centroids = None if truth is None else checks.centroids("truth", truth, points.shape[1])
    k = data.k if centroids is None else len(centroids)
    data = replace(data, points=points, weights=None if masses is None else masses.copy(), centroids=centroids, k=k)
    return Source.own(data, data._files[0].name if data._files else "Your data")


def named(name: str | os.PathLike[str]) -> Source:
    """A set of the catalogue, or else a file. Only for programs and the command line: never for a visitor's text."""
    known = isinstance(name, str) and (name.lower() in ENTRIES or not (os.path.exists(name) or "." in name))
    return from_catalogue(str(name).lower()) if known else given(read(name))


def from_catalogue(name: str, progress: Progress | None = None, **options: Any) -> Source:
    options = {option: value for option, value in options.items() if value != ENTRIES[name].options[option]}
    shelf, lock = _shelf(name, *options.items())
    with lock:
        if not shelf:
            shelf.append(Source(load(name, progress=progress, **options), name, options=options))
    return shelf[0]


@lru_cache(maxsize=8)
def _shelf(*key: Any) -> tuple[list[Source], Any]:
    return [], Lock()


@lru_cache(maxsize=8)
def from_drawing(dots: tuple[tuple[float, float, int], ...]) -> Source:
    """Each dot is x, y and its brush. Two brushes or more are true clusters."""
    table = checks.table("the drawing", dots, 3)
    brushes, labels = np.unique(table[:, 2], return_inverse=True)
    points = table[:, :2].copy()
    data = labelled(points, labels.astype(np.int32)) if len(brushes) > 1 else Dataset(points=points, k=3)
    return Source.own(data, "Your drawing", DRAWING)
