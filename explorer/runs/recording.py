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

# Rough sizes of what a recording holds.
STEP_BYTES = 2000
CLUSTER_BYTES = 48  # in each step, besides its centroid
SKIPPED_BYTES = 6000
SKIPPED_ROUND_BYTES = 21

Stretch = list[Step] | Skipped  # the steps of one round, or several rounds that were rejected unseen


class Recording:
    """Holds the steps of the rounds that changed the solution, and of the others a few numbers to replay them from.

    Round 0 is the start, and the `done` step has the last round to itself. Its length is the number of rounds so far.

    Args:
        run: A run that has not begun. Nothing is recorded until `extend` or `reach` asks for it.
        most: The number of rounds after which the run is taken to be endless.
    """

    def __init__(self, run: Run, most: int = LAST) -> None:
        self.kinds = array("b")  # each round's Kind
        self.results = array("d")  # the value of the objective that each round reached
        self.phases = array("i")  # how many each round has, or 0 where only a replay can tell
        self.kept: list[Kept] = []  # the rounds that gave a new solution
        self.complete = False  # whether the run has ended
        self.mistake: Mistake | None = None  # that ended it before its `done`
        self.seconds = 0.0  # of processor time
        self.size = 0  # bytes, roughly
        self.lock = RLock()  # visitors with equal settings share a recording
        self._most_rounds = most
        self._claimed = 0  # bytes
        self._stepper = Stepper(run)
        self._open_round: list[Step] = []  # the steps of the round under way
        self._stretches: list[Stretch] = []
        self._first_rounds: list[int] = []  # of each stretch
        self._replayed: tuple[int, list[Step]] = (-1, [])  # the round that was replayed last, and its steps
        self._labels = lru_cache(maxsize=6)(lambda solution: solution.labels())  # `step.labels` would keep them

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def done(self) -> bool:
        """Whether its last round is the `done` step."""
        return self.complete and not self.mistake

    @property
    def is_open_ended(self) -> bool:
        """Whether it has gone on for a while, with no word of how far it has to go."""
        return self._most_rounds < LAST and self.seconds > 1 and not self.complete

    @property
    def seconds_left(self) -> float:
        """A guess of the time that the rest will take, or 0 until there is something to go by."""
        share = self._stepper.share
        if self.complete or not share or self.seconds <= 0.5:
            return 0.0
        return self.seconds * (1 - share) / share

    def reach(self, round: int) -> Work[None]:
        """Record up to this round, or to the end, and yield the share of the way that is done."""
        while len(self) <= round and not self.complete:
            yield len(self) / (round + 1) if round < LAST else self._stepper.share
            self.extend()

    def extend(self) -> None:
        """Record a little more: some milliseconds of work.

        Raises:
            limits.Exceeded: If the recording has used up its memory.
            Mistake: If a custom algorithm fails before its first step.
        """
        with self.lock:
            if self.size > self._claimed:
                memory.claim(self, self.size + STRIDE, ADVICE)
                self._claimed = self.size + STRIDE
            began = now()
            item = self._advance()
            if self._open_round and self._is_past_open_round(item):
                self._add(self._open_round)
                self._open_round = []
            if isinstance(item, Skipped):
                self._add(item)
            elif isinstance(item, Step):
                self._open_round.append(item)
            self.complete = item is None
            self.seconds += now() - began

    def branch(self, last: int, run: Run) -> "Recording":
        """Return a recording of these rounds up to `last`, and then of a run that goes on from there."""
        branch = Recording(run)
        branch.kinds = self.kinds[: last + 1]
        branch.results = self.results[: last + 1]
        branch.phases = self.phases[: last + 1]
        branch.kept = [kept for kept in self.kept if kept.round <= last]
        stretches = bisect_right(self._first_rounds, last)
        branch._first_rounds = self._first_rounds[:stretches]
        branch._stretches = self._stretches[:stretches]
        return branch

    def steps(self, round: int) -> list[Step]:
        """Return the steps of a round. One that was skipped is replayed."""
        stretch, offset = self._locate(round)
        if not isinstance(stretch, Skipped):
            return stretch
        with self.lock:
            replayed_round, steps = self._replayed
            if replayed_round != round:
                steps = list(stretch.replay(offset))
                self._replayed = round, steps
            return steps

    def count(self, round: int) -> int:
        """Return the number of phases that a round has."""
        return self.phases[round] or len(self.steps(round))

    def moment(self, round: int, phase: int) -> Moment:
        """Return the step at this place. A place past the end of the round, or of the run, gives the last one there."""
        round = min(round, len(self) - 1)
        phases = self.count(round)
        phase = min(phase, phases - 1)
        stretch, offset = self._locate(round)
        if isinstance(stretch, Skipped) and stretch.verdict and phase == phases - 1:
            step = stretch.verdict(offset)  # which needs no replay
        else:
            step = self.steps(round)[phase]
        kept_before = bisect_left(self.kept, round, key=lambda kept: kept.round)
        return Moment(
            round=round,
            phase=phase,
            phases=phases,
            step=step,
            kind=Kind(self.kinds[round]),
            result=self.results[round],
            earlier=self.kept[:kept_before],
            steps=partial(self.steps, round),
            labelling=self._labels,
        )

    def _locate(self, round: int) -> tuple[Stretch, int]:
        """Return the stretch that holds a round, and the round's number within it."""
        index = bisect_right(self._first_rounds, round) - 1
        return self._stretches[index], round - self._first_rounds[index]

    def _advance(self) -> Item | None:
        """Return the run's next item, or None at its end. A mistake in a custom algorithm ends it too."""
        try:
            item = None if self.mistake else self._stepper.advance()
            if isinstance(item, Step) and item.phase != Phase.DONE and context_of(item).round > self._most_rounds:
                raise Mistake(f"It is stopped after {self._most_rounds:,} rounds. Does its loop ever end?")
        except Mistake as mistake:
            self.mistake = mistake
            item = None
        if self.mistake and len(self) == 0 and not self._open_round:  # there is nothing to show
            raise self.mistake
        return item

    def _is_past_open_round(self, item: Item | None) -> bool:
        """Tell whether the run's latest item shows that the round under way has ended."""
        if item is None:
            return True
        if isinstance(item, Step):
            return item.phase == Phase.DONE or context_of(item).round > len(self)
        return self._stepper.context.round > len(self)

    def _add(self, stretch: Stretch) -> None:
        self._first_rounds.append(len(self))
        self._stretches.append(stretch)
        if isinstance(stretch, Skipped):
            self.size += _size_of_skipped(stretch, self.kept)
            self._add_numbers(Kind.REJECTED, stretch.results.tolist(), stretch.phases)
            return
        self.size += _size_of_steps(stretch)
        last = stretch[-1]
        if role(last) in LOSSES:  # then the last step is back at the kept solution
            self._add_numbers(Kind.REJECTED, [stretch[-2].objective.value], len(stretch))
        else:
            kind = self._kind_of_kept(last)
            self.kept.append(Kept(len(self), last))
            self._add_numbers(kind, [last.objective.value], len(stretch))

    def _kind_of_kept(self, step: Step) -> Kind:
        """Return what a round came to that ends in this new solution."""
        if role(step) not in GAINS:
            return Kind.PLAIN
        if self.kept and step.successful != self.kept[-1].step.successful:
            return Kind.SUCCESSFUL
        return Kind.ACCEPTED

    def _add_numbers(self, kind: Kind, results: list[float], phases: int) -> None:
        """Add a round for each result."""
        self.results.extend(results)
        self.phases.extend([phases] * len(results))
        self.kinds.extend([kind] * len(results))  # last, since it tells other threads that the rounds are there


def _size_of_skipped(skipped: Skipped, kept: list[Kept]) -> int:
    """Estimate the bytes that skipped rounds hold."""
    size = SKIPPED_BYTES + SKIPPED_ROUND_BYTES * len(skipped.results)
    if kept and not skipped.verdict:
        # What a replay needs is hidden in its algorithm. The genetic one holds most: some four sets of centroids.
        size += 5 * kept[-1].step.centroids.nbytes
    return size


def _size_of_steps(steps: list[Step]) -> int:
    """Estimate the bytes that the steps of a round hold."""
    size = 0
    centroid_bytes = {}  # by array, since a step that moves no centroid shares them
    for step in steps:
        solution = solution_of(step)
        centroid_bytes[id(solution.centroids)] = solution.centroids.nbytes
        size += STEP_BYTES + CLUSTER_BYTES * len(solution.centroids)
        if type(solution) is not Solution:  # the other kinds have a bit for each point, such as whether it counts
            size += solution.engine.n // 8
        if isinstance(solution, Snapshot):
            size += solution.narrow.nbytes
        if step.covariances is not None:  # and as much again for their inverses, but two steps share them
            size += step.covariances.nbytes
    return size + sum(centroid_bytes.values())
