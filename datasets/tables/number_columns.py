"""Reading whole columns of cells as numbers, which means settling their decimal mark and their unit."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from . import marked_numbers
from .choice_lists import columns_of_lists
from .choices import AmbiguousDecimal, Choices
from .numerals import LONGEST_NUMBER, MISSING, OTHER_MARK, UNIT, is_number, proves_mark, tidy, value_of
from .table import factorized, listed

_SAMPLE_CELLS = 500  # by which a column is judged
_PLAIN_SAMPLE_CELLS = 200  # of a plain column, that are searched for a decimal point
_UNIT_SHARE = 0.9  # of a column's numbers must have one unit, or it may be a mix such as kg and lb


class ParsedColumns(NamedTuple):
    """The numbers in a table's cells."""

    numbers: dict[int, Floats | None]  # by place; NaN where a cell has no number, and None for a column of text
    notes: list[str]
    marks: set[str]  # the decimal marks that the cells prove
    units: dict[int, str]  # by place: the unit, the currency or the percent sign of a column that has one


class _Readings(NamedTuple):
    """A column's values under either decimal mark, with NaN where a cell is no number that way."""

    with_point: Floats
    with_comma: Floats
    unit: str
    has_remarks: bool = False  # such as flags and footnotes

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
    columns: dict[int, np.ndarray],
    lines: np.ndarray,
    choices: Choices,
    separator: str,
    types: dict[int, str],
    given: Collection[int],
    beside_fractions: bool = False,
) -> ParsedColumns:
    """Read each column as numbers, if most of its cells are numbers.

    A cell like 1,234 is read as the others of its column, or else of the table, are written.

    Args:
        columns: The cells of each column, by its place.
        lines: The line of each row, for messages.
        choices: They have the decimal mark, if the user gave it.
        separator: The sign between cells, or "" where there is none, as in a sheet.
        types: "number" or "text", by place, for the columns whose type is not to be guessed.
        given: Those of these places whose type the user or the format gave. The others may yet prove to hold lists.
        beside_fractions: Whether the table has other columns, of real numbers that are not whole.

    Raises:
        AmbiguousDecimal: If a cell may mean two numbers, and nothing settles which.
    """
    decimal = choices.decimal
    numbers: dict[int, Floats | None] = dict.fromkeys(columns)
    lists = []
    if decimal != "," and not choices.earlier_rules:
        lists = [place for place in columns_of_lists(columns, separator, beside_fractions) if place not in given]
    types = types | dict.fromkeys(lists, "text")
    candidates = {place: cells for place, cells in columns.items() if types.get(place) != "text"}
    numbers |= {place: _plain_numbers(cells) for place, cells in candidates.items()}
    plain = {place: cells for place, cells in candidates.items() if numbers[place] is not None}
    others = {place: cells for place, cells in candidates.items() if place not in plain}

    readings = _readings_by_place(others, choices, types)
    may_be_european = decimal == "," or separator == ";" or any("," in column.marks for column in readings.values())
    if may_be_european:  # then even a plain 1.234 may be over a thousand
        readings |= _readings_by_place(plain, choices, types)
        plain = {}

    table_marks = {mark for column in readings.values() for mark in column.marks}
    # A workbook has no separator, and its real numbers do not tell how those in text are written.
    if readings and separator and any(_shows_decimal_point(cells) for cells in plain.values()):
        table_marks.add(".")

    percent = {place for place, column in readings.items() if column.unit == "%" and not choices.earlier_rules}
    notes = []
    if lists:
        notes.append(f"Cells like 1,3 are read as lists of choices, and so as text, in {columns_named(lists)}.")
    if "," in table_marks or decimal == ",":
        notes.append("Commas are read as decimal marks.")
    for place, column in readings.items():
        marks = {decimal} if decimal else (column.marks or table_marks)
        numbers[place] = _choose_reading(column, marks, columns[place], lines)
        if column.unit and place not in percent:
            notes.append(f"“{column.unit}” is left off the numbers of column {place + 1}.")
    if percent:
        notes.append(f"Percentages are read as fractions, so that 12% is 0.12, in {columns_named(percent)}.")
    if remarked := [place for place, column in readings.items() if column.has_remarks]:
        notes.append(f"Flags and footnotes are left off the numbers of {columns_named(remarked)}.")
    units = {place: column.unit for place, column in readings.items() if column.unit}
    return ParsedColumns(numbers, notes, table_marks, units)


def columns_named(places: Collection[int]) -> str:
    """Write places as "column 2" or "columns 2 and 5", which count from 1."""
    noun = "column" if len(places) == 1 else "columns"
    return f"{noun} {listed([place + 1 for place in sorted(places)])}"


def may_be_numbers(cells: np.ndarray) -> bool:
    """Tell from a sample whether a column of text is worth parsing."""
    step = 1 + len(cells) // _SAMPLE_CELLS
    sample = [cell for cell in cells[::step].tolist() if cell.strip() not in MISSING]
    return not sample or any(is_number(marked_numbers.without_remark(cell, has_flags=True)) for cell in sample)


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


def _shows_decimal_point(cells: np.ndarray) -> bool:
    return any(proves_mark(cell, ".") for cell in cells[:_PLAIN_SAMPLE_CELLS].tolist())


def _readings_by_place(columns: dict[int, np.ndarray], choices: Choices, types: dict[int, str]) -> dict[int, _Readings]:
    """Read columns with both marks, and leave out those that prove to be text."""
    readings = {}
    for place, cells in columns.items():
        if column := _read_both_ways(cells, choices, must_be_numbers=place in types):
            readings[place] = column
    return readings


def _read_both_ways(cells: np.ndarray, choices: Choices, must_be_numbers: bool) -> _Readings | None:
    """Read a column with either decimal mark. The result is None if it is text."""
    filled = cells[~np.isin(cells, MISSING)]
    step = 1 + len(filled) // _SAMPLE_CELLS
    sample = _tidied(filled[::step], choices)
    has_flags = marked_numbers.have_flags(sample)
    if not choices.earlier_rules:
        sample = [marked_numbers.without_remark(cell, has_flags) for cell in sample]
    if not must_be_numbers and 2 * sum(map(is_number, sample)) <= len(sample):
        return None
    if readings := _read_at_once(cells, sample, choices.decimal):
        return readings

    readings = _read_cell_by_cell(cells, choices, _common_unit(sample), has_flags)
    is_readable = ~np.isnan(readings.with_point) | ~np.isnan(readings.with_comma)
    if must_be_numbers or 2 * np.sum(is_readable) > len(filled):
        return readings
    return None


def _read_at_once(cells: np.ndarray, sample: list[str], decimal: str | None) -> _Readings | None:
    """Take the quick way, for a column that has no units and no doubt of its mark."""
    for mark, other_mark in OTHER_MARK.items():
        is_settled = decimal != other_mark and any(proves_mark(cell, mark) for cell in sample)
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


def _tidied(cells: np.ndarray, choices: Choices) -> list[str]:
    texts = (cell if len(cell) <= LONGEST_NUMBER else "…" for cell in cells.tolist())
    if not choices.earlier_rules:
        texts = map(marked_numbers.made_plain, texts)
    return list(map(tidy, texts))


def _read_cell_by_cell(cells: np.ndarray, choices: Choices, unit: str, has_flags: bool) -> _Readings:
    """Read cells that may have a unit, a percent sign, a flag or a footnote. Equal ones are read only once."""
    codes, distinct = factorized(cells.astype(object))
    tidy_texts = _tidied(distinct, choices)
    if choices.earlier_rules:
        with_point, with_comma = _values_without_unit(tidy_texts, unit)
        return _Readings(with_point[codes], with_comma[codes], unit)

    texts = [marked_numbers.without_remark(text, has_flags) for text in tidy_texts]
    has_sign = np.array([text.endswith("%") for text in texts])
    if has_sign.any() and not unit:
        unit = "%"
    with_point, with_comma = _values_without_unit(texts, unit)
    if unit == "%":
        for_signed, for_bare = marked_numbers.percent_divisors(np.fmin(with_point, with_comma)[codes], has_sign[codes])
        divisors = np.where(has_sign, for_signed, for_bare)
        with_point = marked_numbers.divided(with_point, divisors)
        with_comma = marked_numbers.divided(with_comma, divisors)
        if np.isnan(for_signed):
            unit = ""
    return _Readings(with_point[codes], with_comma[codes], unit, has_remarks=texts != tidy_texts)


def _values_without_unit(texts: list[str], unit: str) -> tuple[Floats, Floats]:
    """Return the values of tidy cells with a decimal point, and with a decimal comma."""
    if unit:
        unit_at_either_end = re.compile(rf"^([+-]?){re.escape(unit)} *| ?{re.escape(unit)}$")
        texts = [unit_at_either_end.sub(r"\1", text) for text in texts]  # which keeps the sign
    with_point = np.array([value_of(text, ".") for text in texts])
    with_comma = np.array([value_of(text, ",") for text in texts])
    return with_point, with_comma


def _choose_reading(readings: _Readings, marks: set[str], cells: np.ndarray, lines: np.ndarray) -> Floats:
    """Return a column's values under the mark in `marks`. A cell that only the other mark can read is read so."""
    with_point = readings.with_point
    with_comma = readings.with_comma
    is_unclear = (with_point < with_comma) | (with_point > with_comma)  # not !=, which is true of NaN
    if len(marks) != 1 and is_unclear.any():
        row = is_unclear.argmax()
        meanings = f"{with_point[row]:.12g} or {with_comma[row]:.12g}"
        raise AmbiguousDecimal(f"line {lines[row]} has “{cells[row]}”, which may mean {meanings}")
    if marks == {","}:
        return np.where(np.isnan(with_comma), with_point, with_comma)
    return np.where(np.isnan(with_point), with_comma, with_point)
