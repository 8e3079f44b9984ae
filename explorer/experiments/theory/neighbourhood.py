"""How big is a neighbourhood?"""

from typing import Any

import numpy as np

from ....core.evaluation import neighbours
from ...runs.long_work import Work
from ...runs.notation import count, plain
from ...runs.true_neighbours import good_solution
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .subject import Data, k_of, subject

_COLUMNS = ["data", "k", "d", "a", "b", "verdict", "voronoi", "gap", "reach", "point_a", "point_b"]
HALF_BAR = 0.42  # half the width of a bar, where bars are 1 apart


def neighbourhood(data: Data = "blobs", k: int | None = None) -> Work[Sheet]:
    """Find which clusters are neighbours, in the solution that k-means reaches from the true centroids.

    Two clusters are neighbours if no other centroid is nearer to their midpoint, and their closest two points are
    nearer to each other than to their own centroids. Then α = 1 + 2 · (pairs of neighbours) / k.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.

    Returns:
        A table with a row for each two clusters that pass the midpoint test, or whose Voronoi cells touch:

        - `data`, `k`, `d`: The set's title, and the numbers of clusters and dimensions.
        - `a`, `b`: The two clusters.
        - `verdict`: "neighbours"; "apart" if `gap` is not below `reach`; or "blocked" if they fail the midpoint test,
          in which case the last four columns are empty.
        - `voronoi`: Whether their cells touch, or None in too many dimensions to tell.
        - `gap`: The distance between their closest two points.
        - `reach`: The shorter of those points' distances to their own centroids.
        - `point_a`, `point_b`: The rows of those points in the data.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    centroids, pairs = yield from good_solution(source)
    touching = neighbours.voronoi(centroids)
    findings = dict[tuple[int, int], dict[str, Any]]()
    for a, b in touching or ():
        findings[a, b] = {"a": a, "b": b, "verdict": "blocked"}  # unless it is among the `pairs`
    for pair in pairs:
        verdict = "neighbours" if pair.neighbours else "apart"
        findings[pair.a, pair.b] = pair._asdict() | {"verdict": verdict}

    columns = {"data": source.title, "k": k_of(source), "d": source.d}
    rows = []
    for clusters in sorted(findings):
        cells_touch = None if touching is None else clusters in touching
        rows.append(columns | findings[clusters] | {"voronoi": cells_touch})
    return Sheet(rows, _COLUMNS, point_a="Int64", point_b="Int64")


def report(table: Sheet) -> Report:
    """Work out α, and set the Voronoi neighbours beside it."""
    k = int(table.first.k)
    d = int(table.first.d)
    near = table[table.verdict == "neighbours"]
    alpha = 1 + 2 * len(near) / k
    unblocked = (table.verdict != "blocked").sum()
    sentence = (
        f"The midpoint test lets {unblocked:,} of {count(k * (k - 1) / 2, 'pair')} of clusters through, and the "
        f"closest points {len(near):,} of those. So α = 1 + 2·{len(near)}/{k} = {alpha:.2f}."
    )
    neighbours_figure = _histogram("Neighbours of a cluster", _neighbour_counts(near, k), series=0)
    if table.first.voronoi is None:
        return Report(f"{sentence} In {d} dimensions the Voronoi neighbours are not counted.", [neighbours_figure])

    if d == 2 and k > 2:  # the cells form a planar graph
        formula = "6 − 12/k"
        bound = 6 - 12 / k
    else:
        formula = "k − 1"
        bound = k - 1
    touching = table[table.voronoi.astype(bool)]
    counts = _neighbour_counts(touching, k)
    voronoi_figure = _histogram("Voronoi neighbours of a cell", counts, series=1)
    tallest_bar = np.bincount(counts).max()
    voronoi_figure.predicted("bound on the mean", [bound, bound], [0, tallest_bar])
    sentence += (
        f" The mean number of Voronoi neighbours is {plain(2 * len(touching) / k)}, "
        f"against a bound of {formula} = {plain(bound)}."
    )
    return Report(sentence, [neighbours_figure, voronoi_figure])


def _neighbour_counts(pairs: Sheet, k: int) -> np.ndarray:
    """Count the pairs that each cluster is in, shape (k,)."""
    return np.bincount(np.concatenate([pairs.a, pairs.b]).astype(int), minlength=k)


def _histogram(title: str, counts: np.ndarray, series: int) -> Figure:
    figure = Figure(title, "neighbours", AxisScale(holds=[-0.5, 7]), AxisScale(holds=[0, 5]), margin=40)
    label = f"clusters; the mean is {plain(counts.mean())}"
    for x, clusters in enumerate(np.bincount(counts).tolist()):
        figure.box(label, (x - HALF_BAR, x + HALF_BAR), (0, clusters), series)
    return figure
