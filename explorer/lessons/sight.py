"""A step of a run as a lesson sees it, with what takes some work to find out about it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import Step
from ...core.engine.operations.full_search import votes
from ...core.evaluation.stability import Stability
from ...core.evaluation.verdicts import Judgement
from ...core.lazy import cached_property
from ..algorithms.run import AlgorithmRun
from ..analysis import findings
from ..analysis.clusters import Clusters
from ..runs.long_work import complete
from ..runs.moment import Moment
from ..runs.true_neighbours import measure_alpha


@dataclass(frozen=True)
class Sight:
    """One step, with its run and its moment in that run."""

    run: AlgorithmRun
    moment: Moment
    step: Step  # the moment's own, or the one before it

    @classmethod
    def of(cls, run: AlgorithmRun, moment: Moment) -> "Sight":
        """Look at the moment's own step."""
        return cls(run, moment, moment.step)

    def require(self, name: str) -> Any:
        """Return the data's true "centroids", true "labels" or "image", or raise ValueError if they have none."""
        source = self.run.source
        value = getattr(source, name, getattr(source.data, name, None))
        if value is None:
            raise ValueError(f"{source.title} has no {name}")
        return value

    @property
    def centroids_per_cluster(self) -> np.ndarray:
        """For each true cluster, how many of the step's centroids are nearest to it."""
        return votes(self.step.centroids, self.require("centroids"))

    def true_cluster_at(self, position: np.ndarray) -> int:
        """Return the true cluster whose centre is nearest to a position of shape (d,)."""
        return int(votes(position[None], self.require("centroids")).argmax())

    @property
    def alpha(self) -> float:
        return complete(measure_alpha(self.run.source))

    @cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self.run.source, self.step, self.moment.labels(self.step))

    @cached_property
    def stability(self) -> Stability:
        return complete(findings.resampled(self._clusters))

    @cached_property
    def _judgement(self) -> Judgement:
        return complete(findings.judged(self._clusters, self.run.source.ranking.result))

    def clusters_judged(self, name: str) -> int:
        """Count the clusters that have this verdict."""
        return sum(verdict.name == name for verdict in self._judgement.verdicts)
