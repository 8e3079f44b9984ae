"""How many trials Random Swap needs (Fränti, 2018). docs/theory.md has the formulas, and how well they hold."""

import math

from numpy.typing import ArrayLike

from . import validation
from .evaluation import neighbours

__all__ = ["failure_probability", "neighborhood_size", "trial_bounds", "trials_needed"]


def failure_probability(k: int, alpha: float, trials: float, swaps: int = 1) -> float:
    """Compute the chance that a number of trials fail to make all the good swaps that are needed.

    Args:
        k: The number of clusters.
        alpha: α, the mean size of a cluster's neighbourhood. It is at least 1, since a cluster counts itself.
        trials: T, the number of trials. It need not be whole.
        swaps: w, the number of good swaps that are needed.

    Returns:
        q = 1 − (1 − (1 − p)ᵀ)ʷ, where p = (α/k)² is the chance of a good swap in one trial.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    p = chance(k, alpha)
    swaps = validation.integer("swaps", swaps, 1)
    trials = validation.real("trials", trials, lambda value: 0 <= value < math.inf, "from 0")
    if p == 1:
        return 1.0 if trials < 1 else 0.0
    misses_one = math.exp(trials * math.log1p(-p))
    if misses_one >= 1:
        return 1.0
    return -math.expm1(swaps * math.log1p(-misses_one))


def trials_needed(k: int, alpha: float, q: float, swaps: int = 1) -> float:
    """Compute after how many trials the chance of failure has fallen to `q`.

    Args:
        k: The number of clusters.
        alpha: α, the mean size of a cluster's neighbourhood. It is at least 1, since a cluster counts itself.
        q: The chance of failure that is acceptable, above 0 and below 1.
        swaps: The number of good swaps that are needed.

    Returns:
        The number of trials, not rounded. It is 1 if α is at least k, since every swap is then good.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    p = chance(k, alpha)
    surety = _surety(q, swaps)
    return surety / -math.log1p(-p) if p < 1 else 1.0


def trial_bounds(k: int, alpha: float, q: float, swaps: int = 1) -> tuple[float, float]:
    """Bound `trials_needed` by two simple formulas, which show that it grows with (k/α)².

    Args:
        k: The number of clusters.
        alpha: α, the mean size of a cluster's neighbourhood. It is at least 1, since a cluster counts itself.
        q: The chance of failure that is acceptable, above 0 and below 1.
        swaps: The number of good swaps that are needed.

    Returns:
        The lower bound and the upper one. For one swap they are −ln q · (1 − p)/p and −ln q / p, with p = (α/k)².

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    p = chance(k, alpha)
    surety = _surety(q, swaps)
    if p == 1:
        return 1.0, 1.0
    return surety * (1 - p) / p, surety / p


def neighborhood_size(points: ArrayLike, centroids: ArrayLike) -> float:
    """Measure α, the mean number of a cluster's neighbours, itself included.

    Two clusters are neighbours if no other centroid is nearer to the midpoint between theirs, and their closest two
    points are nearer to each other than either is to its centroid.

    Args:
        points: One row per point, shape (n, d).
        centroids: Shape (k, d). They are taken as they are, and each point belongs to the nearest.

    Returns:
        α = 1 + 2 · pairs / k, from the number of pairs of neighbours.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    table = validation.table("points", points)
    centres = validation.centroids("centroids", centroids, table.shape[1])
    pairs = neighbours.pairs(validation.engine(table, None), centres)
    return neighbours.size(pairs, len(centres))


def chance(k: int, alpha: float) -> float:
    """Compute p = (α/k)², the chance that one trial makes a good swap. It is never above 1."""
    alpha = validation.real("alpha", alpha, lambda value: 1 <= value < math.inf, "from 1, as a cluster counts itself")
    k = validation.integer("k", k, 1)
    return min(alpha / k, 1.0) ** 2


def _surety(q: float, swaps: int) -> float:
    """Minus the logarithm of the chance with which each one of the swaps may be missed."""
    q = validation.real("q", q, lambda value: 0 < value < 1, "between 0 and 1")
    swaps = validation.integer("swaps", swaps, 1)
    misses_one = -math.expm1(math.log1p(-q) / swaps)
    return -math.log(misses_one)
