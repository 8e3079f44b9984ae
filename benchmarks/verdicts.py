"""How often the analysis finds clusters that are not there, and misses some that are."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from randomswap import explorer
from randomswap.core.arrays import Floats

from .report import table

Draw = Callable[[int, int], np.ndarray]  # makes a table of n rows and d columns
Spoil = Callable[[Floats], Floats]  # makes the groups of a table harder to find

GAP_SHARE = 0.15


def _mean_filled(values: Floats, random: np.random.RandomState) -> Floats:
    is_gap = random.rand(*values.shape) < GAP_SHARE
    return np.where(is_gap, values.mean(axis=0), values)


def _with_gaps(values: Floats, random: np.random.RandomState) -> Floats:
    is_gap = random.rand(*values.shape) < GAP_SHARE
    is_gap[is_gap.all(axis=1)] = False  # no row is left empty
    return np.where(is_gap, np.nan, values)


def _without_clusters(random: np.random.RandomState) -> dict[str, Draw]:
    def ratings(n: int, d: int) -> np.ndarray:
        return np.column_stack([1.0 + random.choice(5, n, p=random.dirichlet([2] * 5)) for _ in range(d)])

    return {
        "Uniform": random.rand,
        "Gaussian": random.randn,
        "Coin flips": lambda n, d: 1.0 * (random.rand(n, d) < random.uniform(0.1, 0.6, d)),
        "Ratings": ratings,
        "Counts": lambda n, d: 1.0 * random.poisson(random.uniform(0.3, 8, d), (n, d)),
        "Log-normal": lambda n, d: random.lognormal(0, random.uniform(0.5, 2, d), (n, d)),
        "Student's t, 2 degrees": lambda n, d: random.standard_t(2, (n, d)),
        "Mean-filled gaps": lambda n, d: _mean_filled(random.lognormal(0, 0.5, (n, d)), random),
        "Gaps": lambda n, d: _with_gaps(random.randn(n, d), random),
        "One tilted cloud": lambda n, d: random.randn(n, d) + random.randn(n, 1) * random.uniform(0.7, 2, d),
    }


def _spoilers(random: np.random.RandomState) -> dict[str, Spoil]:
    def typo(values: Floats) -> Floats:
        values[0, 0] *= 100
        return values

    return {
        "Groups": lambda values: values,
        "Groups, a column of noise": lambda values: np.column_stack([values, random.rand(len(values))]),
        "Groups, three of noise": lambda values: np.column_stack([values, random.randn(len(values), 3)]),
        "Groups, gaps": lambda values: _with_gaps(values, random),
        "Groups, a typing error": typo,
    }


def _groups(n: int, d: int, k: int, random: np.random.RandomState) -> Floats:
    """Draw n points from k round groups, at least seven standard deviations apart."""
    while True:
        centres = random.uniform(20, 20 + 9 * k ** (1 / d), (k, d))
        distances = np.linalg.norm(centres[:, None] - centres, axis=2)
        if distances[np.triu_indices(k, 1)].min() > 7:
            return centres[random.randint(k, size=n)] + random.randn(n, d)


def _answer(values: Floats, random: np.random.RandomState) -> tuple[str, int]:
    """Give each column a random unit, analyse the table, and return the verdict and k."""
    names = [f"column {chr(ord('a') + i)}" for i in range(values.shape[1])]
    units = 10.0 ** random.randint(-1, 4, len(names))
    result = explorer.cluster(pd.DataFrame(values * units, columns=names), features=names)
    return result.kind, result.k


def _rows() -> Iterator[list[object]]:
    random = np.random.RandomState(2029)
    for title, draw in _without_clusters(random).items():
        shapes = product((50, 150, 500, 2000), (2, 3, 5, 10, 20))
        kinds = Counter(_answer(draw(n, d), random)[0] for n, d in shapes)
        yield [title, kinds["separate"], kinds["segments"], kinds["none"], ""]
    for title, spoil in _spoilers(random).items():
        kinds = Counter[str]()
        right = 0
        for n, d in product((100, 200, 500, 2000), (2, 3, 4, 6, 10)):
            k = int(random.randint(2, 6))
            values = spoil(_groups(n, d, k, random))
            kind, chosen_k = _answer(values, random)
            kinds[kind] += 1
            if chosen_k == k:
                right += 1
        yield [title, kinds["separate"], kinds["segments"], kinds["none"], right]


def measure() -> str:
    """Count the verdicts on twenty generated tables of each kind."""
    return table("20 tables of | Separate | Segments | None | The true k", _rows())
