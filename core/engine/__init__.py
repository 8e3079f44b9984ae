"""The operations that algorithms are made of, and all that makes them fast. See docs/architecture.md."""

from .engine import Engine
from .solution import Labelled, Solution

__all__ = ["Engine", "Labelled", "Solution"]
