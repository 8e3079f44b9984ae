"""Writing numbers for people."""

import math
from typing import NamedTuple

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_USUAL_DIGITS = 4
_MOST_DIGITS = 13
_MINUTE = 60
_HOUR = 3600


class Unit(NamedTuple):
    """A power of ten that all the errors of a run are written in, so that they can be compared at a glance."""

    exponent: int

    @classmethod
    def fitting(cls, typical: float) -> "Unit":
        """Return the unit in which this value has two digits before the point, or 1 if it is easy to read as it is."""
        if typical == 0 or 0.01 <= typical < 1e6:
            return cls(0)
        return cls(math.floor(math.log10(typical)) - 1)

    @property
    def suffix(self) -> str:
        """The unit as it is written after a number, such as “×10⁸”."""
        if not self.exponent:
            return ""
        return "×10" + str(self.exponent).translate(_SUPERSCRIPTS)

    def bare(self, value: float, digits: int = 5) -> str:
        """Write a value in this unit, to so many significant digits and without the suffix."""
        scaled = value / 10.0**self.exponent
        decimals = 0
        if scaled:
            magnitude = math.floor(math.log10(abs(scaled)))
            decimals = max(digits - 1 - magnitude, 0)
        return f"{scaled:,.{decimals}f}".replace("-", "−")

    def full(self, value: float, digits: int = _USUAL_DIGITS) -> str:
        """Write a value in this unit, with the suffix unless it is zero."""
        number = self.bare(value, digits)
        return number + self.suffix if value else number

    def pair(self, a: float, b: float) -> tuple[str, str]:
        """Write two values with enough digits to tell them apart."""
        for digits in range(_USUAL_DIGITS, _MOST_DIGITS + 1):
            if self.bare(a, digits) != self.bare(b, digits):
                return self.full(a, digits), self.full(b, digits)
        return self.full(a), self.full(b)


def plain(value: float) -> str:
    """Write a number to three significant digits, such as “1,230” or “4.56 M”."""
    rounded = _rounded(value, 3)
    if abs(rounded) >= 1e9:
        text = f"{rounded / 1e9:,g} bn"
    elif abs(rounded) >= 1e6:
        text = f"{rounded / 1e6:,g} M"
    else:
        text = f"{rounded:,g}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Write a share as a percentage, or a tiny one as in “3e-7”."""
    if share == 0 or abs(share) >= 1e-5:
        return f"{plain(100 * share)}%"
    return f"{share:.0e}".replace("e-0", "e-")


def count(number: float, noun: str) -> str:
    """Write a whole number with its noun, such as “1 try” or “2,000 tries”."""
    return f"{number:,.0f} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    if noun.endswith("y"):
        return noun[:-1] + "ies"
    if noun.endswith(("s", "ch")):
        return noun + "es"
    return noun + "s"


def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun.removesuffix("es" if noun.endswith("ches") else "s")


def duration(seconds: float) -> str:
    """Write a measured time to three significant digits, in s, ms or µs."""
    if seconds >= 1:
        return f"{_rounded(seconds, 3):,g} s"
    if seconds >= 1e-3:
        return f"{_rounded(seconds * 1e3, 3):,g} ms"
    return f"{_rounded(seconds * 1e6, 3):,g} µs"


def about(seconds: float) -> str:
    """Write a guess of a time, no more exactly than it deserves, such as “about 3 minutes”."""
    if seconds > 1.5 * _HOUR:
        amount = seconds / _HOUR
        unit = "hour"
    elif seconds > 55:
        amount = seconds / _MINUTE
        unit = "minute"
    else:
        amount = seconds
        unit = "second"
    amount = max(_rounded(amount, 1), 1)
    return f"about {count(amount, unit)}"


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
