"""The Explore view for a notebook cell."""

from typing import Any

import panel as pn
from numpy.typing import ArrayLike

from ..core import Step, checks
from ..datasets import Dataset
from .source import OWN, given
from .store import MAX_K, MAX_SEED, Store
from .views.explore import Explore


class Explorer(pn.viewable.Viewer):
    """Watch the clustering of points, of a DataFrame, of a `Dataset`, or of the catalogue's sets.

    `k` defaults to the data set's own, else to 8. `truth` holds the true centroids, which CI is measured against.
    """

    def __init__(
        self,
        data: Dataset | ArrayLike | None = None,
        k: int | None = None,
        *,
        weights: ArrayLike | None = None,
        seed: int = 1,
        truth: ArrayLike | None = None,
    ) -> None:
        super().__init__()
        if data is None and not (weights is None and truth is None):
            raise ValueError("weights and truth need the points that they belong to")
        own = None if data is None else given(data, weights, truth)
        if k is not None:
            k = checks.integer("k", k, 1, MAX_K if own is None else min(MAX_K, own.n))
        store = Store(k=k, seed=checks.integer("seed", seed, 0, MAX_SEED))
        if own:
            store.param.update(data=OWN, own=own)
        self._view = Explore(store, embedded=True)

    @property
    def step(self) -> Step:
        """The step on screen."""
        return self._view.player.settled().moments()[0].step

    def __panel__(self) -> Explore:
        return self._view

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        if not pn.extension._loaded:
            pn.extension(inline=True)  # inline, so that nothing is fetched from the web
        return self._view._repr_mimebundle_(include, exclude)
