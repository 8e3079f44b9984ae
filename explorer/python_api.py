"""A table in, and its clusters out as pandas objects. See docs/analysis.md."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core import validation
from ..core.evaluation.choose_k import Ranking
from ..core.evaluation.verdicts import Judgement
from ..datasets import Dataset
from ..datasets.readers import formats
from ..datasets.reading import read_table
from ..datasets.tables.choices import Choices
from ..datasets.tables.table import Table
from .analysis import findings
from .analysis.clusters import Clusters, checked_name
from .analysis.findings import Findings
from .analysis.inputs import array_table, is_table, prepare
from .analysis.preparation.fitted import Preparation
from .analysis.study import Study
from .analysis.texts import texts
from .files import report
from .files.model import ModelFile
from .files.tables import fresh
from .files.writing import write
from .results import words
from .results.document import Document
from .runs import loading
from .runs.long_work import complete
from .runs.source import Source

FilePath = str | os.PathLike[str]


def cluster(
    data: Any, k: int | str = "auto", *, k_max: int | None = None, effort: str = "fast", seed: int = 1, **options: Any
) -> "Result":
    """Find the clusters of a table. Its columns are prepared first, and k is chosen unless it is given.

    Args:
        data: A file, a DataFrame, a `Dataset` or an array.
        k: The number of clusters, or "auto".
        k_max: The highest k that "auto" may choose.
        effort: That of `core.tuned_swap`.
        seed: For the solver. The choice of k does not depend on it.
        options: `standardise`, `logarithm`, `cap`, `damp`, `fill` and `distance`, and those of `datasets.read`.

    Raises:
        ValueError: If the data cannot be read or clustered, or an argument is unfit.
    """
    if k != "auto":
        if isinstance(k, str):
            raise ValueError(f"k must be a whole number or 'auto', not {k!r}")
        k = validation.integer("k", k, 1)
    seed = validation.seed(seed)
    source = loading.from_dataset(prepare(data, **options))
    ranking = complete(source.ranked(k_max)) if k == "auto" or k_max is not None else None
    step = source.solver(ranking.suggested if ranking and k == "auto" else int(k), seed, effort).finish()
    rows = len(source.selection.used) if source.selection else source.n
    method = f"Tuned swap ({effort}) found the clusters, from seed {seed}."
    return Result(source, Clusters(source, step), ranking, _index(data, rows), method)


def _index(data: Any, rows: int) -> pd.Index:
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else pd.RangeIndex(rows)


def _spread(values: Any, used: np.ndarray, index: pd.Index, kind: str) -> pd.Series:
    """The values of the rows that are used, among all the rows."""
    return pd.Series(values, np.flatnonzero(used), kind).reindex(range(len(used))).set_axis(index)


def _in_own_units(values: np.ndarray, preparation: Preparation) -> pd.DataFrame:
    """A row for each cluster, with dates as dates."""
    frame = pd.DataFrame(values, columns=preparation.titles).rename_axis("cluster")
    for title, kind in zip(preparation.titles, preparation.kinds):
        if kind == "date":
            frame[title] = pd.to_datetime(frame[title], unit="D").dt.round("s")
    return frame


class Model:
    """Gives new rows their clusters. `names` can be changed: it has a name for each cluster's number."""

    def __init__(self, stored: ModelFile) -> None:
        self._stored = stored
        self.k = len(stored.clusters)
        self.names = {j: one.name for j, one in enumerate(stored.clusters) if one.name}

    def _names(self) -> list[str]:
        if not isinstance(self.names, dict) or not self.names.keys() <= {*range(self.k)}:
            raise ValueError(f"names must be a dict whose keys are clusters, from 0 to {self.k - 1}")
        return [checked_name(self.names.get(j, "")) for j in range(self.k)]

    @property
    def preparation(self) -> Preparation:
        """What is done to each column. It prints as sentences."""
        return self._stored.preparation

    @property
    def centroids(self) -> pd.DataFrame:
        """In the table's own units."""
        return _in_own_units(np.array([one.centroid for one in self._stored.clusters]), self.preparation)

    def assign(self, rows: Any, **options: Any) -> pd.DataFrame:
        """For each row its `cluster`, that one's `name`, its `distance`, and whether it is `far` from every cluster.

        `options` say how a file is laid out, as for `datasets.read`. A row that is skipped gets none of these.
        """
        table = _table(rows, options)
        with formats.blaming(Path(rows).name if isinstance(rows, str | os.PathLike) else "the table"):
            found = self._stored.assign(table)
        names = np.array([name or None for name in self._names()], object)[found.labels]
        columns = {"cluster": (found.labels, "Int64"), "name": (names, "string")}
        columns |= {"distance": (found.distances, "float64"), "far": (found.far, "boolean")}
        index = _index(rows, len(found.used))
        plain = pd.RangeIndex(len(found.used))
        assigned = {name: _spread(values, found.used, plain, kind) for name, (values, kind) in columns.items()}
        return pd.DataFrame(assigned).set_axis(index)

    def save(self, path: FilePath) -> None:
        """As JSON, for `load_model` and for `randomswap assign`."""
        write({Path(path).expanduser(): self._stored.named(self._names()).written()})

    def __repr__(self) -> str:
        return f"Model(k={self.k}, features={[feature.name for feature in self.preparation.features]})"


def _table(rows: Any, options: dict[str, Any]) -> Table:
    if isinstance(rows, Dataset):
        if chosen := Study(rows).selection:
            return chosen.table
        rows = pd.DataFrame(rows.points, columns=[*rows.columns]) if rows.columns else rows.points
    rows = rows.to_frame() if isinstance(rows, pd.Series) else rows
    return read_table(rows, **options) if is_table(rows) else array_table(rows, Choices())


def load_model(path: FilePath) -> Model:
    """Of `Result.save`, of `randomswap cluster --save-model`, or from the page."""
    return Model(ModelFile.read(Path(path).expanduser()))


class Result(Model):
    """What `cluster` found. What takes long is measured when it is first asked for."""

    def __init__(
        self, source: Source, clusters: Clusters, ranking: Ranking | None, rows: pd.Index, method: str
    ) -> None:
        super().__init__(ModelFile.of(clusters))
        self._source = source
        self._clusters = clusters
        self._rows = rows
        self._method = method
        self._known_ranking = ranking

    @cached_property
    def _ranking(self) -> Ranking:
        return self._known_ranking or complete(self._source.ranked())

    @cached_property
    def _judgement(self) -> Judgement:
        return complete(findings.judged(self._clusters, self._known_ranking))

    @cached_property
    def _findings(self) -> Findings:
        return complete(findings.findings(self._clusters, self._ranking))

    @property
    def kind(self) -> str:
        """What the clusters are: "separate", "segments" of one cloud, or "none" if the table has no structure."""
        return self._judgement.kind

    @property
    def preparation(self) -> Preparation:
        """What was done to each column, and to which rows. It prints as sentences."""
        return self._source.preparation

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, or <NA> for one that was skipped."""
        used = np.isin(np.arange(len(self._rows)), self._source.table_rows)
        return _spread(self._clusters.labels, used, self._rows, "Int64").rename("cluster")

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each k, as `core.choose_k` has them."""
        return pd.DataFrame(self._ranking.scores).set_index("k")

    @property
    def profiles(self) -> pd.DataFrame:
        """Each cluster's size, traits, most typical and farthest row, its means, and its share of each text."""
        clusters = self._clusters
        described = complete(texts(clusters))
        rows = self._rows[self._source.table_rows]
        typical = [rows[clusters.ends(j)[0][0]] if size else None for j, size in enumerate(clusters.sizes)]
        ours = {
            "name": self._names(),
            "size": clusters.sizes,
            "share": clusters.shares,
            "description": [words.description(clusters, j, described) for j in range(self.k)],
            "typical": typical,
            "farthest": [rows[members[-1]] if len(members) else None for members in clusters.members],
        }
        columns = {fresh(name, self._source.columns): values for name, values in ours.items()}
        columns |= dict(_in_own_units(clusters.means, self.preparation).items())
        for mix in described.mixes:
            columns |= {f"{mix.column}: {value}": part[:-1] for value, part in zip(mix.values, mix.shares.T)}
        for telling in described.words:
            columns[f"{telling.column}: words"] = [", ".join(found) for found in telling.words]
        return pd.DataFrame(columns).rename_axis("cluster")

    @cached_property
    def stability(self) -> pd.DataFrame:
        """Whether each cluster is real, and the measures of how firm it is."""
        verdicts = self._judgement.verdicts
        firmness = complete(findings.resampled(self._clusters))
        columns = {
            "verdict": [verdict.name for verdict in verdicts],
            "recurrence": firmness.recurrence,
            "jaccard": firmness.jaccard,
            "silhouette": firmness.silhouettes,
            "neighbour": pd.array([one.valley.neighbour if one.valley else None for one in verdicts], "Int64"),
            "valley": [one.valley.evidence if one.valley else np.nan for one in verdicts],
        }
        return pd.DataFrame(columns).rename_axis("cluster")

    @property
    def classes(self) -> pd.DataFrame | None:
        """How many rows of each cluster are in each known class, if there are any."""
        counts = self._clusters.against_classes
        return None if counts is None else pd.DataFrame(counts, columns=self._source.classes).rename_axis("cluster")

    @property
    def ari(self) -> float | None:
        """The adjusted Rand index against those classes."""
        return self._clusters.ari

    def report(self, path: FilePath) -> None:
        """All the results as one HTML file, which needs no network and prints well."""
        write({Path(path).expanduser(): report.report(self._document(), self._method)})

    def _repr_html_(self) -> str:
        return report.summary(self._document())

    def _document(self) -> Document:
        return Document(self._source, self._findings, self._names())

    def __repr__(self) -> str:
        return f"Result(k={self.k}, kind={self.kind!r}, sizes={self._clusters.sizes.tolist()})"
