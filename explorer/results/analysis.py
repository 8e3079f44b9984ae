"""All that is measured or looked up for the results."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...core import stability
from ...core.choosing import Ranking
from ...datasets.numerals import MISSING
from ...datasets.table import Column, factorized
from ..runs.work import Work
from .clusters import Clusters

EXAMPLES, EXAMPLE_COLUMNS = 3, 10  # of each kind in each cluster
TEXT_COLUMNS, VALUES = 8, 6  # at most; rarer values are counted together


class Mix(NamedTuple):
    """What a column of text holds."""

    column: str
    values: list[str]
    shares: np.ndarray  # a row for each cluster, and one for all


class Examples(NamedTuple):
    columns: list[str]
    cells: dict[int, list[str]]  # by point, as its file has them; none for data that come from no table


class Analysis(NamedTuple):
    clusters: Clusters
    ranking: Ranking
    checks: list[stability.Check]
    silhouette: float
    mixes: list[Mix]
    examples: Examples


def analysed(clusters: Clusters, ranking: Ranking) -> Work[Analysis]:
    """Yields often, and now and then the share that is done."""
    found = []
    checks, silhouette = yield from stability.checked(clusters.source.engine, clusters.labels, clusters.k)
    for mix in mixes(clusters):
        yield found.append(mix)
    return Analysis(clusters, ranking, checks, silhouette, found, (yield from _examples(clusters)))


def mixes(clusters: Clusters) -> Iterator[Mix]:
    """Of the text columns in which values recur, so not of names. The class has a table of its own."""
    if chosen := clusters.source.selection:
        texts = (c for c in chosen.table.columns if c.numbers is None and c.name != chosen.roles.label)
        recurring = (c for c in texts if 2 * len({*(first := c.texts(2000))}) <= len(first))
        for column in islice(recurring, TEXT_COLUMNS):
            yield _mix(clusters, column, chosen.used)


def _mix(clusters: Clusters, column: Column, used: np.ndarray) -> Mix:
    codes, texts = factorized(column.texts(None)[used])
    merged, values = factorized(np.array(["(missing)" if text in MISSING else text for text in texts], object))
    codes, weights = merged[codes], clusters.weights / clusters.weights.max()
    common = np.argsort(-np.bincount(codes, weights), kind="stable")[: VALUES + (len(values) == VALUES + 1)]
    (places := np.full(len(values), len(common)))[common] = range(len(common))
    names = [*values[common], *["(others)"] * (len(values) > len(common))]
    np.add.at(masses := np.zeros((clusters.k, len(names))), (clusters.labels, places[codes]), weights)
    masses = np.vstack([masses, masses.sum(axis=0)])
    return Mix(column.name, names, masses / np.maximum(masses.sum(axis=1, keepdims=True), 1e-300))


def ends(members: np.ndarray) -> tuple[list[int], list[int]]:
    """The most typical points of a cluster, and the farthest of the others."""
    count = min(EXAMPLES, (len(members) + 1) // 2)
    return members[:count].tolist(), members[count:][::-1][:count].tolist()


def _examples(clusters: Clusters) -> Work[Examples]:
    if not (chosen := clusters.source.selection):
        return Examples(clusters.source.columns[:EXAMPLE_COLUMNS], {})
    table, rows = chosen.table, clusters.source.table_rows
    wanted = {int(table.lines[rows[i]]): i for members in clusters.members for end in ends(members) for i in end}
    features = [i for i, column in enumerate(table.columns) if column.name in chosen.roles.features]
    others = sorted({*range(len(table.columns))} - {*features})[: max(4, EXAMPLE_COLUMNS - len(features))]
    places, cells = sorted([*others, *features][:EXAMPLE_COLUMNS]), {}
    for line, row in table.rows():
        if line in wanted:
            cells[wanted[line]] = [row[i] for i in places]
        if len(cells) == len(wanted):
            break
        if line % 1000 == 0:
            yield
    return Examples([table.columns[i].name for i in places], cells)
