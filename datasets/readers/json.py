"""JSON. `json_shapes.py` finds its records, and here they become rows."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from .. import limits
from ..tables.builder import TableBuilder
from ..tables.choices import Choices
from ..tables.header import Layout
from ..tables.table import Row, Table
from .cell_text import unmistakable
from .errors import reporting_damage
from .json_shapes import Number, records_in

# A bracket is not enough, since a CSV may begin with a name such as "[m]".
_BEGINNING = re.compile(
    rb"""
    \s*+ (
        \{ \s*+ ["}]                                         # an object
      | \[ \s*+ (
            [{\[\]]                                          # a list of objects or of lists, or an empty one
          | -?\d[\d.eE+-]*+ \s*+ , [^\]]*+ \] \s*+ \Z        # a list of numbers, which is the whole file
        )
    )
    """,
    re.VERBOSE,
)

_BYTES_PER_VALUE = 165  # measured from the parsing to the table
_BYTES_PER_CELL = 70  # that a table keeps, to give its cells back
_SPARE_NAME_BYTES = 10**6  # by which the columns' names may be longer than the whole file

Key = str | int  # in an object, or the place in a list from 1


def recognises(content: bytes) -> bool:
    return bool(_BEGINNING.match(content))


def table(content: bytes, choices: Choices) -> Table:
    """Read JSON. Nested values become columns with names such as "at.x"."""
    most_values = content.count(b",") + content.count(b"[") + content.count(b"{")
    limits.check_memory(_BYTES_PER_VALUE * most_values + limits.COPIES_OF_TEXT * len(content))
    with reporting_damage("JSON"):
        columns = _Columns(most_name_bytes=len(content) + _SPARE_NAME_BYTES)
        cells = []
        notes: list[str] = []
        for record in records_in(_decode(content.decode()), not choices.earlier_rules, notes):
            cells.append(columns.cells_of(record))
            limits.check_shape(len(cells), len(columns.names))
            limits.check_memory(_BYTES_PER_CELL * len(cells) * len(columns.names))
        records_table = _table_of_records(cells, columns.names, choices)
    held = records_table.held_bytes + _BYTES_PER_CELL * sum(map(len, cells)) + len(content)
    return replace(records_table, notes=notes + records_table.notes, held_bytes=held)


def _decode(text: str) -> Any:
    """Parse one value, or else a value on each line, which gives a list."""
    decoder = json.JSONDecoder(parse_float=_number, parse_int=_number, parse_constant=_number, object_hook=_object)
    text = text.strip()
    try:
        first, end_of_first = decoder.raw_decode(text)
        if end_of_first == len(text):
            return first
        return decoder.decode("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]")
    except json.JSONDecodeError as error:
        raise ValueError(f"this JSON is damaged at line {error.lineno} ({error.msg.lower()})") from None


# The parser lets other threads run only while it is in a function of Python's, such as these two.


def _number(digits: str) -> Number:
    return Number(digits)


def _object(members: dict[str, Any]) -> dict[str, Any]:
    return members


class _Columns:
    """The columns that the records so far have had. Each is the path to a value, and is named by it."""

    def __init__(self, most_name_bytes: int) -> None:
        self.names: list[str] = []  # "" for a place in a bare row
        self._places: dict[tuple[Key, ...], int] = {}
        self._name_bytes = 0
        self._most_name_bytes = most_name_bytes

    def cells_of(self, record: Any) -> tuple[str, ...]:
        """Return a record's cell in each column so far, after adding the columns that are new in it."""
        cells = [""] * len(self.names)
        self._fill(cells, record, ())
        return tuple(cells)

    def _fill(self, cells: list[str], value: Any, path: tuple[Key, ...]) -> None:
        if isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value, 1):
                self._fill(cells, part, (*path, key))
            return
        if path not in self._places:
            self._add(path)
            cells.append("")
        if value is not None:
            cells[self._places[path]] = json.dumps(value) if isinstance(value, bool) else value

    def _add(self, path: tuple[Key, ...]) -> None:
        is_bare = len(path) <= 1 and not any(isinstance(key, str) for key in path)
        name = "" if is_bare else ".".join(map(str, path))
        self._name_bytes += len(name)
        if self._name_bytes > self._most_name_bytes:
            raise limits.Exceeded("its long keys would make names of columns that are far larger than the file")
        limits.check(len(self.names) + 1, limits.COLUMNS, "columns")
        self._places[path] = len(self.names)
        self.names.append(name)


def _table_of_records(records: list[tuple[str, ...]], names: list[str], choices: Choices) -> Table:
    if not names:
        raise ValueError("this JSON holds no records")

    def rows(text_of: Callable[[str], str] = str) -> Iterator[Row]:
        for number, cells in enumerate(records, 1):
            missing = [""] * (len(names) - len(cells))
            yield number, [*map(text_of, cells), *missing]

    # The first column is not counted among the numbers, so that a record may begin with "#" and be no comment.
    numeric = list(range(1, len(names))) or [0]
    builder = TableBuilder(rows, Layout(names, numeric, sample=[]), "", choices)
    builder.take(rows(_for_parsing))
    return replace(builder.table(), line="record")


def _for_parsing(cell: str) -> str:
    return unmistakable(float(cell)) if type(cell) is Number and "." in cell else cell
