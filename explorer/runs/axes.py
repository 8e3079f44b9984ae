"""Choosing the plane in which points of more than two dimensions are shown."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.evaluation.scores import principal_axes

KEPT_AXES = 64  # principal axes, among which a plane is looked for
ASSUMED_NOISE = 0.2  # in every direction, as a share of the mean spread within clusters


def widest_axes(points: Floats) -> Floats:
    """Return the first two principal axes, shape (d, 2)."""
    return _oriented(principal_axes(_normalised(points), KEPT_AXES)[:, :2])


def separating_axes(points: Floats, labels: Ints) -> Floats:
    """Return two perpendicular axes, shape (d, 2), that span the plane of Fisher's first two discriminants."""
    centred = _normalised(points)
    basis = principal_axes(centred, KEPT_AXES)
    turned = centred @ basis
    sums = np.column_stack([np.bincount(labels, column) for column in turned.T])
    means = sums[labels] / np.bincount(labels)[labels, None]  # of each point's cluster

    within = (turned - means).T @ (turned - means)
    spreads, directions = np.linalg.eigh(within)
    spreads = spreads.clip(0)
    # Without the noise, a direction in which the points hardly vary would win.
    whitening = directions / np.sqrt(spreads + ASSUMED_NOISE * spreads.mean() + 1e-9)

    # Two clusters decide only one axis. A trace of the whole spread then decides the other.
    between = means.T @ means + 1e-6 * turned.T @ turned
    ascending = np.linalg.eigh(whitening.T @ between @ whitening).eigenvectors
    best_two = ascending[:, ::-1][:, :2]
    return _oriented(np.linalg.qr(basis @ whitening @ best_two).Q)


def _normalised(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    return centred / (np.abs(centred).max() or 1)


def _oriented(axes: Floats) -> Floats:
    """Turn each axis so that its largest part is positive. Libraries differ in the sign that they give."""
    largest = axes[np.abs(axes).argmax(axis=0), [0, 1]]
    return axes * np.sign(largest)
