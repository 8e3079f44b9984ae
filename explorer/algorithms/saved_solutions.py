"""The solutions of a saved run, shown as they are when a replay does not come to them. No menu lists this entry."""

from dataclasses import replace
from typing import Any

from ...core import Phase, Run, validation
from ...core.engine import Solution
from ...core.engine.gaussians import Mixture
from ...core.engine.operations.mixture_fit import MixtureFit, MixtureSolution
from ...core.run.protocol import Steps, Task
from ..runs.moment import Moment
from ..runs.objectives import LOG_LIKELIHOOD
from ..runs.setup import Setup
from .entry import Algorithm
from .narration import standing


def _show_solutions(points: Any, k: int, *, seed: int, truth: Any, solutions: list[tuple[int, Any]]) -> Run:
    """Make a run with one step for each solution, which is a round of the saved run, and its centroids or mixture."""
    task = Task.checked(points, k, None, seed, truth)
    checked = [(saved_round, _solution(task, saved)) for saved_round, saved in solutions]

    def steps() -> Steps:
        for number, (saved_round, solution) in enumerate(checked):
            task.note(round=number, detail=saved_round)
            yield task.step(Phase.KEEP if number else Phase.INIT, solution)
        _, last = checked[-1]
        return last

    return Run(task, steps())


def _solution(task: Task, saved: Any) -> Solution:
    if not isinstance(saved, Mixture):
        return Solution(task.engine, validation.centroids("a solution", saved, task.engine.d))
    validation.centroids("a solution", saved.means, task.engine.d)
    return MixtureSolution(MixtureFit(task.engine, saved.kind, pooling=0, threads=1), saved)


def _as_saved(run: Setup, moment: Moment) -> str:
    return f"As saved, from round {moment.context.detail:,}: {standing(run, moment)}."


ENTRY = Algorithm(
    name="saved",
    title="Saved solutions",
    initials="SS",
    about="",
    function=_show_solutions,
    round="solution",
    code={"show each solution that the run kept": "init keep done"},
    fixed={"solutions": None},
    sentences={Phase.INIT: _as_saved, Phase.KEEP: _as_saved, Phase.DONE: _as_saved},
    lead=lambda moment: f"Solution {moment.round:,}",
    badges=("as saved", ""),
)
_MIXTURES_ENTRY = replace(ENTRY, objective=LOG_LIKELIHOOD)


def entry_for(solutions: list[tuple[int, Any]]) -> Algorithm:
    """Return the entry that shows these solutions."""
    _, last = solutions[-1]
    return _MIXTURES_ENTRY if isinstance(last, Mixture) else ENTRY
