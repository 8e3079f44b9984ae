"""Numbers as the results show them."""

import math

import numpy as np

from ..analysis.preparation import dates
from ..analysis.study import Study

UNKNOWN = "–"
FIRST_YEAR = 1800  # values from here to the next are taken for years, which have no comma for thousands
LAST_YEAR = 2100


def alike(values: np.ndarray) -> list[str]:
    """Write numbers with the same decimals: enough for three digits of the largest, and for two of their range."""
    known = values[np.isfinite(values)]
    largest = float(np.abs(known).max(initial=0))
    if not largest:
        return ["0" if value == 0 else UNKNOWN for value in values]

    magnitude = math.floor(math.log10(largest))
    decimals = 2 - magnitude
    span = float(np.ptp(known))
    if span > 1e-9 * largest:  # a smaller one is only rounding
        decimals = max(decimals, 1 - math.floor(math.log10(span)))

    if -5 < magnitude < 12:
        are_years = known.min() >= FIRST_YEAR and largest <= LAST_YEAR
        grouping = "" if are_years else ","
        spec = f"z{grouping}.{max(decimals, 0)}f"
    else:
        spec = f"z.{decimals + magnitude}e"
    return [_format(value, spec) for value in values]


def score(value: float) -> str:
    """Write a score between −1 and 1."""
    return _format(value, "z.2f")


def _format(value: float, spec: str) -> str:
    return format(value, spec).replace("-", "−") if math.isfinite(value) else UNKNOWN


def share(part: float) -> str:
    """Write a share as a whole percentage, which is never rounded to nothing or to all."""
    if 0 < part < 0.005:
        return "<1%"
    if 0.995 <= part < 1 - 1e-12:
        return ">99%"
    return f"{part:.0%}" if part >= 0 else UNKNOWN


def column_values(study: Study, i: int, values: np.ndarray) -> list[str]:
    """Write values of coordinate i in its own units: numbers alike, dates as dates, and a category as a share."""
    kind = study.preparation.kinds[i]
    if kind == "date":
        return [dates.written(value) for value in values]
    if kind == "category":
        return [share(value) for value in values]
    return alike(values)
