"""What a glance at the XML of an xlsx or ods file tells: how large its sheets will be, and the merged cells of ods.

This refuses an oversized workbook before calamine takes the memory. It does not see through every way to write XML,
so `sheet_process.py` stands behind it.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from .. import limits

MergedRange = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell, from 0

_BYTES_PER_CELL = 150  # measured while a sheet of numbers is read

# The tag of a cell that has content, such as <c r="B7" s="1">. One that is only formatted ends in "/>".
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>]*+(?<!/)>')
_COLUMN_PAST_Z = re.compile(rb' r="[A-Z]{2}')
_ROW = re.compile(rb'<row r="(\d{1,7})"')
_TEXT_CELL = re.compile(rb' t="s"[^<>]*+><(?:\w+:)?v>(\d{1,9})<')
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si>(?:<(?:\w+:)?t\b[^<>]*+>)?([^<]*+)")  # without several fonts
_LONG_TEXT = 100  # bytes; shorter ones are counted once they have been read
_PIECE_BYTES = 2**20  # that a pattern searches at once, while other threads wait

_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*+)>")
_ODS_COUNT = re.compile(rb'table:number-((?:rows|columns)-(?:repeated|spanned))="(\d{1,12})"')
_ODS_NAME = re.compile(rb'table:name="([^"]*)"')


def check_size(height: int, width: int, text_bytes: int = 0) -> None:
    """Refuse a sheet that is past the limits."""
    limits.check_shape(height - 1, width)  # one row may be the header
    limits.check_text(text_bytes)
    limits.check_memory(_BYTES_PER_CELL * height * width + limits.COPIES_OF_TEXT * text_bytes)


def member(content: bytes, name: str) -> bytes:
    """Return a file inside a workbook, or nothing if it has none of that name."""
    if not content.startswith(b"PK"):
        return b""
    archive = zipfile.ZipFile(io.BytesIO(content))
    return archive.read(name) if name in archive.namelist() else b""


def check_xlsx_sheet(content: bytes, name: str) -> None:
    """Refuse a sheet with one far cell, or with a long text that many cells share. Other formats pass."""
    xml = _xlsx_sheet(content, name)
    height, width = (0, 0) if _is_surely_small(xml) else _extent(xml)
    check_size(height, width, _shared_text_bytes(content, xml))


def _is_surely_small(xml: bytes) -> bool:
    """Tell from the rows' numbers whether a sheet would fit even if it were filled up to column Z."""
    rows = [int(row) for found in _find_in_pieces(_ROW, xml) for row in found]
    if not rows or _COLUMN_PAST_Z.search(xml):
        return False
    return _BYTES_PER_CELL * 26 * max(rows) <= limits.MEMORY * 1e6


def _extent(xml: bytes) -> tuple[int, int]:
    """Return the number of the last row and of the last column that have content."""
    height = 0
    width = 0
    for addresses in _find_in_pieces(_FILLED_CELL, xml):
        columns, rows = zip(*addresses)
        height = max(height, *map(int, set(rows)))
        width = max(width, *map(_column_number, set(columns)))
    return height, width


def _shared_text_bytes(content: bytes, xml: bytes) -> int:
    """Add up the lengths of the texts that a sheet's cells refer to."""
    shared = member(content, "xl/sharedStrings.xml")
    lengths = [len(text[1]) for text in _SHARED_TEXT.finditer(shared)]
    if max(lengths, default=0) <= _LONG_TEXT:
        return 0
    places = (int(place) for found in _find_in_pieces(_TEXT_CELL, xml) for place in found)
    return sum(lengths[place] for place in places if place < len(lengths))


def _find_in_pieces(pattern: re.Pattern[bytes], xml: bytes) -> Iterator[list[Any]]:
    """Yield lists of a pattern's matches. One that lies across two pieces is missed, which an estimate can bear."""
    for start in range(0, len(xml), _PIECE_BYTES):
        if found := pattern.findall(xml, start, start + _PIECE_BYTES):
            yield found


def _xlsx_sheet(content: bytes, name: str) -> bytes:
    workbook = member(content, "xl/workbook.xml")
    if not workbook:
        return b""
    # The workbook gives the sheet an ID, and a second file says where that ID is stored.
    sheets = ElementTree.fromstring(workbook).iterfind(".//{*}sheet")
    attributes = [pair for sheet in sheets if sheet.get("name") == name for pair in sheet.items()]
    [sheet_id] = (value for key, value in attributes if key.endswith("}id"))
    links = ElementTree.fromstring(member(content, "xl/_rels/workbook.xml.rels"))
    [target] = (link.attrib["Target"] for link in links if link.get("Id") == sheet_id)
    return member(content, target[1:] if target.startswith("/") else f"xl/{target}")


def _column_number(letters: bytes) -> int:
    """Count A as 1, Z as 26 and AA as 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def survey_ods(content: bytes) -> dict[str, list[MergedRange]]:
    """Refuse an ods file whose repeated rows or cells are past the limits. Other formats pass.

    Returns:
        The merged ranges of each sheet, by its name.
    """
    xml = member(content, "content.xml")
    merged: dict[str, list[MergedRange]] = {}
    ranges: list[MergedRange] = []
    row = 0
    row_count = 0
    column = 0
    for tag in _ODS_TAG.finditer(xml):
        kind, attributes = tag.groups()
        counts = {name: int(count) for name, count in _ODS_COUNT.findall(attributes)}
        if kind == b"table":
            name = _ODS_NAME.search(attributes)
            ranges = merged.setdefault(html.unescape(name[1].decode()) if name else "", [])
            row = 0
            row_count = 0
        elif kind == b"table-row":
            row += row_count
            row_count = counts.get(b"rows-repeated", 1)
            column = 0
        else:
            height = counts.get(b"rows-spanned", 1)
            width = counts.get(b"columns-spanned", 1)
            if height * width > 1:
                ranges.append(((row, column), (row + height - 1, column + width - 1)))
            column += counts.get(b"columns-repeated", 1)
            if (counts or row_count > 1) and b"value-type" in attributes:
                check_size(row + row_count, column)
    return merged
