"""A user's generator of centroids, as an algorithm like any other."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from types import GeneratorType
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
LONGEST_PHASE = 60  # characters; a longer name is cut short


def algorithm(function: Callable[..., Any]) -> Callable[..., Run]:
    """Turn a generator of centroids into an algorithm that is called like the others. Use it as a decorator.

    The core computes the labels, the SSE and the CI of each step. docs/custom-algorithms.md has examples.

    Args:
        function: A generator that takes `points, k, rng`, where `points` is read-only and of shape (n, d). It yields
            `phase, centroids` or `phase, centroids, labels`, and may return its last centroids. Its other parameters
            are options, except that one called `weights` gets the weight of each point.

    Returns:
        A function of `points, k, *, weights=None, seed=None, truth=None` and the options, which returns a `Run`.

    Raises:
        ValueError: If the function is no generator, or has the wrong parameters. What goes wrong later, inside it,
            comes from the run as a ValueError that names the line.
    """
    _check_signature(function)
    takes_weights = "weights" in list(inspect.signature(function).parameters)[3:]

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
        if takes_weights:
            options["weights"] = task.engine.given_weights
        generator = function(task.engine.given_points, task.k, np.random.default_rng(task.seed), **options)
        return Run(task, _steps(task, generator, code_of(function).co_filename))

    return update_wrapper(run, function)


def _check_signature(function: Callable[..., Any]) -> None:
    name = getattr(function, "__name__", repr(function))
    parameters = inspect.signature(function).parameters
    names = list(parameters)
    if names[:2] == ["step", "rng"]:
        raise ValueError(f"{name} is a swap rule, which needs no @core.algorithm")
    if not inspect.isgeneratorfunction(function):
        raise ValueError(f"{name} must yield its steps: {_FORM}")
    positional = [parameter for parameter in parameters.values() if parameter.kind < parameter.KEYWORD_ONLY]
    if len(positional) < 3:
        raise ValueError(f"{name} must take points, k and rng, in this order")
    reserved = {"seed", "truth"} & set(names[3:])
    if reserved:
        raise ValueError(f"{name} cannot have an option called {reserved.pop()}, which belongs to the run")


def _steps(task: Task, generator: GeneratorType, file: str) -> Steps:
    """Turn what the user's generator yields into steps. The detail of each is the line of its `yield`.

    The first step is round 0. After it, a round is one pass of a loop: the next begins where the code has gone back up.
    """
    solution = None
    lines = []
    count = 0
    while True:
        has_returned, item = guarded(file, _resume, generator)
        if has_returned and item is None:
            break
        lines_before = lines
        if has_returned:
            phase, new = _returned_step(task.engine, item, generator, file)
        else:
            lines = _current_lines(generator)
            phase, new = _yielded_step(task.engine, item, file, lines[0])

        # The run adds the `done` step itself, but some step must come before it.
        if phase != Phase.DONE or solution is None:
            if count == 1 or (count > 1 and lines <= lines_before):
                task.note(round=task.context.round + 1)
            task.note(detail=lines[0] if lines else None)
            yield task.step(Phase.INIT if phase == Phase.DONE else phase, new)
        solution = new
        count += 1
        if has_returned or phase == Phase.DONE:
            break
    if solution is None:
        raise Mistake(f"it ends before it yields {_FORM}", file, generator.gi_code.co_firstlineno)
    task.note(detail=None)
    return Solution(task.engine, solution.centroids)


def _resume(generator: GeneratorType) -> tuple[bool, Any]:
    """Whether the generator has returned, and what it has returned or yielded."""
    try:
        return False, next(generator)
    except StopIteration as end:
        return True, end.value


def _current_lines(generator: Any) -> list[int]:
    """The line at which a generator stands, and then those of the generators that it yields from."""
    lines = []
    while frame := getattr(generator, "gi_frame", None):
        lines.append(frame.f_lineno)
        generator = generator.gi_yieldfrom
    return lines


def _yielded_step(engine: Engine, item: Any, file: str, line: int) -> tuple[str, Solution]:
    try:
        return _checked_step(engine, item)
    except ValueError as error:
        raise Mistake(f"it yields {error}", file, line) from None


def _returned_step(engine: Engine, item: Any, generator: GeneratorType, file: str) -> tuple[str, Solution]:
    """A generator may return bare centroids. Once it has ended it has no current line, so its last one is blamed."""
    if not isinstance(item, tuple):
        item = ("done", item)
    try:
        return _checked_step(engine, item)
    except ValueError as error:
        last_line = max(line or 0 for _, _, line in generator.gi_code.co_lines())
        raise Mistake(f"it returns {error}", file, last_line) from None


def _checked_step(engine: Engine, item: Any) -> tuple[str, Solution]:
    """Check a phase, centroids and perhaps labels. An error's message goes on from "it yields" or "it returns"."""
    if not isinstance(item, tuple | list) or len(item) not in (2, 3) or not isinstance(item[0], str):
        given = "nothing" if item is None else type(item).__name__
        raise ValueError(f"{given}, and must give {_FORM}")
    phase = str(item[0])[:LONGEST_PHASE]
    centroids = checked_coordinates("centroids", item[1], engine.d)
    if len(item) == 2 or item[2] is None:
        return phase, Solution(engine, centroids)
    return phase, Snapshot(engine, centroids, _checked_labels(item[2], engine.n, len(centroids)))


def _checked_labels(value: Any, n: int, k: int) -> np.ndarray:
    """A read-only copy, in the smallest type that holds k."""
    labels = np.array(value)
    if labels.shape != (n,) or labels.dtype.kind not in "iub":
        wanted = f"a whole number for each of the {n:,} points"
        raise ValueError(f"labels of shape {labels.shape} and type {labels.dtype}, and they must be {wanted}")
    is_outside = (labels < 0) | (labels >= k)
    if is_outside.any():
        raise ValueError(f"the label {labels[is_outside][0]}, but its centroids are 0 to {k - 1}")
    return frozen(labels.astype(np.min_scalar_type(k)))


def checked_coordinates(name: str, value: Any, d: int) -> np.ndarray:
    """Copy rows of d coordinates from a user's code. An error's message goes on from "it yields" or "it returns"."""
    try:
        if not np.isrealobj(value):
            raise TypeError("NumPy would drop the imaginary parts")
        array = np.array(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} that are not real numbers in rows of one length") from None
    if array.ndim == 1 and d == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] != d or not len(array):
        numbers = "number" if d == 1 else "numbers"
        raise ValueError(f"{name} of shape {array.shape}, and each must be a row of {d} {numbers}")
    fits = np.abs(array) <= validation.LARGEST  # which NaN does not
    if not fits.all():
        row, column = np.argwhere(~fits)[0]
        where = f" in row {row}" if len(array) > 1 else ""
        if np.isnan(array[row, column]):
            raise ValueError(f"{name} that hold NaN{where}. The mean of an empty cluster is NaN")
        raise ValueError(f"{name} that hold {array[row, column]:g}{where}")
    return np.ascontiguousarray(array)
