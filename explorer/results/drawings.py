"""Pictures of the rows: all of them as a scatter plot in SVG, or a single one that is itself an image."""

import base64
from collections.abc import Callable

import numpy as np

from ...core import Step
from ...core.arrays import Floats, Ints
from ...core.evaluation.sample import some_rows
from ...datasets.images.pixel_points import png
from ..runs.projection import Projection
from .k_curve import WIDTH
from .tree import Node, h, path_through

HEIGHT = 180
MARGIN_X = 14
MARGIN_Y = 8
DOTS = 3000  # at most
NUMBERED = 50  # clusters, up to which each has its number at its centroid

Tint = Callable[[int], str]  # the style that gives a cluster or a class its colour


def scatter(view: Projection, groups: Ints, tint: Tint, label: str, step: Step | None = None) -> Node:
    """Draw the points, or a sample of them, in the colours of their groups.

    Args:
        view: The flat view of the points.
        groups: The cluster or class of each point, shape (n,). A point in group −1 is grey.
        tint: Gives the style of a group.
        label: Describes the picture to a screen reader.
        step: The solution, whose clusters are then numbered, and outlined if they are ovals.
    """
    rows = some_rows(len(view.points), DOTS)
    points = view.points[rows].astype(float)
    groups = groups[view.rows][rows]
    low = points.min(axis=0)
    high = points.max(axis=0)
    middle = (low + high) / 2
    room = np.array([WIDTH - 2 * MARGIN_X, HEIGHT - 2 * MARGIN_Y])
    scale = float(np.min(room / np.maximum(high - low, 1e-6)))

    def on_paper(places: Floats) -> Floats:
        return (places - middle) * scale * (1, -1) + (WIDTH / 2, HEIGHT / 2)  # in SVG, y grows downwards

    diameter = np.clip(15 / len(points) ** 0.25, 2, 7)  # the more dots, the smaller
    parts = []
    for group in np.unique(groups).tolist():
        xs, ys = on_paper(points[groups == group]).T
        dots = path_through(xs, ys, joint="M", end="h.01")  # a tiny stroke with round ends is a dot
        parts.append(h("path.dots", d=dots, style=tint(group), stroke_width=f"{diameter:.1f}"))
    if step is not None and len(step.centroids) <= NUMBERED:
        centres = view(step.centroids)
        spreads = [] if step.covariances is None else view.spreads(step.covariances)
        for j, spread in enumerate(spreads):
            xs, ys = on_paper(centres[j] + _outline(spread)).T
            parts.append(h("path.oval", d=path_through(xs, ys), style=tint(j)))
        for j, (x, y) in enumerate(on_paper(centres)):
            parts.append(h("text.middle.number", str(j), x=f"{x:.1f}", y=f"{y + 4:.1f}"))
    return h("svg.map", parts, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=label)


def _outline(covariance: Floats) -> Floats:
    """Return places around the origin that lie two deviations from it, shape (m, 2)."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return (2 * np.sqrt(variances.clip(min=0)) * circle) @ directions.T


def picture(shades: np.ndarray, label: str) -> Node:
    """Draw a square of greys, from 0 to 255, as an image."""
    encoded = base64.b64encode(png(shades)).decode()
    return h("img.picture", src=f"data:image/png;base64,{encoded}", alt=label)
