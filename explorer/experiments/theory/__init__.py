"""The experiments of the Theory view, a file each.

Such a file has a function of its own name, which makes a table, and `report`, which describes that table. The file's
docstring is shown to users as the experiment's question, so it must say nothing else.
"""

from collections.abc import Callable
from inspect import signature
from types import ModuleType
from typing import Any, NamedTuple

from ...runs.long_work import Work
from ..sheet import Sheet
from . import calculator, cost, failure, good_swap, iterations, neighbourhood, plateaus, scaling, starts
from .figure import Report

NOTHING = "k-means never got stuck on these data in the way that this experiment needs."


class Question(NamedTuple):
    """An experiment, with what the page and the command line need to know about it."""

    module: ModuleType
    claim: str  # what theory says
    suites: dict[str, list[str]] = {}  # sets to run it on together
    instant: bool = False  # whether it is so quick that it need not wait for Run
    judged: bool = True  # whether it depends on the true clusters
    staged: bool = False  # whether its table is of pairs of clusters, to be drawn on a stage

    def report(self, table: Sheet, caveats: str) -> Report:
        """Describe the experiment's table. The `caveats` about the true clusters are added if it depends on these."""
        if len(table):
            sentence, figures = self.module.report(table)
        else:
            sentence = NOTHING
            figures = []
        if self.judged:
            sentence += caveats
        return Report(sentence, figures)

    @property
    def question(self) -> str:
        """The title that users see."""
        return self.module.__doc__ or ""

    @property
    def function(self) -> Callable[..., Work[Any]]:
        """The function that makes the table."""
        name = self.module.__name__.rpartition(".")[2]
        return getattr(self.module, name)

    @property
    def options(self) -> dict[str, Any]:
        """That function's arguments other than the data, with their defaults."""
        parameters = signature(self.function).parameters
        return {name: parameter.default for name, parameter in parameters.items() if name != "data"}


EXPERIMENTS = {
    "calculator": Question(
        calculator,
        "A swap is good if it takes a centroid from near a crowded cluster and drops it near a missed one. With α "
        "clusters in a neighbourhood that has the chance p = (α/k)², and T trials all miss with the chance (1 − p)ᵀ.",
        instant=True,
    ),
    "neighbourhood": Question(
        neighbourhood,
        "Two clusters are neighbours if no other centroid is nearer to their midpoint, and their closest points are "
        "nearer to each other than to their own centroids. α is a cluster and its neighbours, on average.",
        instant=True,
        staged=True,
    ),
    "good_swap": Question(
        good_swap,
        "With one cluster missed, theory gives a random swap the chance (α/k)² of fixing it. This tries many swaps "
        "from solutions at which k-means is stuck with CI = 1.",
    ),
    "failure": Question(
        failure,
        "The chance of failure should fall exponentially with the trials, which is a straight line on this scale, "
        "and the last fix should take longest. Each run goes from a random start until CI = 0.",
        {
            "Overlap 1 to 4": [f"overlap-{i}" for i in (1, 2, 3, 4)],
            "32 to 128 dimensions": [f"separated-{d}" for d in (32, 64, 128)],
            "S1 to S4": [f"s{i}" for i in (1, 2, 3, 4)],
        },
    ),
    "scaling": Question(
        scaling,
        "The work should be linear in N, quadratic in k, logarithmic in w and inverse in α. This samples, tiles and "
        "shrinks the data to vary each in turn. On these axes a power law is a line, whose slope is its exponent.",
    ),
    "cost": Question(
        cost,
        "A swap needs no distances, its repartition 4N, and two k-means iterations 2kN, or about 4αN if points meet "
        "only the centroids that moved. The tree counts three for each test of a centroid against a box.",
    ),
    "iterations": Question(
        iterations,
        "More iterations give each swap a better chance, and leave time for fewer swaps. The papers advise two, and "
        "say that the choice is not critical. Bands are 95% intervals of the mean.",
        {"Photo blocks and Sine curve": ["photo-blocks", "sine"], "Bridge and Birch2": ["bridge", "birch2"]},
        judged=False,
    ),
    "starts": Question(
        starts,
        "k-means cannot leave the valley that it starts in. For Random Swap a worse start only adds swaps to be "
        "made, and their number costs no more than its logarithm.",
    ),
    "plateaus": Question(
        plateaus,
        "Data with clear clusters have one best solution. Others have many with nearly the same MSE and different "
        "centroids: on bridge, long runs differ by under 0.3% in MSE, and by 9% of k in CI.",
        judged=False,
    ),
}
