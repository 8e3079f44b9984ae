"""Reading whole columns of cells as numbers, which means settling their decimal mark and their unit."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from .choices import AmbiguousDecimal
from .numerals import LONGEST_NUMBER, MISSING, OTHER_MARK, UNIT, is_number, tidy, value_of

_SAMPLE_CELLS = 500  # by which a column is judged
_PLAIN_SAMPLE_CELLS = 200  # of a plain column, that are searched for a decimal point
_UNIT_SHARE = 0.9  # of a column's numbers must have one unit, or it may be a mix such as kg and lb


class ParsedColumns(NamedTuple):
    """The numbers in a table's cells."""

    numbers: dict[int, Floats | None]  # by place; NaN where a cell has no number, and None for a column of text
    notes: list[str]
    marks: set[str]  # the decimal marks that the cells prove


class _Readings(NamedTuple):
    """A column's values under either decimal mark, with NaN where a cell is no number that way."""

    with_point: Floats
    with_comma: Floats
    unit: str

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        point_fails = np.isnan(self.with_point)
        comma_fails = np.isnan(self.with_comma)
        marks = set()
        if (comma_fails & ~point_fails).any():
            marks.add(".")
        if (point_fails & ~comma_fails).any():
            marks.add(",")
        return marks


def parse_columns(
    columns: dict[int, np.ndarray], lines: np.ndarray, decimal: str | None, separator: str, types: dict[int, str]
) -> ParsedColumns:
    """Read each column as numbers, if most of its cells are numbers.

    A cell like 1,234 is read as the others of its column, or else of the table, are written.

    Args:
        columns: The cells of each column, by its place.
        lines: The line of each row, for messages.
        decimal: The decimal mark, if the user gave it.
        separator: The sign between cells, or "" where there is none, as in a sheet.
        types: "number" or "text", by place, for the columns whose type is not to be guessed.

    Raises:
        AmbiguousDecimal: If a cell may mean two numbers, and nothing settles which.
    """
    numbers: dict[int, Floats | None] = dict.fromkeys(columns)
    candidates = {place: cells for place, cells in columns.items() if types.get(place) != "text"}
    numbers |= {place: _plain_numbers(cells) for place, cells in candidates.items()}
    plain = {place: cells for place, cells in candidates.items() if numbers[place] is not None}
    others = {place: cells for place, cells in candidates.items() if place not in plain}

    readings = _readings_by_place(others, decimal, types)
    may_be_european = decimal == "," or separator == ";" or any("," in column.marks for column in readings.values())
    if may_be_european:  # then even a plain 1.234 may be over a thousand
        readings |= _readings_by_place(plain, decimal, types)
        plain = {}

    table_marks = {mark for column in readings.values() for mark in column.marks}
    # A workbook has no separator, and its real numbers do not tell how those in text are written.
    if readings and separator and any(_shows_decimal_point(cells) for cells in plain.values()):
        table_marks.add(".")

    notes = []
    if "," in table_marks or decimal == ",":
        notes.append("Commas are read as decimal marks.")
    for place, column in readings.items():
        marks = {decimal} if decimal else (column.marks or table_marks)
        numbers[place] = _choose_reading(column, marks, columns[place], lines)
        if column.unit:
            notes.append(f"“{column.unit}” is left off the numbers of column {place + 1}.")
    return ParsedColumns(numbers, notes, table_marks)


def _plain_numbers(cells: np.ndarray) -> Floats | None:
    """Convert a column at once, if every cell is missing or is a number as a program writes it."""
    if _contain(cells, "_").any():  # Python would take the code 2024_01 for a number
        return None
    with np.errstate(over="ignore"):
        with suppress(ValueError):
            return cells.astype(np.float64)
        with suppress(ValueError):
            return np.where(np.isin(cells, MISSING), "nan", cells).astype(np.float64)
    return None


def _contain(cells: np.ndarray, sign: str) -> np.ndarray:
    return np.strings.find(cells, sign) >= 0


def _proves_mark(cell: str, mark: str) -> bool:
    return mark in cell and math.isnan(value_of(cell, OTHER_MARK[mark]))


def _shows_decimal_point(cells: np.ndarray) -> bool:
    return any(_proves_mark(cell, ".") for cell in cells[:_PLAIN_SAMPLE_CELLS].tolist())


def _readings_by_place(
    columns: dict[int, np.ndarray], decimal: str | None, types: dict[int, str]
) -> dict[int, _Readings]:
    """Read columns with both marks, and leave out those that prove to be text."""
    readings = {}
    for place, cells in columns.items():
        if column := _read_both_ways(cells, decimal, must_be_numbers=place in types):
            readings[place] = column
    return readings


def _read_both_ways(cells: np.ndarray, decimal: str | None, must_be_numbers: bool) -> _Readings | None:
    """Read a column with either decimal mark. The result is None if it is text."""
    filled = cells[~np.isin(cells, MISSING)]
    step = 1 + len(filled) // _SAMPLE_CELLS
    sample = [tidy(cell) for cell in filled[::step].tolist()]
    if not must_be_numbers and 2 * sum(map(is_number, sample)) <= len(sample):
        return None
    if readings := _read_at_once(cells, sample, decimal):
        return readings

    readings = _read_cell_by_cell(cells, _common_unit(sample))
    is_readable = ~np.isnan(readings.with_point) | ~np.isnan(readings.with_comma)
    if must_be_numbers or 2 * np.sum(is_readable) > len(filled):
        return readings
    return None


def _read_at_once(cells: np.ndarray, sample: list[str], decimal: str | None) -> _Readings | None:
    """Take the quick way, for a column that has no units and no doubt of its mark."""
    for mark, other_mark in OTHER_MARK.items():
        is_settled = decimal != other_mark and any(_proves_mark(cell, mark) for cell in sample)
        if not is_settled and _contain(cells, mark).any():
            continue
        if _contain(cells, other_mark).any():
            continue
        values = _plain_numbers(np.strings.replace(cells, ",", "."))
        if values is None:
            continue
        with_other_mark = np.where(_contain(cells, mark), np.nan, values)
        if mark == ".":
            return _Readings(values, with_other_mark, "")
        return _Readings(with_other_mark, values, "")
    return None


def _common_unit(sample: list[str]) -> str:
    """Return the unit or currency that nearly all the numbers have, or ""."""
    matches = [UNIT.search(cell) for cell in sample if is_number(cell)]
    units = [match[0].strip() if match else "" for match in matches]
    if not units:
        return ""
    [(unit, count)] = Counter(units).most_common(1)
    return unit if count >= _UNIT_SHARE * len(units) else ""


def _read_cell_by_cell(cells: np.ndarray, unit: str) -> _Readings:
    texts = (tidy(cell) if len(cell) <= LONGEST_NUMBER else "" for cell in cells.tolist())
    if unit:
        unit_at_either_end = re.compile(rf"^([+-]?){re.escape(unit)} *| ?{re.escape(unit)}$")
        texts = (unit_at_either_end.sub(r"\1", text) for text in texts)  # which keeps the sign
    bare_texts = list(texts)
    with_point = np.array([value_of(text, ".") for text in bare_texts])
    with_comma = np.array([value_of(text, ",") for text in bare_texts])
    return _Readings(with_point, with_comma, unit)


def _choose_reading(readings: _Readings, marks: set[str], cells: np.ndarray, lines: np.ndarray) -> Floats:
    """Return a column's values under the mark in `marks`. A cell that only the other mark can read is read so."""
    with_point, with_comma, _ = readings
    is_unclear = (with_point < with_comma) | (with_point > with_comma)  # not !=, which is true of NaN
    if len(marks) != 1 and is_unclear.any():
        row = is_unclear.argmax()
        meanings = f"{with_point[row]:.12g} or {with_comma[row]:.12g}"
        raise AmbiguousDecimal(f"line {lines[row]} has “{cells[row]}”, which may mean {meanings}")
    if marks == {","}:
        return np.where(np.isnan(with_comma), with_point, with_comma)
    return np.where(np.isnan(with_point), with_comma, with_point)
