"""Writing numbers for people."""

import math
from typing import NamedTuple

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Unit(NamedTuple):
    """A power of ten that all the errors of a run are written in, so that they can be compared at a glance."""

    exponent: int

    @classmethod
    def fitting(cls, typical: float) -> "Unit":
        return cls(0 if typical == 0 or 0.01 <= typical < 1e6 else math.floor(math.log10(typical)) - 1)

    @property
    def suffix(self) -> str:
        return f"×10{str(self.exponent).translate(_RAISED)}" if self.exponent else ""

    def bare(self, value: float, digits: int = 5) -> str:
        scaled = value / 10.0**self.exponent
        return f"{scaled:,.{max(digits - 1 - math.floor(math.log10(abs(scaled))), 0) if scaled else 0}f}"

    def full(self, value: float, digits: int = 4) -> str:
        return self.bare(value, digits) + self.suffix * bool(value)

    def pair(self, a: float, b: float) -> tuple[str, str]:
        """Both, with enough digits to tell them apart."""
        digits = next((digits for digits in range(4, 14) if self.bare(a, digits) != self.bare(b, digits)), 4)
        return self.full(a, digits), self.full(b, digits)


def plain(value: float) -> str:
    """To three digits."""
    rounded = float(f"{value:.3g}")
    size, prefix = next((unit for unit in [(1e9, " bn"), (1e6, " M")] if abs(rounded) >= unit[0]), (1, ""))
    return f"{rounded / size:,g}{prefix}".replace("-", "−")


def percent(share: float) -> str:
    return f"{plain(100 * share)}%" if abs(share) >= 1e-5 or not share else f"{share:.0e}".replace("e-0", "e-")


def count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}{'e' * noun.endswith('s')}s"


def singular(noun: str) -> str:
    return f"{noun[:-3]}y" if noun.endswith("ies") else noun.removesuffix("s")


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):,g} {unit}"


def about(seconds: float) -> str:
    """A guess of a time, no more exact than it deserves."""
    size, unit = (3600, "hour") if seconds > 5400 else (60, "minute") if seconds > 55 else (1, "second")
    return f"about {count(max(float(f'{seconds / size:.1g}'), 1), unit)}"
