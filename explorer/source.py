"""A data set as the explorer uses it. Nothing in one changes, so visitors share it."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import core
from ..core.arrays import Floats
from ..core.engine import Engine
from ..datasets import Dataset, load
from ..datasets.catalog import ENTRIES, Entry
from ..datasets.downloads import Progress
from .projection import Projection


class Reference(NamedTuple):
    name: str
    nmse: float


class Source:
    def __init__(self, data: Dataset, entry: Entry | None = None) -> None:
        self.data, self.entry = data, entry
        self.n, self.d = data.points.shape

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.data.points)

    @cached_property
    def engine(self) -> Any:
        """What the algorithms take in place of the points, so as not to prepare them again."""
        return Engine(self.data.points, self.data.weights)

    def reference(self, k: int) -> Reference | None:
        """An MSE to measure runs against, where one is known for this k."""
        return self._reference if k == self.data.k else None

    @cached_property
    def _reference(self) -> Reference | None:
        if self.entry and self.entry.best_sse:
            return Reference("best known", self.entry.best_sse / (self.n * self.d))
        if (truth := self.data.centroids) is None:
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


def from_catalogue(name: str, progress: Progress | None = None) -> Source:
    shelf = _shelf(name)
    if not shelf:
        shelf.append(Source(load(name, progress=progress), ENTRIES[name]))
    return shelf[0]


@lru_cache(maxsize=8)
def _shelf(name: str) -> list[Source]:
    return []
