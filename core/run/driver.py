"""What the explorer and other drivers need of a run, beyond its public steps. None of it is promised to users."""

from collections.abc import Generator

from ..arrays import Floats
from ..engine import Solution
from ..engine.gaussians import Mixture
from .protocol import Item, Run
from .step import Context, Step


class Stepper:
    """Takes a run forward in a hurry, so that rounds that change nothing come as `Skipped`, and long work as `Busy`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._task = run._task

    def advance(self) -> Item | None:
        """Work for a few milliseconds at most, and return the next item. After the last, return None."""
        return self._run._advance(hurried=True)

    @property
    def context(self) -> Context:
        """How far the run has come."""
        return self._task.context

    @property
    def planned(self) -> int:
        """How many trials there will be, or 0 if that is not known."""
        return self._task.planned

    @property
    def share(self) -> float:
        """Roughly how much of the work is done, from 0 to 1."""
        return self.context.trials / self.planned if self.planned else self._task.share


def finished(run: Run) -> Generator[None, None, Step]:
    """Finish a run with a pause every few milliseconds, and return its last step."""
    stepper = Stepper(run)
    while stepper.advance():
        yield
    return run.finish()


def context_of(step: Step) -> Context:
    """Return where a step stands in its run."""
    return step._context


def solution_of(step: Step) -> Solution:
    """Return the engine's form of a step's centroids and labels."""
    return step._solution


def mixture_of(step: Step) -> Mixture | None:
    """Return a step's components, if it is a step of a mixture."""
    return step._mixture.mixture if step._mixture else None


def responsible_of(step: Step) -> Mixture | None:
    """Return the components as they stood when a step's points were shared out, if it is a step of a mixture."""
    return step._mixture.responsible if step._mixture else None


def tally_of(step: Step) -> Floats:
    """Return each cluster's SSE and weight in the engine's scale, shape (2, k)."""
    return step._tally


def with_context(step: Step, context: Context) -> Step:
    """Copy a step to another place in its run. The copy keeps all that has been computed of the solution."""
    copy = object.__new__(Step)
    vars(copy).update(vars(step), _context=context)
    return copy
