"""What a lesson can say about a step, and conditions on it such as `ci = 0 and yours <= 3`."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...core import Phase, theory
from ...core.engine import Labelled, Solution
from ...core.engine.operations.full_search import votes
from ..algorithms.hartigan import distances, moved_point
from ..algorithms.narration import at_most, farthest
from ..messages.worksheet import MAX_POINTS, write_number
from ..runs.long_work import complete
from ..runs.notation import Unit, percent, plain
from .sight import Sight

RISK = 0.01  # of falling short, for the fact `needed`
MSE_DIGITS = 5


def _agreement(sight: Sight) -> float:
    """Return the share of points that have the commonest true label of their cluster."""
    true_labels = sight.require("labels") + 1  # an outlier's label is −1
    labels = sight.moment.labels(sight.step)
    in_common = np.zeros((labels.max() + 1, true_labels.max() + 1))
    np.add.at(in_common, (labels, true_labels), 1)
    return in_common.max(axis=1).sum() / len(true_labels)


def _true_mse(sight: Sight) -> float:
    """Return the MSE of the true clusters, in which an outlier counts for its nearest centre."""
    engine = sight.run.source.engine
    true_labels = sight.require("labels")
    centres = sight.require("centroids")
    labels = np.where(true_labels < 0, Solution(engine, centres).labels(), true_labels)
    return engine.nmse(Labelled(engine, centres, lambda: labels).error)


def _log_likelihood(sight: Sight) -> float:
    if sight.step.log_likelihood is None:
        raise ValueError("only a mixture has a log-likelihood")
    return sight.step.log_likelihood


def _centroids_at_swap(sight: Sight, end: str) -> int:
    """Count the centroids that the true cluster at the swap's "origin" or "position" had before the swap."""
    swap = sight.moment.context.swap
    if not swap:
        raise ValueError("this step is in no trial")
    cluster = sight.true_cluster_at(getattr(swap, end))
    before_swap = sight.moment.earlier[-1].step.centroids
    return votes(before_swap, sight.require("centroids"))[cluster]


def _moved_letter(sight: Sight) -> str:
    """Name the point of a `move` step as the stage and the table of the calculation do."""
    row = int(sight.moment.changed.argmax())
    if sight.run.source.n > MAX_POINTS:
        return f"{row + 1:,}"
    return ("" if row < 26 else "A") + chr(ord("A") + row % 26)


def _squares(sight: Sight) -> list[float]:
    """Return the squared distances from the point of a `move` step to its old centroid and its new, after the move."""
    point, left, joined = moved_point(sight.moment)
    return ((sight.step.centroids[[left, joined]] - point) ** 2).sum(axis=1).tolist()


def _psnr(sight: Sight) -> float:
    image = sight.require("image")
    return image.psnr(image.rebuilt(sight.step.centroids, sight.moment.labels(sight.step)))


def _trials_needed(sight: Sight) -> int:
    swaps = sight.step.ci or 1
    return math.ceil(theory.trials_needed(sight.run.k, sight.alpha, RISK, swaps))


class Fact(NamedTuple):
    """Something that a lesson can quote or test."""

    name: str  # for the learner
    value: Callable[[Sight], Any]
    write: Callable[[Any], str] | None = "{:,}".format  # None for an MSE, which has the unit of its run


# Teachers' lessons use these keys, so they must never change.
FACTS = {
    "n": Fact("points", lambda s: s.run.source.n),
    "k": Fact("k", lambda s: len(s.step.centroids)),
    "seed": Fact("seed", lambda s: s.run.seed, str),
    "phase": Fact("phase", lambda s: str(s.step.phase), str),
    "rounds": Fact("rounds", lambda s: s.moment.rounds_begun),
    "mse": Fact("MSE", lambda s: s.step.nmse, None),
    "kept_mse": Fact("kept MSE", lambda s: s.moment.kept.nmse, None),
    "log_likelihood": Fact("log-likelihood", _log_likelihood, lambda value: Unit(0).bare(value, MSE_DIGITS)),
    "true_mse": Fact("MSE of the true clusters", _true_mse, None),
    "ci": Fact("CI", lambda s: s.step.ci),
    "missed": Fact("missed", lambda s: int(np.sum(s.centroids_per_cluster == 0))),
    "crowded": Fact("crowded", lambda s: int(np.sum(s.centroids_per_cluster > 1))),
    "at_origin": Fact("centroids where the swap left", lambda s: _centroids_at_swap(s, "origin")),
    "at_target": Fact("centroids where the swap landed", lambda s: _centroids_at_swap(s, "position")),
    "changed": Fact("changed points", lambda s: int(s.moment.changed.sum())),
    "own_distance": Fact("distance to its own centroid", lambda s: distances(s.moment)[0], "{:.3g}".format),
    "new_distance": Fact("distance to its new centroid", lambda s: distances(s.moment)[1], "{:.3g}".format),
    "point": Fact("the point that moved", _moved_letter, str),
    "own_square": Fact("squared distance to the centroid that it left", lambda s: _squares(s)[0], write_number),
    "new_square": Fact("squared distance to the centroid that it joined", lambda s: _squares(s)[1], write_number),
    "trials": Fact("trials", lambda s: s.step.trials),
    "accepted": Fact("accepted", lambda s: s.step.accepted),
    "successful": Fact("successful", lambda s: s.step.successful),
    "yours": Fact("your swaps", lambda s: sum(trial <= s.step.trials for trial in s.run.chosen)),
    "drift": Fact("drift", lambda s: farthest(s.require("centroids"), s.step.centroids), at_most),
    "agreement": Fact("agreement", _agreement, lambda share: f"{share:.0%}"),
    "suggested": Fact("suggested k", lambda s: complete(s.run.source.ranking()).k),
    "silhouette": Fact("silhouette", lambda s: s.stability.silhouette, "{:.2f}".format),
    "recurrence": Fact("least recurrence", lambda s: float(np.nanmin(s.stability.recurrence)), "{:.0%}".format),
    "real": Fact("real clusters", lambda s: s.clusters_judged("real")),
    "slices": Fact("slices", lambda s: s.clusters_judged("slice")),
    "psnr": Fact("PSNR", _psnr, "{:.1f} dB".format),
    "alpha": Fact("α", lambda s: s.alpha, plain),
    "chance": Fact("chance of a good swap", lambda s: theory.chance(s.run.k, s.alpha), percent),
    "needed": Fact("trials needed", _trials_needed),
}
PREFIXES = ("", "before", "card", "other")  # of a term such as `before.mse`, to say which step it is about
_SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CLAUSE = re.compile(r"\s*([\w.]+)\s*([<>!]?=|[<>])\s*(\d*\.?\d+|[\w.]+)\s*")


def parse_term(term: str) -> tuple[str, Fact]:
    """Return the prefix and the fact of a term such as `ci` or `before.mse`, or raise ValueError."""
    prefix, _, name = term.rpartition(".")
    if prefix not in PREFIXES or name not in FACTS:
        raise ValueError(f"{term!r} is no fact; there are {', '.join(FACTS)}")
    return prefix, FACTS[name]


class Clause(NamedTuple):
    """One comparison in a condition."""

    left: str  # a term
    sign: str
    right: str | float  # a number, a phase or a term
    right_is_term: bool = False


def parse_condition(condition: Any, custom: bool = True) -> list[Clause]:
    """Split a condition into its clauses.

    Args:
        condition: Comparisons joined by "and", such as `ci = 0 and mse < before.mse`.
        custom: Whether any word may be a phase, as in a custom algorithm.

    Raises:
        ValueError: If it is no condition, or names a fact or a phase that does not exist.
    """
    return [_parse_clause(text, custom) for text in str(condition).split(" and ")]


def _parse_clause(text: str, custom: bool) -> Clause:
    match = _CLAUSE.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is no condition; write one such as ci <= 2")
    left, sign, right = match.groups()
    if left.endswith("phase"):
        clause = Clause(left, sign, right if custom else str(Phase(right)))
    elif re.fullmatch(r"[\d.]+", right):
        clause = Clause(left, sign, float(right))
    else:
        clause = Clause(left, sign, right, right_is_term=True)
    parse_term(left)  # only to check it
    if clause.right_is_term:
        parse_term(right)
    return clause


class Facts(NamedTuple):
    """The steps that a card's terms can be about, and the values of those terms."""

    here: Sight  # the step that is shown
    card: Sight  # the step at which the card opened
    other: Sight | None = None  # a step of the run that the card compares with

    def _sight(self, prefix: str) -> Sight:
        if prefix == "before":
            return replace(self.here, step=self.here.moment.before)
        if prefix == "card":
            return self.card
        if prefix == "other":
            if self.other is None:
                raise ValueError("a fact of `other` needs that setting")
            return self.other
        return self.here

    def value(self, term: str) -> Any:
        """Return the value of a term such as `before.mse`."""
        prefix, fact = parse_term(term)
        return fact.value(self._sight(prefix))

    def written(self, term: str) -> str:
        """Return a term's value as the learner reads it."""
        prefix, fact = parse_term(term)
        sight = self._sight(prefix)
        value = fact.value(sight)
        if fact.write is None:
            return sight.run.unit.full(value, MSE_DIGITS)
        return fact.write(value)

    def _is_true(self, clause: Clause) -> bool:
        left = self.value(clause.left)
        right = self.value(str(clause.right)) if clause.right_is_term else clause.right
        return _SIGNS[clause.sign](left, right)

    def hold(self, condition: str) -> bool:
        """Tell whether a condition is true."""
        return all(self._is_true(clause) for clause in parse_condition(condition))

    def overshoots(self, goal: str | None) -> bool:
        """Tell whether the learner has made more swaps than the goal allows."""
        if not goal:
            return False
        limits = [clause for clause in parse_condition(goal) if clause.left == "yours" and "<" in clause.sign]
        return not all(self._is_true(limit) for limit in limits)

    def standing(self, condition: str) -> str:
        """Write out the values that a condition is about, as in "CI 2 · your swaps 1"."""
        terms = dict.fromkeys(clause.left for clause in parse_condition(condition))
        parts = []
        for term in terms:
            _, fact = parse_term(term)
            parts.append(f"{fact.name} {self.written(term)}")
        return " · ".join(parts)
