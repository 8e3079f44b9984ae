"""What it takes to give new rows their clusters. docs/analysis.md has the format, which later releases must read."""

import json
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgspec
import numpy as np

from ...core import checks, scores
from ...core.arrays import Floats, Ints
from ...core.engine import Engine, Solution
from ...datasets import files, limits, selection
from ...datasets.dataset import origin_of
from ...datasets.table import Table, listed
from ..results.clusters import Clusters

FORMAT = 1
FEW = 10  # rows, below which a cluster reaches at least as far as clusters do on the whole


class Cluster(msgspec.Struct):
    name: str
    centroid: list[float]  # in the table's own units
    reach: float  # after scaling; a row that is beyond every cluster's is far


class Assigned(NamedTuple):
    used: np.ndarray  # which rows of the table have the values below
    labels: Ints
    distances: Floats
    far: np.ndarray
    notes: list[str]


class Stored(msgspec.Struct):
    randomswap: Literal["model"]
    format: int
    features: list[str]
    centre: list[float]  # a row is scaled to (row − centre) / spread
    spread: list[float]
    clusters: list[Cluster]

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        source, distances = clusters.source, clusters.distances
        owns = [distances[members[clusters.weights[members] > 0]] for members in clusters.members]
        usual = _fence(np.concatenate(owns))
        reaches = [max(_fence(own), usual * (len(own) < FEW)) for own in owns]
        found = map(Cluster, [""] * clusters.k, source.in_own_units(clusters.step.centroids).tolist(), reaches)
        centre, spread = source.scaling
        return cls("model", FORMAT, source.columns, centre.tolist(), spread.tolist(), [*found])

    def named(self, names: list[str]) -> Self:
        return msgspec.structs.replace(
            self, clusters=[Cluster(name, c.centroid, c.reach) for name, c in zip(names, self.clusters)]
        )

    def written(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        with files.blaming(path.name):
            limits.check_bytes(path.stat().st_size)
            return cls._parsed(path.read_bytes())

    @classmethod
    def _parsed(cls, content: bytes) -> Self:
        try:
            newer = msgspec.convert(found := json.loads(content), _Stamp).format > FORMAT
            self = None if newer else msgspec.convert(found, cls)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ValueError(f"it is no model of randomswap, or is damaged ({error})") from None
        if self is None:
            raise ValueError("it was made by a newer randomswap; upgrade to open it")
        sizes = {
            *map(len, [self.features, {*self.features}, self.centre, self.spread, *(c.centroid for c in self.clusters)])
        }
        numbers = [*self.centre, *self.spread, *(x for c in self.clusters for x in (*c.centroid, c.reach))]
        if len(sizes) > 1 or not self.clusters or not np.isfinite(numbers).all() or min(self.spread, default=0) <= 0:
            raise ValueError(
                "it is damaged: it needs a cluster, and for each feature a centre, a spread above 0 and a coordinate"
            )
        return self

    def assign(self, table: Table) -> Assigned:
        """Columns go by name. A table that has no names must have just these columns, in order."""
        present, features = [column.name for column in table.columns], self.features
        if not any(column.named for column in table.columns) and not {*features} <= {*present}:
            if len(present) != len(features):
                raise ValueError(f"its {len(present):,} columns have no names, and the model needs {_quoted(features)}")
            features = present
        if missing := [name for name in features if name not in present]:
            raise ValueError(f"it lacks {_quoted(missing)}, which the model needs; it has {_quoted(present)}")
        data = selection.dataset(table, selection.Roles(features))
        points = checks.table("points", (data.points - self.centre) / self.spread)
        centroids = checks.table(
            "the model", (np.array([c.centroid for c in self.clusters]) - self.centre) / self.spread
        )
        labels = Solution(Engine(points), centroids).labels()
        distances = np.linalg.norm(points - centroids[labels], axis=1)
        reaches = np.array([c.reach for c in self.clusters]) + 1e-12 * np.abs(centroids).max()
        far = distances > reaches[labels]
        for rows in np.array_split(np.flatnonzero(far), 1 + int(far.sum()) * len(centroids) // 10**6):
            far[rows] = (scores.squares(points[rows], centroids) > reaches**2).all(axis=1)
        notes = [note for note in data.notes if not note.startswith("No features")]
        return Assigned(origin_of(data).used, labels, distances, far, notes)


class _Stamp(msgspec.Struct):
    randomswap: Literal["model"]
    format: int


def _fence(distances: Floats) -> float:
    """Tukey's, for values that are far out."""
    low, high = np.percentile(distances, [25, 75]) if len(distances) else (0, 0)
    return float(high + 3 * (high - low))


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names], 20)
