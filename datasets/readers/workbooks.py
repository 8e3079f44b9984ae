"""Spreadsheets: xlsx, xlsb, xls and ods."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ..browser import IN_BROWSER
from ..tables.builder import TableBuilder
from ..tables.choices import OUTLINE_LINES, OUTLINE_WIDTH, AmbiguousDecimal, Choices, FileOutline, Misread
from ..tables.header import layout
from ..tables.table import Row, Table, listed
from . import refusals, sheet_process, sheet_stream, workbook_xml
from .cell_text import as_written, unmistakable
from .errors import reporting_damage
from .workbook_xml import MergedRange

_ZIP = b"PK\x03\x04"  # a zip file that is no workbook has been unpacked already
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BYTES_PER_VALUE = 40  # that a table keeps, to give its cells back

SheetValues = list[list[Any]]  # by row and column, from A1


class _Sheet(NamedTuple):
    values: SheetValues
    merged: list[MergedRange]
    text_bytes: int


def recognises(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def table(content: bytes, choices: Choices) -> Table:
    """Read the chosen sheet, or else the first that has a column of numbers."""
    refusals.refuse_old_office_document(content)
    reader = sheet_stream if IN_BROWSER else sheet_process  # a browser has no processes, and no other visitors
    with reporting_damage("workbook"), closing(reader.stream(content, choices.sheet)) as stream:
        return _best_sheet(content, stream, choices)


def _best_sheet(content: bytes, stream: Iterator[Any], choices: Choices) -> Table:
    merged_in_ods = workbook_xml.survey_ods(content)
    sheets = _sheet_names(stream, choices.sheet)
    table_of_text = None
    errors = []
    for name in sheets if choices.sheet is None else [choices.sheet]:
        workbook_xml.check_xlsx_sheet(content, name)
        sheet = _next_sheet(stream)
        sheet.merged.extend(merged_in_ods.get(name, []))
        outline = FileOutline(_first_lines(sheet.values), sheets=sheets, sheet=name)
        try:
            sheet_table = _read_sheet(sheet, choices, outline)
        except Misread as error:
            _name_the_sheet(error, outline)
            if isinstance(error, AmbiguousDecimal):  # it has numbers, so it is the right sheet
                raise
            errors.append(error.with_traceback(None))  # which would hold the sheet
            continue
        if any(column.numbers is not None for column in sheet_table.columns):
            return sheet_table
        table_of_text = table_of_text or sheet_table
    if not table_of_text:
        raise errors[0]
    return table_of_text


def _sheet_names(stream: Iterator[Any], chosen: str | None) -> list[str]:
    """List the sheets that there are to choose from: not charts, and a hidden one only if it is asked for."""
    try:
        names = next(stream)
    except PermissionError:
        raise ValueError("this workbook is locked with a password; save it without one") from None
    if not names:
        raise ValueError("it has no sheet")
    if chosen is not None and chosen not in names:
        raise ValueError(f"it has no sheet “{chosen}”, only {listed(names)}")
    return names


def _next_sheet(stream: Iterator[Any]) -> _Sheet:
    """Take a sheet from the stream, for as long as it is within the limits."""
    height, width, merged = next(stream)
    values: SheetValues = []
    text_bytes = 0
    while len(values) < height:
        workbook_xml.check_size(height, width, text_bytes)
        rows = next(stream)
        text_bytes += sum([len(value) for value in chain.from_iterable(rows) if type(value) is str])
        values += rows
    return _Sheet(values, merged, text_bytes)


def _rows(values: SheetValues, text_of: Callable[[Any], str]) -> Iterator[Row]:
    return ((line, list(map(text_of, row))) for line, row in enumerate(values, 1))


def _first_lines(values: SheetValues) -> dict[int, str]:
    texts = ((line, " · ".join(filter(None, cells))) for line, cells in _rows(values, as_written))
    filled = ((line, text[:OUTLINE_WIDTH]) for line, text in texts if text)
    return dict(islice(filled, OUTLINE_LINES))


def _read_sheet(sheet: _Sheet, choices: Choices, outline: FileOutline) -> Table:
    def rows() -> Iterator[Row]:
        return _rows(sheet.values, as_written)

    sheet_layout = layout(rows(), "", choices.header)
    if not choices.earlier_rules:
        _spread_merged_cells(sheet, first_line=max(sheet_layout.start, max(sheet_layout.units, default=0) + 1))
    builder = TableBuilder(rows, sheet_layout, "", choices)
    builder.take(_rows(sheet.values, unmistakable))
    sheet_table = builder.table()
    notes = sheet_table.notes
    if len(outline.sheets) > 1:
        notes = [f"This is sheet “{outline.sheet}” of {len(outline.sheets)}.", *notes]
    held = sheet_table.held_bytes + _BYTES_PER_VALUE * len(sheet.values) * len(sheet.values[0]) + sheet.text_bytes
    return replace(sheet_table, notes=notes, outline=outline, held_bytes=held)


def _spread_merged_cells(sheet: _Sheet, first_line: int) -> None:
    """Give a merged cell's value to all the rows that it covers, and a number to all the columns too.

    A text that spans columns is a heading or a footnote, and so is all that is merged above `first_line`.
    """
    values = sheet.values
    height = len(values)
    width = len(values[0])
    covered = 0
    for (top, left), (bottom, right) in sheet.merged:
        if top + 1 < first_line or top >= height or left >= width:
            continue
        value = values[top][left]
        if isinstance(value, str) and right > left:
            continue
        rows = values[top : bottom + 1]
        count = min(right + 1, width) - left
        covered += len(rows) * count
        if covered > height * width:
            raise ValueError("this workbook is damaged (its merged cells overlap)")
        for row in rows:
            row[left : left + count] = [value] * count


def _name_the_sheet(error: Misread, outline: FileOutline) -> None:
    """Change "it is empty" to "sheet “Data” is empty", and attach what else there is to choose."""
    error.outline = outline
    message = str(error)
    if message.startswith("it "):
        error.args = (f"sheet “{outline.sheet}” {message.removeprefix('it ')}",)
