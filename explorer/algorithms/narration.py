"""The usual caption for each phase: one sentence on what just happened. An entry may have others."""

from collections.abc import Callable

import numpy as np

from ...core import Phase
from ...core.arrays import Floats
from ...core.engine.operations.full_search import votes
from ..runs.moment import Kind, Moment
from ..runs.notation import count
from ..runs.objectives import MSE
from ..runs.setup import Setup
from ..runs.source import OWN

Sentence = Callable[[Setup, Moment], str]


def error_change(run: Setup, moment: Moment) -> str:
    """Say what a step did to the objective, as in “the MSE falls from 3.2 to 2.9”."""
    before = moment.before.objective.value
    name, after, _ = moment.step.objective
    old, new = run.unit.pair(before, after)
    if old == new:
        return f"the {name} stays at {new}"
    verb = "falls" if after < before else "rises"
    return f"the {name} {verb} from {old} to {new}"


def standing(run: Setup, moment: Moment) -> str:
    """Say how good a step is, as in “MSE 2.9134 and CI 1”."""
    step = moment.step
    error = f"{step.objective.name} {run.unit.full(step.objective.value, 5)}"
    if step.ci is None or not run.tells_ci:
        return error
    return f"{error} and {run.index} {step.ci}"


def has_misplaced_centroids(run: Setup, moment: Moment) -> bool:
    """Tell whether CI is higher than it must be with this number of centroids."""
    truth = run.source.data.centroids
    if truth is None or moment.step.ci is None:
        return False
    inevitable = abs(len(moment.step.centroids) - len(truth))
    return moment.step.ci > inevitable


def farthest(truth: Floats, centroids: Floats) -> float:
    """Return the largest distance from a true centre to its nearest centroid."""
    distances = np.linalg.norm(centroids[:, None] - truth, axis=2)
    return distances.min(axis=0).max()


def at_most(distance: float) -> str:
    """Write a distance, rounded up to a tenth."""
    tenths = max(np.ceil(10 * distance), 1)
    return f"{tenths / 10:g}"


def drift(run: Setup, moment: Moment) -> str:
    """Say how near a result is to the true centres, if the data have outliers, which pull the lowest MSE off them."""
    data = run.source.data
    has_outliers = data.labels is not None and data.labels.min() < 0
    if not has_outliers or data.centroids is None or moment.step.ci:
        return ""
    gap = farthest(data.centroids, moment.step.centroids)
    return f" The centroids are within {at_most(gap)} of the true centres."


def against_best(run: Setup, moment: Moment) -> str:
    """Say how a result compares with the best known solution, if that stands in for true clusters."""
    if not run.source.stand_in or run.objective is not MSE or len(moment.step.centroids) != run.source.data.k:
        return ""
    if run.beats_stand_in(moment.step):
        return " It beats the best known solution."
    if moment.step.ci:
        return " It differs from the best known solution."
    return " It agrees with the best known solution."


def unexplained(run: Setup, moment: Moment) -> str:
    """Write a caption for a phase that has no sentence."""
    return f"After “{moment.step.phase}”, {error_change(run, moment)}."


def _seed(run: Setup, moment: Moment) -> str:
    placed = len(moment.step.centroids)
    if placed == 1:
        where = "a random point"
    elif run.options.get("init") == "greedy":
        where = "the best of several points drawn by their squared distance from the others"
    else:
        where = "a point drawn by its squared distance from the others"
    return f"Centroid {placed - 1} starts on {where}; that makes {placed} of {run.k}."


def _init(run: Setup, moment: Moment) -> str:
    centroids = count(run.k, "centroid")
    return f"With {centroids} {starting_place(run)}, every point joins its nearest: {standing(run, moment)}."


def starting_place(run: Setup) -> str:
    """Say where the centroids begin, as in “on random points”."""
    if run.kmeans_first:
        return "where k-means got stuck"
    places = {
        "random": "on a random point" if run.k == 1 else "on random points",
        "corner": "in one corner",
        "k-means++": "where k-means++ put them",
        "greedy": "where greedy k-means++ put them",
        OWN: "where you put it" if run.k == 1 else "where you put them",
    }
    return places.get(run.options.get("init", ""), "in place")


def _swap(run: Setup, moment: Moment) -> str:
    swap = moment.context.swap
    truth = run.source.data.centroids
    assert swap and truth is not None
    if run.source.stand_in:
        return f"Centroid {swap.centroid} jumps. Its points stay behind, and {error_change(run, moment)}."
    claims = votes(moment.kept.centroids, truth)  # how many centroids each true cluster has
    old_cluster = votes(swap.origin[None], truth).argmax()
    new_cluster = votes(swap.position[None], truth).argmax()
    origin = "a crowded cluster" if claims[old_cluster] > 1 else "a cluster of its own"
    target = "one that has a centroid" if claims[new_cluster] else "a missed one"
    move = f"Centroid {swap.centroid} leaves {origin} for {target}."
    return f"{move} Its points stay behind, and {error_change(run, moment)}."


def _reallocate(run: Setup, moment: Moment) -> str:
    moved = moment.changed.sum()
    if not moved:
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
    moved = moment.changed.sum()
    if not moved:
        if moment.before.phase != Phase.UPDATE:
            return "Every point is with its nearest centroid already."
        return "No point has a nearer centroid to go to, so k-means has converged."
    verb = "goes" if moved == 1 else "go"
    return f"{count(moved, 'point')} {verb} to a nearer centroid, and {error_change(run, moment)}."


def _accept(run: Setup, moment: Moment) -> str:
    change = error_change(run, moment)
    old_ci = moment.before.ci
    new_ci = moment.step.ci
    if new_ci is None or not run.tells_ci:
        return f"Accepted: {change}."
    if moment.kind == Kind.SUCCESSFUL:
        return f"Successful: {change}, and {run.index} from {old_ci} to {new_ci}."
    verb = "stays at" if new_ci == old_ci else "rises to"
    return f"Accepted: {change}, while {run.index} {verb} {new_ci}."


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
    if step.ci == 0 and not run.source.stand_in:
        result += ": no cluster is missed"
    verb = "was" if step.accepted == 1 else "were"
    return f"{step.accepted:,} of {count(step.trials, 'swap')} {verb} kept, which leaves {result}."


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
