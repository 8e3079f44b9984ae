"""Compare and Theory. The public names are the experiments, as functions that return tables; see docs/theory.md."""

from . import theory
from .jobs import blocking

calculator = blocking(theory.calculator.calculator)
cost = blocking(theory.cost.cost)
failure = blocking(theory.failure.failure)
good_swap = blocking(theory.good_swap.good_swap)
iterations = blocking(theory.iterations.iterations)
neighbourhood = blocking(theory.neighbourhood.neighbourhood)
plateaus = blocking(theory.plateaus.plateaus)
scaling = blocking(theory.scaling.scaling)
starts = blocking(theory.starts.starts)

__all__ = ["calculator", "cost", "failure", "good_swap", "iterations", "neighbourhood", "plateaus", "scaling", "starts"]
