"""A table in, and its clusters out as pandas objects. See docs/analysis.md."""

import os
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import core
from ..core import checks
from ..core.choosing import Ranking, ranked
from ..datasets import Dataset, files, read
from ..datasets.choices import Choices
from ..datasets.frames import from_array, is_frame
from ..datasets.reading import read_table
from ..datasets.table import Table
from .files import report
from .files.model import Stored
from .files.tables import fresh
from .files.writing import write
from .results import words
from .results.analysis import Analysis, analysed, mixes
from .results.clusters import Clusters, checked_name
from .results.document import Document
from .runs import loading
from .runs.source import Source
from .runs.work import complete

FilePath = str | os.PathLike[str]


def cluster(
    data: Any, k: int | str = "auto", *, k_max: int | None = None, effort: str = "fast", seed: int = 1, **options: Any
) -> "Result":
    """Cluster a file, a DataFrame, a `Dataset` or an array with tuned swap. `options` are those of `datasets.read`."""
    if isinstance(k, str) and k != "auto":
        raise ValueError(f"k must be a whole number or 'auto', not {k!r}")
    source, seed = _source(data.to_frame() if isinstance(data, pd.Series) else data, options), checks.seed(seed)
    ranking = complete(ranked(source.engine, k_max, seed)) if isinstance(k, str) or k_max is not None else None
    count = ranking.k if ranking and isinstance(k, str) else checks.integer("k", k, 1)
    step = core.tuned_swap(source.engine, count, seed=seed, effort=effort).finish()
    if source.imbalance:
        warnings.warn(f"{source.imbalance} Pass standardise=True to even them out.", stacklevel=2)
    rows = len(source.selection.used) if source.selection else source.n
    return Result(Clusters(source, step), ranking, _index(data, rows), seed, effort)


def _source(data: Any, options: dict[str, Any]) -> Source:
    if isinstance(data, Dataset):
        if others := sorted(options.keys() - {"standardise"}):
            raise ValueError(f"a Dataset has been read already, and has no {others[0]} to choose")
        standardise = checks.flag("standardise", options.get("standardise", False))
        source = loading.given(data)
        return loading.standardised(source) if standardise and not source.image else source
    if not _is_table(data):
        array = _array(data)
        names = [f"x{i + 1}" for i in range(array.shape[1])]
        chosen = {} if options.keys() & {"label", "weight"} else {"features": names, "label": None}
        data, options = pd.DataFrame(array, columns=names), chosen | options
    return loading.given(read(data, **options))


def _is_table(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) or is_frame(data)


def _array(data: Any) -> np.ndarray:
    try:
        return from_array(np.asarray(data), Choices()).matrix
    except ValueError as error:
        raise ValueError(f"the data must be a file, a DataFrame, a Dataset or an array: {error}") from None


def _index(data: Any, rows: int) -> pd.Index:
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else pd.RangeIndex(rows)


def _spread(values: Any, used: np.ndarray, index: pd.Index, kind: str) -> pd.Series:
    """The values of the rows that are used, among all the rows."""
    return pd.Series(values, np.flatnonzero(used), kind).reindex(range(len(used))).set_axis(index)


class Model:
    """Gives new rows their clusters. `names` can be changed: it has a name for each cluster's number."""

    def __init__(self, stored: Stored) -> None:
        self._stored, self.k = stored, len(stored.clusters)
        self.names = {j: one.name for j, one in enumerate(stored.clusters) if one.name}

    def _names(self) -> list[str]:
        if not isinstance(self.names, dict) or not self.names.keys() <= {*range(self.k)}:
            raise ValueError(f"names must be a dict whose keys are clusters, from 0 to {self.k - 1}")
        return [checked_name(self.names.get(j, "")) for j in range(self.k)]

    @property
    def centroids(self) -> pd.DataFrame:
        """In the table's own units."""
        rows = [one.centroid for one in self._stored.clusters]
        return pd.DataFrame(rows, pd.RangeIndex(self.k, name="cluster"), self._stored.features)

    def assign(self, rows: Any, **options: Any) -> pd.DataFrame:
        """For each row its `cluster`, that one's `name`, its `distance`, and whether it is `far` from every cluster.

        `options` say how a file is laid out, as for `datasets.read`. A row that lacks a value gets none of these.
        """
        table = _table(rows, options)
        with files.blaming(Path(rows).name if isinstance(rows, str | os.PathLike) else "the table"):
            found = self._stored.assign(table)
        names = np.array([name or None for name in self._names()], object)[found.labels]
        columns = {"cluster": (found.labels, "Int64"), "name": (names, "string")}
        columns |= {"distance": (found.distances, "float64"), "far": (found.far, "boolean")}
        index, plain = _index(rows, len(found.used)), pd.RangeIndex(len(found.used))
        assigned = {name: _spread(values, found.used, plain, kind) for name, (values, kind) in columns.items()}
        return pd.DataFrame(assigned).set_axis(index)

    def save(self, path: FilePath) -> None:
        """As JSON, for `load_model` and for `randomswap assign`."""
        write({Path(path).expanduser(): self._stored.named(self._names()).written()})

    def __repr__(self) -> str:
        return f"Model(k={self.k}, features={self._stored.features})"


def _table(rows: Any, options: dict[str, Any]) -> Table:
    if isinstance(rows, Dataset):
        if chosen := Source(rows).selection:
            return chosen.table
        rows = pd.DataFrame(rows.points, columns=[*rows.columns]) if rows.columns else rows.points
    rows = rows.to_frame() if isinstance(rows, pd.Series) else rows
    return read_table(rows, **options) if _is_table(rows) else from_array(_array(rows), Choices(), first=0)


def load_model(path: FilePath) -> Model:
    """Of `Result.save`, of `randomswap cluster --save-model`, or from the page."""
    return Model(Stored.read(Path(path).expanduser()))


class Result(Model):
    """What `cluster` found. What takes long is measured when it is first asked for."""

    def __init__(self, clusters: Clusters, ranking: Ranking | None, index: pd.Index, seed: int, effort: str) -> None:
        super().__init__(Stored.of(clusters))
        self._clusters, self._chosen, self._rows, self._seed, self._effort = clusters, ranking, index, seed, effort

    @cached_property
    def _analysis(self) -> Analysis:
        ranking = self._chosen or complete(ranked(self._clusters.source.engine, None, self._seed))
        return complete(analysed(self._clusters, ranking))

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, or <NA> for one that was skipped."""
        used = np.isin(np.arange(len(self._rows)), self._clusters.source.table_rows)
        return _spread(self._clusters.labels, used, self._rows, "Int64").rename("cluster")

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each k, as `core.choose_k` has them."""
        return pd.DataFrame((self._chosen or self._analysis.ranking).scores).set_index("k")

    @property
    def profiles(self) -> pd.DataFrame:
        """Each cluster's size, traits, most typical and farthest row, its means, and its share of each text."""
        clusters, source = self._clusters, self._clusters.source
        ends = [
            self._rows[source.table_rows[members[[0, -1]]]] if len(members) else [None] * 2
            for members in clusters.members
        ]
        ours = {"name": self._names(), "size": clusters.sizes, "share": clusters.shares}
        ours |= {"description": [words.description(clusters, j) for j in range(self.k)]}
        ours |= {"typical": [end[0] for end in ends], "farthest": [end[1] for end in ends]}
        columns = {fresh(name, source.columns): values for name, values in ours.items()}
        columns |= dict(zip(source.columns, clusters.means.T))
        for column, values, shares in mixes(clusters):
            columns |= {f"{column}: {value}": part[:-1] for value, part in zip(values, shares.T)}
        return pd.DataFrame(columns).rename_axis("cluster")

    @property
    def stability(self) -> pd.DataFrame:
        """Whether each cluster is real, and the measures behind that."""
        rows = [(*check[:4], *(check.valley or (None, np.nan))) for check in self._analysis.checks]
        frame = pd.DataFrame(rows, columns=["verdict", "recurrence", "jaccard", "silhouette", "neighbour", "valley"])
        return frame.astype({"neighbour": "Int64"}).rename_axis("cluster")

    @property
    def classes(self) -> pd.DataFrame | None:
        """How many rows of each cluster are in each known class, if there are any."""
        counts = self._clusters.against_classes
        return (
            None
            if counts is None
            else pd.DataFrame(counts, columns=self._clusters.source.classes).rename_axis("cluster")
        )

    @property
    def ari(self) -> float | None:
        """The adjusted Rand index against those classes."""
        return self._clusters.ari

    def report(self, path: FilePath) -> None:
        """All the results as one HTML file, which needs no network and prints well."""
        method = f"Tuned swap ({self._effort}) found the clusters, from seed {self._seed}."
        write({Path(path).expanduser(): report.report(Document(self._analysis, self._names()), method)})

    def _repr_html_(self) -> str:
        return report.summary(Document(self._analysis, self._names()))

    def __repr__(self) -> str:
        return f"Result(k={self.k}, sizes={self._clusters.sizes.tolist()})"
