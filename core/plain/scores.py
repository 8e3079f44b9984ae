"""For silhouettes."""

import numpy as np

from ..arrays import Floats


def _add_by_cluster(distances: Floats, labels: np.ndarray, weights: Floats, sums: Floats) -> None:
    for j, own in enumerate(sums):
        own[:] = np.einsum("i,ij->j", weights[labels == j], distances[labels == j])
