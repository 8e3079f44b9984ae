"""An attempt: one round that builds a new solution, which then replaces the best so far or does not."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..engine import Solution
from ..run.protocol import Busy, Item, Skipped, Steps, Task
from ..run.step import Phase, Step

Kept = TypeVar("Kept", bound=Solution)
Outcome = tuple[Solution, Solution]  # the new solution, and the best


def attempt(
    task: Task,
    number: int,
    best: Solution | None,
    build: Callable[[Task], Steps],
    beats: Callable[[Solution, Solution], bool] = Solution.beats,
) -> Generator[Item, None, Outcome]:
    """Build a new solution, and end the round with `keep` if it beats the best, or else with `discard`.

    Args:
        task: The run's task.
        number: Which attempt this is, from 1.
        best: The best solution so far. If there is none, the new one is kept.
        build: Yields the steps that make the new solution, and returns it. It must do the same when it is called
            again, because a hurried run gets an attempt that fails as `Skipped`, and may replay it later.
        beats: Whether its first solution is better than its second. By default, the lower SSE wins.

    Returns:
        The new solution, and the best one after this attempt.
    """

    def play(task: Task) -> Generator[Item, None, Outcome]:
        task.note(round=task.context.round + 1, attempt=number, iteration=0)
        new = yield from build(task)
        new = new.light()
        if best is None or beats(new, best):
            yield task.step(Phase.KEEP, new)
            return new, new
        yield task.step(Phase.DISCARD, best)
        return new, best

    return (yield from skip_if_lost(task, play))


def skip_if_lost(
    task: Task, play: Callable[[Task], Generator[Item, None, tuple[Kept, Kept]]]
) -> Generator[Item, None, tuple[Kept, Kept]]:
    """Play a round that returns its new solution and the best. A hurried run gets its steps only if those are one."""
    if not task.hurried:
        return (yield from play(task))
    task_before = replace(task)
    steps = play(task)
    held_back = list[Item]()
    try:
        while True:
            held_back.append(next(steps))
            yield Busy()
    except StopIteration as end:
        new, best = end.value

    def replay(_: int) -> Iterator[Step]:
        return (item for item in play(replace(task_before)) if isinstance(item, Step))

    if best is new:
        yield from held_back
    else:
        results = np.array([task.step(Phase.DISCARD, new).objective.value])
        phases = sum(isinstance(item, Step) for item in held_back)
        yield Skipped(task.context.round, results, replay, phases)
    return new, best
