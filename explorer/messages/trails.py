"""The paths along which the centroids have come to where they are."""

from ...core.arrays import Floats
from ...core.run.driver import solution_of
from ..runs.moment import LOSSES, VERDICTS, Moment, role

TRAIL_ROUNDS = 1000
TRAIL_POINTS = 3000  # in all, so that many centroids get short trails


def trails(moment: Moment) -> list[Floats]:
    """Return the centroids of earlier steps, oldest first: of this attempt, or of the k-means that is under way."""
    step = moment.step
    if role(step) in LOSSES or moment.solution.ids is not None:
        return []
    path = _path_of_attempt(moment) if moment.in_attempt else _path_of_kmeans(moment)
    stride = 1 + len(path) * len(step.centroids) // TRAIL_POINTS
    return path[:-1:stride]


def _path_of_attempt(moment: Moment) -> list[Floats]:
    k = len(moment.step.centroids)
    stops = {}  # by array, since a step that moves no centroid shares them
    for step in moment.so_far:
        centroids = solution_of(step).centroids
        if len(centroids) == k:
            stops[id(centroids)] = centroids
    return list(stops.values())


def _path_of_kmeans(moment: Moment) -> list[Floats]:
    """Go back through the rounds, as far as the last attempt or the last change of k."""
    step = moment.step
    path = [step.centroids]
    for _, kept in reversed(moment.earlier[-TRAIL_ROUNDS:]):
        if role(kept) in VERDICTS or kept.trials != step.trials or len(kept.centroids) != len(step.centroids):
            break
        path.append(kept.centroids)
    return path[::-1]
