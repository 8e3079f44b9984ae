"""What an algorithm adds to the stage, in the data's own coordinates."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core import Phase
from ...core.arrays import Floats
from ...core.engine import Solution
from ...core.run.driver import solution_of
from ..runs.moment import Moment

FADED = 0.3  # the opacity of a point that takes no part in a step


class Shape(NamedTuple):
    """A line through places, or with a radius a circle around one."""

    places: Floats  # shape (m, d)
    cluster: int | None = None  # whose colour it has
    radius: float = 0.0
    ends: bool = False  # whether its places are marked


@dataclass
class Overlay:
    """What to draw at one step, besides the points and the centroids."""

    shapes: list[Shape] = field(default_factory=list)
    opacity: Floats | None = None  # of each point, where 1 is the usual
    hollow: np.ndarray | None = None  # which points are drawn as rings
    insets: dict[str, Solution] = field(default_factory=dict)  # small stages beside the main one, by title
    focus: int | None = None  # a cluster to point out
    legend: str = ""  # a line that explains all this
    relabels: bool = False  # whether points change cluster in this phase, so that those that did are marked
    jumps: bool = False  # whether the centroids are new ones, and so do not glide from the old


def best_so_far(moment: Moment) -> dict[str, Solution]:
    """Return an inset of the solution that the run has kept. Until the first attempt has ended, that is the start."""
    has_result = moment.round > 1 or moment.kept is moment.step
    title = "Best so far" if has_result else "Start"
    return {title: solution_of(moment.kept)}


def seeding_odds(moment: Moment, fitted: np.ndarray | None) -> Floats:
    """Return each point's chance of being the next seed of k-means++, as a share of the highest.

    Args:
        moment: A `seed` step.
        fitted: Which points may be drawn, shape (n,), or None for all.
    """
    assert moment.step.phase == Phase.SEED
    engine = moment.solution.engine
    places = engine.rows.places
    labels = moment.labels(moment.step)
    squares = ((engine.points_at(places) - moment.step.centroids[labels]) ** 2).sum(axis=1)
    odds = engine.weights_at(places) * squares
    if fitted is not None:
        odds[~fitted] = 0.0
    return odds / (odds.max() or 1.0)
