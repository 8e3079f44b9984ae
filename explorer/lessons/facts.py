"""What a lesson can say about a step, and conditions on it such as `ci = 0 and yours <= 3`."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...core import Phase, Step, theory
from ...core.engine import Labelled, Solution
from ...core.engine.operations.full_search import votes
from ...core.evaluation.stability import Stability
from ...core.evaluation.verdicts import Judgement
from ...core.lazy import cached_property
from ..algorithms.hartigan import distances
from ..algorithms.narration import at_most, farthest
from ..algorithms.run import AlgorithmRun
from ..analysis import findings
from ..analysis.clusters import Clusters
from ..runs.long_work import complete
from ..runs.moment import Moment
from ..runs.notation import percent, plain
from ..runs.true_neighbours import measure_alpha


@dataclass(frozen=True)
class Sight:
    run: AlgorithmRun
    moment: Moment
    step: Step

    @classmethod
    def of(cls, run: AlgorithmRun, moment: Moment) -> "Sight":
        return cls(run, moment, moment.step)

    def having(self, name: str) -> Any:
        if (found := getattr(self.run.source, name, getattr(self.run.source.data, name, None))) is None:
            raise ValueError(f"{self.run.source.title} has no {name}")
        return found

    @property
    def claims(self) -> np.ndarray:
        return votes(self.step.centroids, self.having("centroids"))

    @property
    def alpha(self) -> float:
        return complete(measure_alpha(self.run.source))

    @cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self.run.source, self.step, self.moment.labels(self.step))

    @cached_property
    def stability(self) -> Stability:
        return complete(findings.resampled(self._clusters))

    @cached_property
    def _judgement(self) -> Judgement:
        return complete(findings.judged(self._clusters, self.run.source.ranking.result))

    def judged(self, name: str) -> int:
        """How many clusters have this verdict."""
        return sum(verdict.name == name for verdict in self._judgement.verdicts)


def _agreement(sight: Sight) -> float:
    truth = sight.having("labels")
    found = sight.moment.labels(sight.step)
    np.add.at(shared := np.zeros((found.max() + 1, truth.max() + 2)), (found, truth + 1), 1)
    return shared.max(axis=1).sum() / len(truth)


def _true_mse(sight: Sight) -> float:
    """An outlier counts for its nearest centre."""
    source = sight.run.source
    labels = sight.having("labels")
    centres = sight.having("centroids")
    labels = np.where(labels < 0, Solution(source.engine, centres).labels(), labels)
    return source.engine.nmse(Labelled(source.engine, centres, lambda: labels).error)


def _holders(sight: Sight, end: str) -> int:
    """How many centroids, before the swap, had the true cluster at that end of it."""
    if not (swap := sight.moment.context.swap):
        raise ValueError("this step is in no trial")
    truth = sight.having("centroids")
    return votes(sight.moment.earlier[-1].step.centroids, truth)[votes(getattr(swap, end)[None], truth).argmax()]


def _psnr(sight: Sight) -> float:
    image = sight.having("image")
    return image.psnr(image.rebuilt(sight.step.centroids, sight.moment.labels(sight.step)))


class Fact(NamedTuple):
    name: str  # for the learner
    value: Callable[[Sight], Any]
    write: Callable[[Any], str] | None = "{:,}".format  # None for an MSE, which has the unit of its run


FACTS = {
    "n": Fact("points", lambda s: s.run.source.n),
    "k": Fact("k", lambda s: len(s.step.centroids)),
    "seed": Fact("seed", lambda s: s.run.seed, str),
    "phase": Fact("phase", lambda s: str(s.step.phase), str),
    "rounds": Fact("rounds", lambda s: s.moment.rounds_begun),
    "mse": Fact("MSE", lambda s: s.step.nmse, None),
    "kept_mse": Fact("kept MSE", lambda s: s.moment.kept.nmse, None),
    "true_mse": Fact("MSE of the true clusters", _true_mse, None),
    "ci": Fact("CI", lambda s: s.step.ci),
    "missed": Fact("missed", lambda s: int(np.sum(s.claims == 0))),
    "crowded": Fact("crowded", lambda s: int(np.sum(s.claims > 1))),
    "at_origin": Fact("centroids where the swap left", lambda s: _holders(s, "origin")),
    "at_target": Fact("centroids where the swap landed", lambda s: _holders(s, "position")),
    "changed": Fact("changed points", lambda s: int(s.moment.changed.sum())),
    "own_distance": Fact("distance to its own centroid", lambda s: distances(s.moment)[0], "{:.3g}".format),
    "new_distance": Fact("distance to its new centroid", lambda s: distances(s.moment)[1], "{:.3g}".format),
    "trials": Fact("trials", lambda s: s.step.trials),
    "accepted": Fact("accepted", lambda s: s.step.accepted),
    "successful": Fact("successful", lambda s: s.step.successful),
    "yours": Fact("your swaps", lambda s: sum(trial <= s.step.trials for trial in s.run.chosen)),
    "drift": Fact("drift", lambda s: farthest(s.having("centroids"), s.step.centroids), at_most),
    "agreement": Fact("agreement", _agreement, lambda share: f"{share:.0%}"),
    "suggested": Fact("suggested k", lambda s: complete(s.run.source.ranking()).k),
    "silhouette": Fact("silhouette", lambda s: s.stability.silhouette, "{:.2f}".format),
    "recurrence": Fact("least recurrence", lambda s: float(np.nanmin(s.stability.recurrence)), "{:.0%}".format),
    "real": Fact("real clusters", lambda s: s.judged("real")),
    "slices": Fact("slices", lambda s: s.judged("slice")),
    "psnr": Fact("PSNR", _psnr, "{:.1f} dB".format),
    "alpha": Fact("α", lambda s: s.alpha, plain),
    "chance": Fact("chance of a good swap", lambda s: theory.chance(s.run.k, s.alpha), percent),
    "needed": Fact("trials needed", lambda s: math.ceil(theory.trials_needed(s.run.k, s.alpha, 0.01, s.step.ci or 1))),
}
WHOSE = ("", "before", "card", "other")
_SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Word(str):
    """Stands for itself, and for no fact."""


def fact(term: str) -> tuple[str, Fact]:
    whose, _, name = term.rpartition(".")
    if whose not in WHOSE or name not in FACTS:
        raise ValueError(f"{term!r} is no fact; there are {', '.join(FACTS)}")
    return whose, FACTS[name]


def clauses(condition: Any, custom: bool = True) -> list[tuple[str, str, Any]]:
    """Each is a fact, a sign, and a number, a phase or another fact. A user's `custom` phase is any word."""
    found = []
    for clause in str(condition).split(" and "):
        if not (match := re.fullmatch(r"\s*([\w.]+)\s*([<>!]?=|[<>])\s*(\d*\.?\d+|[\w.]+)\s*", clause)):
            raise ValueError(f"{clause!r} is no condition; write one such as ci <= 2")
        left, sign, right = match.groups()
        if left.endswith("phase"):
            right = _Word(right if custom else Phase(right))
        elif re.fullmatch(r"[\d.]+", right):
            right = float(right)
        for term in [left, right][: 1 + (type(right) is str)]:
            fact(str(term))
        found.append((left, sign, right))
    return found


class Facts(NamedTuple):
    """The steps that a term can be about."""

    here: Sight
    card: Sight
    other: Sight | None = None

    def _sight(self, whose: str) -> Sight:
        before = replace(self.here, step=self.here.moment.before)
        if (sight := {"": self.here, "before": before, "card": self.card, "other": self.other}[whose]) is None:
            raise ValueError("a fact of `other` needs that setting")
        return sight

    def value(self, term: Any) -> Any:
        if type(term) is not str:
            return term
        whose, kind = fact(term)
        return kind.value(self._sight(whose))

    def written(self, term: str) -> str:
        whose, kind = fact(term)
        value = self.value(term)
        return kind.write(value) if kind.write else self._sight(whose).run.unit.full(value, 5)

    def hold(self, condition: str) -> bool:
        return all(_SIGNS[sign](self.value(left), self.value(right)) for left, sign, right in clauses(condition))

    def overshoots(self, goal: str | None) -> bool:
        """Whether the learner has made more swaps than the goal allows."""
        limits = [clause for clause in (clauses(goal) if goal else []) if clause[0] == "yours" and "<" in clause[1]]
        return not all(_SIGNS[sign](self.value(left), self.value(right)) for left, sign, right in limits)

    def standing(self, condition: str) -> str:
        """The values that a condition is about."""
        terms = dict.fromkeys(left for left, _, _ in clauses(condition))
        return " · ".join(f"{fact(term)[1].name} {self.written(term)}" for term in terms)
