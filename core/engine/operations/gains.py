"""Finding the best place for one more centroid, for global k-means."""

from collections.abc import Generator

from ...arrays import Ints
from ..solution import Solution


class Gains:
    """Compares places by how much a new centroid there would lower a solution's SSE before any centroid moves."""

    def __init__(self, solution: Solution) -> None:
        self._engine = solution.engine
        self._search = solution.engine.store.gain_search(solution.labelling())

    def free(self) -> Ints:
        """Return the places of the points that have weight and no centroid on them, in the order of their rows."""
        return self._search.free(self._engine.weighty)

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        """Return the first of these places with the largest gain. On the way, yield the share of the work done."""
        return self._search.best(candidates)
