"""JSON: a list of records or of rows, one record on each line, or columns by name; alone or as a value of an object."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from .. import limits
from ..tables.builder import TableBuilder
from ..tables.choices import Choices
from ..tables.header import Layout
from ..tables.table import Row, Table
from .cell_text import unmistakable
from .errors import reporting_damage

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

Record = dict[str | int, str]  # cells by their column's name, or by their place in a bare row


class _Number(str):
    """A number as the file has it, digit for digit."""


def recognises(content: bytes) -> bool:
    return bool(_BEGINNING.match(content))


def table(content: bytes, choices: Choices) -> Table:
    """Read JSON. Nested values become columns with names such as "at.x"."""
    with reporting_damage("JSON"):
        records = [_flatten(record) for record in _records(_decode(content.decode()))]
        return _table_of_records(records, choices)


def _decode(text: str) -> Any:
    """Parse one value, or else a value on each line, which gives a list."""
    decoder = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)
    text = text.strip()
    try:
        end_of_first = decoder.raw_decode(text)[1]
        if text[end_of_first:].strip():
            text = "[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]"
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"this JSON is damaged at line {error.lineno} ({error.msg.lower()})") from None


def _records(document: Any) -> list[Any]:
    """Find the records or rows in a parsed file."""
    if not isinstance(document, dict):
        return document

    # {"columns": ["x"], "data": [[1], [2]]}, which pandas calls "split"
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row)) for row in document["data"]]

    # {"count": 2, "results": [{"x": 1}, {"x": 2}]}, as a web service answers
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    lists_of_records = [items for items in lists.values() if items and isinstance(items[0], dict | list)]
    if len(lists_of_records) == 1:
        return lists_of_records[0]
    if lists_of_records:
        raise ValueError("this JSON holds several lists of records; save one")

    # {"x": {"0": 1, "1": 2}}, as pandas writes by default
    if document and all(isinstance(column, dict) for column in document.values()):
        keys = dict.fromkeys(chain.from_iterable(document.values()))
        limits.check_shape(len(keys), len(document))
        return [{name: column.get(key) for name, column in document.items()} for key in keys]

    # {"x": [1, 2], "y": [3, 4]}
    lengths = {len(column) for column in lists.values()}
    if len(lengths) == 1:
        return [dict(zip(lists, row)) for row in zip(*lists.values())]
    raise ValueError("this JSON holds no list of records")


def _flatten(value: Any, name: str | int = 0) -> Record:
    """Make a cell of each value inside this one, named by its path. The places of a bare row stand for names."""
    if not isinstance(value, dict | list):
        if value is None:
            return {name: ""}
        return {name: json.dumps(value) if isinstance(value, bool) else value}
    parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
    record = {}
    for key, part in parts:
        record |= _flatten(part, f"{name}.{key}" if name else key)
    return record


def _table_of_records(records: list[Record], choices: Choices) -> Table:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_shape(len(records), len(keys))
    if not keys:
        raise ValueError("this JSON holds no records")

    def rows() -> Iterator[Row]:
        for number, record in enumerate(records, 1):
            yield number, [record.get(key, "") for key in keys]

    names = [key if isinstance(key, str) else "" for key in keys]
    # The first column is not counted among the numbers, so that a record may begin with "#" and be no comment.
    numeric = list(range(1, len(keys))) or [0]
    builder = TableBuilder(rows, Layout(names, numeric, sample=[]), "", choices)
    builder.take((number, _for_parsing(cells)) for number, cells in rows())
    return replace(builder.table(), line="record")


def _for_parsing(cells: list[str]) -> list[str]:
    return [unmistakable(float(cell)) if type(cell) is _Number and "." in cell else cell for cell in cells]
