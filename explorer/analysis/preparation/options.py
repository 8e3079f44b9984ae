"""How a user overrules the preparation."""

from dataclasses import dataclass, replace
from typing import Self

from ....core import validation

DISTANCES = ("euclidean", "cosine")


@dataclass(frozen=True)
class Options:
    """The options of `explorer.prepare`. One that is None is decided from the table."""

    standardise: bool | None = None  # True for plain z-scores, False for the values as they are
    logarithm: bool | None = None  # by default only if the columns are found to need scaling
    cap: bool | None = None  # by default unless `standardise` is False
    damp: bool = True  # whether columns of noise count for less, where the table decides the scaling
    fill: bool = True  # or else a row with a gap is skipped
    distance: str = "euclidean"

    def __post_init__(self) -> None:
        for name in "standardise", "logarithm", "cap":
            if getattr(self, name) is not None:
                validation.flag(name, getattr(self, name))
        validation.flag("damp", self.damp)
        validation.flag("fill", self.fill)
        if self.distance not in DISTANCES:
            raise ValueError(f"distance must be 'euclidean' or 'cosine', not {self.distance!r}")

    @property
    def is_automatic(self) -> bool:
        """Whether the scaling is left to the table."""
        return self.standardise is None and self.distance == "euclidean"

    @property
    def caps(self) -> bool:
        """Whether extreme values are capped, and codes for gaps are found."""
        if self.cap is not None:
            return self.cap
        return self.is_automatic or bool(self.standardise)

    def switched(self, name: str, on: bool) -> Self:
        """Return these options with one decision made by the user."""
        if name == "distance":
            return replace(self, distance="cosine" if on else "euclidean")
        return replace(self, **{name: on})

    def changed(self) -> dict[str, object]:
        """Return the options that differ from the defaults, by name."""
        usual = vars(Options())
        return {name: value for name, value in vars(self).items() if value != usual[name]}


OPTION_NAMES = tuple(vars(Options()))
