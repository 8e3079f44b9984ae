"""The chart from which k is chosen, as SVG: the error of each k in an upper plot, and a score in a lower one."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.evaluation.choose_k import Ranking
from ...core.evaluation.k_sweep import LEAST
from .tree import Node, h, path_through

# Lengths are in the units of the SVG, in which y grows downwards.
WIDTH = 420  # of the side column of the results
TALL = (310, 520)  # the width and the height of a lesson's chart, beside the stage
WIDE = (370, 210)  # and under it
LEFT = 40  # margins
RIGHT = 10
TOP = 26
BETWEEN = 42  # the two plots
BOTTOM = 26
UPPER_SHARE = 0.55  # of the height that the margins leave
LOWER_SHARE = 0.45
KEY_WIDTH = 132  # of the words at the right of a plot's title, which explain a mark
TICK_SPACING = 35  # at least, between the labels of k
LINE_HEIGHT = 14  # at least, between the labels of a plot
CLEARANCE = 20  # around the label of the marked k

LOWEST_POWER = -6  # of ten, down to which the error is drawn
DOWN_TO_HALF = -0.31  # a little below log10(0.5), so that the upper plot always has a second tick


def merit_curve(ranking: Ranking, shown: int, live: bool) -> Node:
    """Draw the error of each k and the merit by which k is chosen, with the suggested k marked.

    Args:
        ranking: The scores of each k.
        shown: The k of the solution on screen, which gets a band.
        live: Whether a click on a k opens it.
    """
    merit = ranking.scores["merit"]  # NaN for one cluster
    best = np.abs(np.nan_to_num(merit)).max()
    chart = _CurveChart(ranking, "Merit, where the best is 1", merit / (best or 1), width=WIDTH, height=270)
    return chart.draw(shown, ranking.suggested, live)


def gap_curves(ranking: Ranking, shown: int, live: bool, marked: bool) -> list[Node]:
    """Draw, for a lesson, the error of each k and its lead over data without clusters: once tall, and once wide.

    Args:
        ranking: The scores of each k.
        shown: The k of the solution on screen, which gets a band.
        live: Whether a click on a k opens it.
        marked: Whether the number of separate clusters is marked.
    """
    errors, uniform_errors = _log_errors(ranking)
    gap = (uniform_errors - errors) * math.log(10)
    charts = [_CurveChart(ranking, "Gap between them", gap, *size) for size in (TALL, WIDE)]
    return [chart.draw(shown, ranking.k if marked else None, live) for chart in charts]


def _log_errors(ranking: Ranking) -> tuple[Floats, Floats]:
    """Return log10 of each k's error as a share of that at k = 1: for the data, and for data without clusters."""
    sse = ranking.scores["sse"]
    shares = sse / (sse[0] or 1)
    errors = np.log10(np.maximum(shares, 10.0**LOWEST_POWER))
    uniform_errors = np.log10(np.maximum(shares, LEAST)) + ranking.scores["gap"] / math.log(10)
    return errors, uniform_errors.clip(LOWEST_POWER)


class _Plot(NamedTuple):
    """One of the two plots: where it lies, and the values at its lower and upper edges."""

    top: float
    height: float
    low: float
    high: float

    def y(self, value: Any) -> Any:
        return self.top + self.height * (self.high - value) / (self.high - self.low)

    def _without_crowding(self, ticks: dict[float, str]) -> dict[float, str]:
        kept: dict[float, str] = {}
        for value, label in ticks.items():
            if all(abs(self.y(value) - self.y(other)) >= LINE_HEIGHT for other in kept):
                kept[value] = label
        return kept

    def frame(self, title: str, key: str, ticks: dict[float, str], width: int) -> list[Node]:
        """Draw the title, the key, and a labelled line across the plot for each tick."""
        ticks = self._without_crowding(ticks)
        rules = [h("path.rule", d=f"M{LEFT} {self.y(value):.1f}H{width - RIGHT}") for value in ticks]
        labels = [h("text.end", label, x=LEFT - 6, y=f"{self.y(value) + 4:.1f}") for value, label in ticks.items()]
        baseline = self.top - 12
        heading = [h("text.title", title, x=0, y=baseline), h("text", key, x=width - KEY_WIDTH, y=baseline)]
        return rules + labels + heading


class _CurveChart:
    """The layout of the chart, with a method for each of its parts."""

    def __init__(self, ranking: Ranking, score_title: str, score: Floats, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.ks = ranking.scores["k"]
        self.are_apart = ranking.scores["apart"]
        self.slot = (width - LEFT - RIGHT) / len(self.ks)  # the width for each k
        self.xs = LEFT + (self.ks - 0.5) * self.slot
        room = height - TOP - BETWEEN - BOTTOM

        self.errors, self.uniform_errors = _log_errors(ranking)
        least_error = min(self.errors.min(), self.uniform_errors.min(), DOWN_TO_HALF)
        self.upper = _Plot(TOP, UPPER_SHARE * room, low=least_error, high=0)

        self.score_title = score_title
        self.score = score
        self.scored = np.flatnonzero(np.isfinite(score))  # the places of the k that have one
        least = score[self.scored].min(initial=0)
        most = score[self.scored].max(initial=0.2)
        lower_top = TOP + BETWEEN + self.upper.height
        self.lower = _Plot(lower_top, LOWER_SHARE * room, low=least - 0.02, high=most * 1.05)

    def draw(self, shown: int, marked: int | None, live: bool) -> Node:
        parts = []
        label = f"The error and a score for each k up to {len(self.ks)}"
        if shown <= len(self.ks):
            parts.append(self._band("shown", shown))
        parts += self._frames()
        parts += self._lines()
        parts += self._dots()
        if marked:
            parts += self._rings(marked)
            label += f", with {marked} marked"
        parts += self._k_axis(marked)
        if live:
            parts += [self._band("target", k, h("title", f"Open k = {k}"), data_k=k) for k in self.ks.tolist()]
        return h("svg.curve", parts, viewBox=f"0 0 {self.width} {self.height}", role="img", aria_label=label)

    def _band(self, kind: str, k: int, *children: Node, **attributes: object) -> Node:
        """Draw a rectangle over the whole height of one k."""
        left = LEFT + (k - 1) * self.slot
        place = {"x": f"{left:.1f}", "width": f"{self.slot:.1f}", "y": 20, "height": self.height - 22}
        return h(f"rect.{kind}", children, rx=3, **place, **attributes)

    def _frames(self) -> list[Node]:
        upper = self.upper
        lower = self.lower
        if upper.low > -2:  # the error stays above 1%
            shares = [1, 0.5, 0.2, 0.1, 0.05, 0.02]
        else:
            shares = [10.0**-power for power in range(1 - LOWEST_POWER)]
        error_ticks = {math.log10(share): f"{100 * share:g}%" for share in shares if math.log10(share) >= upper.low}
        score_ticks = {value: f"{value:g}".replace("-", "−") for value in _round_numbers(lower.low, lower.high, 4)}
        return [
            *upper.frame("Error that is left (SSE)", "data without clusters", error_ticks, self.width),
            *lower.frame(self.score_title, "most stand apart", score_ticks, self.width),
        ]

    def _lines(self) -> list[Node]:
        stroke_in_key = f"M{self.width - KEY_WIDTH - 22} 10h18"
        lines = [
            h("path.even", d=path_through(self.xs, self.upper.y(self.uniform_errors)) + stroke_in_key),
            h("path.own", d=path_through(self.xs, self.upper.y(self.errors))),
        ]
        if len(self.scored) > 1:
            ys = self.lower.y(self.score[self.scored])
            lines.append(h("path.own", d=path_through(self.xs[self.scored], ys)))
        return lines

    def _dots(self) -> list[Node]:
        """Draw each k's score as a dot, which is filled if most of its clusters stand apart."""
        full_radius = 3.4
        radius = min(full_radius, 0.6 + self.slot / 3)
        dots = []
        for i in self.scored:
            kind = "apart" if self.are_apart[i] else "joined"
            dots.append(_circle(kind, self.xs[i], self.lower.y(self.score[i]), radius))
        dot_in_key = _circle("apart", self.width - KEY_WIDTH - 9, self.lower.top - 16, full_radius)
        return [*dots, dot_in_key]

    def _rings(self, k: int) -> list[Node]:
        """Mark one k in both plots."""
        ys = [self.upper.y(self.errors[k - 1]), self.lower.y(self.score[k - 1])]
        return [_circle("choice", self.xs[k - 1], y, radius=6.5) for y in ys if np.isfinite(y)]

    def _k_axis(self, marked: int | None) -> list[Node]:
        baseline = self.height - 8

        def label(selector: str, k: int) -> Node:
            return h(selector, str(k), x=f"{self.xs[k - 1]:.1f}", y=baseline)

        ticks = [int(k) for k in _round_numbers(1, len(self.ks), self.width // TICK_SPACING, least_step=1)]
        if marked:
            labels = [label("text.middle", k) for k in ticks if abs(k - marked) * self.slot > CLEARANCE]
            labels.append(label("text.middle.choice", marked))
        else:
            labels = [label("text.middle", k) for k in ticks]
        return [*labels, h("text.end", "k", x=LEFT - 6, y=baseline)]


def _circle(kind: str, x: float, y: float, radius: float) -> Node:
    return h(f"circle.{kind}", cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{radius:.1f}")


def _round_numbers(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """Choose ticks from `low` to `high`, in at most `most` steps of 1, 2 or 5 times a power of ten."""
    rough_step = max((high - low) / most, least_step) or 1
    power = 10.0 ** math.floor(math.log10(rough_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough_step)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [round(i * step, 12) for i in multiples]
