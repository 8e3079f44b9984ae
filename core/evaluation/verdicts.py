"""The one test of a solution. It gives each cluster its verdict, and the whole solution its kind."""

from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Ints
from ..engine import Engine
from ..run.protocol import Work
from .sample import Makeup, sampled
from .shuffled_baseline import beats_shuffles
from .valleys import Terrain, Valley

CLEAR = 2.0  # standard errors, from which a valley counts
PLAIN = 3.0  # from which chance would not make one, even among many k
FEW = 5  # rows, below which nothing can be told of a cluster

Kind = Literal["separate", "segments", "none"]


class Verdict(NamedTuple):
    """Of one cluster. It is the `whole` if there is no other."""

    name: Literal["real", "slice", "too few", "whole"]
    valley: Valley | None

    @property
    def is_plain(self) -> bool:
        """Whether the cluster is real beyond doubt."""
        return self.name == "real" and self.valley is not None and self.valley.evidence >= PLAIN


class Judgement(NamedTuple):
    """Of a solution. Both the headline and each cluster's verdict come from this."""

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
        """A cluster is real if a valley parts it from each neighbour. `labels` has one for each row of the sample."""
        valleys = self._terrain.valleys(labels)
        found = []
        for j, size in enumerate(np.bincount(labels, minlength=k)):
            valley = valleys.get(j)
            if size == len(labels):
                found.append(Verdict("whole", None))
            elif size < self.least_rows:
                found.append(Verdict("too few", valley))
            elif valley and valley.evidence >= CLEAR:
                found.append(Verdict("real", valley))
            else:
                found.append(Verdict("slice", valley))
        return found

    def judgement(self, verdicts: list[Verdict]) -> Work[Judgement]:
        """Separate if most clusters are real. Else they are segments, unless shuffled columns would do as well."""
        if are_apart(verdicts):
            return Judgement("separate", verdicts)
        if any(verdict.is_plain for verdict in verdicts):
            return Judgement("segments", verdicts)
        if self._has_structure is None:
            self._has_structure = yield from beats_shuffles(self.sample)
        if self._has_structure:
            return Judgement("segments", verdicts)
        # Among many slices of noise, one has a slight valley by chance.
        return Judgement("none", [one._replace(name="slice") if one.name == "real" else one for one in verdicts])


def are_apart(verdicts: list[Verdict]) -> bool:
    """Whether more than half of the clusters are real."""
    return 2 * sum(verdict.name == "real" for verdict in verdicts) > len(verdicts)
