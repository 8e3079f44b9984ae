"""How big is a neighbourhood?"""

from typing import Any

import numpy as np

from ....core.evaluation import neighbours
from ...runs.long_work import Work
from ...runs.notation import count, plain
from ...runs.true_neighbours import good_solution
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .subject import Data, size, subject

_COLUMNS = ["data", "k", "d", "a", "b", "verdict", "voronoi", "gap", "reach", "point_a", "point_b"]


def neighbourhood(data: Data = "blobs", k: int | None = None) -> Work[Sheet]:
    """A row for each two clusters of a good solution whose midpoint is theirs, or whose cells touch.

    The `verdict` is "neighbours", "apart" if the `gap` between their closest points is not below the `reach` of
    those, or "blocked" if another centroid is nearer to the midpoint. α = 1 + 2 · neighbours / k.
    """
    source = yield from subject(data, k)
    good, pairs = yield from good_solution(source)
    touching = neighbours.voronoi(good)
    rows = {(a, b): {"a": a, "b": b, "verdict": "blocked"} for a, b in touching or ()}
    rows |= {pair[:2]: pair._asdict() | {"verdict": "neighbours" if pair.neighbours else "apart"} for pair in pairs}
    known = {"data": source.title, "k": size(source), "d": source.d}
    table = [known | rows[pair] | {"voronoi": touching and pair in touching} for pair in sorted(rows)]
    return Sheet(table, _COLUMNS, point_a="Int64", point_b="Int64")


def report(table: Sheet) -> Report:
    k = int(table.k[0])
    d = int(table.d[0])
    near = table[table.verdict == "neighbours"]
    alpha = 1 + 2 * len(near) / k
    tested = (table.verdict != "blocked").sum()
    sentence = (
        f"The midpoint test lets {tested:,} of {count(k * (k - 1) / 2, 'pair')} of clusters through, and the closest "
        f"points {len(near):,} of those. So α = 1 + 2·{len(near)}/{k} = {alpha:.2f}."
    )
    figures = [_histogram("Neighbours of a cluster", near, k, 0)]
    if table.first.voronoi is None:
        return Report(f"{sentence} In {d} dimensions the Voronoi neighbours are not counted.", figures)
    touching = table[table.voronoi.astype(bool)]
    bound = 6 - 12 / k if d == 2 and k > 2 else k - 1
    figures.append(_histogram("Voronoi neighbours of a cell", touching, k, 1))
    top = np.bincount(_degrees(touching, k)).max()
    figures[1].predicted("bound on the mean", [bound] * 2, [0, top])
    rule = "6 − 12/k" if d == 2 and k > 2 else "k − 1"
    voronoi = f"The mean number of Voronoi neighbours is {plain(2 * len(touching) / k)}"
    return Report(f"{sentence} {voronoi}, against a bound of {rule} = {plain(bound)}.", figures)


def _degrees(pairs: Any, k: int) -> np.ndarray:
    return np.bincount(np.concatenate([pairs.a, pairs.b]).astype(int), minlength=k)


def _histogram(title: str, pairs: Any, k: int, series: int) -> Figure:
    degrees = _degrees(pairs, k)
    figure = Figure(title, "neighbours", AxisScale(holds=[-0.5, 7]), AxisScale(holds=[0, 5]), margin=40)
    for degree, clusters in enumerate(np.bincount(degrees).tolist()):
        figure.box(
            f"clusters; the mean is {plain(degrees.mean())}", (degree - 0.42, degree + 0.42), (0, clusters), series
        )
    return figure
