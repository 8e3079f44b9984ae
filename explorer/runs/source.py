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
from .projection import LONGEST_NAME, axis_rows
from .squares import Squares
from .viewpoints import Viewpoints

# The names of data that are not the catalogue's.
OWN = "own"
DRAWING = "drawing"

USUAL_K = 8
PICTURE_K = 32  # a picture gains from every k, so the search for its clusters stops there
MAX_DRAWN = 20_000  # dots in a drawing
COUNTED_POINTS = 100_000  # among which distinct ones are looked for

# The memory that data take, as it was measured from the points to the results.
ENGINE_COPIES = 4  # of the points
ANALYSIS_COPIES = 2
ANALYSIS_BYTES_PER_ROW = 100


class Reference(NamedTuple):
    """A value of an objective to measure runs against, and where it comes from."""

    name: str
    value: float


class Source(Study):
    """A data set with its name in the menus, and what is worked out of it once for all its runs.

    Args:
        data: The points, with all that is known of them.
        name: Its name in the catalogue, or `OWN` or `DRAWING`.
        title: What the page calls it, unless the catalogue has a title for it.
        options: The options of `datasets.load` that differ from their defaults.
    """

    stand_in = False  # whether the best known solution stands in for true centroids
    saved_as: tuple[str, int] | None = None  # the name and the CRC-32 of the saved run that these data came in

    def __init__(self, data: Dataset, name: str = OWN, title: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        self.name = name
        self.entry = ENTRIES.get(name)
        self.title = self.entry.title if self.entry else title
        self.options = options or {}
        origin = origin_of(data)
        self.image = origin if isinstance(origin, ImagePoints) else None
        self.viewpoints = Viewpoints(data.points, data.columns)
        self.best_known: dict[int, core.Step] = {}  # by k: see stand_in.py
        self.likelihoods_from_truth: dict[object, float] = {}  # by EM's options: see objectives.py
        self.ranking = Shared(partial(_rank_ks, data))  # of the numbers of clusters
        self._quantised: dict[str, Source] = {}  # the same picture, by its way of being cut into points

    @classmethod
    def own(cls, data: Dataset, title: str, name: str = OWN) -> Self:
        """Make a source of a user's data, with a k that is no more than its distinct points."""
        return cls(replace(data, k=_fillable_k(data)), name, title)

    @property
    def size(self) -> int:
        """The bytes that it holds, with its files, its table and the engine's copies, and that its analysis takes."""
        size = ENGINE_COPIES * self.data.points.nbytes + sum(len(file.content) for file in files_of(self.data))
        if self.selection:
            analysis = ANALYSIS_COPIES * self.data.points.nbytes + ANALYSIS_BYTES_PER_ROW * self.n
            size += self.selection.table.size + analysis
        return size

    @property
    def scalable(self) -> bool:
        """Whether its columns may have unlike units."""
        if self.entry:
            return "standardise" in self.entry.options
        return self.name == OWN and not self.image and self.d > 1

    @cached_property
    def imbalance(self) -> str:
        """A warning, if one column outweighs the rest in data that were not prepared."""
        if self.prepared or not self.scalable or self.pictures:
            return ""
        column = dominant(self.data)
        if column is None:
            return ""
        name = self.columns[column][:LONGEST_NAME]
        return f"“{name}” varies so much more than the other columns that it decides the clusters."

    @cached_property
    def pictures(self) -> Squares | None:
        """How to draw a row, if each row is a square picture."""
        if self.image:
            return Squares(side=4, black=0, white=255) if self.image.way == "blocks" else None
        sample = self.data.points[axis_rows(self.n)]
        return Squares.of(self.preparation.in_own_units(sample))

    def new_engine(self) -> Engine:
        """Make an engine with its tree, which most of the explorer's algorithms need."""
        return Engine(self.data.points, self.data.weights)

    def changed(self, **changes: Any) -> Self:
        """Return a copy with other values for these attributes, which shares all that has been worked out."""
        _ = self.engine, self.known_reference  # work them out first, so that they are shared too
        copy = object.__new__(type(self))  # `copy.copy` would go through `__reduce__`
        vars(copy).update(vars(self) | changes)
        return copy

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the numbers, which another machine prepares itself."""
        data = traced(replace(self.data, labels=None), None, ())
        return Source, (data, self.name, self.title), {"stand_in": self.stand_in}

    def quantised(self, way: str | None) -> "Source":
        """Return the same picture, cut into points in this way. Data that are no picture stay as they are."""
        if self.image is None or way in (None, self.image.way):
            return self
        if way not in self._quantised:
            data = replace(self.image, way=way).dataset()
            data = replace(data, notes=self.data.notes)
            data = traced(data, origin_of(data), files_of(self.data))
            self._quantised[way] = Source.own(data, self.title)
        return self._quantised[way]

    def at(self, k: int | None) -> Self:
        """Return these data with k as their number of clusters, unless true centroids decide that number."""
        if k in (None, self.data.k) or self.data.centroids is not None:
            return self
        return self.changed(data=replace(self.data, k=k))

    def reference(self, k: int) -> Reference | None:
        """Return an MSE to measure runs against, where one is known for this k."""
        return self.known_reference if k == self.data.k else None

    @cached_property
    def known_reference(self) -> Reference | None:
        """The reference for the data's own k: the catalogue's, or else what k-means reaches from the truth."""
        if self.entry and self.entry.best_sse:
            return Reference("best known", self.entry.best_sse / (self.n * self.d))
        truth = self.data.centroids
        if truth is None or len(truth) != self.data.k:
            return None
        tuned = core.kmeans(self.engine, len(truth), init=truth).finish()
        return Reference("k-means from the truth", tuned.nmse)


def _fillable_k(data: Dataset) -> int:
    """Return the data's k or the usual one, or the number of distinct points with a weight if that is less."""
    k = data.k or USUAL_K
    points = data.points if data.weights is None else data.points[data.weights > 0]
    points = points[:COUNTED_POINTS]
    distinct = len(np.unique(points[: 4 * k], axis=0))  # the first few are usually enough
    if distinct < k:
        distinct = len(np.unique(points, axis=0))
    return min(k, distinct)


def _rank_ks(data: Dataset) -> Work[Ranking]:
    k_max = PICTURE_K if isinstance(origin_of(data), ImagePoints) else None
    return Study(data).ranked(k_max)
