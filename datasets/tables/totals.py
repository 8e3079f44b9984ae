"""Rows at the edges of a table that sum it up, and are no points."""

import re

import numpy as np

from ...core.arrays import Floats

EDGE = 8  # rows at the end that may be such
WORD = re.compile(r"((grand|overall) )?(totals?|summ?e?|gesamt|mean|average|avg|median|min(imum)?|max(imum)?)\b", re.I)
_SUMMARIES = np.sum, np.mean, np.median, np.min, np.max


def totals(edges: dict[int, list[str]], columns: dict[int, Floats]) -> list[int]:
    """`edges` are the cells of the first and the last rows, and `columns` the numbers, by place."""
    n = max(edges) + 1
    words = {row: match[3].lower() for row, cells in edges.items() for cell in cells if (match := WORD.match(cell))}
    others = np.ones(n, bool)
    found = []
    others[list(words)] = False
    for row, word in words.items() if others.sum() > 1 else ():
        kind = {"mea": 1, "ave": 1, "avg": 1, "med": 2, "min": 3, "max": 4}.get(word[:3], 0)
        agree, exceed = [], []
        for place, numbers in columns.items():
            rest = numbers[others & np.isfinite(numbers)]
            if np.isfinite(numbers[row]) and len(rest):
                summaries = [_SUMMARIES[kind](rest), *[rest.mean()] * (not kind)]  # "Total" may head averages
                agree.append(any(_is_rounded(numbers[row], edges[row][place], one) for one in summaries))
                exceed.append(not kind and numbers[row] > 0.9 * np.abs(rest).sum())  # of more rows than the file has
        found += [row] * (2 * sum(agree) > len(agree) or all(exceed) or (not kind and 2 * sum(agree) == len(agree)))
    filled = [numbers for numbers in columns.values() if np.isfinite(numbers[-1])]
    return found + [n - 1] * (bool(filled) and all(map(_ends_in_its_sum, filled)))


def _is_rounded(number: float, cell: str, exact: float) -> bool:
    decimals = len(match[1]) if number % 1 and (match := re.search(r"[.,](\d+)\D*$", cell)) else 0
    return abs(number - exact) <= max(0.5 * 10.0**-decimals, 1e-3 * abs(exact))


def _ends_in_its_sum(numbers: Floats) -> bool:
    last, rest = numbers[-1], numbers[:-1]
    if not abs(last) > np.nanmax(np.abs(rest[:100]), initial=0):  # which settles nearly every table
        return False
    rest = rest[np.isfinite(rest)]
    return bool(np.count_nonzero(rest) > 4 and abs(last) > np.abs(rest).max() and np.isclose(rest.sum(), last, 1e-4, 0))
