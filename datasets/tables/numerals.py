"""A number in a cell, as people and spreadsheets write it."""

import math
import re
import unicodedata

import numpy as np

# What stands for a gap among texts. "None" may be a degree of pain there, "NA" a country, and "-" the opposite of "+".
MISSING_TEXT = ["", "--", "?", ".", "–", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"]
_GAPS_OF_STATISTICS = [":", "..", "...", "…", "—", "[x]", "[c]", "[z]", *(f": {flag}" for flag in "bcdemnpuz")]
MISSING = [*MISSING_TEXT, "-", "NA", "na", "None", *_GAPS_OF_STATISTICS]  # among numbers
FOOTNOTE = r"(?:[*†‡]{1,3}|\([a-z]\)|\[\w{1,2}\])"
OTHER_MARK = {".": ",", ",": "."}  # whichever is not the decimal mark may part thousands
LONGEST_NUMBER = 400  # characters; the patterns below would be slow on a huge cell


def _number_pattern(mark: str) -> re.Pattern[str]:
    return re.compile(
        rf"""
        [+-]?
        (?=[{mark}]?\d)                                        # there is at least one digit
        ( [1-9]\d?\d? ([{OTHER_MARK[mark]}' ]\d{{3}})+ | \d* )  # the whole part, in groups of three or plain
        ([{mark}]\d*)?                                         # the decimals
        ([eE][+-]?\d+)?                                        # the exponent
        """,
        re.VERBOSE,
    )


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_AS_PYTHON_WRITES_IT = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_ACCOUNTANTS_NEGATIVE = re.compile(
    r"""
      ([$€£¥]?) \ * \( ([^()-]+) \)  # in brackets: (20.25) or $(20.25)
    | ([$€£¥]) \ * - ([^-]+)         # with the minus after the currency: $-20.25
    | ([^-]*\d) -                    # with the minus at the end: 20.25-
    """,
    re.VERBOSE,
)
UNIT = re.compile(
    r"""
      (^|(?<=^[+-])) [$€£¥] \ *                # a currency before the digits, and after any sign
    | (?<=\d) \ ? (                            # or, after the digits:
          [$€£¥%]
        | °? [^\W\d_]{1,5} (/[^\W\d_]{1,3})?   # a few letters, as in kg, °C and km/h
        | °
      ) $
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"0\d{3,}|\d{16,}")  # with a leading zero, or more digits than a float holds
_CELLS_FOR_MARK = 3000
_CELLS_FOR_CODES = 200


def tidy(cell: str) -> str:
    """Strip a cell and make its signs plain. A negative number gets a hyphen at its front, however it was written."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    cell = cell.strip()
    if cell[-1:] not in ")-" and cell[:1] not in "$€£¥":  # spares nearly every cell the pattern
        return cell
    if match := _ACCOUNTANTS_NEGATIVE.fullmatch(cell):
        return "-" + "".join(part.strip() for part in match.groups(""))
    return cell


def value_of(cell: str, mark: str) -> float:
    """Read a tidy cell that has no unit, with this decimal mark. The result is NaN if it is no number that way."""
    if _NUMBER[mark].fullmatch(cell):
        return float(cell.translate(_AS_PYTHON_WRITES_IT[mark]))
    return math.nan


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark and with or without a unit."""
    if len(cell) > LONGEST_NUMBER:
        return False
    if _NUMBER["."].fullmatch(cell):
        return True
    bare = UNIT.sub("", tidy(cell))
    return any(pattern.fullmatch(bare) for pattern in _NUMBER.values())


def proves_mark(cell: str, mark: str) -> bool:
    """Tell whether a cell is a number that has this decimal mark, and cannot be read with the other."""
    return mark in cell and len(cell) <= LONGEST_NUMBER and _needs_mark(cell, mark)


def decimal_mark_of(cells: list[str]) -> str | None:
    """Return the decimal mark, if these cells leave no doubt of it."""
    sample = cells[:_CELLS_FOR_MARK]
    marks = [mark for mark in ".," if any(_needs_mark(cell, mark) for cell in sample)]
    return marks[0] if len(marks) == 1 else None


def _needs_mark(cell: str, mark: str) -> bool:
    return bool(_NUMBER[mark].fullmatch(cell)) and not _NUMBER[OTHER_MARK[mark]].fullmatch(cell)


def are_codes(cells: np.ndarray) -> bool:
    """Tell whether a column has digits that a float would lose, as account numbers and postcodes do."""
    step = 1 + len(cells) // _CELLS_FOR_CODES
    texts = [str(cell) for cell in cells[::step].tolist()]
    sample = [text for text in texts if text not in MISSING]
    return all(map(str.isdecimal, sample)) and any(map(_CODE.fullmatch, sample))
