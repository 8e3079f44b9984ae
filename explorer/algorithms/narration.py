"""One sentence on what just happened."""

from collections.abc import Callable

import numpy as np

from ...core import Phase
from ...core.engine.operations.full_search import votes
from ..runs.moment import Kind, Moment
from ..runs.notation import count
from ..runs.setup import Setup

Sentence = Callable[[Setup, Moment], str]


def error_change(run: Setup, moment: Moment) -> str:
    old, new = run.unit.pair(moment.before.nmse, moment.step.nmse)
    if old == new:
        return f"the MSE stays at {new}"
    return f"the MSE {'falls' if moment.step.nmse < moment.before.nmse else 'rises'} from {old} to {new}"


def standing(run: Setup, moment: Moment) -> str:
    step = moment.step
    return f"MSE {run.unit.full(step.nmse, 5)}" + (
        "" if step.ci is None or not run.tells_ci else f" and {run.index} {step.ci}"
    )


def farthest(truth: np.ndarray, centroids: np.ndarray) -> float:
    """The largest distance from a true centre to its nearest centroid."""
    return np.linalg.norm(centroids[:, None] - truth, axis=2).min(axis=0).max()


def at_most(distance: float) -> str:
    return f"{max(np.ceil(10 * distance), 1) / 10:g}"


def drift(run: Setup, moment: Moment) -> str:
    """With outliers the lowest MSE is not at the true centres, so the distance from them is worth a sentence."""
    data = run.source.data
    if data.labels is None or data.centroids is None or data.labels.min() >= 0 or moment.step.ci:
        return ""
    gap = farthest(data.centroids, moment.step.centroids)
    return f" The centroids are within {at_most(gap)} of the true centres."


def against_best(run: Setup, moment: Moment) -> str:
    """Without true clusters, a result can only agree with the best known solution or differ from it."""
    if not run.source.stand_in or len(moment.step.centroids) != run.source.data.k:
        return ""
    verb = "beats" if run.beats_stand_in(moment.step) else "differs from" if moment.step.ci else "agrees with"
    return f" It {verb} the best known solution."


def unexplained(run: Setup, moment: Moment) -> str:
    """For a phase that has no sentence."""
    return f"After “{moment.step.phase}”, {error_change(run, moment)}."


def _seed(run: Setup, moment: Moment) -> str:
    placed = len(moment.step.centroids)
    where = "a random point" if placed == 1 else "a point drawn by its squared distance from the others"
    if placed > 1 and run.options.get("init") == "greedy":
        where = "the best of several points drawn by their squared distance from the others"
    return f"Centroid {placed - 1} starts on {where}; that makes {placed} of {run.k}."


def _init(run: Setup, moment: Moment) -> str:
    places = {"random": "on random points", "corner": "in one corner", "k-means++": "where k-means++ put them"}
    places["greedy"] = "where greedy k-means++ put them"
    places["own"] = "where you put them" if run.k > 1 else "where you put it"
    place = "where k-means got stuck" if run.kmeans_first else places.get(run.options.get("init", ""), "in place")
    place = place.replace("random points", "a random point") if run.k == 1 else place
    return f"With {count(run.k, 'centroid')} {place}, every point joins its nearest: {standing(run, moment)}."


def _swap(run: Setup, moment: Moment) -> str:
    swap = moment.context.swap
    truth = run.source.data.centroids
    assert swap and truth is not None
    if run.source.stand_in:
        return f"Centroid {swap.centroid} jumps. Its points stay behind, and {error_change(run, moment)}."
    claims = votes(moment.kept.centroids, truth)
    left, reached = (claims[votes(place[None], truth).argmax()] for place in (swap.origin, swap.position))
    origin = "a crowded cluster" if left > 1 else "a cluster of its own"
    target = "one that has a centroid" if reached else "a missed one"
    move = f"Centroid {swap.centroid} leaves {origin} for {target}."
    return f"{move} Its points stay behind, and {error_change(run, moment)}."


def _reallocate(run: Setup, moment: Moment) -> str:
    if not (moved := moment.changed.sum()):
        return "Its old points go to their nearest centroid, and none of them changes cluster."
    return f"Its old cluster hands {count(moved, 'point')} to other centroids, and {error_change(run, moment)}."


def _attract(run: Setup, moment: Moment) -> str:
    swap = moment.context.swap
    assert swap
    gained = count(moment.changed.sum(), "point")
    return f"Centroid {swap.centroid} attracts {gained} from its new neighbours, and {error_change(run, moment)}."


def _update(run: Setup, moment: Moment) -> str:
    moved = np.any(moment.step.centroids != moment.before.centroids, axis=1).sum()
    if not moved:
        return "Every centroid is at the mean of its points already."
    verb = "moves to the mean of its points" if moved == 1 else "move to the means of their points"
    return f"{count(moved, 'centroid')} {verb}, and {error_change(run, moment)}."


def _assign(run: Setup, moment: Moment) -> str:
    if not (moved := moment.changed.sum()):
        if moment.before.phase != Phase.UPDATE:
            return "Every point is with its nearest centroid already."
        return "No point has a nearer centroid to go to, so k-means has converged."
    verb = "goes" if moved == 1 else "go"
    return f"{count(moved, 'point')} {verb} to a nearer centroid, and {error_change(run, moment)}."


def _accept(run: Setup, moment: Moment) -> str:
    old, new = moment.before.ci, moment.step.ci
    if moment.kind == Kind.SUCCESSFUL and run.tells_ci:
        return f"Successful: {error_change(run, moment)}, and {run.index} from {old} to {new}."
    ci = (
        ""
        if new is None or not run.tells_ci
        else f", while {run.index} {'stays at' if new == old else 'rises to'} {new}"
    )
    return f"Accepted: {error_change(run, moment)}{ci}."


def _reject(run: Setup, moment: Moment) -> str:
    tried, kept = run.unit.pair(moment.tried, moment.step.nmse)
    if tried == kept:
        return f"Rejected: the trial ends at the MSE that it began with, {kept}."
    return f"Rejected: an MSE of {tried} does not beat {kept}, so everything goes back."


def _restart(run: Setup, moment: Moment) -> str:
    return f"The centroids start afresh on other points: {standing(run, moment)}."


def _keep(run: Setup, moment: Moment) -> str:
    return f"With {standing(run, moment)}, this is the best so far."


def _discard(run: Setup, moment: Moment) -> str:
    tried, kept = run.unit.pair(moment.tried, moment.step.nmse)
    return f"It ends at an MSE of {tried}, no lower than {kept}; the stage shows the best again."


def _done(run: Setup, moment: Moment) -> str:
    step = moment.step
    result = standing(run, moment)
    if not step.trials:
        return f"The run ends with {result}."
    kept = f"{step.accepted:,} of {count(step.trials, 'swap')} {'was' if step.accepted == 1 else 'were'} kept"
    return (
        f"{kept}, which leaves {result}{': no cluster is missed' if step.ci == 0 and not run.source.stand_in else ''}."
    )


SENTENCES: dict[str, Sentence] = {
    Phase.SEED: _seed,
    Phase.INIT: _init,
    Phase.SWAP: _swap,
    Phase.REALLOCATE: _reallocate,
    Phase.ATTRACT: _attract,
    Phase.UPDATE: _update,
    Phase.ASSIGN: _assign,
    Phase.ACCEPT: _accept,
    Phase.REJECT: _reject,
    Phase.RESTART: _restart,
    Phase.KEEP: _keep,
    Phase.DISCARD: _discard,
    Phase.DONE: _done,
}
