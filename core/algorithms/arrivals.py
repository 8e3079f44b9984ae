"""The order in which the points of a stream arrive."""

from typing import Any

import numpy as np

from ..engine.operations.draws import branch, uniforms
from ..run.protocol import Task

ORDERS = ("given", "shuffled", "sorted")
BATCHES = 40  # in which a stream is shown


def arrival_order(task: Task, order: Any) -> np.ndarray:
    """Check the option `order`, and return the rows that have weight in that order."""
    if not isinstance(order, str) or order not in ORDERS:
        raise ValueError(f"order must be 'given', 'shuffled' or 'sorted', not {order!r}")
    rows = np.flatnonzero(task.engine.given_weights)
    if order == "shuffled":
        return rows[np.argsort(uniforms(branch(task.seed, -1), len(rows)), kind="stable")]
    if order == "sorted":
        return rows[np.argsort(task.engine.given_points[rows, 0], kind="stable")]
    return rows
