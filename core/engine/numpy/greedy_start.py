"""Greedy k-means++."""

from typing import Any

import numpy as np

from ...arrays import Ints
from .distances import row_squares
from .draws import START, mix, uniform
from .shortlists import weights_of

FOUND, TRIED, BEST, DRAWN = 0, 1, 2, 5  # as in the engine


def _draw(points: Any, search: Any, seed: int, pool: Ints) -> bool:
    counts = search.counts
    squares = search.squares[: len(points.values)]
    totals = np.cumsum(weights_of(points) * (squares if counts[FOUND] else 1.0))
    if not totals[-1]:
        return False
    draws = uniform(mix(mix(seed, START), -2), int(counts[DRAWN]) + np.arange(len(pool), dtype=np.uint64))
    pool[:] = np.minimum(np.searchsorted(totals, draws * totals[-1], "right"), np.searchsorted(totals, totals[-1]))
    counts[DRAWN] += len(pool)
    if not counts[FOUND]:
        search.chosen[0] = pool[0]
        counts[FOUND] = 1
        squares[:] = _from(points, pool[0])
    return True


def _from(points: Any, row: int) -> Any:
    return row_squares(points.values, points.values[row].astype(np.float64))


def _multiply(*_: Any) -> None:
    pass


def _try(points: Any, search: Any, seed: int, pool: Ints, panel: Any, products: Any, tries: int) -> None:
    counts = search.counts
    squares = search.squares[: len(points.values)]
    for j, (row, then) in enumerate(zip(pool, squares[pool])):
        if uniform(mix(mix(seed, START), -3), int(counts[DRAWN]) + j) * then >= squares[row]:
            continue
        gain = np.cumsum(weights_of(points) * np.maximum(squares - _from(points, row), 0))[-1]
        if not counts[TRIED] or gain > search.gain[0]:
            search.gain[0] = gain
            counts[BEST] = row
        counts[TRIED] += 1
        if counts[TRIED] == tries:
            np.minimum(squares, _from(points, counts[BEST]), out=squares)
            search.chosen[counts[FOUND]] = counts[BEST]
            counts[TRIED] = 0
            counts[FOUND] += 1
            if counts[FOUND] == len(search.chosen):
                return
