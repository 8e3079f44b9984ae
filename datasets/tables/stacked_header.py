"""Headers of several rows, as pivot tables, pandas' MultiIndex and the exports of surveys have them.

    ,sales,     ,cost,            a level, whose names may span columns
year,2022 ,2023 ,2022,2023        another level
shop,     ,     ,    ,            the names of the index, which pandas puts in a row of their own
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .numbers_as_names import NEAR_A_YEAR
from .numerals import is_number
from .table import Row
from .top_rows import YEAR, TopRows, is_word, shape_of

_MOST_LEVELS = 4
_LONGEST_SPANNING_NAME = 200  # characters, since it is repeated for each column that it spans
_FILLER = re.compile(r"(Open-Ended )?Response|Unnamed: \d+_level_\d+")  # of SurveyMonkey and of pandas


class StackedHeader(NamedTuple):
    """The rows of a header, and the names that they make together."""

    lines: list[int]
    names: list[str]


def stacked_header(top: TopRows) -> StackedHeader | None:
    """Find a header that needs more than one row to name its columns, or that ends in the names of an index."""
    levels, index_row = _header_rows(top)
    if len(levels) < 2:
        return None
    names, used = joined_names([cells for _, cells in levels], has_index=True)
    if len(used) == 1 and not index_row:
        return None

    lines = [line for line, _ in levels[used.start :]]
    if index_row:
        line, index_names = index_row
        lines.append(line)
        names = [index_name or name for index_name, name in zip(index_names, names)]
    return StackedHeader(lines, names)


def joined_names(levels: Sequence[Sequence[str]], has_index: bool) -> tuple[list[str], range]:
    """Name each column by as few levels as tell the columns apart.

    Args:
        levels: The rows of the header from the top, all of one width.
        has_index: Whether the first column may be an index, which needs no name.

    Returns:
        The names, and the levels that they are made of.
    """
    count = len(levels)
    single_levels = [range(level, level + 1) for level in range(count)]
    lowest_levels = [range(first, count) for first in reversed(range(count - 1))]
    options = [(_join([levels[level] for level in used]), used) for used in single_levels + lowest_levels]
    first = 1 if has_index else 0
    return max(options, key=lambda option: len(set(option[0][first:]) - {""}))  # of equals, the first


def _join(levels: list[Sequence[str]]) -> list[str]:
    """Join the levels' names for each column. A name spans the blanks to its right that have names under them."""
    names = []
    left: list[str] = []
    for column in zip(*levels):
        parts = list(column)
        for level in range(len(left) - 1):
            if parts[level] or not any(parts[level + 1 :]) or not any(left[level + 1 :]):
                break
            parts[level] = left[level]
        parts[:-1] = [part[:_LONGEST_SPANNING_NAME] for part in parts[:-1]]
        left = parts
        names.append(" ".join(part for part in dict.fromkeys(parts) if part and not _FILLER.fullmatch(part)))
    return names


def _header_rows(top: TopRows) -> tuple[list[Row], Row | None]:
    """Return the unbroken run of levels above the data, and the row of the index's names if there is one."""
    levels: list[Row] = []
    for index, (line, cells) in enumerate(top.rows[:-1][: top.first_data + _MOST_LEVELS + 1]):
        if line in top.after_blank and not top.count_numbers(cells) and _is_level_of_words(top, cells):
            levels = []
        if _is_level_of_words(top, cells) or _is_level_of_numbers(top, index, levels):
            levels.append((line, cells))
        elif len(levels) > 1 and _names_index(top, index, levels[0][1]):
            return levels[-_MOST_LEVELS:], (line, cells)
        elif top.count_numbers(cells) or top.is_data_without_numbers(cells):
            break
        else:
            levels = []
    return levels[-_MOST_LEVELS:], None


def _is_level_of_words(top: TopRows, cells: list[str]) -> bool:
    if len(cells) != top.width or not any(cells[1:]) or _is_named_like_data(top, cells):
        return False
    headings = top.numeric_cells(cells)
    has_amounts = any(is_number(cell) and not YEAR.fullmatch(cell) for cell in headings)
    return any(map(is_word, headings)) and not has_amounts and not _has_years_like_data(top, cells)


def _is_named_like_data(top: TopRows, cells: list[str]) -> bool:
    """Tell whether a row begins with a text like one in the last rows, as "p0" is like "p9"."""
    last_rows = [row for row in top.sample[len(top.sample) // 2 :] if row is not cells]
    places = [place for place in top.text_shapes if cells[place] and place < top.numeric[0]]
    return any(shape_of(row[place]) == shape_of(cells[place]) for row in last_rows for place in places)


def _has_years_like_data(top: TopRows, cells: list[str]) -> bool:
    """Tell whether a row has a year in a column that holds years, or amounts near them."""
    places = [place for place in top.numeric if YEAR.fullmatch(cells[place])]
    last_rows = top.sample[len(top.sample) // 2 :]
    return any(all(NEAR_A_YEAR.fullmatch(row[place]) for row in last_rows) for place in places)


def _is_level_of_numbers(top: TopRows, index: int, levels_above: list[Row]) -> bool:
    """Tell a level such as years, months or doses from a row of data."""
    _, cells = top.rows[index]
    if len(cells) != top.width or _is_named_like_data(top, cells):
        return False
    headings = [cells[place] for place in top.numeric if place > 0 and cells[place]]
    if not headings or any(_tells_columns_apart(above) for _, above in levels_above):
        return False
    if is_number(cells[0]) and not YEAR.fullmatch(cells[0]):
        return False

    first_level = levels_above[0][1] if levels_above else cells
    _, next_cells = top.rows[index + 1]
    if levels_above and _names_index(top, index + 1, first_level):
        return True
    has_no_name = not cells[0] and all(row[0] for row in top.sample[len(levels_above) + 1 :])
    if levels_above and has_no_name and is_word(first_level[0]):  # the options of a question
        return True
    if not levels_above and not cells[0] and _is_level_of_words(top, next_cells):
        return True
    if len(headings) > 1 and all(YEAR.fullmatch(cell) or is_word(cell) for cell in headings):
        return not _has_years_like_data(top, cells)
    if not levels_above or not _comes_round_again(headings):
        return False
    other_rows = [top.numeric_cells(row)[-len(headings) :] for row in top.sample if row is not cells]
    return not any(map(_comes_round_again, other_rows[len(levels_above) :]))


def _tells_columns_apart(cells: list[str]) -> bool:
    return len(set(cells[1:]) - {""}) == len(cells) - 1


def _comes_round_again(cells: list[str]) -> bool:
    """Tell whether whole numbers rise and then start again, as in 1, 2, 3, 1, 2, 3."""
    period = list(dict.fromkeys(cells))
    if not 1 < len(period) < len(cells) or not all(cell.isdecimal() and len(cell) < 10 for cell in period):
        return False
    return period == sorted(period, key=int) and cells == period * (len(cells) // len(period))


def _names_index(top: TopRows, index: int, first_level: list[str]) -> bool:
    """Tell whether a row has only words above the first columns, where pandas names the levels of an index."""
    _, cells = top.rows[index]
    count = sum(map(bool, cells))
    if len(cells) != top.width or not all(map(is_word, cells[:count])) or count > top.numeric[-1]:
        return False
    if _is_named_like_data(top, cells) or (first_level[0] and _tells_columns_apart(first_level)):
        return False
    return index + 1 < len(top.rows) and top.count_numbers(top.rows[index + 1][1]) > 0
