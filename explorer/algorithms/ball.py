"""Ball k-means."""

import math

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.arrays import Floats
from ...core.engine.operations.balls import Balls
from ...core.run.driver import solution_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from .entry import START_LINE, Algorithm
from .narration import error_change, standing
from .overlay import FADED, Overlay, Shape, best_so_far

_DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])  # a Manhattan ball of radius 1


def _inside(moment: Moment) -> np.ndarray:
    """Return which points are in their cluster's ball."""
    balls: Balls = moment.context.detail
    return balls.inside(moment.solution.sites, moment.labels(moment.step))


def _count_outside(moment: Moment) -> int:
    """Count the points that are outside their ball, without those that are held out."""
    balls: Balls = moment.context.detail
    return int((balls.fitted & ~_inside(moment)).sum())


def _outlines(balls: Balls, sites: Floats) -> list[Shape]:
    """Return the edge of each ball. One that is not round is drawn only in two dimensions."""
    if len(sites) < 2:
        return []
    radii = balls.radii(sites)
    if balls.metric == "euclidean":
        return [Shape(sites[j][None], j, radius) for j, radius in enumerate(radii)]
    if balls.metric == "sqeuclidean":
        return [Shape(sites[j][None], j, math.sqrt(radius)) for j, radius in enumerate(radii)]
    if sites.shape[1] != 2:
        return []
    if balls.metric == "manhattan":
        return [Shape(sites[j] + radius * _DIAMOND, j) for j, radius in enumerate(radii)]
    beyond_all_points = 4 * float(np.abs(balls.points).max())
    return [Shape(_wedge(sites[j], radius, beyond_all_points), j) for j, radius in enumerate(radii)]


def _wedge(site: Floats, radius: float, length: float) -> Floats:
    """Return the edge of a ball of cosine distance: a line in to the origin, and out again."""
    direction = math.atan2(site[1], site[0])
    half_width = math.acos(max(1 - radius, -1))
    angles = direction + half_width * np.array([-1, 0, 1])
    lengths = np.array([[length], [0], [length]])
    return lengths * np.column_stack([np.cos(angles), np.sin(angles)])


def _picture(run: Setup, moment: Moment) -> Overlay:
    balls: Balls = moment.context.detail
    holds_out = len(balls.held_out) > 0
    picture = Overlay()
    if run.options["runs"] > 1:
        picture.insets = best_so_far(moment)
    if holds_out:
        picture.hollow = ~balls.fitted
        picture.legend = "Hollow points are held out"
    if moment.step.phase in (Phase.SEED, Phase.INIT, Phase.RESTART):  # there are no balls yet
        return picture
    picture.shapes = _outlines(balls, moment.solution.sites)
    picture.opacity = np.where(_inside(moment) | ~balls.fitted, 1.0, FADED)
    picture.legend = "Faded points are outside their ball"
    if holds_out:
        picture.legend += "; hollow ones are held out"
    return picture


def _trim(run: Setup, moment: Moment) -> str:
    outside = count(_count_outside(moment), "point")
    reach = f"{run.options['trim_fraction']:g} times the distance to the next centroid"
    return f"Each ball reaches {reach}, which leaves out {outside}."


def _update(run: Setup, moment: Moment) -> str:
    return f"Each centroid moves to the mean of the points in its ball, and {error_change(run, moment)}."


def _assign(run: Setup, moment: Moment) -> str:
    return f"The points go to their nearest centroid, which is a new one for {moment.changed.sum():,} of them."


def _verdict(run: Setup, moment: Moment) -> str:
    balls: Balls = moment.context.detail
    is_kept = moment.step.phase == Phase.KEEP
    tried = moment.step if is_kept else moment.so_far[-2]
    cost = balls.cost(solution_of(tried)) * balls.engine.scale
    measure = "the sum of distances of the held-out points" if len(balls.held_out) else "the sum of distances"
    if is_kept:
        return f"Kept: {measure} is {cost:,.6g}, the lowest so far."
    return f"Dropped: {measure} is {cost:,.6g}."


def _done(run: Setup, moment: Moment) -> str:
    outside = count(_count_outside(moment), "point")
    return f"With {outside} outside the balls, all points together have {standing(run, moment)}."


def _lead(moment: Moment) -> str:
    context = moment.context
    return f"Run {context.attempt}" if context.attempt else f"Pass {context.iteration}"


ENTRY = Algorithm(
    name="ball_kmeans",
    title="Ball k-means",
    initials="BK",
    about="Averages only the points near a centroid. Try it on Outliers.",
    function=core.ball_kmeans,
    round="round",
    code={
        START_LINE: "seed init restart",
        "repeat": "",
        "  draw a ball around each centroid": "trim",
        "  move each to the mean inside its ball": "update",
        "  assign each point to its nearest": "assign",
        "until no point changes cluster": "done",
        "of several runs, keep the closest fit": "keep discard",
    },
    settings={
        "trim_fraction": param.Number(
            0.9, bounds=(0.01, 10), step=0.05, label="Trim", doc="Radius = trim × the distance to the next centroid."
        ),
        "test_fraction": param.Number(
            0.0, bounds=(0, 0.9), step=0.05, label="Held out", doc="The share of points that only judge the runs."
        ),
        "runs": param.Integer(1, bounds=(1, 100), label="Runs", doc="The one with the least sum of distances is kept."),
        "metric": param.Selector(
            objects={"Euclidean": "euclidean", "Squared": "sqeuclidean", "Manhattan": "manhattan", "Cosine": "cosine"},
            label="Metric",
            doc="The distance that decides nearest centroids, balls and the best run. The MSE stays Euclidean.",
        ),
        "correct_weights": param.Boolean(
            True, label="Correct weights", doc="A cluster's weight counts all its points, not only those in its ball."
        ),
    },
    sentences={
        Phase.TRIM: _trim,
        Phase.UPDATE: _update,
        Phase.ASSIGN: _assign,
        Phase.KEEP: _verdict,
        Phase.DISCARD: _verdict,
        Phase.DONE: _done,
    },
    lead=_lead,
    picture=_picture,
    judges=lambda run: run.options["runs"] > 1,
    draws_own_start=True,
)
