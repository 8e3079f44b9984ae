"""The solutions of a saved run, shown as they are when a replay does not come to them. No menu lists this entry."""

from typing import Any

from ...core import Phase, Run, validation
from ...core.engine import Solution
from ...core.run.protocol import Steps, Task
from .entry import Algorithm
from .narration import standing


def _solutions(points: Any, k: int, *, seed: int, truth: Any, solutions: list[tuple[int, Any]]) -> Run:
    task = Task.checked(points, k, None, seed, truth)
    kept = [Solution(task.engine, validation.centroids("a solution", found, task.engine.d)) for _, found in solutions]

    def steps() -> Steps:
        for i, ((round, _), solution) in enumerate(zip(solutions, kept)):
            task.note(round=i, detail=round)
            yield task.step(Phase.KEEP if i else Phase.INIT, solution)
        return kept[-1]

    return Run(task, steps())


ENTRY = Algorithm(
    name="saved",
    title="Saved solutions",
    initials="SS",
    about="",
    function=_solutions,
    round="solution",
    code={"show each solution that the run kept": "init keep done"},
    fixed={"solutions": None},
    sentences=dict.fromkeys(
        (Phase.INIT, Phase.KEEP, Phase.DONE),
        lambda run, moment: f"As saved, from round {moment.context.detail:,}: {standing(run, moment)}.",
    ),
    lead=lambda moment: f"Solution {moment.round:,}",
    badges=("as saved", ""),
)
