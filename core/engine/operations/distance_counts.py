"""Assignments that count their distances. `interface.TextbookKMeans` describes `assign` and `update`."""

from typing import Any

from ...arrays import Floats
from ..backend import BACKEND
from ..interface import PointStore

assign = BACKEND.textbook.assign
update = BACKEND.textbook.update


def walked(tree: PointStore[Any], was: Floats, sites: Floats) -> int:
    """Count the distances that the tree walk takes when the sites move from `was` to `sites`, both of shape (k, d).

    Raises:
        NotImplementedError: On the NumPy back end, which has no tree.
    """
    return tree.count_walk(was, sites)
