"""Trying a user's algorithm or swap rule on the inputs that break clustering code."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..algorithms.kmeans import kmeans
from ..algorithms.random_swap import random_swap
from ..run.protocol import Run
from ..run.step import Step
from .decorator import algorithm

MOST_STEPS = 20_000  # in a run on some tens of points
TRIALS = 30  # of Random Swap, in a run that tries a rule
BLOB_SIZE = 15  # points in each of the four plain clusters
SOLVED = 1.02  # a run has found these clusters if its SSE is below so many times theirs


def is_rule(function: Any) -> bool:
    """Tell whether a function is a swap rule, by its needing exactly two arguments.

    A custom generator needs three. A built-in algorithm needs two as well, but also takes `truth`.
    """
    parameters = inspect.signature(function).parameters
    required = [parameter for parameter in parameters.values() if parameter.default is parameter.empty]
    return len(required) == 2 and "truth" not in parameters


def check_algorithm(function: Callable[..., Any], **options: Any) -> None:
    """Try an algorithm or a swap rule on awkward inputs, such as repeated points, one dimension and tiny numbers.

    It also checks that a run ends, that a seed repeats it, and that a solved case stays solved when the points are
    shifted or shrunk. If all is well, it is silent.

    Args:
        function: A swap rule of `step, rng`; a generator of `points, k, rng`, with or without `@algorithm`; or one of
            the library's algorithms.
        **options: Further arguments for the function.

    Raises:
        AssertionError: At the first failure. The message names the input, and the line if there is one to blame.
    """
    if is_rule(function):
        make_run = partial(random_swap, swaps=TRIALS, choose=partial(function, **options))
    elif inspect.isgeneratorfunction(function):
        make_run = partial(algorithm(function), **options)
    else:
        make_run = partial(function, **options)
    name = getattr(function, "__name__", "it")
    for about, points, k, weights in _cases():
        try:
            with warnings.catch_warnings(action="ignore"):  # what comes of them is checked
                fault = _fault(partial(make_run, points, k, weights=weights))
        except ValueError as error:
            raise AssertionError(f"{name} fails on {about} (k = {k}). {error}") from error
        if fault:
            raise AssertionError(f"{name} fails on {about} (k = {k}): {fault}.")
    if fault := _depends_on_units(make_run):
        raise AssertionError(f"{name} {fault}.")


def _blobs() -> np.ndarray:
    random = np.random.default_rng(0)
    centres = np.repeat([[0, 0], [9, 1], [4, 8], [14, 9]], BLOB_SIZE, axis=0)
    noise = np.round(random.normal(size=centres.shape) * 8) / 8  # in eighths, which a shift does not round
    return centres + noise


def _cases() -> Iterator[tuple[str, Any, int, Any]]:
    """Each awkward input: its description, points, k and weights."""
    blobs = _blobs()
    four = [0, 2, 3, 10]
    yield "four plain clusters", blobs, 4, None
    yield "three dimensions", np.column_stack([blobs, blobs[::-1, 0]]), 4, None
    yield "points of one dimension", four, 2, None
    yield "a single cluster", four, 1, None
    yield "as many clusters as points", four, 4, None
    yield "more dimensions than points", [[0] * 5, [2, 0, 0, 0, 0], [9] * 5], 2, None
    yield "repeated points, which can leave a cluster empty", [1] * 20 + [5] * 20 + [9], 3, None
    yield "points that are all the same", [[7, 7]] * 4, 1, None
    yield "ties", [0, 1, 2], 2, None
    yield "a constant column", [[1, 0.1], [2, 0.1], [3, 0.1], [9, 0.1]], 2, None
    yield "points far from the origin", blobs + 1e9, 4, None
    yield "tiny numbers", blobs * 1e-9, 4, None
    yield "bytes", np.array([0, 10, 240, 250], np.uint8), 2, None
    yield "a point without weight", [0, 2, 10, 12, 1000], 2, [1, 1, 1, 1, 0]
    yield "uneven weights", four, 2, [3, 1, 2, 1]


def _fault(make_run: Callable[..., Run]) -> str | None:
    """Say what is wrong with the runs on one input, if anything is."""
    first = list(islice(make_run(seed=1), MOST_STEPS + 1))
    again = list(islice(make_run(seed=1), MOST_STEPS + 1))
    if len(first) > MOST_STEPS:
        return f"it has not ended after {MOST_STEPS:,} steps"
    if len(first) != len(again) or not all(map(_same, first, again)):
        return "the same seed gives another run. Draw from rng alone, and keep nothing from one run to the next"
    for seed in 2, 3, 4:  # luck may have hidden an empty cluster
        if sum(1 for _ in islice(make_run(seed=seed), MOST_STEPS + 1)) > MOST_STEPS:
            return f"it has not ended after {MOST_STEPS:,} steps from seed {seed}"
    return None


def _same(a: Step, b: Step) -> bool:
    return a.phase == b.phase and np.array_equal(a.centroids, b.centroids) and np.array_equal(a.labels, b.labels)


def _depends_on_units(make_run: Callable[..., Run]) -> str | None:
    """Say how a shift or a scale spoils the result, if one does. Only what solves the plain case must solve these."""

    def solves(points: np.ndarray) -> bool:
        good = kmeans(points, 4, init=points[::BLOB_SIZE]).finish().sse
        return any(make_run(points, 4, seed=seed).finish().sse < SOLVED * good for seed in (1, 2, 3, 4))

    blobs = _blobs()
    if not solves(blobs):
        return None
    if not solves(blobs + 1e9):
        return "does worse far from the origin. Assume no range, and subtract points before you square them"
    if not solves(blobs * 2.0**-30):
        return "does worse on tiny numbers. Let its tolerances and step sizes follow the spread of the points"
    return None
