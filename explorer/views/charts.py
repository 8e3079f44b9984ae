"""Empty Bokeh charts, which `chart.js` fills. A glyph's name says which data it takes, and its tag which colour."""

from typing import Any

import panel as pn
from bokeh.models import ColumnDataSource, FixedTicker, LinearAxis, Range1d, Span
from bokeh.plotting import figure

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
        source = ColumnDataSource({column: [] for column in ("x", "y", *["text"] * (glyph == "text"))})
        getattr(self._plot, glyph)("x", "y", source=source, name=name, tags=[colour], **style)
        return self

    def steps(self, name: str, colour: str, **style: Any) -> "Chart":
        return self.add("step", name, colour, mode="after", line_width=2, line_join="round", **style)

    def reference(self) -> "Chart":
        text = {"text_font": {"value": FONT}, "text_font_size": "11px", "text_baseline": "top", "y_offset": 4}
        return self.add("line", "reference", "muted", line_dash=[4, 3]).add("text", "label", "muted", **text)

    def pane(self) -> pn.pane.Bokeh:
        for model in self._plot.references():
            model.syncable = False  # what the browser puts in stays there
        return pn.pane.Bokeh(self._plot, margin=0, sizing_mode="stretch_both")


def explore() -> list[pn.pane.Bokeh]:
    mse = Chart("mse", right_axis=True).add("scatter", "rejected", "rejected", size=3.5, line_width=0, alpha=0.7)
    mse.reference().steps("kept", "ink").add("scatter", "accepted", "accepted", size=5)
    mse.add("scatter", "successful", "successful", marker="diamond", size=11)
    swaps = Chart("swaps").steps("accepted", "accepted").steps("successful", "successful")
    return [chart.pane() for chart in (mse, Chart("ci").steps("kept", "missed"), swaps)]
