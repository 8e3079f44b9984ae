"""Spreadsheets: xlsx, xlsb, xls and ods."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from .. import limits
from ..tables.builder import TableBuilder
from ..tables.choices import AmbiguousDecimal, Choices, FileOutline, Misread
from ..tables.header import layout
from ..tables.table import Row, Table, listed
from .delimited import SHOWN

_FILLED = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>]*+(?<!/)>')
_ERROR = re.compile(
    rb'<(?:\w+:)?c( [^<>]*?t="e"[^<>]*+)>(?:<(?:\w+:)?f[ >][^<]*+(?:</[\w:]+>)?)?<[\w:]+>(#[^<]{1,20})<'
)


def table(content: bytes, choices: Choices) -> Table:
    """The chosen sheet, or else the first that has a column of numbers."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise ValueError("this workbook is locked with a password; save it without one") from None
    pages = [page for page in book.sheets_metadata if page.typ == SheetTypeEnum.WorkSheet]
    sheets = [page.name for page in pages if page.visible == SheetVisibleEnum.Visible or page.name == choices.sheet]
    if not sheets or choices.sheet not in (None, *sheets):
        raise ValueError(f"it has no sheet “{choices.sheet}”, only {listed(sheets)}" if sheets else "it has no sheet")
    tables = list[Table]()
    errors = list[Misread]()
    for name in sheets if choices.sheet is None else [choices.sheet]:
        values = _values(book, name, _xml(content, name))
        texts = ((line, " · ".join(filter(None, cells))[:80]) for line, cells in _rows(values, written))
        outline = FileOutline(dict(islice((row for row in texts if row[1]), SHOWN)), "", sheets, name)
        try:
            tables.append(_sheet(values, choices, outline))
        except Misread as error:
            error.outline, error.args = outline, (re.sub("^it ", lambda _, name=name: f"sheet “{name}” ", str(error)),)
            if isinstance(error, AmbiguousDecimal):
                raise
            errors.append(error)
        else:
            if any(column.numbers is not None for column in tables[-1].columns):
                return tables[-1]
    if not tables:
        raise errors[0]
    return tables[0]


def _sheet(values: list[list[Any]], choices: Choices, outline: FileOutline) -> Table:
    found = layout(_rows(values, written), "", choices.header)
    (body := TableBuilder(lambda: _rows(values, written), found, "", choices)).take(_rows(values, unmistakable))
    read = body.table()
    count = len(outline.sheets)
    notes = [f"This is sheet “{outline.sheet}” of {count}."] * (count > 1) + read.notes
    return replace(read, notes=notes, outline=outline)


def written(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' * (seconds < 10)}{seconds:g}"
    return str(value).upper() if isinstance(value, bool) else str(value)


def unmistakable(value: Any) -> str:
    """The number 3.125 gets a fourth decimal, so that it cannot be taken for the text of 3,125."""
    text = written(value)
    return f"{text}0" if text[-4:-3] == "." and isinstance(value, float) and "e" not in text else text


def _rows(values: list[list[Any]], text: Callable[[Any], str]) -> Iterator[Row]:
    return ((line, list(map(text, row))) for line, row in enumerate(values, 1))


def _values(book: Any, name: str, xml: bytes) -> list[list[Any]]:
    if re.search(rb' r="[A-Z]{2}', xml):  # one far cell would make calamine lay out all that lie before it
        width = height = 0
        for match in _FILLED.finditer(xml):
            width = max(width, _number(match[1]))
            height = max(height, int(match[2]))
        limits.check_shape(height - 1, width)
    sheet = book.get_sheet_by_name(name)
    height, width = sheet.end or (0, 0)
    limits.check_shape(height, width + 1)
    values = sheet.to_python(skip_empty_area=False)
    for error in _ERROR.finditer(xml) if b't="e"' in xml else ():  # calamine gives #DIV/0! as an empty cell
        if place := re.search(rb' r="([A-Z]+)(\d+)"', error[1]):
            values[int(place[2]) - 1][_number(place[1]) - 1] = error[2].decode()
    return values


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _xml(content: bytes, name: str) -> bytes:
    """Of a sheet in an xlsx file; nothing for the other formats."""
    if (
        not content.startswith(b"PK")
        or "xl/workbook.xml" not in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist()
    ):
        return b""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    [link] = (value for s in sheets if s.get("name") == name for key, value in s.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [target] = (one.attrib["Target"] for one in links if one.get("Id") == link)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
