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
from ..sheet import Sheet, half_interval

MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle")  # so that colour is never alone
THEORY = 6  # the colour of a prediction that belongs to no one series


def wilson(hits: ArrayLike, tries: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of a share."""
    hits = np.asarray(hits, float)
    tries = np.asarray(tries, float)
    z = 1.96
    middle = hits + z * z / 2
    half = z * np.sqrt(hits * (tries - hits) / tries + z * z / 4)
    return ((middle - half) / (tries + z * z)).clip(0), (middle + half) / (tries + z * z)


def means(table: Sheet, name: str, column: str) -> tuple[Any, Any, Any, Any]:
    """The values of one column, the means of another for each, and their 95% intervals."""
    mean = table.by(name, column, np.mean)
    half = table.by(name, column, half_interval)
    return np.array([*table.groups(name)]), mean, mean - half, mean + half


class AxisScale(NamedTuple):
    log: bool = False
    write: Callable[[float], str] = plain
    holds: Sequence[float] = ()  # values to make room for
    names: dict[float, str] | None = None  # in place of numbers
    floor: float = 1e-300  # of a logarithmic scale

    def __call__(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, float)
        return np.log10(values.clip(self.floor)) if self.log else values

    def axis(self, places: Floats) -> Axis:
        places = np.concatenate([places, self(self.holds)])
        low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
        if high - low < 1e-9 * abs(high) or high == low:
            low = low - 0.1 * (abs(low) or 1)
            high = high + 0.1 * (abs(high) or 1)
        start = low - 0.05 * (high - low)
        end = high + 0.05 * (high - low)
        ticks = self._ticks(start, end)
        if self.log and low <= self(self.floor):  # what lies lower is drawn there
            ticks = {low: f"≤{self.write(self.floor)}"} | {x: t for x, t in ticks.items() if x > low + (end - low) / 12}
        ticks = self.names or ticks
        return {"start": start, "end": end, "ticks": list(ticks), "labels": list(ticks.values())}

    def _ticks(self, start: float, end: float) -> dict[float, str]:
        if self.log and end - start > 0.8:
            powers = range(math.floor(start), math.ceil(end) + 1, math.ceil((end - start) / 6))
            steps = (1, 2, 5) if end - start < 1.9 else (1, 3) if end - start < 2.6 else (1,)
            values = [step * 10.0**power for power in powers for step in steps]
        else:
            low, high = (10**start, 10**end) if self.log else (start, end)
            unit = 10 ** math.floor(math.log10((high - low) / 5))
            unit *= next(step for step in (1, 2, 5, 10) if (high - low) / (step * unit) <= 5.5)
            values = [unit * i for i in range(math.ceil(low / unit), math.floor(high / unit) + 1)]
        return {place: self.write(value) for value in values if start <= (place := float(self(value))) <= end}


@dataclass
class Figure:
    title: str
    across: str  # what the x axis counts
    x: AxisScale = AxisScale()
    y: AxisScale = AxisScale()
    margin: int = 58  # pixels for the labels on the left
    _marks: dict[str, list[tuple[Any, Any, int, str]]] = field(default_factory=dict)
    _legend: dict[str, tuple[int, str]] = field(default_factory=dict)

    def _add(self, glyph: str, x: Any, y: Any, series: int, text: str = "") -> None:
        self._marks.setdefault(glyph, []).append((self.x(x), self.y(y), series, text))

    def dots(self, name: str, x: Any, y: Any, low: Any = None, high: Any = None, series: int = 0) -> None:
        self._legend[name] = series, MARKERS[series % 5]
        for i, place in enumerate(zip(x, y)):
            self._add("dots", *place, series, MARKERS[series % 5])
            if low is not None:
                self._add("whisker", [place[0]] * 2, [low[i], high[i]], series)

    def line(self, name: str, x: Any, y: Any, low: Any = None, high: Any = None, series: int = 0) -> None:
        self._add("line", x, y, series)
        self.dots(name, x[(few := slice(len(x) // 7, None, len(x) // 3 + 1))], y[few], series=series)
        if low is not None:
            self.band(x, low, high, series)

    def band(self, x: Any, low: Any, high: Any, series: int) -> None:
        self._add("band", [*x, *x[::-1]], [*low, *high[::-1]], series)

    def predicted(self, name: str, x: Any, y: Any, series: int = THEORY) -> None:
        self._legend[name] = THEORY, "dashed"
        self._add("predicted", x, y, series)

    def box(self, name: str, x: tuple[float, float], y: tuple[float, float], series: int = 0) -> None:
        self._legend[name] = series, "box"
        self._add("box", [x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], series)

    def note(self, x: float, y: float, text: str) -> None:
        self._add("note", x, y, 0, text)

    def content(self) -> Chart:
        marks = [mark for group in self._marks.values() for mark in group]
        axes = {
            name: scale.axis(np.concatenate([np.empty(0), *(np.ravel(mark[i]) for mark in marks)]))
            for i, (name, scale) in enumerate({"x": self.x, "y": self.y}.items())
        }
        data: Any = {
            glyph: dict(zip(("x", "y", "series", "text"), zip(*((x.tolist(), y.tolist(), *r) for x, y, *r in group))))
            for glyph, group in self._marks.items()
        }
        legend = sorted(((name, *look) for name, look in self._legend.items() if name), key=lambda e: e[2] == "dashed")
        return Chart(self.title, self.across, legend, self.margin, axes, data)


class Report(NamedTuple):
    sentence: str
    figures: list[Figure]


def against(low: float, high: float, predicted: float) -> str:
    """The verdict on a prediction, from the 95% interval of a measurement."""
    if low <= predicted <= high:
        return (
            "which the measurement bears out" if 3 * low >= high else "and these runs cannot tell whether that is right"
        )
    too_high = predicted > high
    least, most = (
        (predicted / max(end, 1e-300) for end in (high, low)) if too_high else (end / predicted for end in (low, high))
    )
    if most < 1.5:
        by = f"{least - 1:.0%} to {most - 1:.0%}"
    else:
        by = f"a factor of {plain(math.floor(10 * least) / 10)} " + (
            f"to {plain(round(most, 1))}" if low > 0 else "or more"
        )
    return f"which is too {'high' if too_high else 'low'} by {by}"
