"""Labels, and trials that nobody watches."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..lloyd.skip_trials import IMPROVEMENT


def tree_labels(solution: Any) -> Ints:
    labels = solution.partition.labels
    if solution.released is None:
        return labels.copy()
    return np.where(labels == solution.released, solution.assigned().partition.labels, labels)


def rejections(kept: Any, indices: Ints, positions: Floats, iterations: int, bar: float | None = None) -> Floats:
    errors = []
    limit = (kept.error if bar is None else bar) * (1 - IMPROVEMENT / 2)
    for index, position in zip(indices, positions):
        new = kept.moved(index, position).assigned()
        for _ in range(iterations):
            if not (new := new.updated().assigned()).partition.changed:
                break
        if new.error < limit:
            break
        errors.append(new.error)
    return np.array(errors)
