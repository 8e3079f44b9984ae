"""One pass of a mixture over the rows: `interface.MixturePass`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import Gaussians
from ..gaussians import batches, factored, log_joint, normalised


class PlainMixturePass:
    """The rows as they were given. It has no use for their order in the tree, and runs on one thread."""

    def __init__(self, points: Floats, weights: Floats, order: Ints) -> None:
        self._points = points
        self._weights = weights

    def moments(self, gaussians: Gaussians, threads: int | None) -> tuple[float, Floats]:
        k, d = gaussians.means.shape
        moments = np.zeros((k, d + 1, d + 1))
        log_likelihood = 0.0
        for rows in batches(len(self._points), k, d):
            points = self._points[rows]
            log_densities, responsibilities = normalised(log_joint(points, gaussians))
            log_likelihood += float(self._weights[rows] @ log_densities)
            terms = np.ones((k, d + 1, len(points)))
            terms[:, 1:] = points.T - gaussians.means[:, :, None]
            masses = responsibilities * self._weights[rows]
            moments += (terms * masses[:, None]) @ terms.transpose(0, 2, 1)
        wanted = np.eye(d + 1, dtype=bool) if gaussians.is_diagonal else np.tri(d + 1, dtype=bool)
        wanted[:, 0] = True
        return log_likelihood, moments * wanted

    def factored(self, means: Floats, covariances: Floats, mixing: Floats, is_diagonal: bool) -> Gaussians:
        return factored(means, covariances, mixing, is_diagonal)

    def likeliest(self, gaussians: Gaussians) -> Ints:
        k, d = gaussians.means.shape
        labels = [log_joint(self._points[rows], gaussians).argmax(axis=0) for rows in batches(len(self._points), k, d)]
        return np.concatenate(labels).astype(np.int32)
