"""Text whose cells are parted by a sign or by spaces: CSV, TSV and the like."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from ..browser import IN_BROWSER
from ..tables.builder import TableBuilder
from ..tables.bulk_rows import BulkMismatch
from ..tables.choices import OUTLINE_LINES, OUTLINE_WIDTH, Choices, FileOutline, Misread
from ..tables.header import Layout, layout
from ..tables.numerals import decimal_mark_of
from ..tables.table import Row, Table
from . import long_text
from .separators import guess_separator
from .text_rows import Cursor, filled_lines


def table(content: bytes, choices: Choices) -> Table:
    """Read UTF-8 text, and guess whatever `choices` leaves open.

    Raises:
        Misread: If it makes no table. The error has the file's first lines, so that the user can choose better.
    """
    first_lines = {line: text[:OUTLINE_WIDTH] for line, text in islice(filled_lines(content), OUTLINE_LINES)}
    outline = FileOutline(first_lines, choices.separator or ",")
    try:
        separator = choices.separator or guess_separator(content, choices)
        outline = replace(outline, separator=separator)
        return replace(_read(content, separator, choices), outline=outline)
    except Misread as error:
        error.outline = outline
        raise


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    return Cursor(content).rows(separator)


def _read(content: bytes, separator: str, choices: Choices) -> Table:
    rows = partial(_rows, content, separator)
    table_layout = layout(rows(), separator, choices.header)
    if bulk_table := _read_in_bulk(content, table_layout, separator, choices):
        return bulk_table
    builder = TableBuilder(rows, table_layout, separator, choices)
    builder.take(rows())
    return builder.table()


def _read_in_bulk(content: bytes, table_layout: Layout, separator: str, choices: Choices) -> Table | None:
    """Read a long text with the help of pandas, or return None if it has to go row by row."""
    if len(content) <= long_text.HEAD_BYTES or IN_BROWSER:  # which has no pandas
        return None
    mark = choices.decimal or _likely_decimal_mark(table_layout, separator)
    if not separator.isascii() or mark == separator or choices.types:
        return None

    reader = long_text.BulkReader(content, table_layout, separator, mark)
    builder = TableBuilder(partial(_rows, content, separator), table_layout, separator, choices, reader.grid)
    try:
        builder.take(reader.rows_and_blocks())
        bulk_table = builder.table()
    except BulkMismatch:
        return None
    if mark and not choices.decimal and not builder.decimal_marks <= {mark}:  # so pandas may have mistaken 1.234
        return None
    return bulk_table


def _likely_decimal_mark(table_layout: Layout, separator: str) -> str | None:
    if separator == ",":
        return "."
    return decimal_mark_of([row[place] for row in table_layout.sample for place in table_layout.numeric])
