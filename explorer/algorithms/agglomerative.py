"""Agglomerative clustering."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ... import core
from ...core import Phase
from ..narration import error_change, standing
from ..notation import count
from ..picture import Picture, Shape
from ..recording import Moment
from .entry import Algorithm

if TYPE_CHECKING:
    from ..lane import Lane


def _pair(moment: Moment) -> list[int] | None:
    """If this step is a single merge: its two clusters, as the step before numbers them."""
    old: Any = moment.before._solution.ids
    if len(old) != len(moment.step.centroids) + 1:
        return None
    gone = int(np.flatnonzero(~np.isin(old, np.asarray(moment.step._solution.ids)))[0])
    before, after = moment.labels(moment.before), moment.labels(moment.step)
    weights = moment.step._solution.engine.weights_at(moment.step._solution.engine.rows.places)
    joint = after[np.argmax((before == gone) * weights)]
    return np.unique(before[(after == joint) & (weights > 0)]).tolist()


def _merge(lane: "Lane", moment: Moment) -> str:
    if not (pair := _pair(moment)):
        merges = len(moment.before.centroids) - len(moment.step.centroids)
        return f"Over {merges:,} merges of the cheapest pair, {error_change(lane, moment)}."
    a, b = np.bincount(moment.labels(moment.before))[pair]
    return f"The cheapest pair has {a:,} and {count(b, 'point')}: {error_change(lane, moment)}."


def _assign(lane: "Lane", moment: Moment) -> str:
    moved = count(moment.changed.sum(), "point")
    return f"Assigning to the nearest centroid moves {moved}, and {error_change(lane, moment)}."


def _picture(lane: "Lane", moment: Moment) -> Picture:
    pair = _pair(moment) if moment.step.phase == Phase.MERGE else None
    return Picture([Shape(moment.before.centroids[pair], ends=True)] if pair else [])


ENTRY = Algorithm(
    name="agglomerative",
    title="Agglomerative",
    initials="AG",
    about="Merges the cheapest pair of clusters, again and again (PNN).",
    function=core.agglomerative,
    round="round",
    code={
        "make every point a cluster": "init",
        "while there are more than k": "",
        "  merge the pair that adds least error": "merge",
        "assign each point to its nearest": "assign",
    },
    sentences={
        Phase.INIT: lambda lane, moment: (
            f"Each of {count(len(moment.step.centroids), 'point')} is a cluster of its own."
        ),
        Phase.MERGE: _merge,
        Phase.ASSIGN: _assign,
        Phase.DONE: lambda lane, moment: f"Merging down to {count(lane.k, 'cluster')} gives {standing(lane, moment)}.",
    },
    lead=lambda moment: count(len(moment.step.centroids), "cluster"),
    counters=lambda moment: {"Clusters": len(moment.step.centroids)},
    picture=_picture,
)
