"""The ways to look at one data set. Each is made when it is first asked for, and then shared."""

from functools import lru_cache, partial
from typing import Any

from ... import core
from ...core import validation
from ...core.arrays import Floats, Ints
from ...core.engine import Engine
from .projection import SEPARATING, Projection, axis_rows


class Viewpoints:
    """Makes and keeps the projections of some points."""

    def __init__(self, points: Floats, names: tuple[str, ...] | None) -> None:
        self._points = points
        self._names = names
        self._is_flat = points.shape[1] <= 2
        # These hold the points and not this object, so that no cycle keeps a closed table in memory.
        self._through_columns = lru_cache(maxsize=4)(partial(Projection, points, names))
        self._separating_solution = lru_cache(maxsize=2)(partial(_separating_solution, points, names))

    def chosen(self, across: int | None = None, up: int | None = None, k: int = 1) -> Projection:
        """Return the view that the settings ask for.

        Args:
            across: The column to look through, `SEPARATING`, or None for the usual view.
            up: The same for the other axis.
            k: For `SEPARATING`: the number of clusters that are to lie apart.
        """
        if self._is_flat:
            return self._through_columns(None)
        if SEPARATING in (across, up):
            return self._separating_solution(k)
        if across is None or up is None or max(across, up) >= self._points.shape[1]:
            return self._through_columns(None)
        return self._through_columns((across, up))

    def separating(self, labels: Ints) -> Projection:
        """Return the view in which the clusters of these labels, shape (n,), lie farthest apart."""
        if self._is_flat:
            return Projection(self._points, self._names)
        return Projection(self._points, self._names, labels=labels[axis_rows(len(self._points))])


def _separating_solution(points: Floats, names: tuple[str, ...] | None, k: int) -> Projection:
    engine: Any = Engine(points[axis_rows(len(points))], lazy=True)
    step = core.tuned_swap(engine, validation.distinct(engine, k), seed=1, threads=1).finish()
    return Projection(points, names, labels=step.labels)
