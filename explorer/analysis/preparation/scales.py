"""What is done to one column of numbers: extreme values are capped, a long tail is evened out, and it is scaled."""

import msgspec
import numpy as np
from msgspec.structs import replace

from ....core.arrays import Floats
from .tally import Tally

SKEWED = 2.0  # the skewness from which a logarithm is taken
STILL_SKEWED = 1.5  # what must be left of it without the values that lie far off by themselves
HANDFUL = 7  # rows; no more than these are ever taken for a group of their own
EXTREME_SHARE = 0.02  # of the rows at each end, that can be extreme
LEAST_VALUES = 5  # distinct ones, that a column needs to have a tail
LOPSIDED = 1.5  # times as far from the median as the other, that the decile on a tail's side lies


class Scale(msgspec.Struct, frozen=True, omit_defaults=True):
    """How one coordinate is prepared.

    A value is held between `low` and `high`, is evened out, and then becomes (value − centre) / spread.
    To be evened out is to become log10(value + shift) if `tail` is 1, or −log10(shift − value) if it is −1.
    """

    low: float | None = None
    high: float | None = None
    tail: int = 0
    shift: float = 0.0
    centre: float = 0.0
    spread: float = 1.0

    @property
    def has_caps(self) -> bool:
        return self.low is not None or self.high is not None

    def capped(self, values: Floats) -> Floats:
        """Hold values between the caps."""
        return np.clip(values, self.low, self.high) if self.has_caps else values

    def evened(self, values: Floats) -> Floats:
        """Take the logarithm of values, if the scale has one."""
        if not self.tail:
            return values
        return self.tail * np.log10(np.maximum(self.tail * values + self.shift, 1e-300))

    def scaled(self, values: Floats) -> Floats:
        """Even out, centre and scale values. They are not capped."""
        return (self.evened(values) - self.centre) / self.spread

    def unscaled(self, coordinates: Floats) -> Floats:
        """Undo `scaled`."""
        values = coordinates * self.spread + self.centre
        if not self.tail:
            return values
        exponents = np.minimum(self.tail * values, 300)  # so as not to overflow
        return self.tail * (10**exponents - self.shift)


def bulk(tally: Tally, share: float = EXTREME_SHARE) -> tuple[float, float]:
    """Return the lowest and highest value, but for a handful at each end, or that share of the rows if it is more."""
    n = tally.total
    handful = min(n // 10, HANDFUL)
    few = max(handful, int(share * n))
    low, high = tally.at_ranks(few, n - 1 - few)
    return low, max(low, high)


def bulk_width(tally: Tally) -> float:
    """Measure from the lowest value to the highest, but for a handful at each end."""
    low, high = bulk(tally, share=0)
    return high - low


def with_logarithm(scale: Scale, tally: Tally) -> Scale:
    """Add a logarithm, if the column has a long tail at one end."""
    ordinary = _without_strays(tally)
    skewness = ordinary.skewness
    is_skewed = abs(skewness) > STILL_SKEWED and max(abs(skewness), abs(tally.skewness)) > SKEWED
    if len(ordinary.values) < LEAST_VALUES or not is_skewed:
        return scale
    if skewness < 0:
        ordinary = ordinary.mirrored()
    tenth, middle, ninth = ordinary.quantiles(0.1, 0.5, 0.9)
    if ninth - middle < LOPSIDED * (middle - tenth):  # the skew comes from a few far rows, and not from a tail
        return scale
    # Without a fair margin, the zeros of a column would lie far below all its other values.
    lowest = float(ordinary.values[0])
    [quartile] = Tally(ordinary.values[1:], ordinary.counts[1:]).quantiles(0.25)
    return replace(scale, tail=1 if skewness > 0 else -1, shift=quartile - 2 * lowest)


def _without_strays(tally: Tally) -> Tally:
    """Leave out the values that lie far off by themselves, at either end. Those are no tail."""
    upside_down = _without_high_strays(tally).mirrored()
    return _without_high_strays(upside_down).mirrored()


def _without_high_strays(tally: Tally) -> Tally:
    """Leave out any high values that lie past a gap which is wider than all the values before it."""
    low, _ = bulk(tally)
    [ninth] = tally.quantiles(0.9)
    before = tally.values[:-1]
    is_break = (np.diff(tally.values) > before - low) & (before >= ninth)
    is_break[: LEAST_VALUES - 1] = False
    if not is_break.any():
        return tally
    return tally.between(-np.inf, before[is_break.argmax()])


def with_caps(scale: Scale, tally: Tally) -> Scale:
    """Add caps, if a few values lie farther from the others than those are wide, and are no group."""
    evened = tally.having(scale.evened(tally.values))
    low, high = bulk(evened)
    width = high - low
    if not width:
        return scale
    floor = low - width
    ceiling = high + width
    for far in evened.between(-np.inf, floor), evened.between(ceiling, np.inf):
        if far.total > HANDFUL and len(far.values) >= 3:  # one value in many rows is a code
            first, middle, third = far.quantiles(0.25, 0.5, 0.75)
            spread = third - first
            clearance = min(abs(first - ceiling), abs(third - floor))
            if clearance > 2 * spread:  # so it is a group, which stays, and not the end of a tail
                floor = min(floor, middle - width - 4 * spread)
                ceiling = max(ceiling, middle + width + 4 * spread)
    return _capped_at(scale, tally, (evened.values >= floor) & (evened.values <= ceiling))


def with_wide_caps(scale: Scale, tally: Tally, width: float) -> Scale:
    """Add caps to a column that is to stay as it is, for a handful of values that lie twice `width` from the others."""
    low, high = bulk(tally, share=0)
    if not width:
        return scale
    return _capped_at(scale, tally, (tally.values >= low - 2 * width) & (tally.values <= high + 2 * width))


def _capped_at(scale: Scale, tally: Tally, is_ordinary: np.ndarray) -> Scale:
    """Add a cap at the last ordinary value, at each end where some of the tally's values lie beyond it."""
    ordinary = tally.values[is_ordinary]
    low = None if is_ordinary[0] else float(ordinary[0])
    high = None if is_ordinary[-1] else float(ordinary[-1])
    return replace(scale, low=low, high=high)


def with_unit_spread(scale: Scale, tally: Tally, limit_steps: bool) -> Scale:
    """Add the centre and spread that give mean 0 and standard deviation 1.

    With `limit_steps`, neighbouring values end at most 1 apart. Else a column of yes or no would cut every cluster in
    two, and a rare yes would make a cluster by itself.
    """
    evened = tally.having(scale.evened(scale.capped(tally.values)))
    steps = np.diff(evened.values)
    if not steps.any():
        return replace(scale, centre=float(evened.values[0]))
    spread = evened.deviation
    if limit_steps:
        spread = max(spread, float(steps[steps > 0].min()))
    return replace(scale, centre=evened.mean, spread=spread)
