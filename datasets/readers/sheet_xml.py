"""Two things that calamine does not tell of a sheet in an xlsx file, and that a glance at its XML does."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from .. import limits

# The tag of a cell that has content, such as <c r="B7" s="1">. One that is only formatted ends in "/>".
_FILLED_CELL = re.compile(rb' r="(?P<column>[A-Z]{1,3})(?P<row>\d{1,7})"[^<>]*+(?<!/)>')
_COLUMN_PAST_Z = re.compile(rb' r="[A-Z]{2}')
_ADDRESS = re.compile(rb' r="(?P<column>[A-Z]+)(?P<row>\d+)"')
_ERROR_CELL = re.compile(
    rb"""
    <(?:\w+:)?c (?P<attributes> \ [^<>]*? t="e" [^<>]*+ ) >    # a cell whose type is "error"
    (?: <(?:\w+:)?f[ >] [^<]*+ (?:</[\w:]+>)? )?               # its formula, if it has one
    <[\w:]+> (?P<error> \#[^<]{1,20} ) <                       # its value
    """,
    re.VERBOSE,
)


def extract(content: bytes, name: str) -> bytes:
    """Return the XML of a workbook's sheet. It is empty for any format but xlsx."""
    if not content.startswith(b"PK"):
        return b""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        return b""

    # The workbook gives the sheet an ID, and a second file says where that ID is stored.
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = [pair for sheet in sheets if sheet.get("name") == name for pair in sheet.items()]
    [sheet_id] = (value for key, value in attributes if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [target] = (link.attrib["Target"] for link in links if link.get("Id") == sheet_id)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")


def check_extent(xml: bytes) -> None:
    """Refuse a sheet that is past the limits. One far cell would make calamine lay out all that lie before it."""
    if not _COLUMN_PAST_Z.search(xml):  # then even a full sheet is small enough
        return
    width = height = 0
    for cell in _FILLED_CELL.finditer(xml):
        width = max(width, _column_number(cell["column"]))
        height = max(height, int(cell["row"]))
    limits.check_shape(height - 1, width)  # one row may be the header


def error_cells(xml: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield the row and the column, from 0, and the text of each error such as #DIV/0!. Calamine leaves them empty."""
    if b't="e"' not in xml:
        return
    for cell in _ERROR_CELL.finditer(xml):
        if address := _ADDRESS.search(cell["attributes"]):
            yield int(address["row"]) - 1, _column_number(address["column"]) - 1, cell["error"].decode()


def _column_number(letters: bytes) -> int:
    """Count A as 1, Z as 26 and AA as 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
