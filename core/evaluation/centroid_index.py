"""The centroid index (Fränti, Rezaei and Zhao, 2014)."""

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine.operations.full_search import votes


def centroid_index(a: ArrayLike, b: ArrayLike) -> int:
    """How many clusters two sets of centroids disagree on; 0 means the same structure."""
    first = validation.centroids("a", a)
    return orphans(first, validation.centroids("b", b, first.shape[1]))


def orphans(a: Floats, b: Floats) -> int:
    """The centroids that are nobody's nearest in the other set, on the side that has more of them."""
    return max(len(b) - int(np.count_nonzero(votes(a, b))), len(a) - int(np.count_nonzero(votes(b, a))))
