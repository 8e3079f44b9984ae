"""What it takes to give new rows their clusters. docs/analysis.md has the format, which later releases must read."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from ...core import validation
from ...core.arrays import Floats, Ints
from ...core.engine.gaussians import Mixture, batches
from ...core.sketch.passes import assigned, check_values
from ...datasets import limits
from ...datasets.readers import formats
from ...datasets.tables import selection
from ...datasets.tables.table import Table, listed
from ..analysis import membership
from ..analysis.clusters import Clusters
from ..analysis.preparation.dataset import usable_rows, why_skipped, with_donors
from ..analysis.preparation.features import strange_cells, values_of
from ..analysis.preparation.fitted import Preparation
from ..analysis.profile import FitProfile
from ..analysis.totals import Placed, Totals
from ..runs.notation import count
from . import migrations
from .column_matching import matching_columns

FORMAT = 2
FEW = 10  # rows, below which a cluster reaches at least as far as clusters do on the whole
PERCENT_IN_DOUBT = 3  # times the largest centroid, or 100%, beyond which a bare number is no fraction
_STAMP = re.compile(rb'"randomswap"\s*:\s*"model"')
_STAMP_BYTES = 200  # at either end, since a tool may have sorted the keys


class Cluster(msgspec.Struct, omit_defaults=True):
    """One cluster of a model."""

    name: str
    centroid: list[float]  # in the table's own units
    point: list[float]  # the centroid among the prepared points, where distances are measured
    reach: float  # a row that is beyond every cluster's is far
    covariance: list[list[float]] | None = None  # of an oval, among the prepared points
    mixing: float | None = None  # and its weight


class Assigned(NamedTuple):
    """The clusters that a model gives to the rows of a table."""

    used: np.ndarray  # which rows of the table have the values below
    labels: Ints
    distances: Floats  # to the row's centroid, among the prepared points
    far: np.ndarray  # whether the row is beyond the reach of every cluster
    notes: list[str]
    probabilities: Floats | None  # of the row's cluster, if the clusters are ovals
    totals: Callable[[], Totals]  # adds the rows up, to compare them with the fit


class ModelFile(msgspec.Struct):
    """A model as its JSON file has it: a preparation, and the clusters among the prepared points."""

    randomswap: Literal["model"]
    format: int
    preparation: Preparation
    clusters: list[Cluster]
    fit: FitProfile | None = None  # a model of format 1 has none

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        """Make the model of a solution. Its clusters have no names yet, and it tells of no single row."""
        centroids = clusters.centroids.tolist()
        points = clusters.step.centroids.tolist()
        reaches = _reaches(clusters)
        stored = [Cluster("", centroids[j], points[j], reaches[j]) for j in range(clusters.k)]
        if mixture := clusters.mixture:
            for j, cluster in enumerate(stored):
                cluster.point = mixture.means[j].tolist()
                cluster.covariance = mixture.covariances[j].tolist()
                cluster.mixing = float(mixture.mixing[j])

        study = clusters.study
        preparation = study.preparation
        if study.prepared and study.prepared.options.fill and not preparation.donors:  # new rows may have gaps
            preparation = with_donors(preparation, study.values, study.data.weights)
        decisions = [replace(decision, rows="") for decision in preparation.decisions]
        return cls("model", FORMAT, replace(preparation, decisions=decisions), stored, FitProfile.of(clusters))

    def mixture(self) -> Mixture | None:
        """Return the ovals, or None if the clusters are round. Raise a ValueError if they are not sound."""
        clusters = self.clusters
        if all(cluster.covariance is None for cluster in clusters):
            return None
        covariances: Any = [cluster.covariance for cluster in clusters]
        mixing: Any = [cluster.mixing for cluster in clusters]
        return Mixture.checked([cluster.point for cluster in clusters], covariances, mixing, "full")

    def named(self, names: list[str]) -> Self:
        """Return the same model with a name for each cluster."""
        return replace(self, clusters=[replace(cluster, name=name) for name, cluster in zip(names, self.clusters)])

    def written(self) -> bytes:
        """Return the content of the model's file."""
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a model that this release or an earlier one wrote.

        Raises:
            ValueError: If the file is no model, is damaged, or is of a later release.
            OSError: If it cannot be opened.
        """
        with formats.blaming(path.name):
            limits.check_bytes(path.stat().st_size)
            return cls.parse(path.read_bytes())

    @staticmethod
    def is_in(content: bytes) -> bool:
        """Tell whether a file is meant as a model, even if it is damaged."""
        return bool(_STAMP.search(content[:_STAMP_BYTES]) or _STAMP.search(content[-_STAMP_BYTES:]))

    @classmethod
    def parse(cls, content: bytes) -> Self:
        """Read the content of a model's file, or raise a ValueError as `read` does."""
        model = None
        try:
            stored = json.loads(content)
            version = msgspec.convert(stored, _Stamp).format
            if version <= FORMAT:
                model = msgspec.convert(migrations.model(stored, version), cls)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ValueError(f"it is no model of randomswap, or is damaged ({error})") from None
        if model is None:
            raise ValueError("it was made by a newer randomswap; upgrade to open it")
        if not _is_sound(model):
            raise ValueError("it is damaged: it needs a cluster, and a sound scale and coordinate for each feature")
        try:
            model.mixture()
        except ValueError:
            raise ValueError("it is damaged: each oval needs a sound covariance and a weight above 0") from None
        return model

    def fits(self, table: Table) -> bool:
        """Tell whether a table has the columns that `assign` needs."""
        try:
            matching_columns([feature.name for feature in self.preparation.features], table)
        except ValueError:
            return False
        return True

    def assign(self, table: Table) -> Assigned:
        """Give each row of a table its cluster.

        Args:
            table: A table that has the model's columns, in any order.

        Raises:
            ValueError: If it lacks a column, or no row has values.
        """
        preparation = self.preparation
        names = matching_columns([feature.name for feature in preparation.features], table)
        values, used = self.values_in(table, names)
        cause = partial(why_skipped, table, preparation.features, names, values)
        selection.check_rows(table, used, cause)
        values = values[used]
        placed = self.placed(values, measures=True, threads=None)
        assert placed.distances is not None and placed.far is not None

        notes = [*table.notes, *selection.skipped_notes(table, used, cause)]
        if rows_with_gaps := int(np.isnan(values).any(axis=1).sum()):
            notes.append(gaps_note(rows_with_gaps))
        if strange := strange_cells(table, preparation.features, names):
            notes.append(f"The model does not know these values, and went by the others: {listed(strange)}.")
        totals = partial(Totals.of, preparation, self.points, values, placed, None, used)
        return Assigned(used, placed.labels, placed.distances, placed.far, notes, placed.probabilities, totals)

    @property
    def points(self) -> Floats:
        """The centroids among the prepared points, shape (k, d)."""
        return validation.table("the model", [cluster.point for cluster in self.clusters])

    def values_in(self, table: Table, names: list[str]) -> tuple[Floats, np.ndarray]:
        """Read the features from the columns with these names. Also returns which rows have enough values."""
        preparation = self.preparation
        values = values_of(table, preparation.features, names)
        self._check_units(table, names)
        if any(feature.percent_unknown for feature in preparation.features):
            own_centroids = np.array([cluster.centroid for cluster in self.clusters])
            values = migrations.with_percentages_as_fitted(values, own_centroids, table, names)
        return values, usable_rows(table, values, fills=bool(preparation.donors))

    def placed(self, values: Floats, measures: bool, threads: int | None) -> Placed:
        """Give rows in the table's own units their clusters. With `measures`, tell how far they lie from those."""
        centroids = self.points
        mixture = self.mixture()
        points = self.preparation.points(values)
        if mixture:
            check_values(points)
            placed = Placed(points, *membership.oval_probabilities(points, mixture))
        else:
            placed = Placed(points, assigned(points, centroids, threads).labels, None)
        if not measures:
            return placed
        # Distances are measured without the caps, so that a typing error shows as far.
        uncapped = self.preparation.points(values, capped=False)
        check_values(uncapped)
        distances = membership.own_distances(uncapped, placed.labels, centroids, mixture)
        far = self._are_far(uncapped, centroids, mixture, placed.labels, distances)
        return placed._replace(distances=distances, far=far)

    def _check_units(self, table: Table, names: list[str]) -> None:
        """Refuse a column whose numbers are plainly in another unit than those that the model was fitted on."""
        owners = self.preparation.owners
        for feature, name in zip(self.preparation.features, names):
            column = table.column(name)
            if not feature.unit or column.numbers is None or column.unit.casefold() == feature.unit.casefold():
                continue
            if column.unit:
                raise ValueError(f"“{name}” is in {column.unit}, but the model has it in {feature.unit}")
            largest = max(1, *(abs(cluster.centroid[owners.index(feature)]) for cluster in self.clusters))
            if feature.unit == "%" and np.mean(np.abs(column.numbers) > PERCENT_IN_DOUBT * largest) > 0.5:
                raise ValueError(f"“{name}” has lost its percent signs; write twelve per cent as 12% or as 0.12")

    def _are_far(
        self, points: Floats, centroids: Floats, mixture: Mixture | None, labels: Ints, distances: Floats
    ) -> np.ndarray:
        """Find the points that are beyond the reach of their cluster, and of every other one too."""
        rounding = 1e-12 * np.abs(centroids).max()
        reaches = np.array([cluster.reach for cluster in self.clusters]) + rounding
        far = distances > reaches[labels]
        suspects = np.flatnonzero(far)
        for batch in batches(len(suspects), *centroids.shape):
            rows = suspects[batch]
            far[rows] = (membership.distances(points[rows], centroids, mixture) > reaches).all(axis=1)
        return far


def gaps_note(rows: int) -> str:
    """Say that so many new rows had gaps."""
    return f"Gaps were filled from similar rows in {count(rows, 'row')}."


class _Stamp(msgspec.Struct):
    """The keys that a model has in every format."""

    randomswap: Literal["model"]
    format: int


def _is_sound(model: ModelFile) -> bool:
    """Tell whether the parts of a model that was read fit each other, and its numbers can be worked with."""
    preparation = model.preparation
    rows = list(preparation.donors)
    for cluster in model.clusters:
        rows += [cluster.centroid, cluster.point]
    d = len(preparation.titles)
    if not model.clusters or len(preparation.scales) != d or any(len(row) != d for row in rows):
        return False

    if model.fit and not model.fit.is_sound(len(model.clusters), d):
        return False

    numbers = [cluster.reach for cluster in model.clusters]
    for scale in preparation.scales:
        numbers += [number for number in msgspec.structs.astuple(scale) if number is not None]
    if not (np.isfinite(rows).all() and np.isfinite(numbers).all()):
        return False

    least_spread = min((scale.spread for scale in preparation.scales), default=0)
    distinct_names = {feature.name for feature in preparation.features}
    return least_spread > 0 and len(distinct_names) == len(preparation.features)


def _reaches(clusters: Clusters) -> list[float]:
    """Work out how far from its centroid each cluster reaches. Rows without weight play no part."""
    counts = clusters.study.counts
    by_cluster = [members[clusters.weights[members] > 0] for members in clusters.members]

    def reach_of(points: np.ndarray) -> float:
        return _outer_fence(clusters.distances[points], None if counts is None else counts[points])

    usual_reach = reach_of(np.concatenate(by_cluster))
    return [max(reach_of(points), usual_reach) if len(points) < FEW else reach_of(points) for points in by_cluster]


def _outer_fence(distances: Floats, counts: Floats | None) -> float:
    """Return Tukey's limit for values that are far out: three interquartile ranges above the upper quartile."""
    if not len(distances):
        return 0.0
    method = "linear" if counts is None else "inverted_cdf"  # which alone takes weights
    lower_quartile, upper_quartile = np.percentile(distances, [25, 75], method=method, weights=counts)
    return float(upper_quartile + 3 * (upper_quartile - lower_quartile))
