"""A data set as the explorer uses it. Nothing in one changes, so visitors share it."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from ... import core
from ...core.engine import Engine
from ...core.evaluation.choose_k import Ranking
from ...core.lazy import cached_property
from ...datasets import Dataset
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.tables.selection import dominant
from ..analysis.study import Study
from .long_work import Shared, Work
from .projection import axis_rows
from .squares import Squares
from .viewpoints import Viewpoints

OWN, DRAWING = "own", "drawing"  # the names of data that are not the catalogue's
USUAL_K, PICTURE_K = 8, 32  # a picture gains from every k, so the search for its clusters stops there
MAX_DRAWN = 20_000


class Reference(NamedTuple):
    name: str
    nmse: float


class Source(Study):
    """A data set with its name in the menus, and what is worked out of it once for all its runs."""

    stand_in = False  # whether the best known solution stands in for true centroids
    saved_as: str | None = None  # the saved run that these data came in

    def __init__(self, data: Dataset, name: str = OWN, title: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        self.name = name
        self.entry = ENTRIES.get(name)
        self.title = self.entry.title if self.entry else title
        self.options = options or {}
        self.image = origin_of(data) if isinstance(origin_of(data), ImagePoints) else None
        self.viewpoints = Viewpoints(data.points, data.columns)
        self.best_known: dict[int, core.Step] = {}  # by k: see stand_in.py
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
        return Squares.of(self.preparation.in_own_units(self.data.points[axis_rows(self.n)]))

    def new_engine(self) -> Engine:
        """With its tree, which most of the explorer's algorithms need."""
        return Engine(self.data.points, self.data.weights)

    def changed(self, **changes: Any) -> Self:
        _ = self.engine, self.known_reference  # so that the copy shares them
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

    def reference(self, k: int) -> Reference | None:
        """An MSE to measure runs against, where one is known for this k."""
        return self.known_reference if k == self.data.k else None

    @cached_property
    def known_reference(self) -> Reference | None:
        if self.entry and self.entry.best_sse:
            return Reference("best known", self.entry.best_sse / (self.n * self.d))
        if (truth := self.data.centroids) is None or len(truth) != self.data.k:
            return None
        return Reference("k-means from the truth", core.kmeans(self.engine, len(truth), init=truth).finish().nmse)


def _ranked(data: Dataset) -> Work[Ranking]:
    k_max = PICTURE_K if isinstance(origin_of(data), ImagePoints) else None
    return Study(data).ranked(k_max)
