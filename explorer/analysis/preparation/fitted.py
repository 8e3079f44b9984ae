"""A preparation that has been fitted to a table. Clustering and assigning apply the same one."""

from typing import Literal, Self

import msgspec
import numpy as np

from ....core.arrays import Floats
from . import gaps
from .features import Feature, owners_of
from .scales import Scale


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that was done to a table, or could be, in words for its user."""

    text: str
    option: str = ""  # the one of `Options` that changes it, if any
    is_on: bool = False
    rows: str = ""  # names the rows that it is about; a model leaves this out

    @property
    def sentences(self) -> str:
        """The text, and then the rows that it is about."""
        return f"{self.text} {self.rows}".strip()


class Preparation(msgspec.Struct, frozen=True):
    """What turns the rows of a table into points. Printed, it tells each of its decisions in a sentence."""

    features: list[Feature]
    scales: list[Scale]  # one for each coordinate
    distance: Literal["euclidean", "cosine"] = "euclidean"
    donors: list[list[float]] = []  # scaled rows to fill gaps from; without any, a row with a gap gets no cluster
    decisions: list[Decision] = []

    @classmethod
    def linear(cls, names: list[str], centre: Floats | list[float], spread: Floats | list[float]) -> Self:
        """Make a preparation that only turns a row into (row − centre) / spread."""
        scales = [Scale(centre=float(middle), spread=float(width)) for middle, width in zip(centre, spread)]
        return cls([Feature(name) for name in names], scales)

    @property
    def titles(self) -> list[str]:
        """The names of the coordinates."""
        return [title for feature in self.features for title in feature.titles]

    @property
    def owners(self) -> list[Feature]:
        """The feature of each coordinate."""
        return owners_of(self.features)

    @property
    def kinds(self) -> list[str]:
        """The kind of each coordinate's feature: "number", "date" or "category"."""
        return [feature.kind for feature in self.owners]

    @property
    def categories(self) -> tuple[range, ...]:
        """The coordinates of each feature that has several."""
        spans = []
        first = 0
        for feature in self.features:
            width = len(feature.titles)
            if width > 1:
                spans.append(range(first, first + width))
            first += width
        return tuple(spans)

    @property
    def is_linear(self) -> bool:
        """Whether the mean of some points stands for the mean of their rows."""
        bends = any(scale.tail or scale.has_caps for scale in self.scales)
        return self.distance == "euclidean" and not bends and not self.donors

    @property
    def changes_nothing(self) -> bool:
        """Whether the points are the rows as they are."""
        return self.distance == "euclidean" and not self.donors and all(scale == Scale() for scale in self.scales)

    def scaled(self, values: Floats, capped: bool = True) -> Floats:
        """Apply each coordinate's scale to rows in the table's own units, shape (n, d). Gaps stay NaN."""
        points = values.copy()
        for column, scale in zip(points.T, self.scales):
            if scale != Scale():
                column[:] = scale.scaled(scale.capped(column) if capped else column)
        return points

    def completed(self, points: Floats) -> Floats:
        """Fill the gaps of scaled rows, and give them length 1 for cosine distance. Changes `points`."""
        if self.donors:
            gaps.fill(points, np.array(self.donors))
        if self.distance == "cosine":
            lengths = np.linalg.norm(points, axis=1, keepdims=True)
            points /= np.where(lengths > 0, lengths, 1)
        return points

    def points(self, values: Floats, capped: bool = True) -> Floats:
        """Turn rows in the table's own units into points, shape (n, d). Unless `capped`, extreme values stay."""
        return self.completed(self.scaled(values, capped))

    def in_own_units(self, points: Floats) -> Floats:
        """Undo the scales of points, shape (..., d)."""
        return np.stack([scale.unscaled(points[..., i]) for i, scale in enumerate(self.scales)], axis=-1)

    def extremes(self, values: Floats) -> np.ndarray:
        """Find the cells that are beyond their caps, among rows in the table's own units, shape (n, d)."""
        is_extreme = np.zeros(values.shape, bool)
        for i, scale in enumerate(self.scales):
            if scale.has_caps:
                is_extreme[:, i] = np.abs(scale.capped(values[:, i]) - values[:, i]) > 0  # false for a gap
        return is_extreme

    def __str__(self) -> str:
        return "\n".join(decision.sentences for decision in self.decisions)

    __repr__ = __str__
