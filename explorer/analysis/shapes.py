"""Whether a table's clusters are round or oval, and the solution that has that shape."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ... import core
from ...core.algorithms import tuned_em
from ...core.evaluation import scores
from ...core.evaluation.choose_k import least_share
from ...core.evaluation.ovals import SAMPLE_ROWS, Rules
from ...core.evaluation.stability import Refinement
from ...core.run.driver import Stepper, context_of, finished, mixture_of, solution_of
from ...core.run.protocol import Work
from .study import Study

SHAPES = ("auto", "round", "oval")
LEAST_GAIN = 0.1  # in log-likelihood for each held-out row and dimension
FEWEST_DIMENSIONS = 3  # that are counted for that. In a plane, clusters that are only a little uneven gain as much
PROMISING = 0.2  # of the least gain, which ovals must have before any swap, for swaps to be tried
LEAST_EVIDENCE = 3  # standard errors of that gain
SAME_CLUSTERS = 0.98  # the adjusted Rand index from which ovals say nothing that round clusters do not
MOST_WORK_UNASKED = 10**8  # rows of the sample × clusters × dimensions²
MOST_NUMBERS = 10**7  # in the covariances


def checked_shape(shape: object) -> str:
    """Return the option `shape`, or raise a ValueError."""
    if not isinstance(shape, str) or shape not in SHAPES:
        raise ValueError(f"shape must be 'auto', 'round' or 'oval', not {shape!r}")
    return shape


def solved(
    study: Study,
    k: int,
    seed: int,
    effort: str,
    shape: str,
    finish: Callable[[core.Run], Work[core.Step]] = finished,
) -> Work[core.Step]:
    """Find the answer for a k.

    Args:
        study: The data.
        k: The number of clusters.
        seed: For the solvers.
        effort: That of tuned swap.
        shape: One of `SHAPES`.
        finish: Takes a run to its end. A caller may show its progress there.

    Returns:
        The last step of tuned swap, or of `core.tuned_em` if the clusters are ovals.

    Raises:
        ValueError: If ovals are asked for, and would be too large.
    """
    numbers = k * study.d**2
    if shape == "oval" and numbers > MOST_NUMBERS:
        raise ValueError(f"{k:,} ovals in {study.d:,} dimensions are too many to fit; take fewer features")
    round_step = yield from finish(study.solver(k, seed, effort))
    is_worth_a_try = k > 1 and study.d > 1 and numbers * min(study.n, SAMPLE_ROWS) <= MOST_WORK_UNASKED
    if shape == "round" or (shape == "auto" and not is_worth_a_try):
        return round_step

    run = tuned_em.after(round_step, seed, study.data.centroids, threads=None)
    stepper = Stepper(run)
    while stepper.context.detail is None:
        stepper.advance()
        yield
    if shape == "auto" and stepper.context.detail.gain < PROMISING * _least_gain(study.d):
        return round_step
    oval_step = yield from finish(run)
    is_called_for = are_supported(stepper.context.detail, study.d) and _is_another_answer(oval_step, round_step)
    return oval_step if is_called_for or shape == "oval" else round_step


def are_supported(rules: Rules, d: int) -> bool:
    """Tell whether ovals fit the held-out rows plainly and much better than round clusters do."""
    return rules.gain >= max(_least_gain(d), LEAST_EVIDENCE * rules.error)


def _least_gain(d: int) -> float:
    return LEAST_GAIN * max(d, FEWEST_DIMENSIONS)


def _is_another_answer(oval_step: core.Step, round_step: core.Step) -> bool:
    """Tell whether the ovals part the rows in another way, and leave no more clusters tiny or empty."""
    k = len(round_step.centroids)
    pairs = k * solution_of(oval_step).labels().astype(np.int64) + solution_of(round_step).labels()
    in_common = np.bincount(pairs, minlength=k * k).reshape(k, k)
    least = least_share(k) * len(pairs)
    tiny_ovals, tiny_round = (np.count_nonzero(in_common.sum(axis=axis) < least) for axis in (1, 0))
    is_usable = in_common.any(axis=1).all() and tiny_ovals <= tiny_round
    return bool(is_usable) and scores.adjusted_rand(in_common) < SAME_CLUSTERS


def rules_of(step: core.Step) -> Rules | None:
    """Return the rules by which a step's ovals were fitted, if `core.tuned_em` chose them."""
    detail = context_of(step).detail
    return detail if isinstance(detail, Rules) else None


def refinement(step: core.Step) -> Refinement | None:
    """Return what gives the round clusters of a resample the shape that this step's have, unless they are round."""
    mixture = mixture_of(step)
    if mixture is None:
        return None
    if rules := rules_of(step):
        return partial(tuned_em.again, rules)

    def refine(round_step: core.Step, seed: int) -> Work[core.Step]:
        k = len(round_step.centroids)
        options = {"init": round_step.centroids, "covariance": mixture.kind, "swaps": tuned_em.SWAPS_AGAIN}
        return finished(core.random_swap_em(round_step.points, k, weights=round_step.weights, seed=seed, **options))

    return refine
