"""Headers that are numbers: years, the 0, 1, 2 of pandas, an even scale such as wavelengths, or names like 100m."""

import math
import re

import numpy as np

from .numerals import UNIT, is_number
from .top_rows import YEAR, TopRows

_PLAIN_NUMBER = re.compile(r"\d{1,15}(\.\d+)?")
NEAR_A_YEAR = re.compile(r"(1[5-9]|2[0-4])\d\d(\.\d*)?")  # from 1500 to 2499
_NAME_WITH_DIGITS = re.compile(r"[\d.]+(%|[^\W\d]+| (?![bcdefinprsuvz]+$)[^\W\d]+)")  # and not a number with a flag
_YEAR_STEPS = (1, 5, 10)
_ROWS_COMPARED = 20
_FEWEST_ROWS = 3  # with fewer to compare it with, a row of numbers is data
_SHORT_SCALE = 3  # names, which are enough if the data are plainly of another kind
_LONG_SCALE = 6  # names, which are too many to be evenly spaced by chance


def are_numbers_names(top: TopRows, cells: list[str]) -> bool:
    """Tell whether a row of numbers names the columns, because it is regular in a way that the other rows are not."""
    others = [top.numeric_cells(row) for row in top.sample if row is not cells][-_ROWS_COMPARED:]
    if len(cells) != top.width or len(others) < _FEWEST_ROWS or top.has_numbered_text_like_data(cells):
        return False

    names = top.numeric_cells(cells)
    scale = _even_scale(names)
    # As in "country,2020" over "Chad,1.5": the rows are named, and none of them is all whole numbers.
    has_named_measurements = bool(top.text_shapes) and not any(_are_whole(row) for row in others)

    years = [name for name in names if YEAR.fullmatch(name)]
    if years and len(set(years)) == sum(map(is_number, names)):
        return _are_years_names(years, scale, others, has_named_measurements)

    if not scale or len(scale) < len(top.numeric) - 1:  # one column, the index, may lack a name
        return False
    if scale[:2] == [0, 1] and "0" in cells:  # pandas wrote it, unless the data begin with whole numbers too
        return not cells[0] or not any(row[0].isdecimal() for row in others)
    if len(scale) >= _SHORT_SCALE and has_named_measurements and _are_whole(names):  # doses, say, or days
        return True
    if len(scale) >= _SHORT_SCALE and top.text_shapes and _is_scale_of_a_summary(scale, others):
        return True
    if len(scale) < _LONG_SCALE:
        return False
    last_rows = [row for row in top.sample[-_ROWS_COMPARED:] if row is not cells]
    return not any(_even_scale(top.numeric_cells(row)) for row in last_rows)


def _is_scale_of_a_summary(scale: list[float], others: list[list[str]]) -> bool:
    """Tell whether a scale is the 1, 2, 3 of a crosstab or the 0.25, 0.5, 0.75 of quantiles, and no row is like it."""
    other_scales = [_even_scale(row) for row in others]
    if scale in other_scales or 2 * sum(map(bool, other_scales)) >= len(others):
        return False
    is_symmetric_in_0_to_1 = scale[0] < scale[-1] <= 1 and math.isclose(scale[0] + scale[-1], 1)
    return scale[:2] == [1, 2] or is_symmetric_in_0_to_1


def begin_with_digits(top: TopRows, cells: list[str]) -> bool:
    """Tell whether a row has names such as 100m, 2nd or 25%, above numbers that have no such unit."""
    below = [row for row in top.sample if row is not cells][-_ROWS_COMPARED:]
    headings = {place: cells[place] for place in top.numeric if cells[place]}
    amounts = {place: cell for place, cell in headings.items() if is_number(cell) and not YEAR.fullmatch(cell)}
    if not amounts or not below or top.has_numbered_text_like_data(cells):
        return False
    if not all(_NAME_WITH_DIGITS.fullmatch(cell) for cell in amounts.values()):
        return False
    return not any(UNIT.search(row[place]) for row in below for place in amounts)


def _are_years_names(
    years: list[str], scale: list[float], others: list[list[str]], has_named_measurements: bool
) -> bool:
    """Tell whether distinct years head the columns, and are not the first of many rows of years."""
    if scale and abs(scale[1] - scale[0]) in _YEAR_STEPS:
        rows_of_years = sum(all(map(YEAR.fullmatch, row[-len(years) :])) for row in others)
        return 2 * rows_of_years < len(others)
    if any(any(map(NEAR_A_YEAR.fullmatch, row)) for row in others):  # such as prices that happen to be near 2000
        return False
    return len(years) > 1 or has_named_measurements


def _even_scale(cells: list[str]) -> list[float]:
    """Return the numbers among some cells if they rise or fall in equal steps, and otherwise none."""
    values = [float(cell) for cell in cells if _PLAIN_NUMBER.fullmatch(cell)]
    steps = np.diff(values)
    is_even = len(steps) > 0 and steps[0] != 0 and np.allclose(steps, steps[0])
    return values if is_even else []


def _are_whole(cells: list[str]) -> bool:
    return all(cell.isdecimal() for cell in cells)
