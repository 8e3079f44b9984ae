"""The one test of a solution. It gives each cluster its verdict, and the whole solution its kind."""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Ints
from ..engine import Engine
from ..run.protocol import Work
from .sample import Makeup, sampled
from .shuffled_baseline import beats_shuffles
from .valleys import Terrain, Valley

CLEAR = 2.0  # a valley counts from so many standard errors
PLAIN = 3.0  # from so many, chance would not make one, even among many k
FEW = 5  # nothing can be told of a cluster with fewer rows

Kind = Literal["separate", "segments", "none"]


class Verdict(NamedTuple):
    """What one cluster is: real, a slice of a larger cloud, too few rows to tell, or the whole if it is alone."""

    name: Literal["real", "slice", "too few", "whole"]
    valley: Valley | None

    @property
    def is_plain(self) -> bool:
        """Whether the cluster is real beyond doubt."""
        return self.name == "real" and self.valley is not None and self.valley.evidence >= PLAIN


class Judgement(NamedTuple):
    """What a whole solution is. Both the headline and each cluster's verdict come from this."""

    kind: Kind
    verdicts: list[Verdict]


class Judge:
    """Judges any number of solutions of one set of points, by one sample of them."""

    def __init__(self, engine: Engine, makeup: Makeup | None = None) -> None:
        self.sample = sampled(engine, makeup or Makeup())
        self.least_rows = min(FEW, max(len(self.sample.rows) // 4, 3))
        self._terrain = Terrain(self.sample)
        self._has_structure: bool | None = None

    def verdicts(self, labels: Ints, k: int) -> list[Verdict]:
        """Judge each of k clusters. One is real if a valley parts it from each of its neighbours.

        Args:
            labels: The cluster of each row of the sample.
            k: The number of clusters, some of which may have no rows in the sample.
        """
        valleys = self._terrain.valleys(labels)
        verdicts = []
        for j, size in enumerate(np.bincount(labels, minlength=k)):
            valley = valleys.get(j)
            if size == len(labels):
                verdicts.append(Verdict("whole", None))
            elif size < self.least_rows:
                verdicts.append(Verdict("too few", valley))
            elif valley and valley.evidence >= CLEAR:
                verdicts.append(Verdict("real", valley))
            else:
                verdicts.append(Verdict("slice", valley))
        return verdicts

    def judgement(self, verdicts: list[Verdict]) -> Work[Judgement]:
        """Judge a solution by the verdicts of its clusters.

        They are "separate" if most are real. Else they are "segments", or "none" if shuffled columns would do as well.
        """
        if are_apart(verdicts):
            return Judgement("separate", verdicts)
        if any(verdict.is_plain for verdict in verdicts):
            return Judgement("segments", verdicts)
        if self._has_structure is None:
            self._has_structure = yield from beats_shuffles(self.sample)
        if self._has_structure:
            return Judgement("segments", verdicts)
        # Among many slices of noise, one has a slight valley by chance.
        return Judgement("none", [_not_real(verdict) for verdict in verdicts])


def _not_real(verdict: Verdict) -> Verdict:
    return verdict._replace(name="slice") if verdict.name == "real" else verdict


def are_apart(verdicts: list[Verdict]) -> bool:
    """Tell whether more than half of the clusters are real."""
    return 2 * sum(verdict.name == "real" for verdict in verdicts) > len(verdicts)
