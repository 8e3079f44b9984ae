"""What a model remembers of its table, so as to tell how new rows differ."""

from typing import Self

import msgspec
import numpy as np

from .clusters import Clusters


class FitProfile(msgspec.Struct):
    """Figures of all the rows that a model was fitted on."""

    rows: int
    shares: list[float]  # of the rows, in each cluster
    means: list[float | None]  # of each coordinate, in the table's own units
    centres: list[float]  # and among the prepared points
    spreads: list[float]  # their standard deviations there

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        """Sum up a solution's rows."""
        study = clusters.study
        if study.totals:
            centres, spreads = study.totals.moments
        else:
            shares = clusters.weights / clusters.weights.max()
            centres = np.array([np.average(column, weights=shares) for column in study.data.points.T])
            squares = (np.average((x - centre) ** 2, weights=shares) for x, centre in zip(study.data.points.T, centres))
            spreads = np.sqrt(list(squares))
        rows = int(clusters.sizes.sum())
        means = [None if np.isnan(mean) else mean for mean in clusters.overall.tolist()]
        return cls(rows, (clusters.sizes / rows).tolist(), means, centres.tolist(), spreads.tolist())

    def is_sound(self, k: int, d: int) -> bool:
        """Tell whether one that was read from a file fits a model of k clusters in d dimensions."""
        fits = len(self.shares) == k and len(self.means) == len(self.centres) == len(self.spreads) == d
        numbers = [*self.shares, *self.centres, *self.spreads]
        return fits and self.rows > 0 and bool(np.isfinite(numbers).all()) and all(0 <= x <= 1 for x in self.shares)
