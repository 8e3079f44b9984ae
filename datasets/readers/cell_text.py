"""The text of a cell whose value has a type, as in a sheet or in JSON."""

import datetime
from typing import Any


def as_written(value: Any) -> str:
    """Write a value as a spreadsheet would show it, without a display format."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        return _duration(value)
    if isinstance(value, bool):
        return str(value).upper()
    return str(value)


def unmistakable(value: Any) -> str:
    """Write a value for parsing. The number 3.125 gets a fourth decimal, so that it cannot be taken for 3,125."""
    if not isinstance(value, float):
        return as_written(value)
    text = repr(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


def _duration(value: datetime.timedelta) -> str:
    """Write a length of time as 1:02:03.5."""
    all_minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
    hours, minutes = divmod(all_minutes, 60)
    sign = "-" if value.days < 0 else ""
    padding = "0" if seconds < 10 else ""
    return f"{sign}{hours:.0f}:{minutes:02.0f}:{padding}{seconds:g}"
