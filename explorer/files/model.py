"""What it takes to give new rows their clusters. docs/analysis.md has the format, which later releases must read."""

import json
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from ...core import validation
from ...core.arrays import Floats, Ints
from ...core.engine import Engine, Solution
from ...core.evaluation import scores
from ...datasets import limits
from ...datasets.readers import formats
from ...datasets.tables import selection
from ...datasets.tables.table import Table, listed
from ..analysis.clusters import Clusters
from ..analysis.preparation.dataset import usable_rows, why_skipped, with_donors
from ..analysis.preparation.features import strange_cells, values_of
from ..analysis.preparation.fitted import Preparation
from ..runs.notation import count
from . import migrations

FORMAT = 2
FEW = 10  # rows, below which a cluster reaches at least as far as clusters do on the whole


class Cluster(msgspec.Struct):
    name: str
    centroid: list[float]  # in the table's own units
    point: list[float]  # the centroid among the prepared points, where distances are measured
    reach: float  # a row that is beyond every cluster's is far


class Assigned(NamedTuple):
    used: np.ndarray  # which rows of the table have the values below
    labels: Ints
    distances: Floats
    far: np.ndarray
    notes: list[str]


class ModelFile(msgspec.Struct):
    randomswap: Literal["model"]
    format: int
    preparation: Preparation
    clusters: list[Cluster]

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        owns = [clusters.distances[members[clusters.weights[members] > 0]] for members in clusters.members]
        usual = _fence(np.concatenate(owns))
        reaches = [max(_fence(own), usual) if len(own) < FEW else _fence(own) for own in owns]
        found = map(Cluster, [""] * clusters.k, clusters.centroids.tolist(), clusters.step.centroids.tolist(), reaches)

        study = clusters.study
        preparation = study.preparation
        if study.prepared and study.prepared.options.fill and not preparation.donors:  # new rows may have gaps
            preparation = with_donors(preparation, study.values, study.data.weights)
        decisions = [replace(decision, rows="") for decision in preparation.decisions]
        return cls("model", FORMAT, replace(preparation, decisions=decisions), [*found])

    def named(self, names: list[str]) -> Self:
        return replace(self, clusters=[replace(cluster, name=name) for name, cluster in zip(names, self.clusters)])

    def written(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        with formats.blaming(path.name):
            limits.check_bytes(path.stat().st_size)
            return cls._parsed(path.read_bytes())

    @classmethod
    def _parsed(cls, content: bytes) -> Self:
        try:
            found = json.loads(content)
            version = msgspec.convert(found, _Stamp).format
            self = msgspec.convert(migrations.model(found, version), cls) if version <= FORMAT else None
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ValueError(f"it is no model of randomswap, or is damaged ({error})") from None
        if self is None:
            raise ValueError("it was made by a newer randomswap; upgrade to open it")
        if not self._is_whole:
            raise ValueError("it is damaged: it needs a cluster, and a sound scale and coordinate for each feature")
        return self

    @property
    def _is_whole(self) -> bool:
        preparation = self.preparation
        rows = [*preparation.donors, *(row for one in self.clusters for row in (one.centroid, one.point))]
        if not self.clusters or {*map(len, rows), len(preparation.scales)} != {len(preparation.titles)}:
            return False
        numbers = [x or 0 for scale in preparation.scales for x in msgspec.structs.astuple(scale)]
        numbers += [cluster.reach for cluster in self.clusters]
        names = {feature.name for feature in preparation.features}
        is_finite = np.isfinite(rows).all() and np.isfinite(numbers).all()
        spreads = [scale.spread for scale in preparation.scales]
        return bool(is_finite) and min(spreads, default=0) > 0 and len(names) == len(preparation.features)

    def assign(self, table: Table) -> Assigned:
        """Give each row of a table its cluster.

        Raises:
            ValueError: If it lacks a column, or no row has values.
        """
        preparation = self.preparation
        names = self._columns_in(table)
        values = values_of(table, preparation.features, names)
        used = usable_rows(table, values, fills=bool(preparation.donors))
        cause = partial(why_skipped, table, preparation.features, names, values)
        selection.check_rows(table, used, cause)
        values = values[used]

        centroids = validation.table("the model", [cluster.point for cluster in self.clusters])
        labels = Solution(Engine(validation.table("points", preparation.points(values))), centroids).labels()
        points = validation.table(
            "points", preparation.points(values, capped=False)
        )  # a typing error is to show as far
        distances = np.linalg.norm(points - centroids[labels], axis=1)
        reaches = np.array([cluster.reach for cluster in self.clusters]) + 1e-12 * np.abs(centroids).max()
        far = distances > reaches[labels]
        for rows in np.array_split(np.flatnonzero(far), 1 + int(far.sum()) * len(centroids) // 10**6):
            far[rows] = (scores.squares(points[rows], centroids) > reaches**2).all(axis=1)

        notes = [*table.notes, *selection.skipped_notes(table, used, cause)]
        if gaps := int(np.isnan(values).any(axis=1).sum()):
            notes.append(f"Gaps were filled from similar rows in {count(gaps, 'row')}.")
        if strange := strange_cells(table, preparation.features, names):
            notes.append(f"The model does not know these values, and went by the others: {listed(strange)}.")
        return Assigned(used, labels, distances, far, notes)

    def _columns_in(self, table: Table) -> list[str]:
        """Columns go by name. A table that has no names must have just the model's columns, in order."""
        present = [column.name for column in table.columns]
        needed = [feature.name for feature in self.preparation.features]
        missing = [name for name in needed if name not in present]
        if not missing:
            return needed
        if any(column.named for column in table.columns):
            raise ValueError(f"it lacks {_quoted(missing)}, which the model needs; it has {_quoted(present)}")
        if len(present) != len(needed):
            raise ValueError(f"its {len(present):,} columns have no names, and the model needs {_quoted(needed)}")
        return present


class _Stamp(msgspec.Struct):
    randomswap: Literal["model"]
    format: int


def _fence(distances: Floats) -> float:
    """Tukey's, for values that are far out."""
    low, high = np.percentile(distances, [25, 75]) if len(distances) else (0, 0)
    return float(high + 3 * (high - low))


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names], 20)
