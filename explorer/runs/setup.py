"""What a run was asked to do."""

from dataclasses import dataclass, field
from typing import Any

from ... import core
from ...core.lazy import cached_property
from .notation import Unit
from .source import Source


@dataclass(eq=False)
class Setup:
    source: Source
    k: int
    seed: int
    options: dict[str, Any]  # of its algorithm
    chosen: dict[int, tuple[int, list[float]]]  # swaps by hand: for a trial, the centroid and its position
    kmeans_first: bool  # whether it begins where k-means got stuck
    tells_ci: bool = True
    custom_options: dict[str, Any] = field(default_factory=dict)  # the options of a user's own code

    @property
    def index(self) -> str:
        """What CI is called. The star says that it is no count of missed clusters."""
        return "CI*" if self.source.stand_in else "CI"

    def beats_stand_in(self, step: core.Step) -> bool:
        known = self.source.stand_in and self.source.reference(len(step.centroids))
        return bool(known and step.ci and step.nmse < known.nmse * (1 - 1e-9))

    @cached_property
    def unit(self) -> Unit:
        """The same for all runs on these data with this k: without a reference, it fits a first k-means iteration."""
        typical = self.source.reference(self.k)
        return Unit.fitting(
            (typical or core.kmeans(self.source.engine, self.k, seed=0, max_iterations=1).finish()).nmse
        )
