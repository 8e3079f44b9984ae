"""For silhouettes."""

import numpy as np

from ...arrays import Floats


def _add_by_cluster(distances: Floats, labels: np.ndarray, sums: Floats) -> None:
    for j, own in enumerate(sums):
        own[:] = distances[labels == j].sum(axis=0)
