"""A step with what led up to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core import Phase, Step
from ...core.arrays import Ints
from ...core.engine import Solution
from ...core.lazy import cached_property
from ...core.run.driver import context_of, solution_of
from ...core.run.step import Context

GAINS = (Phase.ACCEPT, Phase.KEEP)
LOSSES = (Phase.REJECT, Phase.DISCARD)
VERDICTS = GAINS + LOSSES


def role(step: Step) -> str:
    """Its phase, if that is one of ours. A user's own “reject” is only a name, and promises no trial before it."""
    return step.phase if isinstance(step.phase, Phase) else ""


class Kind(IntEnum):
    """What a round came to."""

    PLAIN = 0
    REJECTED = 1
    ACCEPTED = 2
    SUCCESSFUL = 3


class Kept(NamedTuple):
    """A round that gave the run a new solution."""

    round: int
    step: Step


@dataclass
class Moment:
    round: int
    phase: int  # the step's number in its round
    phases: int
    step: Step
    kind: Kind
    result: float  # the nMSE that its round reaches
    earlier: list[Kept]
    steps: Callable[[], list[Step]]  # of its round, which may take a replay
    labelling: Callable[[Solution], Ints]

    def labels(self, step: Step) -> Ints:
        return self.labelling(solution_of(step))

    @property
    def place(self) -> tuple[int, int]:
        return self.round, self.phase

    @property
    def context(self) -> Context:
        return context_of(self.step)

    @property
    def solution(self) -> Solution:
        return solution_of(self.step)

    @property
    def so_far(self) -> list[Step]:
        """The steps of its round, up to its own."""
        return self.steps()[: self.phase + 1]

    @property
    def ends_round(self) -> bool:
        return self.phase == self.phases - 1

    @property
    def rounds_begun(self) -> int:
        return self.round - (self.step.phase == Phase.DONE)

    @property
    def in_attempt(self) -> bool:
        return bool(self.context.swap or self.context.attempt)

    @property
    def before(self) -> Step:
        """What this step is a change from. A verdict compares with the solution from before its trial."""
        if self.phase and role(self.step) not in VERDICTS:
            return self.so_far[-2]
        return self.earlier[-1].step if self.earlier else self.step

    @property
    def kept(self) -> Step:
        """The run's solution: this step's, unless a trial is under way."""
        return self.earlier[-1].step if self.in_attempt and role(self.step) not in VERDICTS else self.step

    @property
    def tried(self) -> float:
        """At a loss, the nMSE that lost. The recorded one lacks the last digits, which a close call needs."""
        return self.so_far[-2].nmse if math.isclose(self.result, self.before.nmse, rel_tol=1e-6) else self.result

    @property
    def converged(self) -> bool:
        """Whether the run is done, and its last round changed no label."""
        if self.step.phase != Phase.DONE or len(self.earlier) < 2:
            return False
        return np.array_equal(self.labels(self.earlier[-1].step), self.labels(self.earlier[-2].step))

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        """Which points have just changed cluster."""
        solutions = self.solution, solution_of(self.before)
        new, old = (self.labelling(s) if s.ids is None else s.ids[self.labelling(s)] for s in solutions)
        return new != old
