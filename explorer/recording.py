"""A run, kept so that any of its steps can be shown."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import Phase, Run, Step
from ..core.arrays import Ints
from ..core.run import Skipped

VERDICTS = (Phase.ACCEPT, Phase.REJECT)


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
        self.complete = False
        self._run, self._open = run, list[Step]()
        self._firsts, self._parts = list[int](), list[list[Step] | Skipped]()
        self._replayed: tuple[int, list[Step]] = (-1, [])
        self._labels = lru_cache(maxsize=3)(lambda step: step._solution.labels())  # `step.labels` would keep them

    def __len__(self) -> int:
        return len(self.kinds)

    def extend(self) -> None:
        """Record a little more: some milliseconds of work."""
        item = self._run._advance(hurried=True)
        if self._open and not (
            isinstance(item, Step) and item.phase != Phase.DONE and item._context.round == len(self)
        ):
            self._add(self._open)
            self._open = []
        if isinstance(item, Skipped):
            self._add(item)
        elif item is None:
            self.complete = True
        else:
            self._open.append(item)

    def _add(self, part: list[Step] | Skipped) -> None:
        self._firsts.append(len(self))
        self._parts.append(part)
        if isinstance(part, Skipped):
            self.kinds.extend([Kind.REJECTED] * len(part.results))
            self.results.extend(part.results)
            return
        last = part[-1]
        if last.phase == Phase.REJECT:
            kind, last = Kind.REJECTED, part[-2]
        else:
            success = self.kept and last.successful != self.kept[-1].step.successful
            kind = Kind.PLAIN if last.phase != Phase.ACCEPT else Kind.SUCCESSFUL if success else Kind.ACCEPTED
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
    labels: Callable[[Step], Ints]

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
        on_trial = self.step._context.swap and self.step.phase not in VERDICTS
        return self.earlier[-1].step if on_trial else self.step

    @cached_property
    def changed(self) -> NDArray[np.bool_]:
        """Which points have just changed cluster."""
        return self.labels(self.step) != self.labels(self.before)
