"""Agglomerative clustering."""

from typing import Any

import numpy as np

from ... import core
from ...core import Phase
from ...core.run.driver import solution_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from .entry import Algorithm
from .narration import error_change, standing
from .overlay import Overlay, Shape


def _pair(moment: Moment) -> list[int] | None:
    """If this step is a single merge: its two clusters, as the step before numbers them."""
    old: Any = solution_of(moment.before).ids
    if len(old) != len(moment.step.centroids) + 1:
        return None
    gone = int(np.flatnonzero(~np.isin(old, np.asarray(moment.solution.ids)))[0])
    before = moment.labels(moment.before)
    after = moment.labels(moment.step)
    weights = moment.solution.engine.weights_at(moment.solution.engine.rows.places)
    joint = after[np.argmax((before == gone) * weights)]
    return np.unique(before[(after == joint) & (weights > 0)]).tolist()


def _merge(run: Setup, moment: Moment) -> str:
    if not (pair := _pair(moment)):
        merges = len(moment.before.centroids) - len(moment.step.centroids)
        return f"Over {merges:,} merges of the cheapest pair, {error_change(run, moment)}."
    a, b = np.bincount(moment.labels(moment.before))[pair]
    return f"The cheapest pair has {a:,} and {count(b, 'point')}: {error_change(run, moment)}."


def _assign(run: Setup, moment: Moment) -> str:
    moved = count(moment.changed.sum(), "point")
    return f"Assigning to the nearest centroid moves {moved}, and {error_change(run, moment)}."


def _picture(run: Setup, moment: Moment) -> Overlay:
    pair = _pair(moment) if moment.step.phase == Phase.MERGE else None
    return Overlay([Shape(moment.before.centroids[pair], ends=True)] if pair else [], relabels=bool(pair))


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
        Phase.INIT: lambda run, moment: (
            f"Each of {count(len(moment.step.centroids), 'point')} is a cluster of its own."
        ),
        Phase.MERGE: _merge,
        Phase.ASSIGN: _assign,
        Phase.DONE: lambda run, moment: f"Merging down to {count(run.k, 'cluster')} gives {standing(run, moment)}.",
    },
    lead=lambda moment: count(len(moment.step.centroids), "cluster"),
    counters=lambda moment: {"Clusters": len(moment.step.centroids)},
    picture=_picture,
)
