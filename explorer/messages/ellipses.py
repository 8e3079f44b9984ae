"""How a Gaussian mixture is drawn: an ellipse for each component, and dots that blend the components' colours."""

import numpy as np

from ...core.arrays import Floats
from ...core.engine.gaussians import Mixture, batches
from ..runs.projection import Projection

LEGEND = "Ellipses reach 2 deviations; a dot mixes its components' colours"
LEAST_SHARE = 0.03  # of a dot, below which a component's colour could not be seen in it

Blend = tuple[np.ndarray, np.ndarray, np.ndarray]  # as `Drawing.blend`


def on_stage(mixture: Mixture, view: Projection) -> np.ndarray:
    """Return xx, xy and yy of each component's covariance on the stage, one component after the other."""
    covariances = view.spreads(mixture.covariances)
    return covariances[:, [0, 0, 1], [0, 1, 1]].astype(np.float32).ravel()


def blend(mixture: Mixture, points: Floats) -> Blend:
    """List the shares that components have in points, but for each point's likeliest, whose colour it has already."""
    parts = []
    for rows in batches(len(points), *mixture.means.shape):
        shares = mixture.responsibilities(points[rows])
        shares[np.arange(len(shares)), shares.argmax(axis=1)] = 0
        dots, components = np.nonzero(shares >= LEAST_SHARE)
        parts.append((rows.start + dots, components, np.rint(255 * shares[dots, components])))
    dots, components, shares = (np.concatenate(part) for part in zip(*parts))
    return dots.astype(np.uint16), components.astype(np.uint16), shares.astype(np.uint8)
