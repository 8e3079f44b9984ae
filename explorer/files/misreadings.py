"""What release 1760b44 may have made of a file that it misread. Its links open on those numbers, as they were made."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...datasets.readers import formats
from ...datasets.readers.formats import File
from ...datasets.readers.text_rows import COMMENT
from ...datasets.tables.builder import TableBuilder
from ...datasets.tables.choices import Choices
from ...datasets.tables.header import layout
from ...datasets.tables.table import Table

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*+@attribute\s++('[^']*+'|"[^"]*+"|\S++)\s*+\S""")
_DEBT = re.compile(r"\(.*\d.*\)|[-−][$€£¥].*|.*\d-")


def tables(file: File, table: Table, features: list[str]) -> Iterator[Table]:
    """Without the rows that it lost; then with another line as the header."""
    if "the ARFF header" in table.aside:
        yield _arff(file.content.decode(errors="replace"))
    if not table.outline or table.choices.header is not None:
        return
    rows = {line: row for row, line in enumerate(table.lines.tolist())}
    faults = {}
    places = [i for i, column in enumerate(table.columns) if column.name in features]
    for line, cells in ((line, cells) for line, cells in table.rows() if line in rows):
        last = rows[line] >= len(rows) - 3 and any(map(_TOTAL.fullmatch, cells))
        if last or COMMENT.match(cells[0]) or any(_DEBT.fullmatch(cells[i].strip()) for i in places):
            faults[rows[line]] = "left out when the link was made"
    yield replace(table, faults=faults | table.faults)
    yield replace(table, faults={row: why for row, why in table.faults.items() if why != "totals"})
    for header in [0, *(line for line in table.outline.lines if table.header < line)][: 4 * (len(rows) < 100_000)]:
        with suppress(ValueError):
            if isinstance(other := formats.opened(file, replace(table.choices, header=header)), Table):
                yield other


def _arff(text: str) -> Table:
    """As CSV, with no escapes, trailing comments or weights."""
    top, data = ["", *re.split(r"(?i)@data", text, maxsplit=1)][-2:]
    lines = data.splitlines()
    first = top.count("\n") + 1
    rows = list(enumerate(csv.reader(lines, quotechar="'" if "'" in data[:10_000] else '"'), first))
    found = layout(iter(rows), ",", None, [name.strip("'\"") for name in _ATTRIBUTE.findall(top + "@")])
    (body := TableBuilder(lambda: iter(rows), found, ",", Choices(decimal="."))).take(rows)
    return body.table()
