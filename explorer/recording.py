"""A run, kept so that any of its steps can be shown."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from time import thread_time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import Phase, Run, Step
from ..core.arrays import Ints
from ..core.engine import Solution
from ..core.lazy import cached_property
from ..core.run import Busy, Skipped

GAINS, LOSSES = (Phase.ACCEPT, Phase.KEEP), (Phase.REJECT, Phase.DISCARD)
VERDICTS = GAINS + LOSSES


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


class Recording:
    """Holds the steps of the rounds that changed the solution, and of the others a few numbers to replay them from.

    Round 0 is the start, and the `done` step has the last round to itself.
    """

    def __init__(self, run: Run) -> None:
        self.kinds, self.results = array("b"), array("d")  # of each round: its Kind, and the nMSE that it reached
        self.kept: list[Kept] = []
        self.complete, self.seconds = False, 0.0
        self.ended = False  # whether its last round is the `done` step
        self._run, self._open = run, list[Step]()
        self._firsts, self._parts = list[int](), list[list[Step] | Skipped]()
        self._replayed: tuple[int, list[Step]] = (-1, [])
        self._labels = lru_cache(maxsize=6)(lambda solution: solution.labels())  # `step.labels` would keep them

    def __len__(self) -> int:
        return len(self.kinds)

    def extend(self) -> None:
        """Record a little more: some milliseconds of work."""
        began, item = thread_time(), self._run._advance(hurried=True)
        context = item._context if isinstance(item, Step) else self._run._task.context
        if self._open and (item is None or context.round > len(self) or self._run._done):
            self._add(self._open)
            self._open = []
        if isinstance(item, Skipped):
            self._add(item)
        elif item is None:
            self.complete = self.ended = True
        elif not isinstance(item, Busy):
            self._open.append(item)
        self.seconds += thread_time() - began

    def branch(self, last: int, run: Run) -> "Recording":
        """These rounds up to `last`, and then those of a run that goes on from there."""
        new, parts = Recording(run), bisect_right(self._firsts, last)
        new.kinds, new.results = self.kinds[: last + 1], self.results[: last + 1]
        new._firsts, new._parts = self._firsts[:parts], self._parts[:parts]
        new.kept = [kept for kept in self.kept if kept.round <= last]
        return new

    def until(self, last: int) -> "Recording":
        """These rounds up to `last`, as if there were no more."""
        cut = self.branch(last, self._run)
        cut.complete, cut.ended = True, False
        return cut

    @property
    def seconds_left(self) -> float:
        """A guess, once there is something to go by."""
        share = self._run._share
        return self.seconds * (1 - share) / share if share and self.seconds > 0.5 and not self.complete else 0.0

    def _add(self, part: list[Step] | Skipped) -> None:
        self._firsts.append(len(self))
        self._parts.append(part)
        if isinstance(part, Skipped):
            self.kinds.extend([Kind.REJECTED] * len(part.results))
            self.results.extend(part.results)
            return
        last = part[-1]
        if last.phase in LOSSES:
            kind, last = Kind.REJECTED, part[-2]
        else:
            success = self.kept and last.successful != self.kept[-1].step.successful
            kind = Kind.PLAIN if last.phase not in GAINS else Kind.SUCCESSFUL if success else Kind.ACCEPTED
            self.kept.append(Kept(len(self), last))
        self.kinds.append(kind)
        self.results.append(last.nmse)

    def steps(self, round: int) -> list[Step]:
        index = bisect_right(self._firsts, round) - 1
        if not isinstance(part := self._parts[index], Skipped):
            return part
        if self._replayed[0] != round:
            self._replayed = round, list(part.replay(round - self._firsts[index]))
        return self._replayed[1]

    def next_round(self, least: Kind, first: int) -> int | None:
        """The first recorded round from `first` on that came to at least this much."""
        later = self.kept[bisect_left(self.kept, first, key=lambda kept: kept.round) :]
        return next((kept.round for kept in later if self.kinds[kept.round] >= least), None)

    def moment(self, round: int, phase: int) -> "Moment":
        """The step at this place. A place past the end of the round, or of the run, gives the last step there."""
        round = min(round, len(self) - 1)
        steps = self.steps(round)
        earlier = self.kept[: bisect_left(self.kept, round, key=lambda kept: kept.round)]
        return Moment(round, steps[: phase + 1], Kind(self.kinds[round]), earlier, self._labels)


@dataclass(frozen=True)
class Moment:
    """A step with what led up to it."""

    round: int
    so_far: list[Step]  # the steps of its round, itself last
    kind: Kind
    earlier: list[Kept]
    labelling: Callable[[Solution], Ints]

    def labels(self, step: Step) -> Ints:
        return self.labelling(step._solution)

    @property
    def rounds_begun(self) -> int:
        return self.round - (self.step.phase == Phase.DONE)

    @property
    def in_attempt(self) -> bool:
        return bool(self.step._context.swap or self.step._context.attempt)

    @property
    def step(self) -> Step:
        return self.so_far[-1]

    @property
    def before(self) -> Step:
        """What this step is a change from. A verdict compares with the solution from before its trial."""
        if len(self.so_far) > 1 and self.step.phase not in VERDICTS:
            return self.so_far[-2]
        return self.earlier[-1].step if self.earlier else self.step

    @property
    def kept(self) -> Step:
        """The run's solution: this step's, unless a trial is under way."""
        return self.earlier[-1].step if self.in_attempt and self.step.phase not in VERDICTS else self.step

    @property
    def relabels(self) -> bool:
        """Whether this step moves points between clusters that were there before, or into a new one."""
        if self.step.phase == Phase.MERGE:
            return len(self.before.centroids) - len(self.step.centroids) == 1 and self.step._solution.ids is not None
        phases = Phase.REALLOCATE, Phase.ATTRACT, Phase.ASSIGN, Phase.ACCEPT, Phase.ADD, Phase.SPLIT
        return self.step.phase in phases

    @property
    def converged(self) -> bool:
        """Whether the run is done, and its last round changed no label."""
        if self.step.phase != Phase.DONE or len(self.earlier) < 2:
            return False
        return np.array_equal(self.labels(self.earlier[-1].step), self.labels(self.earlier[-2].step))

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        """Which points have just changed cluster."""
        solutions = self.step._solution, self.before._solution
        new, old = (self.labelling(s) if s.ids is None else s.ids[self.labelling(s)] for s in solutions)
        return new != old
