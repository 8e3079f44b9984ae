"""Hartigan's method, and tuned swap, which is built on it."""

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.hartigan import MAX_PASSES, PointMove
from ...core.arrays import Floats
from ...core.run.driver import context_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from .entry import START, Algorithm
from .narration import Sentence, error_change, standing
from .overlay import Overlay, Shape


def moved_point(moment: Moment) -> tuple[Floats, int, int]:
    """Return the point of a `move` step, the cluster that it left and the one that it joined."""
    if moment.step.phase != Phase.MOVE:
        raise ValueError("this step moves no single point")
    row = moment.context.detail.row
    left = int(moment.labels(moment.before)[row])
    joined = int(moment.labels(moment.step)[row])
    return moment.solution.engine.points.values[row], left, joined


def distances(moment: Moment) -> list[float]:
    """Return how far the point of a `move` step was from its old centroid and from its new one, before it moved."""
    point, left, joined = moved_point(moment)
    return np.linalg.norm(moment.before.centroids[[left, joined]] - point, axis=1).tolist()


def _move(run: Setup, moment: Moment) -> str:
    _, left, joined = moved_point(moment)
    to_old, to_new = distances(moment)
    why = "although its own centroid was nearer" if to_old < to_new else "whose centroid was at least as near"
    move = f"A point leaves cluster {left} for cluster {joined}, {why}."
    return f"{move} Both means shift, and {error_change(run, moment)}."


def _pass(run: Setup, moment: Moment) -> str:
    """Tell of the moves of a pass that were not shown as steps of their own."""
    detail: PointMove = moment.context.detail
    unshown = detail.moves - detail.shown
    if detail.among:
        how_many = f"{unshown:,}" if unshown else "none"
        subject = f"Of the {detail.among:,} points nearest to a border, {how_many}"
    elif detail.shown:
        subject = count(unshown, "more point") if unshown else "No other point"
    else:
        subject = count(unshown, "point") if unshown else "No point"
    if not unshown:
        return f"{subject} lowers the MSE by moving."
    verb = "moves" if unshown == 1 else "move"
    return f"{subject} {verb}, one at a time, and {error_change(run, moment)}."


def _split(run: Setup, moment: Moment) -> str:
    return f"Its old cluster merges with another, and its new one splits in two: {error_change(run, moment)}."


def _done(run: Setup, moment: Moment) -> str:
    passes = [kept.step for kept in moment.earlier if kept.step.phase == Phase.PASS]
    if not passes or context_of(passes[-1]).detail.moves:
        return f"It stops at its limit of {count(len(passes), 'pass')}, with {standing(run, moment)}."
    return f"After {count(len(passes), 'pass')}, no single point can do better elsewhere: {standing(run, moment)}."


def _lead(moment: Moment) -> str:
    if moment.context.swap:
        return f"Trial {moment.step.trials:,}"
    if moment.step.phase in (Phase.MOVE, Phase.PASS):
        return f"Pass {moment.context.iteration:,}"
    return "k-means"


def _picture(run: Setup, moment: Moment) -> Overlay:
    if moment.step.phase != Phase.MOVE:
        return Overlay(relabels=moment.step.phase in (Phase.PASS, Phase.SPLIT))
    point, left, joined = moved_point(moment)
    lines = [Shape(np.array([point, moment.before.centroids[j]]), j, ends=True) for j in (left, joined)]
    return Overlay(lines, relabels=True, legend="Lines join the point to where both centroids stood")


_SENTENCES: dict[str, Sentence] = {Phase.MOVE: _move, Phase.PASS: _pass, Phase.SPLIT: _split}

HARTIGAN = Algorithm(
    name="hartigan",
    title="Hartigan’s method",
    initials="HA",
    about="Moves one point at a time, and counts how both means would shift.",
    function=core.hartigan,
    round="round",
    code={
        **START,
        "move each centroid to its points' mean": "update",
        "repeat for each point, pass after pass": "",
        "  move it, if that lowers the MSE": "move",
        "  and so on for all the others": "pass",
        "until no point moves": "assign done",
    },
    settings={
        "max_passes": param.Integer(
            MAX_PASSES, bounds=(0, 10_000), label="Pass limit", doc="Stop here, even if points still move."
        )
    },
    sentences=_SENTENCES | {Phase.DONE: _done},
    lead=_lead,
    picture=_picture,
    follows_kmeans=True,
)

TUNED = Algorithm(
    name="tuned_swap",
    title="Tuned swap",
    initials="TS",
    about="The solver: a greedy start, chosen swaps, and Hartigan’s moves where they pay.",
    function=core.tuned_swap,
    round="round",
    code={
        **START,
        "k-means, before the swaps and after": "update assign",
        "repeat until too many fail in a row": "",
        "  move a centroid where it may help": "trial-swap",
        "  repair the clusters around it": "trial-reallocate trial-attract trial-update trial-assign trial-split",
        "  keep the result if the MSE fell": "trial-accept trial-reject",
        "move single points, where that pays": "pass",
    },
    settings={
        "effort": param.Selector(
            objects={"Quick": "quick", "Fast": "fast", "Thorough": "thorough"},
            default="fast",
            label="Effort",
            doc="Quick makes only chosen swaps. Fast adds some random ones on small data. "
            "Thorough adds thousands, for the lowest MSE.",
        )
    },
    sentences=_SENTENCES,
    lead=_lead,
    picture=_picture,
    swaps=True,
)
