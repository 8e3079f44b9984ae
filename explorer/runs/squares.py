"""Rows that are square pictures, such as handwritten digits."""

import math
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats

SHORTEST_SIDE = 6
FEWEST_ROWS = 10


class Squares(NamedTuple):
    """How to draw a row as a picture: its side in pixels, and the values that are black and white."""

    side: int
    black: float
    white: float

    @classmethod
    def of(cls, rows: Floats) -> Self | None:
        """Return how to draw these rows, shape (n, d), or None if they do not look like pictures."""
        n, d = rows.shape
        side = math.isqrt(d)
        if side < SHORTEST_SIDE or side**2 != d or n < FEWEST_ROWS:
            return None
        centred = rows - rows.mean(axis=0)
        centred /= np.abs(centred).max() or 1
        # In a picture, a value is far more like the one below it than like the one half a line away.
        if _mean_square_difference(centred, side) < 0.75 * _mean_square_difference(centred, side // 2):
            return cls(side, float(rows.min()), float(rows.max()))
        return None

    def shades(self, rows: Floats) -> np.ndarray:
        """Turn rows, shape (..., d), into greys from 0 to 255, shape (..., side, side)."""
        shares = ((rows - self.black) / (self.white - self.black)).clip(0, 1)
        greys = np.rint(255 * shares).astype(np.uint8)
        return greys.reshape(*rows.shape[:-1], self.side, self.side)


def _mean_square_difference(rows: Floats, lag: int) -> float:
    """Measure how unlike the values are that lie `lag` columns apart."""
    return float(np.mean((rows[:, lag:] - rows[:, :-lag]) ** 2))
