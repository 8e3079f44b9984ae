"""A run, seen from outside (`Run`) and from inside its algorithm (`Task`)."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

from .. import validation
from ..arrays import Floats
from ..engine import Engine, Solution
from .step import Context, Phase, Step


class Skipped(NamedTuple):
    """Rounds that a hurried run went past, because they leave its solution as it is."""

    first: int  # the first one's number
    results: Floats  # the nMSE that each one reached
    replay: Callable[[int], Iterator[Step]]  # the steps of the i-th
    phases: int  # how many steps each one has, or 0 if that varies
    verdict: Callable[[int], Step] | None = None  # the last step of the i-th, if that takes no replay


class Busy:
    """Yielded in the middle of long work, so that the caller gets a turn."""


Result = TypeVar("Result")
Work = Generator[Any, None, Result]  # yields often, and now and then the share that is done
Item = Step | Skipped | Busy
Steps = Generator[Item, None, Solution]


def busy(work: Generator[None, None, Result]) -> Generator[Item, None, Result]:
    """The engine's long work, as part of a run."""
    try:
        while True:
            next(work)
            yield Busy()
    except StopIteration as end:
        return end.value


def complete(work: Generator[Any, None, Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


@dataclass
class Task:
    """The checked arguments that every algorithm takes, and how far its run has come."""

    engine: Engine
    k: int
    seed: int
    truth: Floats | None
    context: Context = Context()
    hurried: bool = False  # nobody looks at the steps on the way
    share: float = 0.0  # of the work that is done, roughly, where the algorithm can tell
    planned: int = 0  # trials, where these tell the share
    threads: int | None = 1  # None for the usual number

    @classmethod
    def checked(cls, points: Any, k: Any, weights: Any, seed: Any, truth: Any, **shared: Any) -> "Task":
        """An algorithm that gives its `threads` works on rows, and may never need the tree."""
        engine = validation.engine(points, weights, lazy=bool(shared))
        threads = shared.get("threads", 1)
        threads = None if threads is None else validation.integer("threads", threads, 1)
        truth = None if truth is None else validation.centroids("truth", truth, engine.d)
        return cls(engine, validation.cluster_count("k", k, engine), validation.seed(seed), truth, threads=threads)

    def note(self, **changes: Any) -> None:
        self.context = self.context._replace(**changes)

    def begin(self, **changes: Any) -> None:
        """Go on to the next round, unless this is all part of one attempt."""
        self.note(round=self.context.round + (not self.context.attempt), **changes)

    def step(self, phase: str, solution: Solution) -> Step:
        """A phase is any name. Those of our own algorithms are members of `Phase`."""
        if not self.hurried:
            _ = solution.tally  # quickest now, while the partition is at hand
        return Step(cast(Phase, phase), solution.light(), self.context, self.truth)


class Run(Iterator[Step]):
    """An iterator over the steps of one clustering, from `init` to `done`."""

    def __init__(self, task: Task, steps: Steps) -> None:
        self._task = task
        self._steps = steps
        self._done: Step | None = None

    def __next__(self) -> Step:
        while not isinstance(item := self._advance(hurried=False), Step):
            if item is None:
                raise StopIteration
        return item

    def finish(self) -> Step:
        """Go on from here at full speed, and return the last step. The result is that of stepping, bit for bit."""
        while self._done is None:
            self._advance(hurried=True)
        return self._done

    def _advance(self, hurried: bool) -> Item | None:
        """The next item, after a few milliseconds of work at most; None after the last."""
        if self._done is not None:
            return None
        self._task.hurried = hurried
        try:
            return next(self._steps)
        except StopIteration as end:
            if end.value is None:
                raise RuntimeError("this run was interrupted and cannot go on; start it again") from None
            self._task.hurried = False
            self._task.note(iteration=0, swap=None, attempt=0)
            self._done = self._task.step(Phase.DONE, end.value)
            return self._done
