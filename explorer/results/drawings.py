"""The pictures of the results, as SVG."""

import base64
import io
import math
from collections.abc import Callable

import numpy as np
from PIL import Image

from ...core import scores
from ...core.arrays import Floats, Ints
from ...core.choosing import Ranking
from ..runs.projection import Projection
from .tree import Node, h

WIDTH, LEFT, RIGHT = 420, 40, 10
DOTS = 3000

Tint = Callable[[int], str]  # the style that gives a cluster or a class its colour


def _path(xs: Floats, ys: Floats, joint: str = "L", end: str = "") -> str:
    return "M" + joint.join(f"{x:.1f} {y:.1f}{end}" for x, y in zip(xs, ys))


def _round_numbers(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    rough = max((high - low) / most, least_step) or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [round(i * step, 12) for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def curve(ranking: Ranking, shown: int, live: bool) -> Node:
    """Over k: the error, beside that of data without clusters; and the gap between the two."""
    ks, sse, gap = (ranking.scores[name] for name in ("k", "sse", "gap"))
    slot = (WIDTH - LEFT - RIGHT) / len(ks)
    xs, size = LEFT + (ks - 0.5) * slot, min(3.4, 0.6 + slot / 3)
    own = np.log10(np.maximum(sse / (sse[0] or 1), 1e-6))
    even = own + gap / math.log(10)

    def panel(title: str, top: float, height: float, low: float, high: float) -> tuple[Node, Callable[..., Floats]]:
        return h("text.title", title, x=0, y=top - 12), lambda y: top + height * (high - y) / (high - low)

    def grid(y: float, label: str) -> list[Node]:
        return [
            h("path.rule", d=f"M{LEFT} {y:.1f}H{WIDTH - RIGHT}"),
            h("text.end", label, x=LEFT - 6, y=f"{y + 4:.1f}"),
        ]

    low = min(own.min(), max(even.min(), -6), -0.31)
    first, error_at = panel("Error that is left (SSE)", 26, 104, low, 0)
    shares = [1, 0.5, 0.2, 0.1, 0.05] if low > -1.5 else [10.0**-power for power in range(7)]
    parts = [first, [grid(error_at(math.log10(s)), f"{100 * s:g}%") for s in shares if math.log10(s) >= low]]
    parts += [h("path.even", d=_path(xs, error_at(even.clip(low)))), h("path.own", d=_path(xs, error_at(own)))]
    parts += [h("path.even", d="M272 10h18"), h("text", "data without clusters", x=295, y=14)]
    gap = (even.clip(-6) - own) * math.log(10)
    low, high = min(gap.min(), 0) - 0.02, max(gap.max(), 0.2) * 1.05
    second, gap_at = panel("Lead over such data (gap)", 172, 84, low, high)
    parts += [second, [grid(gap_at(y), f"{y:g}".replace("-", "−")) for y in _round_numbers(low, high, 4)]]
    parts += [h("path.own", d=_path(xs, gap_at(gap)))]
    for x, y, apart in zip(xs, gap_at(gap), ranking.scores["apart"]):
        parts.append(h("circle.apart" if apart else "circle.joined", cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{size:.1f}"))
    parts += [h("circle.apart", cx=284, cy=156, r=3.4), h("text", "clusters stand apart", x=295, y=160)]
    marked = xs[ranking.k - 1]
    for y in error_at(own[ranking.k - 1]), gap_at(gap[ranking.k - 1]):
        parts.append(h("circle.choice", cx=f"{marked:.1f}", cy=f"{y:.1f}", r=6.5))
    ticks = [k for k in _round_numbers(1, len(ks), 12, 1) if abs(k - ranking.k) * slot > 20]
    parts += [h("text.middle", f"{k:.0f}", x=f"{xs[int(k) - 1]:.1f}", y=274) for k in ticks]
    parts += [h("text.middle.choice", str(ranking.k), x=f"{marked:.1f}", y=274), h("text.end", "k", x=LEFT - 6, y=274)]

    def column(kind: str, k: int, *children: Node, **more: object) -> Node:
        return h(kind, children, x=f"{LEFT + (k - 1) * slot:.1f}", y=20, width=f"{slot:.1f}", height=260, rx=3, **more)

    behind = [column("rect.shown", shown)] if shown <= len(ks) else []
    targets = [column("rect.target", k, h("title", f"Open k = {k}"), data_k=k) for k in ks.tolist() if live]
    label = f"The error and the gap for each k up to {len(ks)}, with {ranking.k} marked"
    return h("svg.curve", behind, parts, targets, viewBox=f"0 0 {WIDTH} 282", role="img", aria_label=label)


def scatter(view: Projection, groups: Ints, tint: Tint, label: str, centroids: Floats | None = None) -> Node:
    """The points, or a sample. One whose group is −1 is grey."""
    rows = scores.sample(len(view.points), DOTS)
    points, groups = view.points[rows].astype(float), groups[view.rows][rows]
    low, high, height = points.min(axis=0), points.max(axis=0), 180
    scale = float(np.min(np.array([WIDTH - 28, height - 16]) / np.maximum(high - low, 1e-6)))

    def placed(places: Floats) -> Floats:
        return ((places - (low + high) / 2) * scale * (1, -1) + (WIDTH / 2, height / 2)).T

    size = f"{np.clip(15 / len(points) ** 0.25, 2, 7):.1f}"
    dots = [
        h("path.dots", d=_path(*placed(points[groups == j]), "M", "h.01"), style=tint(j), stroke_width=size)
        for j in np.unique(groups).tolist()
    ]
    places = [] if centroids is None or len(centroids) > 50 else placed(view(centroids)).T
    numbers = [h("text.middle.number", str(j), x=f"{x:.1f}", y=f"{y + 4:.1f}") for j, (x, y) in enumerate(places)]
    return h("svg.map", dots, numbers, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=label)


def picture(shades: np.ndarray, label: str) -> Node:
    """Of a square of greys, from 0 to 255."""
    Image.fromarray(shades).save(file := io.BytesIO(), "PNG")
    return h("img.picture", src=f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}", alt=label)
