"""A table that takes up only a part of a text, in a format that has other things above and below it."""

from collections.abc import Iterator
from dataclasses import replace

from ..tables.builder import TableBuilder
from ..tables.choices import Choices
from ..tables.header import layout
from ..tables.table import Row, Table
from .text_rows import Cursor

SEARCHED_BYTES = 1_000_000  # within which such a table must begin


def read_section(content: bytes, start: int, end: int, names: list[str], choices: Choices) -> Table:
    """Read the rows between two offsets, whose cells are parted by spaces. The other lines are set aside."""
    first_line = _line_at(content, start)

    def rows() -> Iterator[Row]:
        return Cursor(content, start, first_line).rows(" ", end)

    def rows_from_the_top() -> Iterator[Row]:
        for line, text in enumerate(Cursor(content[:start]).lines(), 1):
            yield line, [text]
        yield from rows()

    section_layout = layout(rows(), " ", None, names)._replace(start=first_line)
    builder = TableBuilder(rows, section_layout, " ", replace(choices, decimal="."))
    builder.take(rows_from_the_top())
    table = builder.table()

    line_below = _line_at(content, end)
    lines_below = list(range(line_below, line_below + len(content[end:].splitlines())))
    return replace(table, choices=choices, aside=table.aside | {"below the table": lines_below})


def _line_at(content: bytes, offset: int) -> int:
    return len(content[:offset].splitlines()) + 1
