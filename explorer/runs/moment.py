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

# The phases that end an attempt: its result is taken, or it is dropped.
GAINS = (Phase.ACCEPT, Phase.KEEP)
LOSSES = (Phase.REJECT, Phase.DISCARD)
VERDICTS = GAINS + LOSSES


def role(step: Step) -> str:
    """Return a step's phase if it is a built-in one, and else "".

    A custom algorithm's “reject” is only a name, and promises no trial before it.
    """
    return step.phase if isinstance(step.phase, Phase) else ""


class Kind(IntEnum):
    """What a round came to."""

    PLAIN = 0  # it was no attempt, and so had no verdict
    REJECTED = 1
    ACCEPTED = 2
    SUCCESSFUL = 3  # accepted, and with a lower CI


class Kept(NamedTuple):
    """A round that gave the run a new solution."""

    round: int
    step: Step


@dataclass
class Moment:
    """One step of a recording, with all that a caption or a picture may need to know of the steps before it."""

    round: int
    phase: int  # the step's number in its round
    phases: int  # how many steps its round has
    step: Step
    kind: Kind  # what its round comes to
    result: float  # the value of the objective that its round reaches
    earlier: list[Kept]  # the rounds before its own that gave a new solution
    steps: Callable[[], list[Step]]  # gives those of its round, which may take a replay
    labelling: Callable[[Solution], Ints]  # gives a solution's labels, and remembers the last few

    def labels(self, step: Step) -> Ints:
        """Return the labels of a step, shape (n,). Unlike `step.labels`, this does not keep them with the step."""
        return self.labelling(solution_of(step))

    @property
    def place(self) -> tuple[int, int]:
        """Its round and its phase."""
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
        """How many rounds of work have begun. The round of the `done` step is not one."""
        return self.round - 1 if self.step.phase == Phase.DONE else self.round

    @property
    def in_attempt(self) -> bool:
        """Whether it is part of a trial, a try or another round that ends in a verdict."""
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
        if self.in_attempt and role(self.step) not in VERDICTS:
            return self.earlier[-1].step
        return self.step

    @property
    def tried(self) -> float:
        """The value of the objective that lost, if this step is a loss."""
        is_close_call = math.isclose(self.result, self.before.objective.value, rel_tol=1e-6)
        if is_close_call:  # the recorded result lacks the last digits, so it takes a replay
            return self.so_far[-2].objective.value
        return self.result

    @property
    def converged(self) -> bool:
        """Whether the run is done, and its last round changed no label."""
        if self.step.phase != Phase.DONE or len(self.earlier) < 2:
            return False
        return np.array_equal(self.labels(self.earlier[-1].step), self.labels(self.earlier[-2].step))

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        """Which points have just changed cluster, shape (n,)."""
        return self._lasting_labels(self.step) != self._lasting_labels(self.before)

    def _lasting_labels(self, step: Step) -> Ints:
        """Return labels that can be compared between steps, even where centroids come and go."""
        solution = solution_of(step)
        labels = self.labelling(solution)
        return labels if solution.ids is None else solution.ids[labels]
