"""What the stage draws: a scene for each data set, a cast for each run, and a frame for each step."""

from typing import Any

import numpy as np

from ...core import Phase, Step
from ...core.arrays import Floats
from ...core.engine import Solution
from ...core.engine.nearest import votes
from ..lane import Lane
from ..recording import VERDICTS, Moment
from ..source import Source

TRAIL_POINTS = 3000  # in all, so that many centroids get short trails


def scene(source: Source) -> dict[str, Any]:
    view = source.projection
    return {
        "points": view.points.tobytes(),
        "flat": view.flat,
        "binned": view.binned,
        "note": view.note,
        "dimensions": source.d,
        "weighted": source.data.weights is not None,
    }


def cast(lane: Lane) -> dict[str, Any]:
    algorithm = lane.algorithm
    return {
        "name": lane.name,
        "title": algorithm.title,
        "code": list(algorithm.code),
        "round": algorithm.round,
        "swaps": algorithm.swaps,
        "truth": _true_clusters(lane.source),
        "unit": lane.unit.suffix,
        "exponent": lane.unit.exponent,
    }


def _true_clusters(source: Source) -> list[list[float]] | None:
    """The place of each, and the typical distance of its points from there on the stage."""
    if (truth := source.data.centroids) is None:
        return None
    view = source.projection
    centres, labels = view(truth), Solution(source.engine, truth).labels()[view.rows]
    squares = ((view.points - centres[labels]) ** 2).sum(axis=1)
    sizes = np.maximum(np.bincount(labels, minlength=len(truth)), 1)
    return np.column_stack([centres, np.sqrt(np.bincount(labels, squares, len(truth)) / sizes)]).tolist()


def frame(lane: Lane, moment: Moment) -> dict[str, Any]:
    step, kept, view = moment.step, moment.kept, lane.source.projection
    result: dict[str, Any] = {
        "phase": str(step.phase),
        "partition": _partition(lane, step),
        "weights": step.cluster_weights.tobytes(),
        "errors": (step._tally[0] * lane.source.engine.scale).tobytes(),
        "trails": [view(centroids).astype(np.float32).tobytes() for centroids in _trails(moment)],
        "verdict": moment.kind.name.lower() if step.phase in VERDICTS else None,
        "caption": lane.caption(moment),
        "line": lane.line(moment),
        "mse": lane.unit.bare(kept.nmse),
        "trial_mse": None if kept is step else lane.unit.bare(step.nmse),
        "ci": kept.ci,
        "round": moment.round - (step.phase == Phase.DONE),
        "trials": step.trials,
        "accepted": step.accepted,
        "successful": step.successful,
    }
    if view.binned:
        result["before"] = _partition(lane, moment.before)
    else:  # the lowest bit says that the point has just changed cluster
        result["labels"] = (moment.labels(step) * 2 + moment.changed)[view.rows].astype(np.uint16).tobytes()
    if swap := step._context.swap:
        origin, position = view(np.array([swap.origin, swap.position])).tolist()
        result["swap"] = {"centroid": swap.centroid, "origin": origin, "position": position}
    if (truth := lane.source.data.centroids) is not None and step.phase != Phase.SEED:
        claims, spare = votes(kept.centroids, truth), np.flatnonzero(votes(truth, kept.centroids) == 0)
        result["claims"] = claims.tolist()
        result["spare"] = spare.tolist() if len(spare) > np.sum(claims == 0) and kept is step else []
    return result


def _partition(lane: Lane, step: Step) -> dict[str, Any]:
    view, solution = lane.source.projection, step._solution
    places = {"centroids": solution.centroids, "sites": solution.sites}
    return {name: view(place).tobytes() for name, place in places.items()} | {"released": solution.released}


def _trails(moment: Moment) -> list[Floats]:
    """Where the centroids have been: in this trial, or in the k-means that is under way."""
    step = moment.step
    if step._context.swap:
        path = [] if step.phase == Phase.REJECT else [s for s in moment.so_far if s.phase in (Phase.SWAP, Phase.UPDATE)]
    else:
        path = [step]
        for kept in reversed(moment.earlier):
            if kept.step.trials != step.trials or kept.step._context.swap:
                break
            path.insert(0, kept.step)
    stride = 1 + len(path) * len(step.centroids) // TRAIL_POINTS
    return [s.centroids for s in path[:-1:stride] if len(s.centroids) == len(step.centroids)]
