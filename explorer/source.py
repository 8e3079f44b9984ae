"""A data set as the explorer uses it. Nothing in one changes, so visitors share it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import core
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

    def warm_up(self) -> Iterator[float]:
        """Have the kernels for this kind of data compiled, or read from their cache. Yields the share that is done."""
        points = np.arange(8.0 * self.d).reshape(8, -1)
        stages = [
            lambda: core.kmeans(points, 2),
            lambda: next(core.kmeans(points, 2)).labels,
            lambda: core.kmeans(points, 2).finish(),
            lambda: [step.ci for step in core.random_swap(points, 2, swaps=1, truth=points)],
            lambda: core.random_swap(points, 2, swaps=1).finish(),
        ]
        for done, stage in enumerate(stages):
            yield done / len(stages)
            stage()


def from_catalogue(name: str, progress: Progress | None = None) -> Source:
    shelf = _shelf(name)
    if not shelf:
        shelf.append(Source(load(name, progress=progress), ENTRIES[name]))
    return shelf[0]


@lru_cache(maxsize=8)
def _shelf(name: str) -> list[Source]:
    return []
