"""A column as its distinct values and their counts, so that weights and repeated rows come to the same."""

from typing import NamedTuple, Self

import numpy as np

from ....core.arrays import Floats


class Tally(NamedTuple):
    """The distinct values of a column, and how many rows have each."""

    values: Floats  # rising
    counts: Floats

    @classmethod
    def of(cls, column: Floats, counts: Floats | None) -> Self:
        """Tally a column, in which each row counts once, or as often as `counts` says.

        Gaps, and rows that count for nothing, are left out. A column with no other cell is taken as one 0.
        """
        known = np.isfinite(column)
        if counts is not None:
            known &= counts > 0
        if not known.any():
            return cls(np.zeros(1), np.ones(1))
        if counts is None:
            values, repeats = np.unique(column[known], return_counts=True)
            return cls(values, repeats.astype(float))
        values, places = np.unique(column[known], return_inverse=True)
        return cls(values, np.bincount(places, counts[known]).astype(float))

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @property
    def mean(self) -> float:
        return float(self.values @ (self.counts / self.total))

    @property
    def deviation(self) -> float:
        """The standard deviation."""
        return float(np.sqrt((self.values - self.mean) ** 2 @ (self.counts / self.total)))

    @property
    def skewness(self) -> float:
        if self.values[0] == self.values[-1]:
            return 0.0
        scores = (self.values - self.mean) / self.deviation
        return float((scores * scores * scores) @ (self.counts / self.total))

    def at_ranks(self, *ranks: float) -> list[float]:
        """Return the values that have so many rows below them."""
        places = np.searchsorted(np.cumsum(self.counts), ranks, side="right")
        return self.values[places.clip(max=len(self.values) - 1)].tolist()

    def quantiles(self, *shares: float) -> list[float]:
        """Return the values that have these shares of the rows below them."""
        return self.at_ranks(*(share * self.total for share in shares))

    def having(self, values: Floats) -> Self:
        """Return the same rows with other values, which keep their order."""
        return self._replace(values=values)

    def mirrored(self) -> Self:
        """Return the tally of the negated values."""
        return type(self)(-self.values[::-1], self.counts[::-1])

    def between(self, low: float, high: float) -> Self:
        """Keep the values from `low` to `high`, both included."""
        kept = (self.values >= low) & (self.values <= high)
        return type(self)(self.values[kept], self.counts[kept])
