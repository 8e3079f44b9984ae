"""A user's generator of centroids, as an algorithm like any other."""

import inspect
from collections.abc import Callable, Generator
from functools import update_wrapper
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import frozen
from ..engine import Engine, Solution
from ..engine.operations.point_moves import Snapshot
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .mistakes import Mistake, code_of, guarded

_FORM = 'a phase and centroids, as in: yield "move", centroids'


def algorithm(function: Callable[..., Any]) -> Callable[..., Run]:
    """Make a run of a generator that takes `points, k, rng` and yields `phase, centroids`, and perhaps labels too.

    Its other parameters are options. One that is called `weights` gets the weight of each point.
    """
    name = getattr(function, "__name__", repr(function))
    signature = inspect.signature(function)
    if [*signature.parameters][:2] == ["step", "rng"]:
        raise ValueError(f"{name} is a swap rule, which needs no @core.algorithm")
    if not inspect.isgeneratorfunction(function):
        raise ValueError(f"{name} must yield its steps: {_FORM}")
    names = [*signature.parameters]
    if sum(one.kind < one.KEYWORD_ONLY for one in signature.parameters.values()) < 3:
        raise ValueError(f"{name} must take points, k and rng, in this order")
    if taken := {"seed", "truth"} & {*names[3:]}:
        raise ValueError(f"{name} cannot have an option called {taken.pop()}, which belongs to the run")

    def run(
        points: ArrayLike,
        k: int,
        *,
        weights: ArrayLike | None = None,
        seed: int | None = None,
        truth: ArrayLike | None = None,
        **options: Any,
    ) -> Run:
        task = Task.checked(points, k, weights, seed, truth)
        options |= {"weights": task.engine.given_weights} if "weights" in names[3:] else {}
        steps = function(task.engine.given_points, task.k, np.random.default_rng(task.seed), **options)
        return Run(task, _steps(task, steps, code_of(function).co_filename))

    return update_wrapper(run, function)


def _steps(task: Task, steps: Generator[Any, None, Any], file: str) -> Steps:
    """A round is one pass of a loop: the next begins where the code has gone back up."""
    solution = None
    before = []
    count = 0
    while True:
        ended, item = guarded(file, _next, steps)
        if ended and item is None:
            break
        lines = before if ended else _lines(steps)
        try:
            phase, new = _checked(task.engine, ("done", item) if ended and not isinstance(item, tuple) else item)
        except ValueError as error:
            last = max(line or 0 for _, _, line in steps.gi_code.co_lines())  # pyright: ignore[reportAttributeAccessIssue]
            raise Mistake(f"it {'returns' if ended else 'yields'} {error}", file, last if ended else lines[0]) from None
        if phase != Phase.DONE or solution is None:
            fresh = count == 1 or (count > 1 and lines <= before)
            task.note(round=task.context.round + fresh, detail=lines[0] if lines else None)
            yield task.step(Phase.INIT if phase == Phase.DONE else phase, new)
        solution = new
        before = lines
        count = count + 1
        if ended or phase == Phase.DONE:
            break
    if solution is None:
        raise Mistake(f"it ends before it yields {_FORM}", file, steps.gi_code.co_firstlineno)  # pyright: ignore
    task.note(detail=None)
    return Solution(task.engine, solution.centroids)


def _next(steps: Generator[Any, None, Any]) -> tuple[bool, Any]:
    try:
        return False, next(steps)
    except StopIteration as end:
        return True, end.value


def _lines(steps: Any) -> list[int]:
    """Where it stands, and then the generators that it yields from."""
    lines = []
    while frame := getattr(steps, "gi_frame", None):
        lines.append(frame.f_lineno)
        steps = steps.gi_yieldfrom
    return lines


def _checked(engine: Engine, item: Any) -> tuple[str, Solution]:
    if not isinstance(item, tuple | list) or len(item) not in (2, 3) or not isinstance(item[0], str):
        raise ValueError(f"{'nothing' if item is None else type(item).__name__}, and must give {_FORM}")
    phase = str(item[0])[:60]
    centroids = coordinates("centroids", item[1], engine.d)
    if len(item) == 2 or item[2] is None:
        return phase, Solution(engine, centroids)
    labels = np.array(item[2])
    if labels.shape != (engine.n,) or labels.dtype.kind not in "iub":
        wanted = f"a whole number for each of the {engine.n:,} points"
        raise ValueError(f"labels of shape {labels.shape} and type {labels.dtype}, and they must be {wanted}")
    if (outside := (labels < 0) | (labels >= len(centroids))).any():
        raise ValueError(f"the label {labels[outside][0]}, but its centroids are 0 to {len(centroids) - 1}")
    return phase, Snapshot(engine, centroids, frozen(labels.astype(np.min_scalar_type(len(centroids)))))


def coordinates(name: str, value: Any, d: int) -> np.ndarray:
    """A copy, with a row for each. The message goes on from "it yields" or "it returns"."""
    try:
        array = np.array(value, dtype=np.float64 if np.isrealobj(value) else "no type")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} that are not real numbers in rows of one length") from None
    array = array[:, None] if array.ndim == d == 1 else array
    if array.ndim != 2 or array.shape[1] != d or not len(array):
        raise ValueError(f"{name} of shape {array.shape}, and each must be a row of {d} number{'s' * (d > 1)}")
    if not (fits := np.abs(array) <= validation.LARGEST).all():
        value = array[~fits][0]
        row = np.argwhere(~fits)[0, 0]
        hint = ". The mean of an empty cluster is NaN" * bool(np.isnan(value))
        raise ValueError(f"{name} that hold {value:g}{f' in row {row}' * (len(array) > 1)}{hint}".replace("nan", "NaN"))
    return np.ascontiguousarray(array)
