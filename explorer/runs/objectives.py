"""The quantities that algorithms try to improve, as the explorer writes and charts them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ... import core
from .notation import Unit
from .source import Reference, Source

REFERENCE_WORK = 2 * 10**6  # points × clusters × dimensions², up to which a mixture is fitted from the truth
REFERENCE_ITERATIONS = 100


class Quantity(NamedTuple):
    """What `Step.objective` is for some algorithms.

    Attributes:
        name: As `Step.objective` has it.
        higher_is_better: Likewise.
        is_logarithm: Whether two values are compared by their difference, and not by their ratio.
        reference: Returns a value to measure runs against, given the data, k and the runs' options, or None.
    """

    name: str
    higher_is_better: bool
    is_logarithm: bool
    reference: Callable[[Source, int, dict[str, Any]], Reference | None]

    @property
    def superlative(self) -> str:
        """What the best value is called."""
        return "highest" if self.higher_is_better else "lowest"

    def best(self, values: list[float]) -> float:
        """Return the best of these values, or 0 if there are none."""
        choose = max if self.higher_is_better else min
        return choose(values, default=0.0)

    def unit(self, typical: float) -> Unit:
        """Return the unit in which to write values like this one."""
        return Unit(0) if self.is_logarithm else Unit.fitting(typical)

    def gap(self, value: float, reference: float) -> str:
        """Write how far a value lies above a reference, such as “+1.25%” or “−0.012”."""
        if self.is_logarithm:
            return f"{value - reference:+z.3f}".replace("-", "−")
        divisor = reference or value or 1
        return f"{value / divisor - 1:+z.2%}"


def _em_from_the_truth(source: Source, k: int, options: dict[str, Any]) -> Reference | None:
    if "covariance" not in options:  # then the run has rules of its own, under which it may reach less
        return None
    truth = source.data.centroids
    if truth is None or source.stand_in or len(truth) != k or source.n * k * source.d**2 > REFERENCE_WORK:
        return None
    rules = {name: options[name] for name in ("covariance", "pooling")}
    key = tuple(rules.items())
    if key not in source.likelihoods_from_truth:
        run = core.em(source.engine, k, init=truth, max_iterations=REFERENCE_ITERATIONS, threads=1, **rules)
        source.likelihoods_from_truth[key] = run.finish().objective.value
    return Reference("EM from the truth", source.likelihoods_from_truth[key])


MSE = Quantity("MSE", higher_is_better=False, is_logarithm=False, reference=lambda source, k, _: source.reference(k))
LOG_LIKELIHOOD = Quantity("log-likelihood", higher_is_better=True, is_logarithm=True, reference=_em_from_the_truth)
