"""Where points of any dimension go on the flat stage, and which of them are drawn."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints, frozen
from ...core.evaluation.sample import some_rows
from ..analysis.preparation.fitted import Preparation
from ..analysis.preparation.sentences import axis_title
from .axes import separating_axes, widest_axes

MAX_DOTS = 20_000  # up to here each point is drawn with its own label
MAX_BINNED = 2_000_000  # up to here the browser gets every point of a flat set
PCA_SAMPLE = 2_000  # the rows that decide the axes
SEPARATING = -1  # in place of a column to look through
JITTER = 0.08  # how far up and down points of one dimension are strewn
LONGEST_NAME = 40  # of a column, in characters
NAMED_LOADINGS = 3  # the columns that the title of a mixed axis names
LEAST_LOADING = 0.005  # a smaller one would be written as 0.00


class Ruler(NamedTuple):
    """An axis, on which a place of the stage has the value `origin` + place × `unit`."""

    title: str
    origin: float
    unit: float


class Projection:
    """A map from the data's coordinates to the stage's, which are of the order of 1. Both axes have one scale.

    Attributes:
        flat: Whether the data have at most two dimensions, so that the stage shows them as they are.
        columns: The two columns that it looks through, if any were chosen.
        rows: Which points are drawn: all, or a random sample.
        points: Their places on the stage, shape (m, 2).
        binned: Whether they are too many to be drawn as single dots.
        scale: The length in the data that is 1 on the stage.
        naming: A line that names the two columns on the stage, or "".
        note: What a reader must know so as not to be misled by the picture, or "".
    """

    def __init__(
        self,
        points: Floats,
        names: Sequence[str] | None = None,
        columns: tuple[int, int] | None = None,
        labels: Ints | None = None,
    ) -> None:
        """Project the points. Data of more than two dimensions are shown by PCA, unless an argument says otherwise.

        Args:
            points: The data, shape (n, d).
            names: The name of each column.
            columns: Two columns to look through: across and up.
            labels: The cluster of each of the `axis_rows`, for the view that separates those clusters best.
        """
        n, d = points.shape
        self.flat = d <= 2
        self.columns = columns
        self._names = names
        self._separates = labels is not None

        limit = MAX_BINNED if self.flat else MAX_DOTS
        self.rows = slice(None) if n <= limit else some_rows(n, limit)
        shown = points[self.rows]
        self.binned = len(shown) > MAX_DOTS

        sample = points[axis_rows(n)]
        self._centre = np.median(sample, axis=0)
        self._axes = self._choose_axes(sample, labels)
        self._offsets = (self._centre - sample.mean(axis=0)) @ self._axes

        flattened = (shown - self._centre) @ self._axes
        self.scale = float(np.abs(flattened).max()) or 1.0
        self.points = (flattened / self.scale).astype(np.float32)
        if d == 1:
            self.points[:, 1] = np.random.default_rng(0).uniform(-JITTER, JITTER, len(shown))
        self._variance_shares = flattened.var(axis=0) / (shown.var(axis=0).sum() or 1.0)

        self.naming = self._write_naming(d)
        self.note = self._write_note(n, d)

    def __call__(self, points: Floats) -> NDArray[np.float64]:
        """Return the places on the stage, shape (m, 2), of points of shape (m, d)."""
        return (points - self._centre) @ self._axes / self.scale

    def spreads(self, covariances: Floats) -> Floats:
        """Return the covariances on the stage, shape (k, 2, 2), of those in the data, shape (k, d, d)."""
        spreads = self._axes.T @ covariances @ self._axes / self.scale / self.scale
        if len(self._axes) == 1:  # as high as the points are strewn
            spreads[:, 1, 1] = JITTER**2 / 3
        return spreads

    def back(self, places: Floats) -> Floats:
        """Return the points at these places of a flat stage, rounded to what is finer than a pixel at full zoom."""
        points = self._centre + (places * self.scale) @ self._axes.T
        decimals = 8 - math.floor(math.log10(self.scale))
        return points.round(min(decimals, 300))  # many more would overflow

    def rulers(self, preparation: Preparation) -> list[Ruler]:
        """Return the rulers across and up. A column has its own units, or their logarithm if the points have."""
        if not (self.flat or self.columns):
            return [Ruler(self._mixed_axis_title(i), self._offsets[i], self.scale) for i in range(2)]
        rulers = []
        for column in self.columns or range(len(self._centre)):
            title = ""
            if self._names or self.columns:
                title = axis_title(preparation, column, self._name(column))
            scale = preparation.scales[column]
            origin = scale.centre + scale.spread * self._centre[column]
            rulers.append(Ruler(title, origin, scale.spread * self.scale))
        return rulers

    def _choose_axes(self, sample: Floats, labels: Ints | None) -> Floats:
        """Return the directions across and up, shape (d, 2)."""
        d = sample.shape[1]
        if self.flat:
            return np.eye(d, 2)
        if self.columns:
            return np.eye(d)[:, self.columns]
        if labels is None:
            return widest_axes(sample)
        return separating_axes(sample, labels)

    def _write_naming(self, d: int) -> str:
        if d > 1 and self.columns:
            across, up = self.columns
        elif d == 2 and self._names:
            across, up = 0, 1
        else:
            return ""
        return f"Across: {self._name(across)}. Up: {self._name(up)}"

    def _write_note(self, n: int, d: int) -> str:
        notes = []
        if len(self.points) < n:
            notes.append(f"A random sample of {len(self.points):,} of the {n:,} points")
        if d == 1:
            notes.append("One dimension: the height of a point means nothing")
        elif d > 2 and self.columns:
            notes.append(f"Clustering uses all {d} dimensions")
        elif d > 2:
            view = "The most separating view" if self._separates else "PCA view"
            share = self._variance_shares.sum()
            notes.append(f"{view} of {d} dimensions, with {share:.0%} of the variance. Clustering uses all {d}")
        return ". ".join(notes)

    def _name(self, column: int) -> str:
        name = self._names[column] if self._names else f"x{column + 1}"
        return name[:LONGEST_NAME]

    def _mixed_axis_title(self, i: int) -> str:
        """Name the columns that weigh most in an axis, as in “PCA 1 (92%) = 0.86 length − 0.36 width …”."""
        loadings = self._axes[:, i]
        largest_first = np.argsort(-np.abs(loadings), kind="stable")
        columns = [column for column in largest_first if abs(loadings[column]) >= LEAST_LOADING]
        terms = []
        for column in columns[:NAMED_LOADINGS]:
            factor = f"{loadings[column]:.2f}".replace("-", "−")
            terms.append(f"{factor} {self._name(column)}")
        formula = " + ".join(terms).replace("+ −", "− ")
        if len(columns) > NAMED_LOADINGS:
            formula += " …"
        method = "Split" if self._separates else "PCA"
        return f"{method} {i + 1} ({self._variance_shares[i]:.0%}) = {formula or 0}"


@lru_cache(maxsize=8)
def axis_rows(n: int) -> NDArray[np.int64]:
    """Return the rows that decide the axes, of n."""
    return frozen(some_rows(n, PCA_SAMPLE))
