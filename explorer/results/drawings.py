"""The pictures of the results, as SVG."""

import base64
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.evaluation.choose_k import Ranking
from ...core.evaluation.k_sweep import LEAST
from ...core.evaluation.sample import some_rows
from ...datasets.images.pixel_points import png
from ..runs.projection import Projection
from .tree import Node, h

WIDTH = 420
LEFT = 40
RIGHT = 10
DOTS = 3000

Tint = Callable[[int], str]  # the style that gives a cluster or a class its colour


def _path(xs: Floats, ys: Floats, *, joint: str = "L", end: str = "") -> str:
    return "M" + joint.join(f"{x:.1f} {y:.1f}{end}" for x, y in zip(xs, ys))


def _round_numbers(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    rough = max((high - low) / most, least_step) or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [round(i * step, 12) for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


class _Panel(NamedTuple):
    top: float
    height: float
    low: float
    high: float

    def __call__(self, value: Any) -> Any:
        return self.top + self.height * (self.high - value) / (self.high - self.low)

    def frame(self, title: str, key: str, ticks: dict[float, str], width: int) -> list[Node]:
        rules = [h("path.rule", d=f"M{LEFT} {self(y):.1f}H{width - RIGHT}") for y in ticks]
        labels = [h("text.end", label, x=LEFT - 6, y=f"{self(y) + 4:.1f}") for y, label in ticks.items()]
        heading = h("text.title", title, x=0, y=self.top - 12), h("text", key, x=width - 132, y=self.top - 12)
        return [*rules, *labels, *heading]


def merit_curve(ranking: Ranking, shown: int, live: bool) -> Node:
    """Over k: the error, and the merit by which k is chosen, with the suggested k marked."""
    merit = ranking.scores["merit"]  # NaN for one cluster
    relative = merit / (np.abs(np.nan_to_num(merit)).max() or 1)
    return _curve(ranking, shown, live, ranking.suggested, (WIDTH, 270), "Merit, where the best is 1", relative)


def gap_curve(ranking: Ranking, shown: int, live: bool, marked: bool) -> Node:
    """For a lesson: the error, and its lead over data without clusters, with the number of separate clusters marked."""
    own, even = _log_errors(ranking)
    choice = ranking.k if marked else 0
    return _curve(ranking, shown, live, choice, (310, 520), "Lead over such data (gap)", (even - own) * math.log(10))


def _log_errors(ranking: Ranking) -> tuple[Floats, Floats]:
    """As shares of that at k = 1: of the data, and of data without clusters."""
    shares = ranking.scores["sse"] / (ranking.scores["sse"][0] or 1)
    even = np.log10(np.maximum(shares, LEAST)) + ranking.scores["gap"] / math.log(10)
    return np.log10(np.maximum(shares, 1e-6)), even.clip(-6)


def _curve(
    ranking: Ranking, shown: int, live: bool, choice: int, size: tuple[int, int], title: str, score: Floats
) -> Node:
    """The errors in an upper panel, and a score in a lower one. A `choice` of 0 marks no k."""
    width, height = size
    ks = ranking.scores["k"]
    slot = (width - LEFT - RIGHT) / len(ks)
    room = height - 94
    xs = LEFT + (ks - 0.5) * slot
    own, even = _log_errors(ranking)
    upper = _Panel(26, 0.55 * room, min(own.min(), even.min(), -0.31), 0)
    known = np.flatnonzero(np.isfinite(score))
    least = score[known].min(initial=0)
    most = score[known].max(initial=0.2)
    lower = _Panel(68 + 0.55 * room, 0.45 * room, least - 0.02, most * 1.05)
    shares = [1, 0.5, 0.2, 0.1, 0.05, 0.02] if upper.low > -2 else [10.0**-power for power in range(7)]
    errors = {math.log10(share): f"{100 * share:g}%" for share in shares if math.log10(share) >= upper.low}
    marks = {y: f"{y:g}".replace("-", "−") for y in _round_numbers(lower.low, lower.high, 4)}

    def dot(kind: str, x: float, y: float, radius: float) -> Node:
        return h(f"circle.{kind}", cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{radius:.1f}")

    def column(kind: str, k: int, *children: Node, **more: object) -> Node:
        place = {"x": f"{LEFT + (k - 1) * slot:.1f}", "width": f"{slot:.1f}", "y": 20, "height": height - 22}
        return h(f"rect.{kind}", children, rx=3, **place, **more)

    kinds = np.where(ranking.scores["apart"], "apart", "joined")
    ticks = [int(k) for k in _round_numbers(1, len(ks), width // 35, 1) if not choice or abs(k - choice) * slot > 20]
    rings = [upper(own[choice - 1]), lower(score[choice - 1])] if choice else []
    parts = [
        shown <= len(ks) and column("shown", shown),
        upper.frame("Error that is left (SSE)", "data without clusters", errors, width),
        lower.frame(title, "most stand apart", marks, width),
        h("path.even", d=f"{_path(xs, upper(even))}M{width - 154} 10h18"),
        h("path.own", d=_path(xs, upper(own))),
        len(known) > 1 and h("path.own", d=_path(xs[known], lower(score[known]))),
        [dot(kinds[i], xs[i], lower(score[i]), min(3.4, 0.6 + slot / 3)) for i in known],
        dot("apart", width - 141, lower.top - 16, 3.4),
        [dot("choice", xs[choice - 1], y, 6.5) for y in rings if np.isfinite(y)],
        [h("text.middle", str(k), x=f"{xs[k - 1]:.1f}", y=height - 8) for k in ticks],
        choice and h("text.middle.choice", str(choice), x=f"{xs[choice - 1]:.1f}", y=height - 8),
        h("text.end", "k", x=LEFT - 6, y=height - 8),
        [column("target", k, h("title", f"Open k = {k}"), data_k=k) for k in ks.tolist() if live],
    ]
    label = f"The error and a score for each k up to {len(ks)}" + (f", with {choice} marked" if choice else "")
    return h("svg.curve", parts, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def scatter(view: Projection, groups: Ints, tint: Tint, label: str, centroids: Floats | None = None) -> Node:
    """The points, or a sample. One whose group is −1 is grey."""
    rows = some_rows(len(view.points), DOTS)
    points = view.points[rows].astype(float)
    groups = groups[view.rows][rows]
    low = points.min(axis=0)
    high = points.max(axis=0)
    height = 180
    scale = float(np.min(np.array([WIDTH - 28, height - 16]) / np.maximum(high - low, 1e-6)))

    def placed(places: Floats) -> Floats:
        return ((places - (low + high) / 2) * scale * (1, -1) + (WIDTH / 2, height / 2)).T

    size = f"{np.clip(15 / len(points) ** 0.25, 2, 7):.1f}"
    dots = [
        h("path.dots", d=_path(*placed(points[groups == j]), joint="M", end="h.01"), style=tint(j), stroke_width=size)
        for j in np.unique(groups).tolist()
    ]
    places = [] if centroids is None or len(centroids) > 50 else placed(view(centroids)).T
    numbers = [h("text.middle.number", str(j), x=f"{x:.1f}", y=f"{y + 4:.1f}") for j, (x, y) in enumerate(places)]
    return h("svg.map", dots, numbers, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=label)


def picture(shades: np.ndarray, label: str) -> Node:
    """Of a square of greys, from 0 to 255."""
    return h("img.picture", src=f"data:image/png;base64,{base64.b64encode(png(shades)).decode()}", alt=label)
