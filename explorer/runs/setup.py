"""What a run was asked to do."""

from dataclasses import dataclass, field
from typing import Any

from ... import core
from ...core.lazy import cached_property
from .notation import Unit
from .objectives import MSE, Quantity
from .source import Reference, Source


@dataclass(eq=False)
class Setup:
    """The choices behind one run. An algorithm's captions and pictures read them from here."""

    source: Source
    k: int
    seed: int
    options: dict[str, Any]  # of its algorithm
    chosen: dict[int, tuple[int, list[float]]]  # swaps by hand: for a trial, the centroid and its position
    kmeans_first: bool  # whether it begins where k-means got stuck
    tells_ci: bool = True  # whether captions mention CI
    custom_options: dict[str, Any] = field(default_factory=dict)  # the options of a custom algorithm
    objective: Quantity = MSE
    swap_after: int = 0  # with swaps by hand: how many rounds come between the start and the first trial

    @property
    def index(self) -> str:
        """What CI is called. The star says that it is no count of missed clusters."""
        return "CI*" if self.source.stand_in else "CI"

    def beats_stand_in(self, step: core.Step) -> bool:
        """Tell whether a step has other clusters than the best known solution, and a lower error."""
        if not self.source.stand_in or self.objective is not MSE:
            return False
        best_known = self.source.reference(len(step.centroids))
        if best_known is None or not step.ci:
            return False
        return bool(step.nmse < best_known.value * (1 - 1e-9))  # by more than rounding

    def round_of(self, trial: int) -> int:
        """Return the round of a trial, in a run that has swaps by hand."""
        return self.swap_after + trial

    @cached_property
    def reference(self) -> Reference | None:
        """The value of its objective that the run is measured against, if one is known."""
        return self.objective.reference(self.source, self.k, self.options)

    @cached_property
    def unit(self) -> Unit:
        """The unit that its objective is written in, which is the same for all runs on these data with this k."""
        if self.reference:
            return self.objective.unit(self.reference.value)
        rough = core.kmeans(self.source.engine, self.k, seed=0, max_iterations=1).finish()
        return self.objective.unit(rough.nmse)
