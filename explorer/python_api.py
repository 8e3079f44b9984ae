"""A table in, and its clusters out as pandas objects. See docs/analysis.md."""

import os
import warnings
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core import Step, validation
from ..core.evaluation.choose_k import Ranking
from ..core.evaluation.verdicts import Judgement
from ..datasets import Dataset
from ..datasets.readers import formats
from ..datasets.reading import read_table
from ..datasets.tables.choices import Choices
from ..datasets.tables.table import Table
from .analysis import findings, shapes
from .analysis.clusters import Clusters, checked_name
from .analysis.findings import Findings
from .analysis.inputs import array_table, is_table, prepare
from .analysis.preparation.fitted import Preparation
from .analysis.study import Study
from .analysis.texts import read_texts
from .files import report
from .files.model import ModelFile
from .files.tables import unused_name
from .files.writing import write
from .large.choosing import whole_if_small
from .results import traits
from .results.document import Document
from .runs import loading
from .runs.long_work import complete
from .runs.source import Source

FilePath = str | os.PathLike[str]


def cluster(
    data: Any,
    k: int | str = "auto",
    *,
    k_max: int | None = None,
    shape: str = "auto",
    effort: str = "fast",
    seed: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> "Result":
    """Find the clusters of a table. Its columns are prepared first, and k is chosen unless it is given.

    Args:
        data: The path of a file, a DataFrame, a `Dataset`, or an array of shape (n, d). A folder, a pattern such as
            "sales/*.parquet", and a file that is too large to hold, are read in parts.
        k: The number of clusters, or "auto" for the suggested one, which is 1 if the table has no structure.
        k_max: The highest k that "auto" may choose. By default the search goes on while a higher k promises more.
        shape: "round", "oval", or "auto" for ovals where rows that are held out support them.
        effort: How hard `core.tuned_swap` looks for the best solution.
        seed: The seed of that solver. The choice of k does not depend on it.
        scheduler: The address of a Dask cluster that has the same files, to read them there.
        **options: `standardise`, `logarithm`, `cap`, `damp`, `fill` and `distance`, which `explorer.prepare` explains;
            and those of `datasets.read`, such as `features`, `label` and `weight`.

    Returns:
        Each row's cluster, what the clusters are like, and whether they are real. It can also assign new rows.

    Raises:
        ValueError: If the data cannot be read or clustered, or an argument is unfit.
        OSError: If a file cannot be opened.
    """
    if k != "auto":
        if isinstance(k, str):
            raise ValueError(f"k must be a whole number or 'auto', not {k!r}")
        k = validation.integer("k", k, 1)
    seed = validation.seed(seed)
    shape = shapes.checked_shape(shape)
    solve = partial(_solved, k=k, k_max=k_max, seed=seed, effort=effort, shape=shape)
    whole = _whole_if_small(data, partial(prepare, data, **options), scheduler)
    if whole is None:
        return _cluster_in_parts(_paths_of(data), options, 1 if k == "auto" else k, solve, scheduler)

    source = loading.from_dataset(whole)
    step, ranking, method = solve(source)
    row_count = len(source.selection.used) if source.selection else source.n
    clusters = Clusters(source, step)

    def labelled() -> RowLabels:
        used = np.isin(np.arange(row_count), source.table_rows)
        return RowLabels(used, clusters.labels, lambda: clusters.probabilities)

    return Result(source, clusters, ranking, _index_of(data, row_count), method, labelled)


class RowLabels(NamedTuple):
    """Which rows of a table have a cluster; and for those, their labels and a way to get their probabilities."""

    used: np.ndarray
    labels: np.ndarray
    probabilities: Callable[[], np.ndarray]


Answer = tuple[Step, Ranking | None, str]  # with the search for k if there was one, and a sentence on the method


def _solved(source: Source, k: int | str, k_max: int | None, seed: int, effort: str, shape: str) -> Answer:
    ranking = None
    if k == "auto" or k_max is not None:
        ranking = complete(source.ranked(k_max))
        if k == "auto":
            k = ranking.suggested
    step = complete(shapes.solved(source, int(k), seed, effort, shape))
    solver = "Tuned swap" if step.covariances is None else "Tuned EM"
    return step, ranking, f"{solver} ({effort}) found the clusters, from seed {seed}."


def _cluster_in_parts(
    paths: list[FilePath], options: dict[str, Any], k: int, solve: Callable[[Source], Answer], scheduler: str | None
) -> "Result":
    from .large.analysis import sketched  # which needs pyarrow
    from .large.workers import workers_at

    with workers_at(scheduler) as workers:
        table = sketched(paths, options, k, workers)
        step, ranking, method = solve(table.source)
        labelling = table.labelling(step, workers)
        labelling.count()
    source, clusters = table.finished(step, labelling.totals)
    for note in labelling.totals.skipped_notes():
        warnings.warn(note, stacklevel=3)

    def of_all_rows(variance: float | None = None) -> Any:
        with workers_at(scheduler) as workers:
            return table.labelling(step, workers, variance=variance).joined()

    def labelled() -> RowLabels:
        added = of_all_rows()
        return RowLabels(added.used, added.labels, lambda: of_all_rows(clusters.nmse).probabilities)

    return Result(source, clusters, ranking, pd.RangeIndex(labelling.totals.row_count), method, labelled)


def _paths_of(data: Any) -> list[FilePath]:
    """Return the paths that some data are, or none if they are in memory."""
    paths = list(data) if isinstance(data, tuple | list) else [data]
    return paths if all(isinstance(path, str | os.PathLike) for path in paths) else []


def _whole_if_small(data: Any, read: Callable[[], Any], scheduler: str | None) -> Any:
    """Return what `read` makes of the data, or None if they are files to be read in parts."""
    if paths := _paths_of(data):
        return whole_if_small(paths, read, in_parts=scheduler is not None)
    if scheduler is not None:
        raise ValueError("only files can be read on a Dask cluster")
    return read()


def load_model(path: FilePath) -> "Model":
    """Read a saved model, to give new rows their clusters.

    Args:
        path: A JSON file from `Result.save`, from `randomswap cluster --save-model`, or from the explorer's page.

    Returns:
        The model, with the names that its clusters had.

    Raises:
        ValueError: If the file is no model, is damaged, or was made by a later release.
        OSError: If it cannot be opened.
    """
    return Model(ModelFile.read(Path(path).expanduser()))


class Model:
    """Clusters that new rows can be given to. `load_model` returns one, and a `Result` is one.

    Attributes:
        k: The number of clusters, which are numbered from 0.
        names: A dict of names by cluster, for you to fill or replace. A name has up to 80 letters.
    """

    def __init__(self, stored: ModelFile) -> None:
        self._stored = stored
        self.k = len(stored.clusters)
        self.names = {j: cluster.name for j, cluster in enumerate(stored.clusters) if cluster.name}

    def _checked_names(self) -> list[str]:
        """Return each cluster's name, or "" if it has none. The user may have put anything in `names`."""
        if not isinstance(self.names, dict) or not set(self.names) <= set(range(self.k)):
            raise ValueError(f"names must be a dict whose keys are clusters, from 0 to {self.k - 1}")
        return [checked_name(self.names.get(j, "")) for j in range(self.k)]

    @property
    def shape(self) -> str:
        """That of the clusters: "round" or "oval"."""
        return "round" if self._stored.clusters[0].covariance is None else "oval"

    @property
    def preparation(self) -> Preparation:
        """What is done to each column of new rows. Print it to read it as sentences."""
        return self._stored.preparation

    @property
    def centroids(self) -> pd.DataFrame:
        """The centre of each cluster in the table's own units, shape (k, d). A category has the share of each value."""
        centroids = np.array([cluster.centroid for cluster in self._stored.clusters])
        return _frame_by_cluster(centroids, self.preparation)

    def assign(self, rows: Any, *, scheduler: str | None = None, **options: Any) -> pd.DataFrame:
        """Give new rows their clusters. They are prepared as the first table was.

        Args:
            rows: The path of a file, a DataFrame, a `Dataset` or an array. Columns are found by name, in any order.
                Rows without column names must have just the model's columns, in order. Files may be of any size, as
                for `cluster`.
            scheduler: The address of a Dask cluster that has the same files, to read them there.
            **options: How a file is laid out: `header`, `separator`, `decimal`, `sheet` and `types`, as for
                `datasets.read`.

        Returns:
            A frame with a row for each of `rows`, and the index of a DataFrame. It has the row's `cluster`; that
            one's `name`; the `distance` to its centroid, among the prepared points; and `far`, which is true if the
            row resembles no cluster. With ovals the distance counts their deviations, and the cluster has a
            `probability`. A row that is skipped has none of these.

        Raises:
            ValueError: If the rows cannot be read, lack a column or have no values, or if `names` is unfit.
            OSError: If a file cannot be opened.
        """
        assigned = self._assigned(rows, scheduler, options)
        names = np.array([name or None for name in self._checked_names()], object)
        used = assigned.used
        columns = {
            "cluster": _among_all_rows(assigned.labels, used, "Int64"),
            "name": _among_all_rows(names[assigned.labels], used, "string"),
            "distance": _among_all_rows(assigned.distances, used, "float64"),
            "far": _among_all_rows(assigned.far, used, "boolean"),
        }
        if assigned.probabilities is not None:
            columns["probability"] = _among_all_rows(assigned.probabilities, used, "float64")
        return pd.DataFrame(columns).set_axis(_index_of(rows, len(used)))

    def _assigned(self, rows: Any, scheduler: str | None, options: dict[str, Any]) -> Any:
        table = _whole_if_small(rows, partial(_as_table, rows, options), scheduler)
        if table is not None:
            with formats.blaming(Path(rows).name if isinstance(rows, str | os.PathLike) else "the table"):
                return self._stored.assign(table)

        from .large.analysis import assigning  # which needs pyarrow
        from .large.workers import workers_at

        with workers_at(scheduler) as workers:
            return assigning(self._stored, _paths_of(rows), options, workers, as_parquet=None).joined()

    def save(self, path: FilePath) -> None:
        """Write the model, with its names, for `load_model` and for `randomswap assign`.

        Args:
            path: The JSON file to write. One that is there is replaced.

        Raises:
            ValueError: If `names` is unfit.
            OSError: If the file cannot be written.
        """
        content = self._stored.named(self._checked_names()).written()
        write({Path(path).expanduser(): content})

    def __repr__(self) -> str:
        return f"Model(k={self.k}, features={[feature.name for feature in self.preparation.features]})"


class Result(Model):
    """What `cluster` found in a table. As the last line of a notebook cell, it shows a summary.

    What takes long, such as `stability`, is measured when it is first asked for.
    """

    def __init__(
        self,
        source: Source,
        clusters: Clusters,
        ranking: Ranking | None,
        index: pd.Index,
        method: str,
        labelled: Callable[[], RowLabels],
    ) -> None:
        super().__init__(ModelFile.of(clusters))
        self._source = source
        self._clusters = clusters
        self._index = index  # of all the table's rows, the skipped ones too
        self._method = method
        self._known_ranking = ranking
        self._labelled = cache(labelled)  # a table that is read in parts takes another pass for this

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
        """What was done to each column, and to which rows. Print it to read it as sentences."""
        return self._source.preparation

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, or <NA> for a row that was skipped.

        It has the index of your DataFrame. The rows of a file or an array count from 0.
        """
        return self._by_row(self._labelled().labels, "Int64").rename("cluster")

    @property
    def probabilities(self) -> pd.Series:
        """The probability that each row belongs to its cluster, with the index of `labels`. A low one is in doubt.

        Round clusters are taken for Gaussians that share one variance and one weight.
        """
        return self._by_row(self._labelled().probabilities(), "float64").rename("probability")

    def _by_row(self, of_points: np.ndarray, dtype: str) -> pd.Series:
        return _among_all_rows(of_points, self._labelled().used, dtype).set_axis(self._index)

    @property
    def scores(self) -> pd.DataFrame:
        """The scores by which k is chosen, with a row for each k. They are those of `core.choose_k`."""
        return pd.DataFrame(self._ranking.scores).set_index("k")

    @property
    def profiles(self) -> pd.DataFrame:
        """What each cluster is like, with a row for each.

        The first columns are its `name`, its `size` in rows, its `share` of the weight, a `description`, and the index
        of its most `typical` and its `farthest` row. Then come its means in the table's own units, its share of each
        value in the columns of categories, and its telling words in the columns of sentences.
        """
        clusters = self._clusters
        texts = complete(read_texts(clusters))
        typical, farthest = self._typical_and_farthest()
        facts = {
            "name": self._checked_names(),
            "size": clusters.sizes,
            "share": clusters.shares,
            "description": [traits.description(clusters, j, texts) for j in range(self.k)],
            "typical": typical,
            "farthest": farthest,
        }
        columns = {unused_name(name, self._source.columns): values for name, values in facts.items()}
        columns |= dict(_frame_by_cluster(clusters.means, self.preparation).items())
        for mix in texts.mixes:
            for i, value in enumerate(mix.values):
                columns[f"{mix.column}: {value}"] = mix.shares[: self.k, i]
        for telling in texts.words:
            columns[f"{telling.column}: words"] = [", ".join(words) for words in telling.words]
        return pd.DataFrame(columns).rename_axis("cluster")

    def _typical_and_farthest(self) -> tuple[list[Any], list[Any]]:
        """Return the index of each cluster's most typical row, and of its farthest. An empty cluster has None."""
        source = self._source
        rows = source.table_rows
        if source.totals and source.selection:  # then those are rows of the sketch
            rows = source.selection.table.lines[rows] - 1
        index_of_point = self._index[rows]
        typical: list[Any] = [None] * self.k
        farthest: list[Any] = [None] * self.k
        for j, members in enumerate(self._clusters.members):
            if len(members):
                typical_points, _ = self._clusters.ends(j)
                typical[j] = index_of_point[typical_points[0]]
                farthest[j] = index_of_point[members[-1]]
        return typical, farthest

    @cached_property
    def stability(self) -> pd.DataFrame:
        """Whether each cluster is real and how firm it is, with a row for each.

        The `verdict` is "real", "slice", "too few" or "whole". It rests on `valley`: by how many standard errors the
        rows thin out towards the `neighbour` where that is least certain. When the rows are drawn anew and clustered,
        `jaccard` is the mean share of rows that the cluster has in common with its best match, and `recurrence` is
        how often that share is at least 0.75. The `silhouette` runs from −1 to 1.
        """
        verdicts = self._judgement.verdicts
        valleys = [verdict.valley for verdict in verdicts]
        firmness = complete(findings.resampled(self._clusters))
        columns = {
            "verdict": [verdict.name for verdict in verdicts],
            "recurrence": firmness.recurrence,
            "jaccard": firmness.jaccard,
            "silhouette": firmness.silhouettes,
            "neighbour": pd.array([valley.neighbour if valley else None for valley in valleys], "Int64"),
            "valley": [valley.evidence if valley else np.nan for valley in valleys],
        }
        return pd.DataFrame(columns).rename_axis("cluster")

    @property
    def classes(self) -> pd.DataFrame | None:
        """How many rows of each cluster are in each known class, shape (k, classes). Without classes, it is None."""
        counts = self._clusters.against_classes
        if counts is None:
            return None
        return pd.DataFrame(counts, columns=self._source.classes).rename_axis("cluster")

    @property
    def ari(self) -> float | None:
        """The adjusted Rand index against the known classes, or None. It is 1 for the same groups, and 0 for chance."""
        return self._clusters.ari

    def report(self, path: FilePath) -> None:
        """Write all the results as one HTML file, which needs no network and prints well.

        Args:
            path: The file to write. One that is there is replaced.

        Raises:
            ValueError: If `names` is unfit.
            OSError: If the file cannot be written.
        """
        write({Path(path).expanduser(): report.report(self._document(), self._method)})

    def _repr_html_(self) -> str:
        return report.summary(self._document())

    def _document(self) -> Document:
        return Document(self._source, self._findings, self._checked_names())

    def __repr__(self) -> str:
        return f"Result(k={self.k}, kind={self.kind!r}, sizes={self._clusters.sizes.tolist()})"


def _as_table(rows: Any, options: dict[str, Any]) -> Table:
    """Make a table of whatever `Model.assign` takes."""
    if isinstance(rows, Dataset):
        if selection := Study(rows).selection:
            return selection.table
        rows = pd.DataFrame(rows.points, columns=list(rows.columns)) if rows.columns else rows.points
    if isinstance(rows, pd.Series):
        rows = rows.to_frame()
    return read_table(rows, **options) if is_table(rows) else array_table(rows, Choices())


def _index_of(data: Any, row_count: int) -> pd.Index:
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else pd.RangeIndex(row_count)


def _among_all_rows(values: Any, used: np.ndarray, dtype: str) -> pd.Series:
    """Spread the values of the rows that are used over all the rows, so that the others have a missing value."""
    of_used_rows = pd.Series(values, index=np.flatnonzero(used), dtype=dtype)
    return of_used_rows.reindex(range(len(used)))


def _frame_by_cluster(values: np.ndarray, preparation: Preparation) -> pd.DataFrame:
    """Make a frame of values in the table's own units, shape (k, d), in which dates are dates again."""
    frame = pd.DataFrame(values, columns=preparation.titles).rename_axis("cluster")
    for title, kind in zip(preparation.titles, preparation.kinds):
        if kind == "date":
            frame[title] = pd.to_datetime(frame[title], unit="D").dt.round("s")
    return frame
