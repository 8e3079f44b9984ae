"""What the explorer and other drivers need of a run, beyond its public steps. None of it is promised to users."""

from collections.abc import Generator

from ..arrays import Floats
from ..engine import Solution
from .protocol import Item, Run
from .step import Context, Step


class Stepper:
    """Takes a run forward in a hurry: rounds that change nothing come as `Skipped`, and long work as `Busy`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._task = run._task

    def advance(self) -> Item | None:
        """The next item, after a few milliseconds of work at most; None after the last."""
        return self._run._advance(hurried=True)

    @property
    def context(self) -> Context:
        return self._task.context

    @property
    def planned(self) -> int:
        """How many trials there will be, or 0 if that is not known."""
        return self._task.planned

    @property
    def share(self) -> float:
        """Of the work that is done, roughly."""
        return self.context.trials / self.planned if self.planned else self._task.share


def finished(run: Run) -> Generator[None, None, Step]:
    """The run's last step, with a pause every few milliseconds."""
    stepper = Stepper(run)
    while stepper.advance():
        yield
    return run.finish()


def context_of(step: Step) -> Context:
    return step._context


def solution_of(step: Step) -> Solution:
    return step._solution


def tally_of(step: Step) -> Floats:
    """Each cluster's SSE and weight, in the engine's scale."""
    return step._tally


def restamped(step: Step, context: Context) -> Step:
    """The same solution at another place in its run, with all that has been computed of it."""
    vars(other := object.__new__(Step)).update(vars(step), _context=context)
    return other
