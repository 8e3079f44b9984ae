"""The Explore view for a notebook cell."""

from functools import cache
from typing import Any, cast

import panel as pn
from numpy.typing import ArrayLike

from ...core import Step, checks
from ...datasets import Dataset
from ..algorithms.settings import MAX_K, MAX_SEED, Settings
from ..messages.requests import Envelope, OpenView
from ..runs.loading import given
from ..runs.source import OWN
from ..session.explore import ExploreView
from . import workers
from .component import Host


@cache
def _load_scripts() -> None:
    pn.extension(inline=True)  # inline, so that nothing is fetched from the web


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
        settings = Settings(k=k, seed=checks.integer("seed", seed, 0, MAX_SEED))
        if own:
            settings.param.update(data=OWN, own=own)
        self._host = Host(settings)
        self._host.receive(Envelope(0, "explore", OpenView()))

    @property
    def step(self) -> Step:
        """The step on screen."""
        workers.settle(self._host.session)
        return cast(ExploreView, self._host.session.views["explore"]).moment.step

    def __panel__(self) -> Host:
        return self._host

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _load_scripts()
        return super()._repr_mimebundle_(include, exclude)
