"""How an algorithm talks to whoever runs it.

An algorithm is a generator of the type `Steps`. It keeps its arguments and counts in a `Task`, yields an `Item` every
few milliseconds, and returns its solution. A `Run` wraps it, and shows users only the items that are steps.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

from .. import validation
from ..arrays import Floats
from ..engine import Engine, Solution
from .step import Context, Phase, Step


class Skipped(NamedTuple):
    """Rounds that a hurried run went past, because they leave its solution as it is."""

    first: int  # the number of the first of these rounds
    results: Floats  # the value of the objective that each round reached
    replay: Callable[[int], Iterator[Step]]  # gives the steps of the i-th round
    phases: int  # how many steps each round has, or 0 if that varies
    verdict: Callable[[int], Step] | None = None  # gives the last step of the i-th round, if that takes no replay


class Busy:
    """An algorithm yields this in the middle of long work, so that its caller gets a turn."""


Result = TypeVar("Result")
Work = Generator[Any, None, Result]  # a long job that can be paused: it yields None, or the share that is done
Item = Step | Skipped | Busy
Steps = Generator[Item, None, Solution]


def busy(work: Work[Result]) -> Generator[Item, None, Result]:
    """Do long work of the engine inside a run: yield `Busy` at each of its pauses, and return its result."""
    try:
        while True:
            next(work)
            yield Busy()
    except StopIteration as end:
        return end.value


def complete(work: Generator[Any, None, Result]) -> Result:
    """Do a job without a pause, and return its result."""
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
    hurried: bool = False  # whether nobody looks at the steps on the way
    share: float = 0.0  # roughly how much of the work is done, if the algorithm can tell
    planned: int = 0  # the number of trials, if that is known beforehand
    threads: int | None = 1  # None stands for as many as NumPy uses

    @classmethod
    def checked(
        cls, points: Any, k: Any, weights: Any, seed: Any, truth: Any, *, threads: Any = 1, by_rows: bool = False
    ) -> "Task":
        """Check the arguments that every algorithm takes, and prepare the points.

        Args:
            points: One row per point, shape (n, d); or an engine, which is then shared.
            k: The number of clusters.
            weights: One for each point, shape (n,), or None.
            seed: A whole number, or None for a fresh one.
            truth: The true centroids, shape (m, d), or None.
            threads: How many the algorithm may use, or None for as many as NumPy uses.
            by_rows: Whether the algorithm works on the rows as they are. The tree is then built only if it is needed.

        Raises:
            ValueError: If an argument is unfit. The message names it.
        """
        engine = validation.engine(points, weights, lazy=by_rows)
        if threads is not None:
            threads = validation.integer("threads", threads, 1)
        if truth is not None:
            truth = validation.centroids("truth", truth, engine.d)
        k = validation.cluster_count("k", k, engine)
        seed = validation.seed(seed)
        return cls(engine, k, seed, truth, threads=threads)

    def note(self, **changes: Any) -> None:
        """Change fields of the context, for the steps from here on."""
        self.context = self.context._replace(**changes)

    def begin(self, **changes: Any) -> None:
        """Begin the next round, and note the changes. An attempt is one round, so within it the round stays."""
        number = self.context.round
        if not self.context.attempt:
            number += 1
        self.note(round=number, **changes)

    def step(self, phase: str, solution: Solution) -> Step:
        """Make a step of a solution. The phase may be any name; the built-in algorithms use members of `Phase`."""
        if not self.hurried:
            _ = solution.tally  # quickest now, while the partition is at hand
        return Step(cast(Phase, phase), solution.light(), self.context, self.truth)


class Run(Iterator[Step]):
    """An iterator over the steps of one clustering, from `init` to `done`.

    Every algorithm returns one. Loop over it to see each step, or call `finish` for the result. You may do first the
    one and then the other.
    """

    def __init__(self, task: Task, steps: Steps) -> None:
        self._task = task
        self._steps = steps
        self._done: Step | None = None

    def __next__(self) -> Step:
        """Work until the next step, and return it."""
        while True:
            item = self._advance(hurried=False)
            if item is None:
                raise StopIteration
            if isinstance(item, Step):
                return item

    def finish(self) -> Step:
        """Do the rest of the run at full speed.

        Returns:
            The `done` step, which is bit for bit the one that stepping would reach. A second call returns it again.

        Raises:
            RuntimeError: If an interruption, such as Ctrl-C, has left the run unable to go on.
            ValueError: If a custom algorithm or swap rule goes wrong. The message names its line.
        """
        while self._done is None:
            self._advance(hurried=True)
        return self._done

    def _advance(self, hurried: bool) -> Item | None:
        """Work for a few milliseconds at most, and return the next item. After the last, return None."""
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
