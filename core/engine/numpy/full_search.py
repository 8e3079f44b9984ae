"""Nearest neighbours by a full search."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import blocks, squares


def _vote(a: Floats, b: Floats, counts: Ints) -> None:
    covered = np.zeros(len(b), bool)  # by a row of `a` at the very same place: each of several twins has its own
    for some in blocks(len(a), len(b)):
        table = squares(a[some, None], b)
        choices = table.argmin(axis=1)
        for i in np.flatnonzero(table.min(axis=1) == 0):
            twins = np.flatnonzero(table[i] == 0)
            choices[i] = twins[-1] if covered[twins].all() else twins[covered[twins].argmin()]
            covered[choices[i]] = True
        np.add.at(counts, choices, 1)


def _rise(points: Floats, centroids: Floats, labels: Ints, rises: Floats) -> None:
    for some in blocks(len(points), len(centroids)):
        table = squares(points[some], centroids[:, None])
        own = np.arange(len(centroids))[:, None] == labels[some]
        rises[some] = np.where(own, np.inf, table).min(axis=0) - (table * own).sum(axis=0)
