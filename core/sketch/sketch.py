"""`Sketch`: weighted points that stand for any number of others."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, frozen
from .levels import FAN_IN, Levels
from .passes import UnfitRow, as_rows, check_values, chunk_rows
from .sampling import sample

USUAL_SIZE = 30_000


@dataclass(frozen=True)
class _WeightedPoints:
    points: Floats
    weights: Floats

    def __len__(self) -> int:
        return len(self.points)


class Sketch:
    """A weighted sample of a stream of points, on which any solver finds nearly the clusters of the whole stream.

    It keeps small far clusters, whatever the order of the points. It holds at most 4 × `size` points on each of its
    levels, and needs one more level for each fourfold growth of the stream. It can be pickled.

    Args:
        size: The most points that `points` has. A hundred for each cluster are enough.
        seed: The same seed and the same chunks give the same sketch. None takes a fresh one.
        threads: How many it uses. By default, as many as NumPy does. It changes no result.

    Raises:
        ValueError: If an argument is unfit.
    """

    def __init__(self, size: int = USUAL_SIZE, seed: int | None = None, threads: int | None = None) -> None:
        self.size = validation.integer("size", size, 1)
        if threads is not None:
            threads = validation.integer("threads", threads, 1)
        self._levels = Levels(self.size, validation.seed(seed), partial(_reduced, threads=threads))
        self._d: int | None = None
        self._whole: _WeightedPoints | None = None

    def add(self, chunk: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Take in more points. The sketch keeps its own copy of those that it needs.

        Args:
            chunk: One row per point, shape (n, d). It may be empty.
            weights: One for each point, shape (n,). By default each is 1.

        Returns:
            The sketch itself.

        Raises:
            ValueError: If the chunk or the weights are unfit. The sketch is then as it was.
        """
        if np.shape(chunk)[:1] == (0,):
            return self
        points = as_rows("chunk", chunk, self._d)
        n, d = points.shape
        if weights is not None and np.shape(weights) == (n,) and not np.any(weights):
            return self
        checked_weights = validation.weights(weights, n)
        step = chunk_rows(d, least=FAN_IN * self.size)
        pieces = [self._piece(points, checked_weights, first, first + step) for first in range(0, n, step)]
        self._d = d
        self._whole = None
        for piece, level in pieces:
            if len(piece):
                self._levels.add(piece, level)
        return self

    def _piece(self, points: Floats, weights: Floats | None, first: int, stop: int) -> tuple[_WeightedPoints, int]:
        """Return a copy of some rows, or a sample if they are many, and the level that it belongs on."""
        points = points[first:stop]
        own_weights = np.ones(len(points)) if weights is None else weights[first:stop]
        try:
            if len(points) >= FAN_IN * self.size and own_weights.all():
                return self._levels.reduced([_WeightedPoints(points, own_weights)]), 1
            check_values(points)
        except UnfitRow as error:
            raise UnfitRow(first + error.row) from None
        has_weight = own_weights > 0
        return _WeightedPoints(points[has_weight], own_weights[has_weight]), 0

    def merge(self, other: "Sketch") -> Self:
        """Take in the points of another sketch, which stays as it is.

        Returns:
            This sketch.

        Raises:
            ValueError: If the other is no sketch, or its points have another number of coordinates.
        """
        if not isinstance(other, Sketch):
            raise ValueError(f"only a Sketch can be merged, not {type(other).__name__}")
        if self._d and other._d and self._d != other._d:
            raise ValueError(f"the other sketch has {other._d} coordinates per point, not {self._d}")
        self._d = self._d or other._d
        self._whole = None
        self._levels.merge(other._levels)
        return self

    @property
    def points(self) -> Floats:
        """Some of the points that were added, or all if there were at most `size`. Read-only, shape (m, d)."""
        return frozen(self._sample().points)

    @property
    def weights(self) -> Floats:
        """How much each of `points` stands for, shape (m,). They add up to the weight of all that was added."""
        return frozen(self._sample().weights)

    def _sample(self) -> _WeightedPoints:
        if self._whole is None:
            self._whole = self._levels.whole() or _WeightedPoints(np.empty((0, 0)), np.empty(0))
        return self._whole

    def __repr__(self) -> str:
        return f"Sketch(size={self.size})"


def _reduced(pieces: list[_WeightedPoints], size: int, seed: int, threads: int | None) -> _WeightedPoints:
    points = _joined([piece.points for piece in pieces])
    rows, weights = sample(points, _joined([piece.weights for piece in pieces]), size, seed, threads)
    return _WeightedPoints(points[rows], weights)


def _joined(arrays: list[Any]) -> Any:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
