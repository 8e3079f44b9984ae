"""Rows as a CSV file that a spreadsheet opens rightly, and in which it runs no formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from ...datasets.tables.numerals import is_number

# A spreadsheet may split a cell at another separator than ours, so a formula can begin after any of them.
_INNER_FORMULA = re.compile(r"""[;,\t\r\n](?:"*+(?=[+@-][^;,\t\r\n])|[ "]*+(?==))""")
_UP_TO_SEPARATOR = re.compile(r"[^;,\t\r\n]{0,500}")
# A quick test of a whole row, whose cells are joined by NUL: a formula's sign that begins no plain number.
_SUSPECT = re.compile(r"[=@+-](?<!\w.)(?![\d.]++(?:e[+-]\d++)?(?:\0|$))")


def to_csv(rows: Iterable[Iterable[Any]], separator: str = ",") -> bytes:
    """Write rows as CSV in UTF-8. None becomes an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(map(_safe_cells, rows))
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the BOM


def _safe_cells(row: Iterable[Any]) -> list[str]:
    cells = ["" if cell is None else str(cell) for cell in row]
    if _SUSPECT.search("\0".join(cells)):
        return [guarded(cell) for cell in cells]
    return cells


def guarded(cell: str) -> str:
    """Put an apostrophe before any text that begins like a formula, which keeps it from being run."""
    if is_number(cell):
        return cell

    def add_apostrophe(separator: re.Match[str]) -> str:
        following = next(_UP_TO_SEPARATOR.finditer(cell, separator.end()))[0]
        return separator[0] if is_number(following) else separator[0] + "'"

    safe = _INNER_FORMULA.sub(add_apostrophe, cell)
    begins_like_formula = len(cell) > 1 and cell.lstrip().lstrip('"').startswith(("=", "+", "-", "@"))
    return "'" + safe if begins_like_formula else safe
