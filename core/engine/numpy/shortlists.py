"""Every distance is measured exactly, so no products are needed."""

from typing import Any

import numpy as np

from ...arrays import Floats


def pack(points: Any, centroids: Floats, stale: Any, panel: Any) -> None:
    pass


def weights_of(points: Any) -> Floats:
    return points.weights if len(points.weights) else np.ones(len(points.values))
