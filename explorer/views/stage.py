"""What the stage draws: a scene for each data set, a cast for each run, and a frame for each step."""

from typing import Any

import numpy as np

from ...core import Phase, kmeans
from ...core.arrays import Floats
from ...core.engine import Labelled, Solution
from ...core.engine.nearest import votes
from ..algorithms import ALGORITHMS
from ..lane import Lane
from ..notation import plural
from ..picture import Picture
from ..projection import MAX_DOTS
from ..recording import VERDICTS, Moment
from ..source import Source
from ..store import MAX_K

TRAIL_POINTS = 3000  # in all, so that many centroids get short trails


def scene(source: Source) -> dict[str, Any]:
    view, weights = source.projection, source.data.weights
    sizes = None if weights is None else np.sqrt(weights[view.rows] / np.median(weights[weights > 0])).clip(0.4, 4)
    return {
        "points": view.points.tobytes(),
        "sizes": None if sizes is None else sizes.astype(np.float32).tobytes(),
        "scale": view.scale,
        "note": _note(source),
        "dimensions": source.d,
    }


def _note(source: Source) -> str:
    if source.image is None:
        return source.projection.note
    sample = f"{len(source.projection.points):,} of the " * (len(source.projection.points) < source.n)
    return f"{sample or 'The '}{'pixels' if source.image.way == 'colours' else 'blocks'} as points, by PCA"


def cast(lane: Lane) -> dict[str, Any]:
    algorithm = lane.algorithm
    return {
        "title": algorithm.title,
        "series": [[*ALGORITHMS, algorithm.name].index(algorithm.name), algorithm.initials],
        "code": list(algorithm.code),
        "rounds": plural(algorithm.round),
        "swaps": algorithm.swaps,
        "truth": _true_clusters(lane.source) if _marks_truth(lane) else None,
        "stand_in": lane.source.stand_in,
        "unit": lane.unit.suffix,
        "exponent": lane.unit.exponent,
    }


def _marks_truth(lane: Lane) -> bool:
    """A codebook has no clusters to see, and rings for its stand-in would only bury the points."""
    return not lane.source.stand_in or (lane.k <= 50 and not lane.source.image)


def _true_clusters(source: Source) -> list[list[float]] | None:
    """The place of each, and the typical distance of its points from there: a geometric mean, for outliers' sake."""
    if (truth := source.data.centroids) is None:
        return None
    view = source.projection
    centres, labels = view(truth), Solution(source.engine, truth).labels()[view.rows]
    logs = np.log(np.hypot(*(view.points - centres[labels]).T) + 1e-9)
    sizes = np.bincount(labels, minlength=len(truth))
    spreads = np.exp(np.bincount(labels, logs, len(truth)) / np.maximum(sizes, 1)) * (sizes > 0)
    return np.column_stack([centres, spreads]).tolist()


def frame(lane: Lane, moment: Moment) -> dict[str, Any]:
    step, kept, view, picture = moment.step, moment.kept, lane.source.projection, lane.picture(moment)
    verdict = moment.kind.name.lower() if step.phase in VERDICTS else None
    drawn = moment.before if step.phase == Phase.REJECT else step  # the same solution, whose labels are at hand
    result = _solution(lane, moment, drawn._solution, picture) | {
        "phase": str(step.phase),
        "trails": [view(centroids).astype(np.float32).tobytes() for centroids in _trails(moment)],
        "shapes": [[view(s.places).tolist(), s.cluster, s.radius / view.scale, s.ends] for s in picture.shapes],
        "insets": [_inset(lane, moment, title, solution) for title, solution in picture.insets.items()],
        "focus": picture.focus,
        "verdict": verdict,
        "badge": lane.algorithm.badges[step.phase == Phase.DISCARD] if verdict and not step._context.swap else verdict,
        "caption": lane.caption(moment),
        "stuck": lane.algorithm.function is kmeans and moment.converged and step.ci != 0 and lane.k > 1,
        "line": lane.line(moment),
        "mse": lane.unit.bare(kept.nmse),
        "trial_mse": None if kept is step else lane.unit.bare(step.nmse),
        "ci": kept.ci,
        "counters": list(lane.counters(moment).items()),
        "trials": step.trials,
        "accepted": step.accepted,
        "successful": step.successful,
    }
    if swap := step._context.swap:
        origin, position = view(np.array([swap.origin, swap.position])).tolist()
        result["swap"] = {"centroid": swap.centroid, "origin": origin, "position": position}
        result["focus"] = None if step.phase == Phase.REJECT else swap.centroid
    judged = kept if swap else step
    truth = lane.source.data.centroids
    if truth is not None and _marks_truth(lane) and _has_its_centroids(lane, judged._solution, step.phase):
        claims, spare = votes(judged.centroids, truth), np.flatnonzero(votes(truth, judged.centroids) == 0)
        result["claims"] = claims.tolist()
        decisive = len(spare) > np.sum(claims == 0) and len(judged.centroids) <= len(truth)
        result["spare"] = spare.tolist() if decisive and judged is step else []
    return result


def _has_its_centroids(lane: Lane, solution: Solution, phase: Phase) -> bool:
    """While their number is on its way to k, nearly every cluster is missed or crowded, and rings would say nothing."""
    return phase == Phase.DONE or (len(solution.centroids) == lane.k and phase != Phase.SEED)


def _inset(lane: Lane, moment: Moment, title: str, solution: Solution) -> dict[str, Any]:
    nmse = solution.engine.nmse(float(solution.light().tally[0].sum()))
    return _solution(lane, moment, solution, None) | {"title": f"{title}: MSE {lane.unit.full(nmse)}"}


def _solution(lane: Lane, moment: Moment, solution: Solution, picture: Picture | None) -> dict[str, Any]:
    """Its centroids and the colour of each point. An inset has no picture, and shows no changes."""
    view, scale = lane.source.projection, solution.engine.scale
    crowd = len(solution.centroids) > 2 * MAX_K
    tints, notes = _tints(lane, solution), [picture.legend] if picture and picture.legend else []
    result: dict[str, Any] = {"partition": _partition(lane, solution, crowd), "stride": 1}
    if crowd:
        notes.append(f"{len(solution.centroids):,} centroids are too many to draw")
    else:
        errors, sizes = solution.light().tally * scale if picture is None else moment.step._tally * scale
        result |= {"errors": errors.tobytes(), "sizes": sizes.tobytes()}
        result["weights"] = None if solution.weights is None else (solution.weights * scale).tolist()
        if lane.source.image and lane.source.image.way == "colours":  # short of white and black, the stage's own
            result["colours"] = np.rint(30 + 0.76 * solution.centroids).astype(int).tolist()
        if solution.ids is not None:
            result |= {"ids": solution.ids.tolist(), "tints": tints.tolist()}
    looks = picture and (picture.opacity is not None or picture.hollow is not None)
    if view.binned and not looks and not isinstance(solution, Labelled):  # the cells tell every label
        before = moment.before._solution
        known = picture and moment.relabels and not isinstance(before, Labelled)
        return result | {"before": _partition(lane, before, False) if known else None, "legend": ". ".join(notes)}
    stride = result["stride"] = -(-len(view.points) // MAX_DOTS)
    if stride > 1:
        notes.append(f"A sample: one point in {stride}")

    def shown(values: np.ndarray) -> np.ndarray:
        return values[view.rows][::stride]

    labels = shown(moment.labelling(solution))
    changed = shown(moment.changed) if picture and moment.relabels and not crowd else 0
    result["labels"] = (2 * (tints[labels] if crowd else labels) + changed).astype(np.uint16).tobytes()
    if picture and looks:  # seven bits of opacity, where 80 is the usual, and one for hollow
        opacity = 80 * (np.ones(len(labels)) if picture.opacity is None else shown(picture.opacity))
        result["looks"] = (
            (opacity + (0 if picture.hollow is None else 128 * shown(picture.hollow))).astype("B").tobytes()
        )
    return result | {"legend": ". ".join(notes)}


def _tints(lane: Lane, solution: Solution) -> np.ndarray:
    """Each cluster's place in the palette. Those that will last get the first places, whose colours differ most."""
    if solution.ids is None:
        return np.arange(len(solution.centroids))
    tints, last = lane.k + solution.ids % 997, lane.recording.kept[-1].step._solution.ids
    if lane.recording.complete and last is not None:
        _, here, there = np.intersect1d(solution.ids, last, assume_unique=True, return_indices=True)
        tints[here] = there
    return tints


def _partition(lane: Lane, solution: Solution, crowd: bool) -> dict[str, Any]:
    view = lane.source.projection
    return {
        "centroids": view(solution.centroids[: 0 if crowd else None]).tolist(),
        "sites": None if isinstance(solution, Labelled) or not view.flat else view(solution.sites).tolist(),
        "released": solution.released,
    }


def _trails(moment: Moment) -> list[Floats]:
    """Where the centroids have been: in this attempt, or in the k-means that is under way."""
    step, moves = moment.step, (Phase.SWAP, Phase.RESTART, Phase.MERGE, Phase.UPDATE)
    if step.phase in (Phase.REJECT, Phase.DISCARD) or step._solution.ids is not None:
        return []
    if moment.in_attempt:
        path = [s for s in moment.so_far if s.phase in moves]
    else:
        path = [step]
        for _, kept in reversed(moment.earlier):
            if kept.phase in VERDICTS or kept.trials != step.trials or len(kept.centroids) != len(step.centroids):
                break
            path.insert(0, kept)
    return [s.centroids for s in path[: -1 : 1 + len(path) * len(step.centroids) // TRAIL_POINTS]]
