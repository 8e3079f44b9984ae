"""Dates as numbers of days, and back."""

from datetime import UTC, datetime, timedelta
from itertools import product

import numpy as np

from ....core.arrays import Floats

ISO = "ISO 8601"
SAMPLE = 500  # texts from which the format is found, at most
FIRST_TEXTS = 5  # of those, of which a format must read one to be tried on all
READ_SHARE = 0.9  # of the sample, that a format must read

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ORDERS = ("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y")  # each with any of these signs
_SIGNS = "/-."
_OTHER_DAYS = ("%Y-%m", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAYS = [*(order.replace("/", sign) for order, sign in product(_ORDERS, _SIGNS)), *_OTHER_DAYS]
FORMATS = [ISO, *(day + time for day, time in product(_DAYS, _TIMES))]


def format_of(texts: list[str]) -> str | None:
    """Find the format that reads nearly all of these distinct texts, or None if they are no dates.

    Raises:
        ValueError: If day and month could be either way round.
    """
    sample = texts[:: 1 + len(texts) // SAMPLE]
    likely = [form for form in FORMATS if np.isfinite(days(sample[:FIRST_TEXTS], form)).any()]
    readings = {form: days(sample, form) for form in likely}
    shares = {form: np.isfinite(reading).mean() for form, reading in readings.items()}
    top = max(shares.values(), default=0)
    if top < READ_SHARE:
        return None
    best, *others = (form for form in likely if shares[form] == top)
    for other in others:
        differs = np.abs(readings[best] - readings[other]) > 0  # which is false where either is NaN
        if differs.any():
            example = sample[int(differs.argmax())]
            raise ValueError(f"in “{example}”, day and month could be either way round; write dates as 2024-12-31")
    return best


def days(texts: list[str], form: str) -> Floats:
    """Read dates as days since the start of 1970. A text that is no date in this format becomes NaN."""
    return np.array([_days(text.strip(), form) for text in texts], float)


def _days(text: str, form: str) -> float:
    try:
        moment = datetime.fromisoformat(text) if form == ISO else datetime.strptime(text, form)
    except ValueError:
        return np.nan
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return (moment - _EPOCH) / timedelta(days=1)


def written(day: float) -> str:
    """Write a number of days since the start of 1970 as a date, such as 2024-12-31."""
    if not np.isfinite(day):
        return "–"
    return str(np.datetime64(int(np.floor(day)), "D"))
