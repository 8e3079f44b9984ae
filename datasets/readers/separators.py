"""Guessing which sign parts the cells of a text."""

import csv
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from ..tables.choices import AmbiguousDecimal, Choices
from ..tables.comments import COMMENT
from ..tables.numerals import is_number
from .text_rows import cells_of, filled_lines

_CANDIDATES = "\t;|, "  # of equals the first wins, since a comma or a space may also stand inside a number
_LINES_SEARCHED = 1000
_LINES_JUDGED = 100
_LONGEST_LINE = 2000  # characters
_WIDE = 50  # cells, from which rows count as equally wide, since long lines are cut at different cells
_ONE_WORD = re.compile(r"[^\W\d]\w*\s*")


class _SeparatorScore(NamedTuple):
    digits: int  # in the cells that are numbers, in the rows of the best width
    has_columns: bool  # whether that width is more than 1


def guess_separator(content: bytes, choices: Choices) -> str:
    """Choose the sign that leaves the most digits in cells that are numbers, in rows of one width.

    Raises:
        AmbiguousDecimal: If the text is either one column with decimal commas, or two columns.
    """
    lines = _sample_lines(content, choices.header or 0)
    scores = {separator: _score(lines, separator) for separator in _CANDIDATES}
    candidates = _CANDIDATES
    if choices.decimal == "," and not any('"' in line for line in lines):  # only quotes let a comma be both
        candidates = candidates.replace(",", "")
    best = max(candidates, key=lambda separator: scores[separator])

    first_line = lines[0]
    commas_make_columns = choices.decimal != "," and scores[","].has_columns
    if commas_make_columns and not scores[best].has_columns and "," in first_line and not is_number(first_line):
        return ","  # a header of several names outweighs some ragged rows

    # "height" over "1,5": a sign that is not in the text, and so leaves the lines whole, does as well as the comma.
    may_be_one_column = _ONE_WORD.fullmatch(first_line) and scores[";"].digits == scores[","].digits
    if best == "," and may_be_one_column and not choices.decimal:
        raise AmbiguousDecimal(f"it has one heading, so “{lines[1].strip()}” may be one number or two")
    return best


def _sample_lines(content: bytes, first_line: int) -> list[str]:
    """Take some lines from `first_line` on. They are no comments, unless all lines are."""
    texts = (text[:_LONGEST_LINE] for line, text in filled_lines(content) if line >= first_line)
    searched = list(islice(texts, _LINES_SEARCHED))
    uncommented = [text for text in searched if not COMMENT.match(text)]
    return (uncommented or searched or [""])[:_LINES_JUDGED]


def _score(lines: list[str], separator: str) -> _SeparatorScore:
    digits_by_width = Counter[int]()
    for line in lines:
        try:
            cells = cells_of(line, separator)
        except csv.Error:
            continue
        if separator == " " and any(map(_holds_other_separator, cells)):  # as "1, 2" and "New York,5" do
            continue
        numbers = [cell for cell in cells if is_number(cell)]
        if separator == ",":  # "1,5 200,25" is two numbers with decimal commas, and has no 5 200 in it
            numbers = [cell for cell in numbers if not re.search(r"\d \d", cell)]
        digits_by_width[min(len(cells), _WIDE)] += sum(map(str.isdigit, "".join(numbers)))
    width = max(digits_by_width, key=lambda width: digits_by_width[width], default=0)
    return _SeparatorScore(digits_by_width[width], width > 1)


def _holds_other_separator(cell: str) -> bool:
    return bool(re.search("[,;|]", cell)) and not is_number(cell)
