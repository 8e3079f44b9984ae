"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from .choices import AmbiguousDecimal

MISSING = ["", "-", "--", "?", ".", "–", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"]

_FORMS = {
    mark: re.compile(rf"[+-]?(?=[{mark}]?\d)([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?([eE][+-]?\d+)?")
    for mark, group in (".,", ",.")
}
_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_NEGATIVE = re.compile(r"([$€£¥]?) *\(([^()-]+)\)|([$€£¥]) *-([^-]+)|([^-]*\d)-")
_CODE = re.compile(r"0\d{3,}|\d{16,}")
_UNIT = re.compile(r"(^|(?<=^[+-]))[$€£¥] *|(?<=\d) ?([$€£¥%]|°?[^\W\d_]{1,5}(/[^\W\d_]{1,3})?|°)$")


def _tidy(cell: str) -> str:
    """With its minus sign, or an accountant's brackets or trailing minus, as a hyphen at its front."""
    cell = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")).strip()
    if cell[-1:] in ")-" or cell[:1] in "$€£¥":
        match = _NEGATIVE.fullmatch(cell)
        return "-" + "".join(part.strip() for part in match.groups("")) if match else cell
    return cell


def _value(cell: str, mark: str) -> float:
    return float(cell.translate(_PLAIN[mark])) if _FORMS[mark].fullmatch(cell) else math.nan


def is_number(cell: str) -> bool:
    if len(cell) > 400:
        return False
    if _FORMS["."].fullmatch(cell):
        return True
    cell = _UNIT.sub("", _tidy(cell))
    return any(form.fullmatch(cell) for form in _FORMS.values())


def mark_of(cells: list[str]) -> str | None:
    """The decimal mark, if these cells leave no doubt of it."""
    marks = {
        m
        for m, other in (".,", ",.")
        for c in cells[:3000]
        if _FORMS[m].fullmatch(c) and not _FORMS[other].fullmatch(c)
    }
    return marks.pop() if len(marks) == 1 else None


def are_codes(cells: np.ndarray) -> bool:
    """Whether they are digits that a float would lose, as of accounts and postcodes."""
    sample = [text for cell in cells[:: 1 + len(cells) // 200].tolist() if (text := str(cell)) not in MISSING]
    return all(map(str.isdecimal, sample)) and any(map(_CODE.fullmatch, sample))


def _has(cells: np.ndarray, mark: str) -> np.ndarray:
    return np.strings.find(cells, mark) >= 0


class _Readings(NamedTuple):
    point: Floats
    comma: Floats
    unit: str

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        lost = np.isnan(self.point), np.isnan(self.comma)
        return {mark for mark, own, other in zip(".,", lost, lost[::-1]) if (other & ~own).any()}


def _readings(cells: np.ndarray, decimal: str | None, sure: bool) -> _Readings | None:
    """Each cell's value with either decimal mark; or None, if most cells are no numbers and it is not `sure`."""
    filled = cells[~np.isin(cells, MISSING)]
    sample = [_tidy(cell) for cell in filled[:: 1 + len(filled) // 500].tolist()]
    if not sure and 2 * sum(map(is_number, sample)) <= len(sample):
        return None
    for mark, other in (".,", ",."):  # the quick way, for a column that leaves no doubt
        settled = decimal != other and any(mark in cell and math.isnan(_value(cell, other)) for cell in sample)
        if (settled or not _has(cells, mark).any()) and not _has(cells, other).any():
            values = _plain(np.strings.replace(cells, ",", "."))
            if values is not None:
                rest = np.where(_has(cells, mark), np.nan, values)
                return _Readings(values, rest, "") if mark == "." else _Readings(rest, values, "")
    units = [match[0].strip() if (match := _UNIT.search(cell)) else "" for cell in sample if is_number(cell)]
    [(unit, count)] = Counter(units or [""]).most_common(1)
    unit = unit if count >= 0.9 * len(units) else ""
    bare = partial(re.compile(rf"^([+-]?){re.escape(unit)} *| ?{re.escape(unit)}$").sub, r"\1") if unit else str
    texts = [bare(_tidy(cell[:401])) if len(cell) <= 400 else "" for cell in cells.tolist()]
    point, comma = (np.array([_value(text, mark) for text in texts]) for mark in ".,")
    most = 2 * np.sum(~np.isnan(point) | ~np.isnan(comma)) > len(filled)
    return _Readings(point, comma, unit) if sure or most else None


def _plain(cells: np.ndarray) -> Floats | None:
    """The quick way, for cells that are all missing or as a program writes numbers."""
    for attempt in (lambda: cells, lambda: np.where(np.isin(cells, MISSING), "nan", cells)):
        try:
            with np.errstate(over="ignore"):
                return None if _has(cells, "_").any() else attempt().astype(np.float64)
        except ValueError:
            pass
    return None


def parse(
    columns: dict[int, np.ndarray], lines: np.ndarray, decimal: str | None, separator: str, types: dict[int, str]
) -> tuple[dict[int, Floats | None], list[str], set[str]]:
    """Each column's numbers, NaN where a cell has none, or None for text; notes on them; and their decimal marks.

    A cell like 1,234 is read as the others of its column, or else of the table, are written.
    """
    numbers = {i: None if types.get(i) == "text" else _plain(cells) for i, cells in columns.items()}
    columns = {i: cells for i, cells in columns.items() if types.get(i) != "text"}
    found = {i: _readings(cells, decimal, i in types) for i, cells in columns.items() if numbers[i] is None}
    in_doubt = decimal == "," or separator == ";" or any(one and "," in one.marks for one in found.values())
    if in_doubt:  # then a point may part thousands
        found |= {i: _readings(cells, decimal, i in types) for i, cells in columns.items() if i not in found}
    readings = {i: one for i, one in found.items() if one}
    marks = set[str]().union(*(one.marks for one in readings.values()))
    plain = (cell for i, cells in columns.items() if i not in found for cell in cells[:200].tolist())
    # A workbook has no separator, and its real numbers do not tell how those in text are written.
    if readings and any("." in cell and math.isnan(_value(cell, ",")) for cell in plain) and separator:
        marks.add(".")
    notes = ["Commas are read as decimal marks."] * ("," in marks or decimal == ",")
    for i, one in readings.items():
        mark = {decimal} if decimal else one.marks or marks
        unclear = (one.point < one.comma) | (one.point > one.comma)
        if len(mark) != 1 and unclear.any():
            row = unclear.argmax()
            either = f"{one.point[row]:.12g} or {one.comma[row]:.12g}"
            raise AmbiguousDecimal(f"line {lines[row]} has “{columns[i][row]}”, which may mean {either}")
        first, second = (one.comma, one.point) if mark == {","} else (one.point, one.comma)
        numbers[i] = np.where(np.isnan(first), second, first)
        notes += [f"“{one.unit}” is left off the numbers of column {i + 1}."] * bool(one.unit)
    return numbers, notes, marks
