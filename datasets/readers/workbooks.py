"""Spreadsheets: xlsx, xlsb, xls and ods."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from .. import limits
from ..tables.builder import TableBuilder
from ..tables.choices import OUTLINE_LINES, OUTLINE_WIDTH, AmbiguousDecimal, Choices, FileOutline, Misread
from ..tables.header import layout
from ..tables.table import Row, Table, listed
from . import refusals, sheet_xml
from .cell_text import as_written, unmistakable
from .errors import reporting_damage

_ZIP = b"PK\x03\x04"  # a zip file that is no workbook has been unpacked already
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

SheetValues = list[list[Any]]  # by row and column, from A1


def recognises(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def table(content: bytes, choices: Choices) -> Table:
    """Read the chosen sheet, or else the first that has a column of numbers."""
    refusals.refuse_old_office_document(content)
    with reporting_damage("workbook"):
        return _best_sheet(content, choices)


def _best_sheet(content: bytes, choices: Choices) -> Table:
    book = _open_book(content)
    sheets = _sheet_names(book, choices.sheet)
    tables_of_text = []
    errors = []
    for name in sheets if choices.sheet is None else [choices.sheet]:
        values = _values(book, name, sheet_xml.extract(content, name))
        outline = FileOutline(_first_lines(values), sheets=sheets, sheet=name)
        try:
            sheet_table = _read_sheet(values, choices, outline)
        except Misread as error:
            _name_the_sheet(error, outline)
            if isinstance(error, AmbiguousDecimal):  # it has numbers, so it is the right sheet
                raise
            errors.append(error)
            continue
        if any(column.numbers is not None for column in sheet_table.columns):
            return sheet_table
        tables_of_text.append(sheet_table)
    if not tables_of_text:
        raise errors[0]
    return tables_of_text[0]


def _open_book(content: bytes) -> Any:
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise ValueError("this workbook is locked with a password; save it without one") from None


def _sheet_names(book: Any, chosen: str | None) -> list[str]:
    """List the sheets that there are to choose from: not charts, and a hidden one only if it is asked for."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible or sheet.name == chosen]
    if not names:
        raise ValueError("it has no sheet")
    if chosen is not None and chosen not in names:
        raise ValueError(f"it has no sheet “{chosen}”, only {listed(names)}")
    return names


def _values(book: Any, name: str, xml: bytes) -> SheetValues:
    sheet_xml.check_extent(xml)
    sheet = book.get_sheet_by_name(name)
    last_row, last_column = sheet.end or (0, 0)  # from 0
    limits.check_shape(last_row, last_column + 1)  # one row may be the header
    values = sheet.to_python(skip_empty_area=False)
    for row, column, error in sheet_xml.error_cells(xml):
        values[row][column] = error
    return values


def _rows(values: SheetValues, text_of: Callable[[Any], str]) -> Iterator[Row]:
    return ((line, list(map(text_of, row))) for line, row in enumerate(values, 1))


def _first_lines(values: SheetValues) -> dict[int, str]:
    texts = ((line, " · ".join(filter(None, cells))) for line, cells in _rows(values, as_written))
    filled = ((line, text[:OUTLINE_WIDTH]) for line, text in texts if text)
    return dict(islice(filled, OUTLINE_LINES))


def _read_sheet(values: SheetValues, choices: Choices, outline: FileOutline) -> Table:
    def rows() -> Iterator[Row]:
        return _rows(values, as_written)

    builder = TableBuilder(rows, layout(rows(), "", choices.header), "", choices)
    builder.take(_rows(values, unmistakable))
    sheet_table = builder.table()
    notes = sheet_table.notes
    if len(outline.sheets) > 1:
        notes = [f"This is sheet “{outline.sheet}” of {len(outline.sheets)}.", *notes]
    return replace(sheet_table, notes=notes, outline=outline)


def _name_the_sheet(error: Misread, outline: FileOutline) -> None:
    """Change "it is empty" to "sheet “Data” is empty", and attach what else there is to choose."""
    error.outline = outline
    message = str(error)
    if message.startswith("it "):
        error.args = (f"sheet “{outline.sheet}” {message.removeprefix('it ')}",)
