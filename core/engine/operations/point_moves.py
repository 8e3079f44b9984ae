"""A clustering that is changed in place, a point at a time. It needs no tree, and suits any dimension."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..engine import Engine
from ..hartigan import moves
from ..hartigan.shortlists import CHUNK, Points, pack, panel_for
from ..solution import Labelled
from ..threads import share

BATCH = 2 * 10**9  # multiplications at most, between two turns of Python


class Snapshot(Labelled):
    """A clustering as it stood."""

    def __init__(
        self, engine: Engine, centroids: Floats, labels: Any, threads: int | None = 1, tally: Floats | None = None
    ) -> None:
        super().__init__(engine, centroids, partial(np.array, labels, np.int32))
        self.narrow, self._threads, self._tally = labels, threads, tally  # the labels, in as few bytes as will do

    @property
    def tally(self) -> Floats:
        if self._tally is None:
            k, d = self.centroids.shape
            tally = np.zeros((2, len(self.centroids)))
            work = partial(moves.tally, self.engine.points, self.labels(), self.centroids, tally)
            share(work, k, 10 * self.engine.n * d / k, self._threads)
            self._tally = tally
        return self._tally


class Clustering:
    """`threads` changes no result."""

    def __init__(self, engine: Engine, centroids: Floats, threads: int | None) -> None:
        k, d = centroids.shape
        self.engine = engine
        self.threads = threads
        self._panel = panel_for(k, d)
        labels = np.zeros(engine.n, np.int32)
        counts = np.zeros(k, np.int32)
        stale = np.ones(k, np.int32)
        self.state = moves.State(labels, centroids.copy(), np.zeros((k, d)), np.zeros(k), counts, stale)
        self.everyone = np.arange(engine.n, dtype=np.int32)
        self.odds = np.zeros(engine.n)  # as each row last had them: below 1, it would move
        self.batch = max(min(max(engine.n // 16, 256), BATCH // (k * d)) // CHUNK, 2) * CHUNK

    def snapshot(self) -> Snapshot:
        labels = self.state.labels
        centroids = self.state.centroids
        return Snapshot(self.engine, centroids.copy(), labels.astype(np.min_scalar_type(len(centroids))), self.threads)

    def _chosen(self, rows: Ints, nearest: bool) -> tuple[Ints, Floats]:
        return self._targets(self.engine.points, self.state, rows, nearest)

    def _targets(self, points: Points, state: moves.State, rows: Ints, nearest: bool) -> tuple[Ints, Floats]:
        targets = np.empty_like(rows)
        odds = np.empty(len(rows))
        pack(points, state.centroids, state.stale, self._panel)

        def work(a: int, b: int) -> None:
            moves.choose(points, rows[a:b], state, self._panel, nearest, targets[a:b], odds[a:b])

        share(work, len(rows), (len(state.centroids) + 16) * (self.engine.d + 16), self.threads, CHUNK // 4)
        return targets, odds

    def merge_costs(self) -> Floats:
        """What each cluster costs to merge with its cheapest partner: Hartigan's move, with it as one point."""
        centroids, masses = (self.state.centroids, self.state.masses)
        own = self.everyone[: len(self.state.masses)]
        points = self.engine.points._replace(values=centroids, weights=masses)
        partners = self._targets(points, self.state._replace(labels=own), own, nearest=False)[0]
        shares = masses * masses[partners] / np.maximum(masses + masses[partners], np.finfo(float).tiny)
        return shares * ((centroids - centroids[partners]) ** 2).sum(axis=1)

    def assign(self) -> Generator[None, None, Floats]:
        """Give each point to its nearest centroid. Returns the squared distances."""
        size = max(self.batch, BATCH // self.state.centroids.size)
        squares = np.empty(self.engine.n)
        for start in range(0, self.engine.n, size):
            rows = self.everyone[span := slice(start, start + size)]
            self.state.labels[span], squares[span] = self._chosen(rows, nearest=True)
            yield
        return squares

    def update(self) -> None:
        k, d = self.state.centroids.shape
        share(partial(moves.average, self.engine.points, self.state), k, 10 * self.engine.n * d / k, self.threads)

    def sweep(self, rows: Ints, singly: int = 0) -> Iterator[tuple[int, float, int | None]]:
        """Offer each row Hartigan's move. Yields how many moved and the gain; with the row, for the first `singly`.

        A batch of rows picks its targets at once. Each move is then checked against the means as they have become.
        """
        for start in range(0, len(rows), self.batch):
            targets, odds = self._chosen(batch := rows[start : start + self.batch], nearest=False)
            self.odds[batch] = odds
            batch = batch[odds < 1]
            targets = targets[odds < 1]
            while singly and len(batch):
                seen, moved, gain = moves.move(self.engine.points, batch, targets, self.state, 1)
                if moved:
                    yield moved, gain, int(batch[seen - 1])
                batch = batch[seen:]
                targets = targets[seen:]
                singly = singly - moved
            yield *moves.move(self.engine.points, batch, targets, self.state, len(batch))[1:], None
