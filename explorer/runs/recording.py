"""A run, kept so that any of its steps can be shown."""

from array import array
from bisect import bisect_left, bisect_right
from functools import lru_cache, partial
from threading import RLock

from ...core import Phase, Run, Step
from ...core.custom.mistakes import Mistake
from ...core.engine import Solution
from ...core.engine.operations.point_moves import Snapshot
from ...core.run.driver import Stepper, context_of, solution_of
from ...core.run.protocol import Item, Skipped
from . import memory
from .long_work import Work, now
from .moment import GAINS, LOSSES, Kept, Kind, Moment, role

Place = tuple[int, int]  # a round, and one of its phases
LAST = 2**31 - 1  # as a round or a phase: the last one
STRIDE = 250_000  # bytes that are claimed at a time
ADVICE = "the run ends here, so ask for fewer rounds or centroids"


def _size(part: list[Step] | Skipped, kept: Step | None) -> int:
    """What a replay needs is hidden in its algorithm. The genetic one holds most: some four sets of centroids."""
    if isinstance(part, Skipped):
        return 6000 + 21 * len(part.results) + (5 * kept.centroids.nbytes if kept and not part.verdict else 0)
    solutions = [solution_of(step) for step in part]
    centroids = {id(one.centroids): one.centroids.nbytes for one in solutions}  # a step that moves none shares them
    marks = sum(one.engine.n // 8 for one in solutions if type(one) is not Solution)  # such as which points count
    marks += sum(one.narrow.nbytes for one in solutions if isinstance(one, Snapshot))
    return sum(centroids.values()) + marks + sum(2000 + 48 * len(one.centroids) for one in solutions)


class Recording:
    """Holds the steps of the rounds that changed the solution, and of the others a few numbers to replay them from.

    Round 0 is the start, and the `done` step has the last round to itself.
    """

    def __init__(self, run: Run, most: int = LAST) -> None:
        """`most` is the number of rounds after which a run is taken to be endless."""
        self.kinds, self.results = array("b"), array("d")  # of each round: its Kind, and the nMSE that it reached
        self.phases = array("i")  # how many each round has, or 0 where only a replay can tell
        self.kept: list[Kept] = []
        self.complete = False
        self.seconds = 0.0
        self.mistake: Mistake | None = None  # that ended it before its `done`
        self._most = most
        self.size = self._claimed = 0  # bytes, roughly
        self.lock = RLock()  # visitors with equal settings share a recording
        self._stepper = Stepper(run)
        self._open = list[Step]()
        self._firsts = list[int]()
        self._parts = list[list[Step] | Skipped]()
        self._replayed: tuple[int, list[Step]] = (-1, [])
        self._labels = lru_cache(maxsize=6)(lambda solution: solution.labels())  # `step.labels` would keep them

    def __len__(self) -> int:
        return len(self.kinds)

    def extend(self) -> None:
        """Record a little more: some milliseconds of work."""
        with self.lock:
            if self.size > self._claimed:
                memory.claim(self, self.size + STRIDE, ADVICE)
                self._claimed = self.size + STRIDE
            began = now()
            item = self._advance()
            context = context_of(item) if isinstance(item, Step) else self._stepper.context
            done = item is None or (isinstance(item, Step) and item.phase == Phase.DONE)
            if self._open and (done or context.round > len(self)):
                self._add(self._open)
                self._open = []
            if isinstance(item, Skipped):
                self._add(item)
            elif isinstance(item, Step):
                self._open.append(item)
            self.complete = item is None
            self.seconds += now() - began

    def _advance(self) -> Item | None:
        try:
            item = None if self.mistake else self._stepper.advance()
            if isinstance(item, Step) and item.phase != Phase.DONE and context_of(item).round > self._most:
                raise Mistake(f"It is stopped after {self._most:,} rounds. Does its loop ever end?")
        except Mistake as mistake:
            self.mistake = mistake
            item = None
        if self.mistake and not (len(self) or self._open):  # there is nothing to show
            raise self.mistake
        return item

    @property
    def done(self) -> bool:
        """Whether its last round is the `done` step."""
        return self.complete and not self.mistake

    def reach(self, round: int) -> Work[None]:
        """Record up to this round, or to the end. Yields the share of the way."""
        while len(self) <= round and not self.complete:
            yield len(self) / (round + 1) if round < LAST else self._stepper.share
            self.extend()

    def branch(self, last: int, run: Run) -> "Recording":
        """These rounds up to `last`, and then those of a run that goes on from there."""
        new = Recording(run)
        parts = bisect_right(self._firsts, last)
        new.kinds, new.results, new.phases = (one[: last + 1] for one in (self.kinds, self.results, self.phases))
        new._firsts = self._firsts[:parts]
        new._parts = self._parts[:parts]
        new.kept = [kept for kept in self.kept if kept.round <= last]
        return new

    @property
    def is_open_ended(self) -> bool:
        """Whether it has gone on for a while, with no word of how far it has to go."""
        return self._most < LAST and self.seconds > 1 and not self.complete

    @property
    def seconds_left(self) -> float:
        """A guess, once there is something to go by."""
        share = self._stepper.share
        return self.seconds * (1 - share) / share if share and self.seconds > 0.5 and not self.complete else 0.0

    def _add(self, part: list[Step] | Skipped) -> None:
        self._firsts.append(len(self))
        self._parts.append(part)
        self.size += _size(part, self.kept[-1].step if self.kept else None)
        if isinstance(part, Skipped):
            kind = Kind.REJECTED
            results = part.results.tolist()
            phases = part.phases
        elif role(last := part[-1]) in LOSSES:
            kind = Kind.REJECTED
            results = [part[-2].nmse]
            phases = len(part)
        else:
            success = self.kept and last.successful != self.kept[-1].step.successful
            kind = Kind.PLAIN if role(last) not in GAINS else Kind.SUCCESSFUL if success else Kind.ACCEPTED
            results = [last.nmse]
            phases = len(part)
            self.kept.append(Kept(len(self), last))
        self.results.extend(results)
        self.phases.extend([phases] * len(results))
        self.kinds.extend([kind] * len(results))  # last, since it tells other threads that the rounds are there

    def _part(self, round: int) -> tuple[list[Step] | Skipped, int]:
        index = bisect_right(self._firsts, round) - 1
        return self._parts[index], round - self._firsts[index]

    def steps(self, round: int) -> list[Step]:
        part, i = self._part(round)
        if not isinstance(part, Skipped):
            return part
        with self.lock:
            if self._replayed[0] != round:
                self._replayed = round, list(part.replay(i))
            return self._replayed[1]

    def count(self, round: int) -> int:
        """Its number of phases."""
        return self.phases[round] or len(self.steps(round))

    def moment(self, round: int, phase: int) -> Moment:
        """The step at this place. A place past the end of the round, or of the run, gives the last step there."""
        round = min(round, len(self) - 1)
        phase = min(phase, (phases := self.count(round)) - 1)
        part, i = self._part(round)
        verdict = part.verdict if isinstance(part, Skipped) and phase == phases - 1 else None  # needs no replay
        step = verdict(i) if verdict else self.steps(round)[phase]
        earlier = self.kept[: bisect_left(self.kept, round, key=lambda kept: kept.round)]
        outcome = Kind(self.kinds[round]), self.results[round]
        return Moment(round, phase, phases, step, *outcome, earlier, partial(self.steps, round), self._labels)
