"""Rows that are square pictures, such as handwritten digits."""

import math
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats


class Squares(NamedTuple):
    side: int
    black: float
    white: float

    @classmethod
    def of(cls, rows: Floats) -> Self | None:
        """In a picture, a value is far more like the one below it than like the one half a line away."""
        if (side := math.isqrt(rows.shape[1])) < 6 or side**2 != rows.shape[1] or len(rows) < 10:
            return None
        centred = rows - rows.mean(axis=0)
        centred /= np.abs(centred).max() or 1
        below, away = (np.mean((centred[:, lag:] - centred[:, :-lag]) ** 2) for lag in (side, side // 2))
        return cls(side, float(rows.min()), float(rows.max())) if below < 0.75 * away else None

    def shades(self, rows: Floats) -> np.ndarray:
        shares = ((rows - self.black) / (self.white - self.black)).clip(0, 1)
        return np.rint(255 * shares).astype(np.uint8).reshape(*rows.shape[:-1], self.side, self.side)
