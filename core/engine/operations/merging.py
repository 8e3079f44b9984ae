"""Merging clusters by Ward's cost, in memory linear in their number."""

from ...arrays import Floats, Ints
from ..engine import Engine


class Merger:
    """Starts with a cluster for every point that has weight. Clusters stand in the order of their first rows."""

    def __init__(self, engine: Engine) -> None:
        self._merging = engine.store.ward_merging(engine.weighty)

    @property
    def count(self) -> int:
        """The number of clusters that are left."""
        return self._merging.count

    @property
    def share(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        return self._merging.share

    def merge_toward(self, count: int) -> None:
        """Merge for a few milliseconds, and stop early if only `count` clusters are left."""
        self._merging.merge_toward(count)

    def state(self) -> tuple[Floats, Ints, Ints]:
        """Return the clusters' centroids, their first rows, and ids that stay with the heavier cluster in a merge."""
        return self._merging.state()

    def labels(self, rows: Ints) -> Ints:
        """Return each row's label, shape (n,), from when these were the first rows; -1 for a point without weight."""
        return self._merging.labels(rows)
