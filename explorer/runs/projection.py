"""Where points of any dimension go on the flat stage, and which of them are drawn."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints, frozen
from ...core.evaluation.sample import some_rows
from ...core.evaluation.scores import principal_axes
from ..analysis.preparation.fitted import Preparation
from ..analysis.preparation.sentences import axis_title

MAX_DOTS = 20_000  # up to here each point is drawn with its own label
MAX_BINNED = 2_000_000  # up to here the browser gets every point of a flat set
PCA_SAMPLE = 2_000
KEPT_AXES = 64  # principal axes, among which a view is looked for
SEPARATING = -1  # in place of a column to look through


class Ruler(NamedTuple):
    """An axis, on which a place of the stage has the value `origin` + place × `unit`."""

    title: str
    origin: float
    unit: float


class Projection:
    """Both axes have one scale. The stage's coordinates are of the order of 1, whatever the data's are."""

    def __init__(
        self,
        points: Floats,
        names: Sequence[str] | None = None,
        columns: tuple[int, int] | None = None,
        labels: Ints | None = None,
    ) -> None:
        """Look through two `columns`; or so as to separate the `labels` of the `axis_rows`; or else by PCA."""
        n, d = points.shape
        self.flat = d <= 2
        self.columns = columns
        self._names = names
        limit = MAX_BINNED if self.flat else MAX_DOTS
        self.rows = slice(None) if n <= limit else some_rows(n, limit)
        shown = points[self.rows]
        some = points[axis_rows(n)]
        self.binned = len(shown) > MAX_DOTS
        self._centre = np.median(some, axis=0)
        if self.flat or columns:
            self._axes = np.eye(d, 2) if self.flat else np.eye(d)[:, columns]
        else:
            self._axes = _widest_axes(some) if labels is None else _separating_axes(some, labels)
        flattened = (shown - self._centre) @ self._axes
        self.scale = float(np.abs(flattened).max()) or 1.0
        self.points = (flattened / self.scale).astype(np.float32)
        self._mixed = "PCA" if labels is None else "Split"
        self.naming = ""
        self._shares = flattened.var(axis=0) / (shown.var(axis=0).sum() or 1.0)
        self._offsets = (self._centre - some.mean(axis=0)) @ self._axes
        notes = [] if len(shown) == n else [f"A random sample of {len(shown):,} of the {n:,} points"]
        if d == 1:
            self.points[:, 1] = np.random.default_rng(0).uniform(-0.08, 0.08, len(shown))
            notes.append("One dimension: the height of a point means nothing")
        elif columns or (d == 2 and names):
            self.naming = "Across: {}. Up: {}".format(*map(self._name, columns or (0, 1)))
            notes += [f"Clustering uses all {d} dimensions"] * (d > 2)
        elif d > 2:
            view = "PCA view" if labels is None else "The most separating view"
            notes.append(
                f"{view} of {d} dimensions, with {self._shares.sum():.0%} of the variance. Clustering uses all {d}"
            )
        self.note = ". ".join(notes)

    def _name(self, column: int) -> str:
        return (self._names[column] if self._names else f"x{column + 1}")[:40]

    def rulers(self, preparation: Preparation) -> list[Ruler]:
        """Across and up. A column is ruled in its own units, or in their logarithm if the points are."""
        if not (self.flat or self.columns):
            return [Ruler(self._loadings(i), self._offsets[i], self.scale) for i in range(2)]
        rulers = []
        for i in self.columns or range(len(self._centre)):
            scale = preparation.scales[i]
            title = axis_title(preparation, i, self._name(i)) if self._names or self.columns else ""
            rulers.append(Ruler(title, scale.centre + scale.spread * self._centre[i], scale.spread * self.scale))
        return rulers

    def _loadings(self, i: int) -> str:
        axis = self._axes[:, i]
        order = [j for j in np.argsort(-np.abs(axis), kind="stable") if abs(axis[j]) >= 0.005]
        terms = " + ".join(f"{axis[j]:.2f}".replace("-", "−") + f" {self._name(j)}" for j in order[:3])
        whole = terms.replace("+ −", "− ") + " …" * (len(order) > 3)
        return f"{self._mixed} {i + 1} ({self._shares[i]:.0%}) = {whole or 0}"

    def __call__(self, points: Floats) -> NDArray[np.float64]:
        return (points - self._centre) @ self._axes / self.scale

    def back(self, places: Floats) -> Floats:
        """The points at these places of a flat stage, without digits that are finer than a pixel at full zoom."""
        points = self._centre + (places * self.scale) @ self._axes.T
        return points.round(min(8 - math.floor(math.log10(self.scale)), 300))


@lru_cache(maxsize=8)
def axis_rows(n: int) -> NDArray[np.int64]:
    """Return the rows that decide the axes, of n."""
    return frozen(some_rows(n, PCA_SAMPLE))


def _widest_axes(points: Floats) -> Floats:
    """Return the first two principal axes, shape (d, 2)."""
    return _oriented(principal_axes(_normalised(points), KEPT_AXES)[:, :2])


def _normalised(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return centred / (np.abs(centred).max() or 1)


def _oriented(axes: Floats) -> Floats:
    """Turn each axis so that its largest part is positive. Libraries differ in the sign that they give."""
    largest = axes[np.abs(axes).argmax(axis=0), [0, 1]]
    return axes * np.sign(largest)


def _separating_axes(points: Floats, labels: Ints) -> Floats:
    """The plane of Fisher's discriminants. Some noise is assumed each way, lest one that hardly varies be taken."""
    centred = _normalised(points)
    basis = principal_axes(centred, KEPT_AXES)
    turned = centred @ basis
    means = (
        np.column_stack([np.bincount(labels, column) for column in turned.T])[labels]
        / np.bincount(labels)[labels, None]
    )
    spreads, turn = np.linalg.eigh((turned - means).T @ (turned - means))
    whitening = turn / np.sqrt(spreads.clip(0) + 0.2 * spreads.clip(0).mean() + 1e-9)
    between = whitening.T @ (means.T @ means + 1e-6 * turned.T @ turned) @ whitening  # of two clusters, one way is left
    axes = np.linalg.qr(basis @ whitening @ np.linalg.eigh(between).eigenvectors[:, :-3:-1]).Q
    return _oriented(axes)
