"""What an algorithm adds to the stage, in the data's own coordinates."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core import Phase
from ...core.arrays import Floats
from ...core.engine import Solution
from ...core.run.driver import solution_of
from ..runs.moment import Moment


class Shape(NamedTuple):
    """A line through places, or with a radius a circle around one."""

    places: Floats
    cluster: int | None = None  # whose colour it has
    radius: float = 0.0
    ends: bool = False  # whether its places are marked


@dataclass
class Overlay:
    shapes: list[Shape] = field(default_factory=list)
    opacity: Floats | None = None  # of each point
    hollow: np.ndarray | None = None  # which points are drawn as rings
    insets: dict[str, Solution] = field(default_factory=dict)  # small stages beside the main one, by title
    focus: int | None = None  # a cluster to point out
    legend: str = ""
    relabels: bool = False  # whether points change cluster in this phase, so that those that did are marked
    jumps: bool = False  # whether the centroids are new ones, and so do not glide from the old


def best_so_far(moment: Moment) -> dict[str, Solution]:
    return {"Best so far" if moment.round > 1 or moment.kept is moment.step else "Start": solution_of(moment.kept)}


def seeding_odds(moment: Moment, fitted: np.ndarray | None) -> Floats:
    """Each point's chance of being the next seed of k-means++, as a share of the highest."""
    assert moment.step.phase == Phase.SEED
    engine = moment.solution.engine
    centroids = moment.step.centroids
    squares = ((engine.points_at(engine.rows.places) - centroids[moment.labels(moment.step)]) ** 2).sum(axis=1)
    odds = engine.weights_at(engine.rows.places) * squares * (1 if fitted is None else fitted)
    return odds / (odds.max() or 1.0)
