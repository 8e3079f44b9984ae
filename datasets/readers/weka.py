"""ARFF files. liac-arff reads quotes, escapes and sparse rows; it knows no trailing comments, dates or weights."""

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
from .text_rows import Cursor

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_BEFORE_COMMENT = re.compile(rf"""(?:{_QUOTED}|[^%'"])*+(?=%|$)""")
_VALUE = re.compile(rf"""{_QUOTED}|[^\s,'"{{}}]++""")
_ATTRIBUTE = re.compile(rf"(?i)\s*+@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(\{{|[a-z]++)(.*)")
_WEIGHT = re.compile(r"[, \t]\{ *+([\d.eE+-]++) *+\}$")
_MOST_DAMAGED = 100


def is_arff(content: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s++|[%#][^\r\n]*+)*+@(relation|attribute)\s", content))


class _Values:
    """Decodes a line at a time, with every attribute declared as a string, so that cells stay as they were."""

    def __init__(self, width: int, sparse: bool = False) -> None:
        self._header = ["@relation r", *(f"@attribute a{i} string" for i in range(width)), "@data"]
        self._sparse = sparse
        self._rows = None
        self._text = ""
        self._damaged = 0

    def __call__(self, text: str) -> Any:
        """None for a line that breaks the format."""
        import arff

        lines = chain(self._header, iter(lambda: self._text, None))
        kind = arff.LOD_GEN if self._sparse else arff.DENSE_GEN
        self._text = text
        self._rows = self._rows or arff.load(lines, return_type=kind)["data"]
        try:
            return next(self._rows)
        except (arff.ArffException, ValueError, AttributeError, IndexError, KeyError):
            self._rows = None
            self._damaged = self._damaged + 1
            limits.check(self._damaged, _MOST_DAMAGED, "lines that break the ARFF format")
            return None


def table(content: bytes, choices: Choices) -> Table:
    cursor = Cursor(content)
    names = []
    zeros = []
    kinds = []
    one = _Values(1)
    for text in cursor.lines():
        if text.strip()[:5].lower() == "@data":
            break
        if match := _ATTRIBUTE.match(text):
            kinds.append(kind := match[2].lower())
            first = _VALUE.search(match[3]) if kind == "{" else None
            names.append((one(match[1]) or [match[1]])[0] or "?")
            zeros.append((one(first[0]) or ["?"])[0] if first else "0")  # what a sparse row leaves out
            limits.check(len(names), limits.COLUMNS, "columns")
    numeric = [i for i, kind in enumerate(kinds) if kind in ("numeric", "real", "integer")]
    if "relational" in kinds or not numeric:
        raise ValueError(f"this ARFF file has {'a relational' if 'relational' in kinds else 'no numeric'} attribute")
    offset = cursor.offset
    start = cursor.line
    width = len(names)
    parts = (_BEFORE_COMMENT.match(text) for text in Cursor(content, offset).lines() if "}" in text)
    weighted = any(part and _WEIGHT.search(part[0].rstrip()) for part in parts)

    def rows() -> Iterator[Row]:
        dense = _Values(width)
        sparse = _Values(width, sparse=True)
        for line, text in enumerate(Cursor(content, offset).lines(), start):
            values = (match[0] if (match := _BEFORE_COMMENT.match(text)) else text).strip()
            weight = _WEIGHT.search(values)
            values = values[: weight.start()].rstrip(", \t") if weight else values
            if values.startswith("{") and (given := sparse(values)) is not None:
                cells = zeros.copy()
                for place, cell in given.items():
                    cells[place] = "?" if cell is None else cell
            elif not re.search("""['"]""", values):
                cells = values.split("," if "," in values else None)
            else:
                spaced = "," not in _VALUE.sub("", values)
                decoded = match and dense(",".join(_VALUE.findall(values)) if spaced else values)
                cells = ["?" if cell is None else cell for cell in decoded] if decoded else values.split(",")
            ending = [weight[1] if weight else "1"] * weighted
            yield line, cells + ending if cells else [text] * bool(text.strip())

    layout = Layout(names + ["weight"] * weighted, numeric + [width] * weighted, [], start=start)
    (body := TableBuilder(rows, layout, ",", replace(choices, decimal="."))).take(rows())
    read = body.table({i: "number" if i in layout.numeric else "text" for i in range(len(layout.names))})
    return replace(
        read,
        choices=choices,
        aside=read.aside | {"the ARFF header": list(range(1, start))},
        label=read.columns[width - 1].name if kinds[-1] == "{" else None,
        weight=read.columns[-1].name if weighted else None,
    )
