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
from .entry import START, Algorithm
from .narration import error_change, standing
from .overlay import Overlay, Shape, best_so_far


def _inside(moment: Moment) -> np.ndarray:
    return moment.context.detail.inside(moment.solution.sites, moment.labels(moment.step))


def _outline(metric: str, site: Floats, radius: float, j: int, far: float) -> list[Shape]:
    if metric.endswith("euclidean"):
        return [Shape(site[None], j, radius=math.sqrt(radius) if metric == "sqeuclidean" else radius)]
    if len(site) != 2:
        return []
    if metric == "manhattan":
        return [Shape(site + radius * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]]), j)]
    angles = math.atan2(site[1], site[0]) + math.acos(max(1 - radius, -1)) * np.array([-1, 0, 1])
    return [Shape(far * np.column_stack([np.cos(angles), np.sin(angles)]) * [[1], [0], [1]], j)]  # a wedge


def _picture(run: Setup, moment: Moment) -> Overlay:
    balls: Balls = moment.context.detail
    hollow = ~balls.fitted if len(balls.held_out) else None
    sites = moment.solution.sites
    picture = Overlay(hollow=hollow, insets=best_so_far(moment) if run.options["runs"] > 1 else {})
    picture.legend = "" if hollow is None else "Hollow points are held out"
    if moment.step.phase not in (Phase.SEED, Phase.INIT, Phase.RESTART):
        far = 4 * float(np.abs(balls.points).max()) if balls.metric == "cosine" else 0.0
        for j, radius in enumerate(balls.radii(sites) if len(sites) > 1 else []):
            picture.shapes += _outline(balls.metric, sites[j], radius, j, far)
        picture.opacity = np.where(_inside(moment) | ~balls.fitted, 1.0, 0.3)
        picture.legend = "Faded points are outside their ball" + (
            "" if hollow is None else "; hollow ones are held out"
        )
    return picture


def _trim(run: Setup, moment: Moment) -> str:
    outside = (moment.context.detail.fitted & ~_inside(moment)).sum()
    reach = f"{run.options['trim_fraction']:g} times the distance to the next centroid"
    return f"Each ball reaches {reach}, which leaves out {count(outside, 'point')}."


def _update(run: Setup, moment: Moment) -> str:
    return f"Each centroid moves to the mean of the points in its ball, and {error_change(run, moment)}."


def _assign(run: Setup, moment: Moment) -> str:
    return f"The points go to their nearest centroid, which is a new one for {moment.changed.sum():,} of them."


def _verdict(run: Setup, moment: Moment) -> str:
    balls: Balls = moment.context.detail
    tried = moment.step if moment.step.phase == Phase.KEEP else moment.so_far[-2]
    cost = balls.cost(solution_of(tried)) * balls.engine.scale
    judged = f"the sum of distances{' of the held-out points' if len(balls.held_out) else ''} is {cost:,.6g}"
    return f"Kept: {judged}, the lowest so far." if moment.step.phase == Phase.KEEP else f"Dropped: {judged}."


def _done(run: Setup, moment: Moment) -> str:
    outside = count((moment.context.detail.fitted & ~_inside(moment)).sum(), "point")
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
        next(iter(START)): "seed init restart",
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
