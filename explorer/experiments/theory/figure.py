"""What an experiment shows of its table: a sentence, and figures for the glyphs of `plots.js`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Floats
from ...messages.replies import Axis, Chart
from ...runs.notation import plain
from ..intervals import TINY

MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle")  # so that colour is never alone
THEORY = 6  # the colour of a prediction that belongs to no one series
PADDING = 0.05  # at each end of an axis, as a share of its values' range


class AxisScale(NamedTuple):
    """How an axis turns values into places, and how it labels them. On a logarithmic axis a place is an exponent."""

    log: bool = False
    write: Callable[[float], str] = plain
    holds: Sequence[float] = ()  # values to make room for
    names: dict[float, str] | None = None  # labels by place, instead of numbers
    floor: float = TINY  # on a logarithmic axis, lower values are drawn at this one

    def place(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, float)
        return np.log10(values.clip(self.floor)) if self.log else values

    def axis(self, places: Floats) -> Axis:
        """Return an axis with room for these places."""
        low, high = _extent(np.concatenate([places, self.place(self.holds)]))
        start = low - PADDING * (high - low)
        end = high + PADDING * (high - low)
        ticks = self._ticks(start, end)
        if self.log and low <= self.place(self.floor):
            clear_of_floor = low + (end - low) / 12  # a lower label would run into the floor's
            higher = {place: label for place, label in ticks.items() if place > clear_of_floor}
            ticks = {low: f"≤{self.write(self.floor)}"} | higher
        if self.names:
            ticks = self.names
        return {"start": start, "end": end, "ticks": list(ticks), "labels": list(ticks.values())}

    def _ticks(self, start: float, end: float) -> dict[float, str]:
        """Return the labels of round values, by their places."""
        if not self.log:
            values = _evenly_spaced(start, end)
        elif end - start > 0.8:
            values = _near_powers_of_ten(start, end)
        else:  # too short to hold several of those
            values = _evenly_spaced(10**start, 10**end)
        ticks = {}
        for value in values:
            place = float(self.place(value))
            if start <= place <= end:
                ticks[place] = self.write(value)
        return ticks


def _extent(places: Floats) -> tuple[float, float]:
    """Return the lowest and the highest place, moved apart if they are nearly the same."""
    if not len(places):
        return 0.0, 1.0
    low = float(places.min())
    high = float(places.max())
    if high - low < 1e-9 * abs(high) or high == low:
        low -= 0.1 * (abs(low) or 1)
        high += 0.1 * (abs(high) or 1)
    return low, high


def _evenly_spaced(low: float, high: float) -> list[float]:
    """Return about five round values from `low` to `high`."""
    power = 10 ** math.floor(math.log10((high - low) / 5))
    steps = [multiple * power for multiple in (1, 2, 5, 10)]
    step = next(step for step in steps if (high - low) / step <= 5.5)
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _near_powers_of_ten(start: float, end: float) -> list[float]:
    """Return round values that cover these exponents. The fewer the powers of ten, the more values lie between them."""
    decades = end - start
    if decades < 1.9:
        multiples = (1, 2, 5)
    elif decades < 2.6:
        multiples = (1, 3)
    else:
        multiples = (1,)
    exponents = range(math.floor(start), math.ceil(end) + 1, math.ceil(decades / 6))
    return [multiple * 10.0**exponent for exponent in exponents for multiple in multiples]


class _FigureMark(NamedTuple):
    """One shape in a figure, by its places on the axes."""

    x: Floats
    y: Floats
    series: int
    text: str  # a note's words, or a dot's marker


@dataclass
class Figure:
    """A chart that is drawn one mark at a time.

    In its methods, `name` is the entry in the legend, `series` chooses the colour, and `x` and `y` are values of
    shape (n,). `low` and `high` are the ends of an interval around each `y`.
    """

    title: str
    across: str  # what the x axis counts
    x: AxisScale = AxisScale()
    y: AxisScale = AxisScale()
    margin: int = 58  # pixels for the labels on the left
    _marks: dict[str, list[_FigureMark]] = field(default_factory=dict)  # by glyph
    _legend: dict[str, tuple[int, str]] = field(default_factory=dict)  # each name's colour and symbol

    def _add(self, glyph: str, x: Any, y: Any, series: int, text: str = "") -> None:
        mark = _FigureMark(self.x.place(x), self.y.place(y), series, text)
        self._marks.setdefault(glyph, []).append(mark)

    def dots(self, name: str, x: Any, y: Any, low: Any = None, high: Any = None, series: int = 0) -> None:
        """Draw a marker at each point, with a whisker for its interval."""
        marker = MARKERS[series % len(MARKERS)]
        self._legend[name] = series, marker
        for i, (dot_x, dot_y) in enumerate(zip(x, y)):
            self._add("dots", dot_x, dot_y, series, marker)
            if low is not None:
                self._add("whisker", [dot_x, dot_x], [low[i], high[i]], series)

    def line(self, name: str, x: Any, y: Any, low: Any = None, high: Any = None, series: int = 0) -> None:
        """Draw a line with about three markers on it, in a band for its intervals."""
        self._add("line", x, y, series)
        marked = slice(len(x) // 7, None, len(x) // 3 + 1)
        self.dots(name, x[marked], y[marked], series=series)
        if low is not None:
            self.band(x, low, high, series)

    def band(self, x: Any, low: Any, high: Any, series: int) -> None:
        """Shade the area between two curves."""
        self._add("band", [*x, *x[::-1]], [*low, *high[::-1]], series)

    def predicted(self, name: str, x: Any, y: Any, series: int = THEORY) -> None:
        """Draw a dashed line."""
        self._legend[name] = THEORY, "dashed"
        self._add("predicted", x, y, series)

    def box(self, name: str, x: tuple[float, float], y: tuple[float, float], series: int = 0) -> None:
        """Fill the rectangle between two values of x and two of y."""
        left, right = x
        bottom, top = y
        self._legend[name] = series, "box"
        self._add("box", [left, right, right, left], [bottom, bottom, top, top], series)

    def note(self, x: float, y: float, text: str) -> None:
        """Write some words at one point."""
        self._add("note", x, y, 0, text)

    def content(self) -> Chart:
        """Return the figure as it is sent to the page."""
        marks = [mark for group in self._marks.values() for mark in group]
        axes = {
            "x": self.x.axis(_joined([mark.x for mark in marks])),
            "y": self.y.axis(_joined([mark.y for mark in marks])),
        }
        data = {glyph: _columns(group) for glyph, group in self._marks.items()}
        legend = [(name, series, symbol) for name, (series, symbol) in self._legend.items() if name]
        legend.sort(key=lambda entry: entry[2] == "dashed")  # predictions come last
        return Chart(self.title, self.across, legend, self.margin, axes, data)


def _joined(places: list[Floats]) -> Floats:
    if not places:
        return np.empty(0)
    return np.concatenate([np.ravel(part) for part in places])


def _columns(marks: list[_FigureMark]) -> dict[str, Any]:
    return {
        "x": tuple(mark.x.tolist() for mark in marks),
        "y": tuple(mark.y.tolist() for mark in marks),
        "series": tuple(mark.series for mark in marks),
        "text": tuple(mark.text for mark in marks),
    }


class Report(NamedTuple):
    """What an experiment has found, in words and in figures."""

    sentence: str
    figures: list[Figure]
