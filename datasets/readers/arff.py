"""ARFF files. liac-arff reads quotes, escapes and sparse rows; it knows no trailing comments, dates or weights."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from .. import limits
from ..tables.builder import BYTES_PER_CELL, TableBuilder
from ..tables.choices import Choices
from ..tables.header import Layout
from ..tables.table import Row, Table
from .text_rows import Cursor

_BEGINNING = re.compile(rb"(?i)(?:\s++|[%#][^\r\n]*+)*+@(relation|attribute)\s")  # after any blanks and comments
_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""  # in either kind of quotes, with backslashes as escapes
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%'"])*+(?=%|$)""")  # fails on a line whose quotes do not close
_VALUE = re.compile(rf"""{_QUOTED}|[^\s,'"{{}}]++""")  # quoted or bare
_ATTRIBUTE = re.compile(
    rf"""
    \s*+ @attribute \s++
    (?P<name> {_QUOTED} | [^\s{{]++ ) \s*+
    (?P<kind> \{{ | [a-z]++ )    # a type, or the brace that opens a list of classes
    (?P<rest> .* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WEIGHT = re.compile(r"[, \t]\{ *+([\d.eE+-]++) *+\}$")  # as in "1.5,red,{3}"
_SPARSE_ROW = re.compile(rb"[\r\n][ \t]*+\{")
_NOMINAL = "{"
_NUMERIC = ("numeric", "real", "integer")
_MOST_DAMAGED_LINES = 100  # each costs a new start of the library


class _Attribute(NamedTuple):
    name: str
    kind: str
    default: str  # what a sparse row means by leaving it out


class _LineDecoder:
    """Has liac-arff decode a line at a time. Every attribute is declared a string, so that cells stay as they were."""

    def __init__(self, width: int, sparse: bool = False) -> None:
        self._header = ["@relation r", *(f"@attribute a{i} string" for i in range(width)), "@data"]
        self._sparse = sparse
        self._rows = None  # the library's generator, which takes `_line` whenever it is asked for a row
        self._line = ""
        self._damaged_lines = 0

    def decode(self, line: str) -> Any:
        """Return a line's values: a list, or a dict by place if it is sparse. It is None if it breaks the format."""
        import arff

        self._line = line
        if self._rows is None:
            lines = chain(self._header, iter(lambda: self._line, None))
            self._rows = arff.load(lines, return_type=arff.LOD_GEN if self._sparse else arff.DENSE_GEN)["data"]
        try:
            return next(self._rows)
        except (arff.ArffException, ValueError, AttributeError, IndexError, KeyError):
            self._rows = None  # a generator ends with its first error
            self._damaged_lines += 1
            limits.check(self._damaged_lines, _MOST_DAMAGED_LINES, "lines that break the ARFF format")
            return None


def recognises(content: bytes) -> bool:
    return bool(_BEGINNING.match(content))


def table(content: bytes, choices: Choices) -> Table:
    """Read dense or sparse ARFF. A last attribute that is nominal is the label, and weights become a column."""
    cursor = Cursor(content)
    attributes = _read_header(cursor)
    names = [attribute.name for attribute in attributes]
    numeric = [place for place, attribute in enumerate(attributes) if attribute.kind in _NUMERIC]
    if any(attribute.kind == "relational" for attribute in attributes):
        raise ValueError("this ARFF file has a relational attribute")
    if not numeric:
        raise ValueError("this ARFF file has no numeric attribute")

    _check_size(content, cursor.offset, len(names))
    weighted = _has_weights(Cursor(content, cursor.offset))
    if weighted:
        numeric.append(len(names))
        names.append("weight")

    def rows() -> Iterator[Row]:
        return _rows(Cursor(content, cursor.offset, cursor.line), attributes, weighted)

    layout = Layout(names, numeric, sample=[], start=cursor.line)
    builder = TableBuilder(rows, layout, ",", replace(choices, decimal="."))
    builder.take(rows())
    data = builder.table({place: "number" if place in numeric else "text" for place in range(len(names))})
    return replace(
        data,
        choices=choices,
        aside=data.aside | {"the ARFF header": list(range(1, layout.start))},
        label=data.columns[len(attributes) - 1].name if attributes[-1].kind == _NOMINAL else None,
        weight=data.columns[-1].name if weighted else None,
    )


def _read_header(cursor: Cursor) -> list[_Attribute]:
    """Read the attributes, and leave the cursor on the line after "@data"."""
    decoder = _LineDecoder(1)

    def unquote(text: str, fallback: str) -> Any:
        values = decoder.decode(text)
        return values[0] if values else fallback

    attributes = []
    for text in cursor.lines():
        if text.strip()[:5].lower() == "@data":
            break
        match = _ATTRIBUTE.match(text)
        if not match:
            continue
        name = unquote(match["name"], fallback=match["name"]) or "?"
        kind = match["kind"].lower()
        first_class = _VALUE.search(match["rest"]) if kind == _NOMINAL else None
        default = unquote(first_class[0], fallback="?") if first_class else "0"
        attributes.append(_Attribute(name, kind, default))
        limits.check(len(attributes), limits.COLUMNS, "columns")
    return attributes


def _check_size(content: bytes, offset: int, width: int) -> None:
    """Refuse too many sparse rows at once. A few bytes of each stand for a cell in every column."""
    rows = sum(1 for _ in _SPARSE_ROW.finditer(content, offset - 1))
    limits.check_shape(rows, width)
    limits.check_memory(rows * width * BYTES_PER_CELL)


def _has_weights(cursor: Cursor) -> bool:
    matches = (_BEFORE_COMMENT.match(text) for text in cursor.lines() if "}" in text)
    return any(match and _WEIGHT.search(match[0].rstrip()) for match in matches)


def _rows(cursor: Cursor, attributes: list[_Attribute], weighted: bool) -> Iterator[Row]:
    dense = _LineDecoder(len(attributes))
    sparse = _LineDecoder(len(attributes), sparse=True)
    defaults = [attribute.default for attribute in attributes]
    for line, text in enumerate(cursor.lines(), cursor.line):
        uncommented = _BEFORE_COMMENT.match(text)
        values = (uncommented[0] if uncommented else text).strip()
        weight = _WEIGHT.search(values)
        if weight:
            values = values[: weight.start()].rstrip(", \t")

        given = sparse.decode(values) if values.startswith("{") else None
        if given is not None:
            cells = _sparse_cells(given, defaults)
        elif "'" not in values and '"' not in values:  # the usual row, which needs no library
            cells = values.split(",") if "," in values else values.split()
        elif uncommented:
            cells = _quoted_cells(values, dense)
        else:  # a quote is left open
            cells = values.split(",")

        if cells and weighted:
            cells.append(weight[1] if weight else "1")
        elif not cells and text.strip():  # a comment, which the builder will set aside
            cells = [text]
        yield line, cells


def _sparse_cells(given: dict[int, str | None], defaults: list[str]) -> list[str]:
    cells = defaults.copy()
    for place, cell in given.items():
        cells[place] = "?" if cell is None else cell
    return cells


def _quoted_cells(values: str, decoder: _LineDecoder) -> list[str]:
    is_parted_by_spaces = "," not in _VALUE.sub("", values)  # which Weka allows, and the library does not
    decoded = decoder.decode(",".join(_VALUE.findall(values)) if is_parted_by_spaces else values)
    if not decoded:
        return values.split(",")
    return ["?" if cell is None else cell for cell in decoded]
