"""Dates as numbers of days, and back."""

from datetime import UTC, datetime, timedelta

import numpy as np

from ....core.arrays import Floats

ISO = "ISO 8601"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ORDERS = ("%d {0} %m {0} %Y", "%m {0} %d {0} %Y", "%Y {0} %m {0} %d", "%d {0} %m {0} %y", "%m {0} %d {0} %y")
_DAYS = [order.replace(" ", "").format(sign) for order in _ORDERS for sign in "/-."]
_DAYS += ["%Y-%m", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y"]
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
FORMATS = [ISO, *(day + time for day in _DAYS for time in _TIMES)]


def format_of(texts: list[str]) -> str | None:
    """The format that reads nearly all of these distinct texts, or None if they are no dates.

    Raises:
        ValueError: If day and month could be either way round.
    """
    some = texts[:: 1 + len(texts) // 500]
    likely = [form for form in FORMATS if np.isfinite(days(some[:5], form)).any()]
    readings = {form: days(some, form) for form in likely}
    shares = {form: np.isfinite(found).mean() for form, found in readings.items()}
    top = max(shares.values(), default=0)
    if top < 0.9:
        return None
    best, *others = (form for form in likely if shares[form] == top)
    for other in others:
        differs = np.abs(readings[best] - readings[other]) > 0
        if differs.any():
            example = some[int(differs.argmax())]
            raise ValueError(f"in “{example}”, day and month could be either way round; write dates as 2024-12-31")
    return best


def days(texts: list[str], form: str) -> Floats:
    """Since the start of 1970, or NaN for a text that is no date."""
    return np.array([_days(text.strip(), form) for text in texts], float)


def _days(text: str, form: str) -> float:
    try:
        moment = datetime.fromisoformat(text) if form == ISO else datetime.strptime(text, form)
    except ValueError:
        return np.nan
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(days=1)


def written(day: float) -> str:
    """As 2024-12-31."""
    return str(np.datetime64(int(np.floor(day)), "D")) if np.isfinite(day) else "–"
