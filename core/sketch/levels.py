"""Merge and reduce: samples of samples, in levels, so that errors do not pile up however long a stream is."""

from collections.abc import Callable, Sized
from typing import Generic, TypeVar

from ..engine.operations.draws import branch

Piece = TypeVar("Piece", bound=Sized)

FAN_IN = 4  # times the size: a level that has so many rows is reduced, and goes up


class Levels(Generic[Piece]):
    """Holds weighted pieces of a stream. The number of levels grows with the logarithm of its length.

    Args:
        size: The rows that a reduction leaves.
        seed: Fixes the seeds of all reductions.
        reduce: `reduce(pieces, size, seed)` joins pieces, and returns one of at most `size` rows that stands for them.
    """

    def __init__(self, size: int, seed: int, reduce: Callable[[list[Piece], int, int], Piece]) -> None:
        self.size = size
        self._seed = seed
        self._reduce = reduce
        self.levels: list[list[Piece]] = []
        self._row_counts: list[int] = []
        self._reductions = 0

    def add(self, piece: Piece, level: int = 0) -> None:
        """Take in a piece, which must not change afterwards."""
        while len(self.levels) <= level:
            self.levels.append([])
            self._row_counts.append(0)
        self.levels[level].append(piece)
        self._row_counts[level] += len(piece)
        if self._row_counts[level] >= FAN_IN * self.size:
            reduced = self.reduced(self.levels[level])
            self.levels[level] = []
            self._row_counts[level] = 0
            self.add(reduced, level + 1)

    def reduced(self, pieces: list[Piece]) -> Piece:
        """Reduce some pieces to one, with the next seed."""
        self._reductions += 1
        return self._reduce(pieces, self.size, branch(self._seed, self._reductions))

    def merge(self, other: "Levels[Piece]") -> None:
        """Take in all that another holds."""
        for level, pieces in enumerate([list(pieces) for pieces in other.levels]):
            for piece in pieces:
                self.add(piece, level)

    def whole(self) -> Piece | None:
        """Return one piece that stands for all, oldest rows first, or None if there are none. Nothing changes."""
        pieces = [piece for level in reversed(self.levels) for piece in level]
        return self._reduce(pieces, self.size, self._seed) if pieces else None
