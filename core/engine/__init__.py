"""The operations that algorithms are made of, and all that makes them fast. Start reading at `interface.py`."""

from .engine import Engine
from .solution import Labelled, Solution

__all__ = ["Engine", "Labelled", "Solution"]
