"""A clustering that is changed in place, a point at a time. It needs no tree, and suits any dimension."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..backend import BACKEND
from ..common import State
from ..engine import Engine
from ..solution import Labelled

BATCH_WORK = 2 * 10**9  # multiplications at most, between two turns of Python
BATCHES_PER_PASS = 16
SMALL_BATCH = 256  # rows
BATCH_STEP = 48  # a batch is a multiple of the rows that the compiled back end multiplies at once


class Snapshot(Labelled):
    """A clustering as it stood.

    Args:
        engine: The data.
        centroids: Shape (k, d).
        labels: Shape (n,), in as few bytes as will do. They are kept as `narrow`.
        threads: The most that may work out the tally, or None for the usual number.
        tally: Each cluster's SSE and weight, shape (2, k), if they are known.
    """

    def __init__(
        self, engine: Engine, centroids: Floats, labels: Any, threads: int | None = 1, tally: Floats | None = None
    ) -> None:
        super().__init__(engine, centroids, partial(np.array, labels, np.int32))
        self.narrow = labels
        self._threads = threads
        self._tally = tally

    @property
    def tally(self) -> Floats:
        if self._tally is None:
            self._tally = BACKEND.moves.tally(self.engine.points, self.labels(), self.centroids, self._threads)
        return self._tally


class Clustering:
    """Labels and centroids that Hartigan's moves change in place. Call `assign` and `update` before the first `sweep`.

    Args:
        engine: The data.
        centroids: Where to start, shape (k, d).
        threads: The most to use, or None for the usual number. It changes no result.

    Attributes:
        everyone: All the rows, shape (n,).
        odds: Each row's cost of moving over its cost of staying, as last seen. Below 1, it would move.
    """

    def __init__(self, engine: Engine, centroids: Floats, threads: int | None) -> None:
        k, d = centroids.shape
        self.engine = engine
        self.threads = threads
        self.state = State(
            labels=np.zeros(engine.n, np.int32),
            centroids=centroids.copy(),
            sums=np.zeros((k, d)),
            masses=np.zeros(k),
            counts=np.zeros(k, np.int32),
            stale=np.ones(k, np.int32),
        )
        self.everyone = np.arange(engine.n, dtype=np.int32)
        self.odds = np.zeros(engine.n)
        self.batch = _batch_size(engine.n, k, d)
        self._finder = BACKEND.target_finder(k, d, threads)

    def snapshot(self) -> Snapshot:
        """Copy the clustering as it stands."""
        centroids = self.state.centroids.copy()
        labels = self.state.labels.astype(np.min_scalar_type(len(centroids)))
        return Snapshot(self.engine, centroids, labels, self.threads)

    def merge_costs(self) -> Floats:
        """Return the rise in SSE from merging each cluster with its cheapest partner, shape (k,)."""
        centroids = self.state.centroids
        masses = self.state.masses
        # A merge is Hartigan's move, with the whole cluster as one point.
        clusters = self.everyone[: len(masses)]
        as_points = self.engine.points._replace(values=centroids, weights=masses)
        partners, _ = self._finder.best_moves(as_points, self.state._replace(labels=clusters), clusters)
        factors = masses * masses[partners] / np.maximum(masses + masses[partners], np.finfo(float).tiny)
        return factors * ((centroids - centroids[partners]) ** 2).sum(axis=1)

    def assign(self) -> Generator[None, None, Floats]:
        """Give each point to its nearest centroid, and return the squared distances, shape (n,). It yields often."""
        size = max(self.batch, BATCH_WORK // self.state.centroids.size)
        squares = np.empty(self.engine.n)
        for start in range(0, self.engine.n, size):
            span = slice(start, start + size)
            rows = self.everyone[span]
            self.state.labels[span], squares[span] = self._finder.nearest(self.engine.points, self.state, rows)
            yield
        return squares

    def update(self) -> None:
        """Move every centroid to the mean of its cluster."""
        BACKEND.moves.average(self.engine.points, self.state, self.threads)

    def sweep(self, rows: Ints, singly: int = 0) -> Iterator[tuple[int, float, int | None]]:
        """Offer each row Hartigan's move.

        A batch of rows picks its targets at once. Each move is then checked against the means as they have become.

        Args:
            rows: The rows to offer it to, in order.
            singly: How many of the first moves to report one by one.

        Yields:
            How many rows have moved since the last report, the fall in SSE, and the row of a single move or else None.
        """
        points = self.engine.points
        for start in range(0, len(rows), self.batch):
            movers, targets = self._movers_among(rows[start : start + self.batch])
            while singly and len(movers):
                seen, moved, gain = BACKEND.moves.move(points, self.state, movers, targets, 1)
                if moved:
                    yield moved, gain, int(movers[seen - 1])
                movers = movers[seen:]
                targets = targets[seen:]
                singly -= moved
            _, moved, gain = BACKEND.moves.move(points, self.state, movers, targets, len(movers))
            yield moved, gain, None

    def _movers_among(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the rows that would gain by a move and their targets, and note the odds of all."""
        targets, odds = self._finder.best_moves(self.engine.points, self.state, rows)
        self.odds[rows] = odds
        would_move = odds < 1
        return rows[would_move], targets[would_move]


def _batch_size(n: int, k: int, d: int) -> int:
    wanted = max(n // BATCHES_PER_PASS, SMALL_BATCH)
    affordable = BATCH_WORK // (k * d)
    steps = min(wanted, affordable) // BATCH_STEP
    return max(steps, 2) * BATCH_STEP
