"""How many trials Random Swap needs (Fränti, 2018). docs/theory.md has the formulas, and how well they hold."""

import math

from numpy.typing import ArrayLike

from . import validation
from .evaluation import neighbours

__all__ = ["failure_probability", "neighborhood_size", "trial_bounds", "trials_needed"]


def failure_probability(k: int, alpha: float, trials: float, swaps: int = 1) -> float:
    """The chance that so many trials miss one of `swaps` good swaps, where each has the chance (α/k)² in a trial."""
    p = chance(k, alpha)
    swaps = validation.integer("swaps", swaps, 1)
    trials = validation.real("trials", trials, lambda value: 0 <= value < math.inf, "from 0")
    missed = math.exp(trials * math.log1p(-p)) if p < 1 else float(trials < 1)
    return -math.expm1(swaps * math.log1p(-missed)) if missed < 1 else 1.0


def trials_needed(k: int, alpha: float, q: float, swaps: int = 1) -> float:
    """The trials after which the chance of falling short is `q`, not rounded."""
    p = chance(k, alpha)
    surety = _surety(q, swaps)
    return surety / -math.log1p(-p) if p < 1 else 1.0


def trial_bounds(k: int, alpha: float, q: float, swaps: int = 1) -> tuple[float, float]:
    """A bound below `trials_needed`, and one above. They show that it grows with (k/α)²."""
    p = chance(k, alpha)
    surety = _surety(q, swaps)
    return (surety * (1 - p) / p, surety / p) if p < 1 else (1.0, 1.0)


def neighborhood_size(points: ArrayLike, centroids: ArrayLike) -> float:
    """α: the mean number of a cluster's neighbours, itself included."""
    table = validation.table("points", points)
    centres = validation.centroids("centroids", centroids, table.shape[1])
    return neighbours.size(neighbours.pairs(validation.engine(table, None), centres), len(centres))


def chance(k: int, alpha: float) -> float:
    """Of a good swap in one trial."""
    alpha = validation.real("alpha", alpha, lambda value: 1 <= value < math.inf, "from 1, as a cluster counts itself")
    return min(alpha / validation.integer("k", k, 1), 1.0) ** 2


def _surety(q: float, swaps: int) -> float:
    """Minus the logarithm of the chance with which each one of the swaps may be missed."""
    q = validation.real("q", q, lambda value: 0 < value < 1, "between 0 and 1")
    return -math.log(-math.expm1(math.log1p(-q) / validation.integer("swaps", swaps, 1)))
