"""Columns of lists such as "1,3", in which a survey gives the boxes that were ticked. They are no decimal numbers."""

import re

import numpy as np

from .numerals import MISSING, proves_mark

_LIST = re.compile(r"[1-9]\d?( ?[,;|] ?[1-9]\d?| [1-9]\d?)+[,;]?")
_PAIR_OR_DECIMAL = re.compile(r"\d+,\d+")
_CHOICE = re.compile(r"\d\d?")
_SAMPLE_CELLS = 1000
_MOST_BOXES = 30  # of a question
_MANY_PAIRS = 6  # distinct ones, which as decimal numbers would hardly all rise


def columns_of_lists(columns: dict[int, np.ndarray], separator: str, beside_fractions: bool) -> list[int]:
    """Return the places of the columns that hold lists.

    Args:
        columns: The cells of each column, by its place.
        separator: The sign between cells, or "" where there is none.
        beside_fractions: Whether the table has further columns, which would be written with decimal points.
    """
    samples = {place: _sample(cells) for place, cells in columns.items() if _may_hold_lists(cells)}
    samples = {place: sample for place, sample in samples.items() if _are_choices(sample)}
    if not samples:
        return []
    sampled_cells = (cell for cells in columns.values() for cell in _sample(cells))
    has_decimal_points = beside_fractions or any(proves_mark(cell, ".") for cell in sampled_cells)
    if has_decimal_points and separator == ",":  # no program writes decimal commas into such a file
        return list(samples)
    if separator == ";":  # which comes with decimal commas, so its points are those of dates or versions
        has_decimal_points = False
    return [place for place, sample in samples.items() if _are_lists(sample, has_decimal_points)]


def _sample(cells: np.ndarray) -> list[str]:
    step = 1 + len(cells) // _SAMPLE_CELLS
    picked = cells.tolist() if step == 1 else [*cells[:_SAMPLE_CELLS].tolist(), *cells[::step].tolist()]
    return [cell for cell in picked if cell not in MISSING]


def _may_hold_lists(cells: np.ndarray) -> bool:
    """Look at the first cells alone, which rules out most columns."""
    return all(cell in MISSING or _CHOICE.fullmatch(cell) or _LIST.fullmatch(cell) for cell in cells[:5].tolist())


def _are_choices(sample: list[str]) -> bool:
    """Tell whether some cells are lists of distinct boxes, and all the others are single boxes."""
    lists = [cell for cell in sample if not _CHOICE.fullmatch(cell)]
    if not lists or not all(map(_LIST.fullmatch, lists)):
        return False
    return all(len(set(boxes)) == len(boxes) and max(boxes) <= _MOST_BOXES for boxes in map(_boxes, lists))


def _are_lists(sample: list[str], has_decimal_points: bool) -> bool:
    """Tell lists from numbers with a decimal comma, which "1,3" may also be."""
    single_boxes = {int(cell) for cell in sample if _CHOICE.fullmatch(cell)}
    lists = [cell for cell in sample if not _CHOICE.fullmatch(cell)]
    if not all(map(_PAIR_OR_DECIMAL.fullmatch, lists)):
        return len(lists) > 1  # one alone may be a slip of the finger
    pairs = {tuple(_boxes(cell)) for cell in lists}
    all_rise = all(first < second for first, second in pairs)
    if has_decimal_points:
        seconds = {second for _, second in pairs}
        are_halves_or_quarters = seconds <= {5, 25}
        return not are_halves_or_quarters and (all_rise or bool(seconds & single_boxes))
    return all_rise and len(pairs) >= _MANY_PAIRS and all(set(pair) <= single_boxes for pair in pairs)


def _boxes(cell: str) -> list[int]:
    return [int(box) for box in re.findall(r"\d+", cell)]
