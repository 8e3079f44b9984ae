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


def _merged_pair(moment: Moment) -> list[int] | None:
    """Return the two clusters that this step merges, as the step before numbers them, or None if it merges more."""
    old_ids: Any = solution_of(moment.before).ids
    if len(old_ids) != len(moment.step.centroids) + 1:
        return None
    survives = np.isin(old_ids, np.asarray(moment.solution.ids))
    gone = int(np.flatnonzero(~survives)[0])
    old_labels = moment.labels(moment.before)
    new_labels = moment.labels(moment.step)
    engine = moment.solution.engine
    weights = engine.weights_at(engine.rows.places)
    # Only points that have weight are sure to follow their cluster.
    heaviest_member = np.argmax(np.where(old_labels == gone, weights, 0))
    in_merged = (new_labels == new_labels[heaviest_member]) & (weights > 0)
    return np.unique(old_labels[in_merged]).tolist()


def _init(run: Setup, moment: Moment) -> str:
    return f"Each of {count(len(moment.step.centroids), 'point')} is a cluster of its own."


def _merge(run: Setup, moment: Moment) -> str:
    pair = _merged_pair(moment)
    if not pair:
        merges = len(moment.before.centroids) - len(moment.step.centroids)
        return f"Over {merges:,} merges of the cheapest pair, {error_change(run, moment)}."
    first_size, second_size = np.bincount(moment.labels(moment.before))[pair]
    return f"The cheapest pair has {first_size:,} and {count(second_size, 'point')}: {error_change(run, moment)}."


def _assign(run: Setup, moment: Moment) -> str:
    moved = count(moment.changed.sum(), "point")
    return f"Assigning to the nearest centroid moves {moved}, and {error_change(run, moment)}."


def _picture(run: Setup, moment: Moment) -> Overlay:
    pair = _merged_pair(moment) if moment.step.phase == Phase.MERGE else None
    if not pair:
        return Overlay()
    return Overlay(shapes=[Shape(moment.before.centroids[pair], ends=True)], relabels=True)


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
        Phase.INIT: _init,
        Phase.MERGE: _merge,
        Phase.ASSIGN: _assign,
        Phase.DONE: lambda run, moment: f"Merging down to {count(run.k, 'cluster')} gives {standing(run, moment)}.",
    },
    lead=lambda moment: count(len(moment.step.centroids), "cluster"),
    counters=lambda moment: {"Clusters": len(moment.step.centroids)},
    picture=_picture,
)
