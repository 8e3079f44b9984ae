"""A data set as the analysis works on it: its columns, the choice of k, and the solver."""

from threading import Lock
from typing import Any

import numpy as np

from ... import core
from ...core.arrays import Floats
from ...core.engine import Engine
from ...core.evaluation.choose_k import Ranking, ranked
from ...core.evaluation.sample import Makeup
from ...core.evaluation.verdicts import Judge
from ...core.lazy import cached_property
from ...core.run.protocol import Work
from ...datasets import Dataset
from ...datasets.dataset import origin_of
from ...datasets.tables.selection import Selection
from .inputs import default_columns
from .preparation.dataset import Prepared
from .preparation.fitted import Preparation
from .totals import Totals

RANKING_SEED = 1  # whatever the solver's is, so that a table has one suggested k


class Study:
    """A data set with what the analysis works out of it once. It never changes, so threads can share it."""

    totals: Totals | None = None  # if the data are a sketch: the exact figures of its table, in one solution

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.n, self.d = data.points.shape
        self._building = Lock()  # a whole class may ask at once

    @property
    def selection(self) -> Selection | None:
        """The table that the points come from, if any."""
        origin = origin_of(self.data)
        return origin if isinstance(origin, Selection) else None

    @property
    def prepared(self) -> Prepared | None:
        """The table and its preparation, if the points have been through one."""
        origin = origin_of(self.data)
        return origin if isinstance(origin, Prepared) else None

    @property
    def counts(self) -> Floats | None:
        """How many rows each point stands for, if the data are a sketch of a larger table."""
        selection = self.selection
        if not selection or selection.table.counts is None:
            return None
        return selection.table.counts[selection.used]

    @property
    def is_weighted(self) -> bool:
        """Whether the user has given the rows weights."""
        if self.selection and self.counts is not None:
            return self.selection.roles.weight is not None
        return self.data.weights is not None

    @property
    def columns(self) -> list[str]:
        """The name of each coordinate."""
        return list(self.data.columns or default_columns(self.d))

    @cached_property
    def preparation(self) -> Preparation:
        """What turns a row into a point."""
        if self.prepared:
            return self.prepared.preparation
        if self.selection:
            return Preparation.linear(self.columns, self.selection.centre, self.selection.spread)
        return Preparation.linear(self.columns, np.zeros(self.d), np.ones(self.d))

    @property
    def values(self) -> Floats:
        """The row of each point in the table's own units, with NaN for a gap."""
        return self.prepared.values() if self.prepared else self.preparation.in_own_units(self.data.points)

    @cached_property
    def filled(self) -> np.ndarray | None:
        """Which cells of the points were gaps, if any were."""
        return np.isnan(self.values) if self.preparation.donors else None

    @cached_property
    def table_rows(self) -> np.ndarray:
        """Where each point stands among the rows of its table, some of which may have been skipped."""
        return np.flatnonzero(self.selection.used) if self.selection else np.arange(self.n)

    @cached_property
    def classes(self) -> list[str]:
        """The name of each true class."""
        labels = self.data.labels
        if labels is None or not len(labels):
            return []
        present, first_points = np.unique(labels, return_index=True)
        selection = self.selection
        if not selection or not selection.roles.label or selection.truth:  # no column of the table names them
            return [f"Class {i + 1}" for i in range(int(present.max()) + 1)]
        first_rows = self.table_rows[first_points[present >= 0]]
        cells = selection.table.column(selection.roles.label).texts(int(first_rows.max()) + 1)
        return cells[first_rows].tolist()

    @cached_property
    def engine(self) -> Any:
        """What the algorithms take in place of the points, so as not to prepare them again."""
        with self._building:
            if "engine" not in vars(self):  # or another thread has built it while this one waited
                vars(self)["engine"] = self.new_engine()
            return self.engine

    def new_engine(self) -> Engine:
        """Build the engine. Its tree is left until an algorithm needs it."""
        return Engine(self.data.points, self.data.weights, lazy=True)

    @cached_property
    def judge(self) -> Judge:
        """What tests whether clusters of these points are real."""
        return Judge(self.engine, Makeup(self.filled, self.preparation.categories))

    def ranked(self, k_max: int | None = None) -> Work[Ranking]:
        """Score each k up to `k_max`, and suggest one. With None, the data decide how far the search goes."""
        return ranked(self.engine, self.judge, k_max, RANKING_SEED)

    def solver(self, k: int, seed: int, effort: str = "fast") -> core.Run:
        """Return the run of tuned swap that gives the answer for a k."""
        return core.tuned_swap(self.engine, k, seed=seed, effort=effort, truth=self.data.centroids)
