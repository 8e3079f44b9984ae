"""Trials whose swaps a user's rule chooses."""

import dis
import sys
from collections.abc import Callable
from numbers import Integral
from time import perf_counter
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.swap_trial import SLICE, iteration_limit, skip, trial
from ..arrays import Floats
from ..engine import Solution
from ..run.driver import with_context
from ..run.protocol import Steps, Task
from ..run.step import Phase, Step
from .decorator import checked_coordinates
from .mistakes import Mistake, code_of, guarded

Choose = Callable[[Step, np.random.Generator], Any]


class _RuleAnswers(NamedTuple):
    """What a rule gave for some trials in a row. At most one of `swap` and `mistake` follows the rejected ones."""

    step: Step  # the last that the rule saw, with all that it has had computed
    rejected: list[tuple[int, Floats, float]]  # the index, position and error of each swap that is known to fail
    swap: tuple[int, Floats] | None = None  # one whose trial must be played
    mistake: Mistake | None = None


class Rule:
    """A user's swap rule, which is asked once for each trial, in their order. It is the `detail` of their steps.

    It also notes which `return` gave each swap, so that the page can light that line.
    """

    def __init__(self, choose: Choose, earlier: "Rule | None" = None) -> None:
        """Wrap the function `choose`. A run that is resumed passes its `earlier` rule, whose notes are taken over."""
        if not callable(choose):
            raise ValueError(f"choose must be a function of a step and a generator, not {choose!r}")
        self._choose = choose
        self._code = code_of(choose)
        self._return_lines = _return_lines(self._code)
        self.line_by_trial: dict[int, int] = earlier.line_by_trial.copy() if earlier else {}

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the function, so that a step can be pickled whatever its rule."""
        return {"_return_lines": self._return_lines, "line_by_trial": self.line_by_trial}

    def line(self, number: int) -> int:
        """Return the line of the `return` that gave this trial its swap."""
        last_return = self._return_lines[-1] if self._return_lines else 0
        return self.line_by_trial.get(number, last_return)

    def improve(self, task: Task, kept: Solution, limit: int, iterations: int | None) -> Steps:
        """Try the rule's swaps until one is accepted, `limit` at most, as `swap_trial.improve` tries others."""
        last = task.context.trials + limit
        light = kept.light()
        phase = Phase.ACCEPT if task.context.accepted else Phase.INIT
        step = Step(phase, light, task.context, None)  # the rule is not told the truth
        while task.context.trials < last:
            step, rejected, swap, mistake = self._ask_ahead(task, kept, step, last, iterations)
            if rejected:
                indices, positions, errors = map(np.array, zip(*rejected))
                yield skip(task, light, indices, positions.__getitem__, errors, iterations)
            if mistake:  # only here, so that the trials before it still count
                raise mistake
            if swap:
                index, position = swap
                result = yield from trial(task, kept, index, position, iterations)
                if result is not kept:
                    return result
        return kept

    def _ask_ahead(self, task: Task, kept: Solution, step: Step, last: int, iterations: int | None) -> _RuleAnswers:
        """Ask for swaps until one must be played, or a slice of time is up. In a run that is not hurried, all must."""
        rejected = list[tuple[int, Floats, float]]()
        due = perf_counter() + SLICE
        for done in range(task.context.trials, last):
            step = with_context(step, task.context._replace(trials=done))
            try:
                index, position = self._ask(task, step, done + 1)
            except Mistake as mistake:
                return _RuleAnswers(step, rejected, mistake=mistake)
            if not task.hurried:
                return _RuleAnswers(step, rejected, swap=(index, position))
            errors = kept.rejections(np.array([index], np.int32), position[None], iteration_limit(iterations))
            if not len(errors):
                return _RuleAnswers(step, rejected, swap=(index, position))
            rejected.append((index, position, errors[0]))
            if perf_counter() >= due:
                break
        return _RuleAnswers(step, rejected)

    def _ask(self, task: Task, step: Step, number: int) -> tuple[int, Floats]:
        """Get the swap of one trial from the rule, and check it."""
        file = self._code.co_filename
        random = np.random.default_rng([task.seed, number])
        # Watching is slow, so only a rule that has several ways out is watched.
        choose = self._choose_watched if len(self._return_lines) > 1 else self._choose
        swap = guarded(file, choose, step, random)
        try:
            return _checked_answer(swap, task.k, task.engine.d)
        except ValueError as error:
            raise Mistake(f"it returns {error}", file, self.line(number)) from None

    def _choose_watched(self, step: Step, random: np.random.Generator) -> Any:
        """Call the rule, and note the line at which it returns."""

        def note(frame: Any, event: str, _: Any) -> None:
            if event == "return" and frame.f_code is self._code:
                self.line_by_trial[step.trials + 1] = frame.f_lineno

        if sys.getprofile():  # a profiler is at work, and there can be only one
            return self._choose(step, random)
        sys.setprofile(note)
        try:
            return self._choose(step, random)
        finally:
            sys.setprofile(None)


def _return_lines(code: CodeType) -> list[int]:
    """The lines at which some code can return, in order. 0 stands for a line that is not known."""
    lines = set[int]()
    for instruction in dis.get_instructions(code):
        if instruction.opname.startswith("RETURN_"):
            line = instruction.positions.lineno if instruction.positions else None
            lines.add(line or 0)
    return sorted(lines)


def _checked_answer(swap: Any, k: int, d: int) -> tuple[int, Floats]:
    """Check the index and the position that a rule gave. An error's message goes on from "it returns"."""
    if not isinstance(swap, tuple | list) or len(swap) != 2:
        given = "nothing" if swap is None else type(swap).__name__
        raise ValueError(f"{given}, and must give the index of a centroid and its new position")
    index, position = swap
    if not isinstance(index, Integral) or not -k <= int(index) < k:
        raise ValueError(f"the index {str(index)[:40]}, and it must be a whole number from 0 to {k - 1}")
    shape = np.shape(position)
    is_bare_number = d == 1 and shape == ()
    if shape not in [(d,), (1, d)] and not is_bare_number:
        raise ValueError(f"a position of shape {shape}, and it must be one point, of shape ({d},)")
    rows = checked_coordinates("coordinates", np.reshape(position, (1, d)), d)
    return int(index) % k, rows[0]  # a negative index counts from the end
