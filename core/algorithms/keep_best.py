"""An attempt: one round that builds a new solution, which then replaces the best so far or does not."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import numpy as np

from ..engine import Solution
from ..run.protocol import Busy, Item, Skipped, Steps, Task
from ..run.step import Phase, Step

Outcome = tuple[Solution, Solution]  # the new solution, and the best


def attempt(
    task: Task,
    number: int,
    best: Solution | None,
    build: Callable[[Task], Steps],
    beats: Callable[[Solution, Solution], bool] = Solution.beats,
) -> Generator[Item, None, Outcome]:
    """A hurried run gets an attempt that fails as `Skipped`, so `build` must do the same when it is called again."""

    def play(task: Task) -> Generator[Item, None, Outcome]:
        task.note(round=task.context.round + 1, attempt=number, iteration=0)
        new = (yield from build(task)).light()
        if best is None or beats(new, best):
            yield task.step(Phase.KEEP, new)
            return new, new
        yield task.step(Phase.DISCARD, best)
        return new, best

    if not task.hurried:
        return (yield from play(task))
    before = replace(task)
    steps = play(task)
    items = list[Item]()
    try:
        while True:
            items.append(next(steps))
            yield Busy()
    except StopIteration as end:
        new, kept = end.value
    if kept is new:
        yield from items
    else:
        results = np.array([task.engine.nmse(new.error)])
        phases = sum(isinstance(item, Step) for item in items)
        yield Skipped(task.context.round, results, lambda _: _steps(play(replace(before))), phases)
    return new, kept


def _steps(items: Iterator[Item]) -> Iterator[Step]:
    return (item for item in items if isinstance(item, Step))
