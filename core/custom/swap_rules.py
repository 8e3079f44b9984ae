"""Trials whose swaps a user's rule chooses."""

import dis
import sys
from collections.abc import Callable
from numbers import Integral
from time import perf_counter
from typing import Any

import numpy as np

from ..algorithms.swap_trial import SLICE, UNTIL_CONVERGED, skip, trial
from ..arrays import Floats
from ..engine import Solution
from ..run.driver import restamped
from ..run.protocol import Steps, Task
from ..run.step import Phase, Step
from .decorator import coordinates
from .mistakes import Mistake, code_of, guarded

Choose = Callable[[Step, np.random.Generator], Any]


class Rule:
    """It is asked once for each trial, in their order. It is the `detail` of their steps."""

    def __init__(self, choose: Choose, earlier: "Rule | None" = None) -> None:
        if not callable(choose):
            raise ValueError(f"choose must be a function of a step and a generator, not {choose!r}")
        self._choose = choose
        self._code = code_of(choose)
        returns = (one for one in dis.get_instructions(self._code) if one.opname.startswith("RETURN_"))
        self._exits = sorted({one.positions and one.positions.lineno or 0 for one in returns})
        self.taken: dict[int, int] = earlier.taken.copy() if earlier else {}  # by trial: the line that it returned at

    def __getstate__(self) -> dict[str, Any]:
        """So that a step can be pickled, whatever its rule."""
        return {"_exits": self._exits, "taken": self.taken}

    def line(self, number: int) -> int:
        """Of the `return` that gave this trial its swap."""
        return self.taken.get(number, self._exits[-1] if self._exits else 0)

    def improve(self, task: Task, kept: Solution, limit: int, iterations: int | None) -> Steps:
        """As `trial.improve`. The rule is not told the truth."""
        last = task.context.trials + limit
        light = kept.light()
        step = Step(Phase.ACCEPT if task.context.accepted else Phase.INIT, light, task.context, None)
        while (done := task.context.trials) < last:
            passed = list[tuple[int, Floats, float]]()
            swap = None
            mistake = None
            due = perf_counter() + SLICE
            while not (swap or mistake) and done < last and (not passed or perf_counter() < due):
                step = restamped(step, task.context._replace(trials=done))
                try:
                    swap = self._swap(task, step, done := done + 1)
                except Mistake as error:  # the trials before it still count
                    mistake = error
                if swap and task.hurried:
                    most = UNTIL_CONVERGED if iterations is None else iterations
                    if len(errors := kept.rejections(np.array(swap[:1], np.int32), swap[1][None], most)):
                        swap = passed.append((*swap, errors[0]))
            if passed:
                indices, positions, errors = map(np.array, zip(*passed))
                yield skip(task, light, indices, positions.__getitem__, errors, iterations)
            if mistake:
                raise mistake
            if swap and (new := (yield from trial(task, kept, *swap, iterations))) is not kept:
                return new
        return kept

    def _swap(self, task: Task, step: Step, number: int) -> tuple[int, Floats]:
        file = self._code.co_filename
        random = np.random.default_rng([task.seed, number])
        swap = guarded(file, self._followed if self._exits[1:] else self._choose, step, random)
        try:
            if not isinstance(swap, tuple | list) or len(swap) != 2:
                found = "nothing" if swap is None else type(swap).__name__
                raise ValueError(f"{found}, and must give the index of a centroid and its new position")
            if not isinstance(index := swap[0], Integral) or not -task.k <= int(index) < task.k:
                raise ValueError(f"the index {str(index)[:40]}, and it must be a whole number from 0 to {task.k - 1}")
            if np.shape(position := swap[1]) not in [(d := task.engine.d,), (1, d), *[()] * (d == 1)]:
                raise ValueError(f"a position of shape {np.shape(position)}, and it must be one point, of shape ({d},)")
            return int(index) % task.k, coordinates("coordinates", np.reshape(position, (1, d)), d)[0]
        except ValueError as error:
            raise Mistake(f"it returns {error}", file, self.line(number)) from None

    def _followed(self, step: Step, random: np.random.Generator) -> Any:
        """Only a rule that has several ways out pays for being watched."""

        def note(frame: Any, event: str, _: Any) -> None:
            if event == "return" and frame.f_code is self._code:
                self.taken[step.trials + 1] = frame.f_lineno

        if sys.getprofile():
            return self._choose(step, random)
        sys.setprofile(note)
        try:
            return self._choose(step, random)
        finally:
            sys.setprofile(None)
