"""Where points of any dimension go on the flat stage, and which of them are drawn."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats

MAX_DOTS = 20_000  # up to here each point is drawn with its own label
MAX_BINNED = 2_000_000  # up to here the browser gets every point of a flat set
PCA_SAMPLE = 2_000


class Projection:
    """Both axes have one scale. The stage's coordinates are of the order of 1, whatever the data's are."""

    def __init__(
        self, points: Floats, names: Sequence[str] | None = None, columns: tuple[int, int] | None = None
    ) -> None:
        n, d = points.shape
        self.flat, self.columns = d <= 2, columns
        limit = MAX_BINNED if self.flat else MAX_DOTS
        self.rows = slice(None) if n <= limit else _sample(n, limit)
        shown, few = points[self.rows], points[_sample(n, PCA_SAMPLE)]
        self.binned = len(shown) > MAX_DOTS
        self._centre = np.median(few, axis=0)
        self._axes = np.eye(d, 2) if self.flat else np.eye(d)[:, columns] if columns else _principal_axes(few)
        flattened = (shown - self._centre) @ self._axes
        self.scale = float(np.abs(flattened).max()) or 1.0
        self.points = (flattened / self.scale).astype(np.float32)
        notes = [] if len(shown) == n else [f"A random sample of {len(shown):,} of the {n:,} points"]
        if d == 1:
            self.points[:, 1] = np.random.default_rng(0).uniform(-0.08, 0.08, len(shown))
            notes.append("One dimension: the height of a point means nothing")
        elif columns or (d == 2 and names):
            across, up = ((names[i] if names else f"x{i + 1}")[:40] for i in columns or (0, 1))
            notes.append(f"Across: {across}. Up: {up}" + f". Clustering uses all {d} dimensions" * (d > 2))
        elif d > 2:
            share = flattened.var(axis=0).sum() / (shown.var(axis=0).sum() or 1.0)
            notes.append(f"PCA view of {d} dimensions, with {share:.0%} of the variance. Clustering uses all {d}")
        self.note = ". ".join(notes)

    def __call__(self, points: Floats) -> NDArray[np.float64]:
        return (points - self._centre) @ self._axes / self.scale

    def back(self, places: Floats) -> Floats:
        """The points at these places of a flat stage, without digits that are finer than a pixel at full zoom."""
        points = self._centre + (places * self.scale) @ self._axes.T
        return points.round(min(8 - math.floor(math.log10(self.scale)), 300))


def _sample(n: int, size: int) -> NDArray[np.int64]:
    return np.sort(np.random.default_rng(0).choice(n, min(n, size), replace=False))


def _principal_axes(points: Floats) -> Floats:
    axes = np.zeros((points.shape[1], 2))
    found = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh[:2]
    axes[:, : len(found)] = found.T
    return axes
