"""Empty Bokeh charts, which `chart.js` fills. A glyph's name says which data it takes, and its tag which colour."""

from typing import Any

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, FixedTicker, LinearAxis, Range1d, Span
from bokeh.plotting import figure

from ..algorithms import ALGORITHMS

COLOURS = 10  # in base.css
FONT = "Inter, system-ui, sans-serif"


class Chart:
    def __init__(self, name: str, right_axis: bool = False, left: int = 54, right: int = 50) -> None:
        # Fixed borders: the plots line up, and new tick labels cost no layout.
        borders = {"min_border_left": left, "min_border_right": right, "min_border_top": 4, "min_border_bottom": 6}
        options: dict[str, Any] = {"x_range": Range1d(), "y_range": Range1d(), "toolbar_location": None, **borders}
        plot: Any = figure(name=name, tools="", sizing_mode="stretch_both", min_height=40, **options)
        plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
        plot.xaxis.name, plot.yaxis.name, plot.xgrid.visible = "x", "y", False
        if right_axis:
            plot.add_layout(LinearAxis(name="right"), "right")
        for axis in plot.axis:
            axis.update(ticker=FixedTicker(), axis_line_color=None, major_tick_line_color=None, major_tick_out=0)
            axis.update(major_label_text_font=FONT, major_label_text_font_size="11px", major_label_standoff=7)
        plot.ygrid.ticker = plot.yaxis[0].ticker
        plot.add_layout(Span(name="cursor", dimension="height", line_width=1, line_alpha=0.45))
        self._plot = plot

    def add(self, glyph: str, name: str, colour: str, **style: Any) -> "Chart":
        """With the colour "series", each mark has that of its algorithm."""
        source = ColumnDataSource({column: [] for column in ("x", "y", "text", "colour")})
        style |= {"color": "colour"} if colour == "series" else {}
        getattr(self._plot, glyph)("x", "y", source=source, name=name, tags=[colour], **style)
        return self

    def named_lines(self) -> "Chart":
        text = {"text_font": {"value": FONT}, "text_font_size": "9px", "text_font_style": "bold", "y_offset": 0.5}
        self.add("multi_line", "line", "series", line_width=2).add("scatter", "end", "series", size=5)
        self.add("multi_line", "leader", "series", line_width=1.25).add("scatter", "disc", "series", size=19)
        return self.add("text", "initials", "paper", text_align="center", text_baseline="middle", **text)

    def steps(self, name: str, colour: str, width: float = 2) -> "Chart":
        return self.add("step", name, colour, mode="after", line_width=width, line_join="round")

    def reference(self) -> "Chart":
        text = {"text_font": {"value": FONT}, "text_font_size": "11px", "text_baseline": "top", "y_offset": 4}
        return self.add("line", "reference", "muted", line_dash=[4, 3]).add("text", "label", "muted", **text)

    def pane(self) -> pn.pane.Bokeh:
        for model in self._plot.references():
            model.syncable = False  # what the browser puts in stays there
        return pn.pane.Bokeh(self._plot, margin=0, sizing_mode="stretch_both")


def reference_line(x_axis: dict[str, Any], name: str) -> dict[str, Any]:
    start, end = x_axis["start"], x_axis["end"]
    return {
        "reference": {"x": [start, end], "y": [0, 0]},
        "label": {"x": [start + (end - start) / 50], "y": [0], "text": [name]},
    }


def series(algorithms: list[str], marks: list[Any]) -> dict[str, Any]:
    """Marks in the colours of their algorithms, and with their initials."""
    numbers = [list(ALGORITHMS).index(name) for name in algorithms]
    places = {name: [np.asarray(mark[i]).tolist() for mark in marks] for i, name in enumerate("xy")}
    return places | {
        "series": [number % COLOURS for number in numbers],
        "text": [ALGORITHMS[name].initials for name in algorithms],
    }


def named_lines(algorithms: list[str], lines: list[Any], x_axis: Any, y_axis: Any, size: Any) -> dict[str, Any]:
    """Lines that end in a disc of this `size`, as shares of the axes. One that would hide another steps aside."""
    ends, discs = [np.array([x[-1], y[-1]]) for x, y in lines], []
    step = np.array([axis["end"] - axis["start"] for axis in (x_axis, y_axis)]) * size
    for end in ends:
        places = [end + (0, 1.2 * lift * step[1]) for lift in (0, -1, 1, -2, 2, 3, -3, 4)]
        inside = [end] + [
            place for place in places if y_axis["start"] < place[1] - step[1] / 3 < y_axis["end"] - step[1]
        ]
        discs.append(next((p for p in inside if all((abs(p - other) >= step).any() for other in discs)), end))
    marks = {"line": lines, "end": ends, "leader": [np.array(pair).T for pair in zip(ends, discs)]}
    return {name: series(algorithms, mark) for name, mark in (marks | {"disc": discs, "initials": discs}).items()}


def race() -> list[pn.pane.Bokeh]:
    return [Chart("mse", right_axis=True).reference().named_lines().pane(), Chart("ci", right=16).named_lines().pane()]


def survey() -> list[pn.pane.Bokeh]:
    timed = [Chart("time-mse", right_axis=True).reference(), Chart("time-ci", right=20)]
    for chart in timed:
        chart.add("patches", "band", "series", alpha=0.13, line_width=0).named_lines()
    spread = [Chart(name, left=124, right=20) for name in ("spread-mse", "spread-ci")]
    for chart in spread:
        chart.add("scatter", "median", "ink", marker="dash", angle=np.pi / 2, size=20, line_width=1.5)
        chart.add("scatter", "dots", "series", size=6, alpha=0.7, line_width=0)
    return [chart.pane() for chart in timed + spread]


def explore() -> list[pn.pane.Bokeh]:
    mse = Chart("mse", right_axis=True).add("scatter", "rejected", "rejected", size=3.5, line_width=0, alpha=0.7)
    mse.reference().steps("kept", "ink").add("scatter", "start", "ink", size=5).add(
        "scatter", "accepted", "accepted", size=5
    )
    mse.add("scatter", "successful", "successful", marker="diamond", size=11)
    ci = Chart("ci").steps("kept", "missed").add("scatter", "start", "missed", size=5)
    swaps = Chart("swaps").steps("accepted", "accepted", 3.5).steps("successful", "successful", 1.75)
    return [chart.pane() for chart in (mse, ci, swaps)]
