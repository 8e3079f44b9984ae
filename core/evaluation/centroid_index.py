"""The centroid index (Fränti, Rezaei and Zhao, 2014)."""

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine.operations.full_search import votes


def centroid_index(a: ArrayLike, b: ArrayLike) -> int:
    """Count the clusters on which two sets of centroids disagree.

    Each centroid is mapped to its nearest in the other set, and one that nothing maps to is an orphan.

    Args:
        a: Centroids, shape (k, d).
        b: Other centroids, such as the true ones, shape (m, d).

    Returns:
        The number of orphans in the set that has more of them. At 0, the two have the same structure.

    Raises:
        ValueError: If either is not rows of finite numbers, or the two have different dimensions.
    """
    first = validation.centroids("a", a)
    second = validation.centroids("b", b, first.shape[1])
    return count_orphans(first, second)


def count_orphans(a: Floats, b: Floats) -> int:
    """Compute the centroid index of two arrays that have been checked."""
    orphans_in_b = len(b) - int(np.count_nonzero(votes(a, b)))
    orphans_in_a = len(a) - int(np.count_nonzero(votes(b, a)))
    return max(orphans_in_b, orphans_in_a)
