"""A place in one or more recordings, and the ways of moving it."""

import math
from typing import NamedTuple

from .recording import Kind, Moment, Recording

LAST = 2**31  # as a phase: the last of its round


class Goal(NamedTuple):
    round: float
    share: float = 1.0  # of the way through that round's phases
    kind: Kind | None = None  # stop earlier, at the verdict of a round that comes to this


class Playhead:
    """Several recordings move together, round by round, and one that has ended stays on its last step.

    A long move only sets a goal, which `pursue` nears a few milliseconds at a time.
    """

    def __init__(self, recordings: list[Recording]) -> None:
        self.recordings = recordings
        self.round = self.phase = self.furthest = 0
        self.goal: Goal | None = None
        while self.known < 0:
            self.record()

    @property
    def complete(self) -> bool:
        return all(recording.complete for recording in self.recordings)

    @property
    def known(self) -> int:
        """The last round that can be shown without more work."""
        unfinished = [len(recording) for recording in self.recordings if not recording.complete]
        return (min(unfinished) if unfinished else max(map(len, self.recordings))) - 1

    @property
    def phases(self) -> int:
        return max(len(recording.steps(self.round)) for recording in self.recordings if self.round < len(recording))

    @property
    def round_is_over(self) -> bool:
        return self.phase == self.phases - 1

    @property
    def at_end(self) -> bool:
        return self.complete and self.round == self.known

    @property
    def judged(self) -> int:
        """The last round whose outcome has been shown."""
        return self.round if self.round_is_over else self.round - 1

    def moments(self) -> list[Moment]:
        return [recording.moment(self.round, self.phase) for recording in self.recordings]

    def next_round(self, kind: Kind) -> int | None:
        rounds = (recording.next_round(kind, self.judged + 1) for recording in self.recordings)
        return min((round for round in rounds if round is not None), default=None)

    def record(self) -> None:
        min((recording for recording in self.recordings if not recording.complete), key=len).extend()

    def step(self) -> None:
        if self.round_is_over:
            self.head_for(Goal(self.round + 1, 0.0))
        else:
            self.go(self.round, self.phase + 1)

    def back(self) -> None:
        self.go(*((self.round - 1, LAST) if self.round and not self.phase else (self.round, max(self.phase - 1, 0))))

    def seek(self, place: float) -> None:
        """Round r ends at place r, and its phases lie evenly before it."""
        round = math.ceil(max(place, 0.0))
        self.head_for(Goal(round, place - round + 1 if round else 0.0))

    def head_for(self, goal: Goal) -> None:
        self.goal = goal
        self._arrive()

    def pursue(self) -> None:
        self.record()
        self._arrive()

    def catch_up(self) -> None:
        """Show how far the way to the goal has come."""
        if self.goal and self.known > self.round:
            goal = self.goal
            self.go(self.known, LAST)
            self.goal = goal

    def _arrive(self) -> None:
        assert self.goal
        round, share, kind = self.goal
        if kind is not None and (found := self.next_round(kind)) is not None and found <= round:
            round = found
        if round <= self.known or self.complete:
            self.go(int(min(round, self.known)), 0)
            self.go(self.round, max(math.ceil(share * self.phases - 1e-9) - 1, 0))

    def go(self, round: int, phase: int) -> None:
        self.round, self.goal = round, None
        self.phase = min(phase, self.phases - 1)
        self.furthest = max(self.furthest, self.judged)
