"""The experiments of the Theory view, as functions that return tables; see docs/theory.md."""

from .theory.calculator import calculator
from .theory.cost import cost
from .theory.failure import failure
from .theory.good_swap import good_swap
from .theory.iterations import iterations
from .theory.neighbourhood import neighbourhood
from .theory.plateaus import plateaus
from .theory.scaling import scaling
from .theory.starts import starts

__all__ = ["calculator", "cost", "failure", "good_swap", "iterations", "neighbourhood", "plateaus", "scaling", "starts"]
