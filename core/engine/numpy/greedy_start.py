"""Greedy k-means++: `interface.GreedySearch`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import ACCEPTANCE_KEY, CANDIDATE_KEY, POOL, START_STREAM, Points, candidates_per_centroid
from .distances import row_squares, sum_in_order
from .draws import mix, uniform
from .moves import weights_of


class PlainGreedySearch:
    """Measures every candidate against every point, on one thread."""

    def __init__(self, points: Points, k: int, seed: int, threads: int | None) -> None:
        self._values = points.values
        self._weights = weights_of(points)
        self._k = k
        self._key = mix(seed, START_STREAM)
        self._drawn = 0
        self._chosen = list[int]()
        self._squares = np.ones(len(points.values))  # each point's D²; the first draw is by weight alone
        self._tried = list[tuple[float, int]]()  # the gain and the row of each candidate for the next centroid

    @property
    def chosen(self) -> Ints:
        return np.array(self._chosen, np.int32)

    def advance(self) -> bool:
        cumulative = np.cumsum(self._weights * self._squares)
        if not cumulative[-1]:
            return False
        pool = self._draw_pool(cumulative)
        if self._chosen:
            self._try_pool(pool)
        else:
            self._chosen.append(pool[0])
            self._squares = self._squares_from(pool[0])
        return True

    def _draw_pool(self, cumulative: Floats) -> list[int]:
        draws = uniform(mix(self._key, CANDIDATE_KEY), self._drawn + np.arange(POOL, dtype=np.uint64))
        self._drawn += POOL
        rows = np.searchsorted(cumulative, draws * cumulative[-1], "right")
        last_with_a_chance = np.searchsorted(cumulative, cumulative[-1])
        return np.minimum(rows, last_with_a_chance).tolist()

    def _try_pool(self, pool: list[int]) -> None:
        squares_when_drawn = self._squares[pool]
        for j, row in enumerate(pool):
            draw = uniform(mix(self._key, ACCEPTANCE_KEY), self._drawn + j)
            if draw * squares_when_drawn[j] >= self._squares[row]:
                continue
            falls = np.maximum(self._squares - self._squares_from(row), 0)
            self._tried.append((float(sum_in_order(self._weights * falls)), row))
            if len(self._tried) == candidates_per_centroid(self._k):
                self._choose_best_tried()
                if len(self._chosen) == self._k:
                    return

    def _choose_best_tried(self) -> None:
        _, row = max(self._tried, key=lambda candidate: candidate[0])
        np.minimum(self._squares, self._squares_from(row), out=self._squares)
        self._chosen.append(row)
        self._tried.clear()

    def _squares_from(self, row: int) -> Floats:
        return row_squares(self._values, self._values[row].astype(np.float64))
