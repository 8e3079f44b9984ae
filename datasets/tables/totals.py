"""Rows at the edges of a table that sum it up, and are no points."""

import re

import numpy as np

from ...core.arrays import Floats

LAST_ROWS = 8  # so many rows at the end may be totals, and so may the first
SUMMARY_WORD = re.compile(
    r"((grand|overall) )?(?P<word>totals?|summ?e?|gesamt|mean|average|avg|median|min(imum)?|max(imum)?|all$)\b", re.I
)

# By a word's first three letters. Every other word means a sum.
_SUMMARIES = {"mea": np.mean, "ave": np.mean, "avg": np.mean, "med": np.median, "min": np.min, "max": np.max}
_DECIMALS = re.compile(r"[.,](\d+)\D*$")  # the digits after the mark, perhaps with a unit behind them
_NEARLY_ALL = 0.9  # of a column's sum
_ROUNDING_TOLERANCE = 1e-3  # relative; the rows that were summed are rounded too
_SUM_TOLERANCE = 1e-4  # relative, for a sum that no word announces
_FEWEST_TERMS = 5  # of such a sum, since fewer may add up by chance


def find_totals(edges: dict[int, list[str]], columns: dict[int, Floats]) -> list[int]:
    """Find the rows that sum up the others.

    A word such as "Total" is not enough, since it may be a firm's name. The numbers must agree with it.

    Args:
        edges: The cells of the first row and of the last few, by row.
        columns: The numbers of all rows, by the column's place.
    """
    last_row = max(edges)
    words = _summary_words(edges)
    is_ordinary = np.ones(last_row + 1, bool)
    is_ordinary[list(words)] = False

    totals = []
    if is_ordinary.sum() > 1:
        totals = [row for row, word in words.items() if _is_summary(row, word, edges[row], columns, is_ordinary)]

    # A spreadsheet's row of sums often has no word at all.
    filled = [numbers for numbers in columns.values() if np.isfinite(numbers[-1])]
    if filled and all(_ends_in_its_sum(numbers) for numbers in filled):
        totals.append(last_row)
    return totals


def _summary_words(edges: dict[int, list[str]]) -> dict[int, str]:
    words = {}
    for row, cells in edges.items():
        for cell in cells:
            if match := SUMMARY_WORD.match(cell):
                words[row] = match["word"].lower()
    return words


def _is_summary(row: int, word: str, cells: list[str], columns: dict[int, Floats], is_ordinary: np.ndarray) -> bool:
    """Tell whether a row's numbers are what its word says of the ordinary rows."""
    summarise = _SUMMARIES.get(word[:3], np.sum)
    is_sum = summarise is np.sum
    agrees = []
    exceeds = []
    for place, numbers in columns.items():
        rest = numbers[is_ordinary & np.isfinite(numbers)]
        if not np.isfinite(numbers[row]) or not len(rest):
            continue
        expected = [summarise(rest)]
        if is_sum:  # a row of totals has the mean where a sum makes no sense, as of prices
            expected.append(rest.mean())
        agrees.append(any(_is_rounded(numbers[row], cells[place], exact) for exact in expected))
        exceeds.append(is_sum and numbers[row] > _NEARLY_ALL * np.abs(rest).sum())

    if all(exceeds):  # a "top ten" ends in the total of more rows than the file has
        return True
    if is_sum:
        return 2 * sum(agrees) >= len(agrees)
    return 2 * sum(agrees) > len(agrees)


def _is_rounded(number: float, cell: str, exact: float) -> bool:
    """Tell whether a number is `exact`, rounded to the decimals that its cell shows."""
    match = _DECIMALS.search(cell) if number % 1 else None
    decimals = len(match[1]) if match else 0
    if cell.endswith("%") and abs(number) < 1:
        decimals += 2
    return abs(number - exact) <= max(0.5 * 10.0**-decimals, _ROUNDING_TOLERANCE * abs(exact))


def _ends_in_its_sum(numbers: Floats) -> bool:
    last = numbers[-1]
    rest = numbers[:-1]
    if not abs(last) > np.nanmax(np.abs(rest[:100]), initial=0):  # a quick look settles nearly every table
        return False
    rest = rest[np.isfinite(rest)]
    if np.count_nonzero(rest) < _FEWEST_TERMS or abs(last) <= np.abs(rest).max():
        return False
    return bool(np.isclose(rest.sum(), last, rtol=_SUM_TOLERANCE, atol=0))
