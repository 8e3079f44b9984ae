"""Tables in text: delimited, TSPLIB and partitions."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from .. import limits
from ..browser import IN_BROWSER
from ..tables import numerals
from ..tables.builder import Surprise, TableBuilder
from ..tables.choices import AmbiguousDecimal, Choices, FileOutline, Misread
from ..tables.header import SAMPLE, layout
from ..tables.numerals import is_number
from ..tables.table import Row, Table
from . import long_text
from .text_rows import COMMENT, Cursor, cells_of

SHOWN = 100  # lines that a header can be picked from


def table(content: bytes, choices: Choices) -> Table:
    """`content` is UTF-8."""
    top = content[:1_000_000] if b"_SECTION" in content[:1_000_000] or content.lstrip()[:2] == b"VQ" else b""
    if section := re.search(rb"(NODE_COORD|DISPLAY_DATA)_SECTION[^\r\n]*+\s*+", top):
        return _tsplib(content, section.end(), choices)
    if b"EDGE_WEIGHT_SECTION" in top:
        raise ValueError("this TSPLIB file holds distances, and no coordinates")
    if re.match(rb"\s*VQ PARTITIONING", top) and (rule := re.search(rb"---[ \t]*+[\r\n]++", top)):
        return replace(_part(content, rule.end(), len(content), ["cluster"], choices), label="cluster")
    outline = FileOutline({line: text[:80] for line, text in islice(_filled(content), SHOWN)}, choices.separator or ",")
    try:
        separator = choices.separator or _separator(content, choices)
        outline = replace(outline, separator=separator)
        return replace(_delimited(content, separator, choices), outline=outline)
    except Misread as error:
        error.outline = outline
        raise


def _filled(content: bytes) -> Iterator[tuple[int, str]]:
    lines = enumerate(islice(Cursor(content).lines(), limits.ROWS + SAMPLE), 1)
    return ((line, text) for line, text in lines if text.strip())


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    return Cursor(content).rows(separator)


def _delimited(content: bytes, separator: str, choices: Choices) -> Table:
    rows = partial(_rows, content, separator)
    found = layout(rows(), separator, choices.header)
    cells = [row[i] for row in found.sample for i in found.numeric]
    mark = choices.decimal or ("." if separator == "," else numerals.mark_of(cells))
    long = len(content) > long_text.HEAD and not IN_BROWSER  # which has no pandas
    if long and separator.isascii() and mark != separator and not choices.types:
        with suppress(Surprise):
            pieces = long_text.Pieces(content, found, separator, mark)
            (body := TableBuilder(rows, found, separator, choices, pieces.grid)).take(pieces.items())
            read = body.table()
            if choices.decimal or not mark or body.marks <= {mark}:  # else the pieces may have mistaken 1.234
                return read
    (body := TableBuilder(rows, found, separator, choices)).take(rows())
    return body.table()


def _separator(content: bytes, choices: Choices) -> str:
    """The one that leaves the most digits in cells that are numbers, in rows of one width."""
    first = choices.header or 0
    decimal = choices.decimal
    texts = [text[:2000] for line, text in islice((one for one in _filled(content) if one[0] >= first), 10 * SHOWN)]
    lines = [text for text in texts if not COMMENT.match(text)][:100] or texts[:100] or [""]

    def score(separator: str) -> tuple[int, bool]:
        digits = Counter[int]()
        for line in lines:
            try:
                cells = cells_of(line, separator)
            except csv.Error:
                continue
            numbers = [c for c in cells if is_number(c) and not (separator == "," and re.search(r"\d \d", c))]
            if separator != " " or not any(re.search("[,;|]", cell) and not is_number(cell) for cell in cells):
                digits[min(len(cells), 50)] += sum(map(str.isdigit, "".join(numbers)))
        width = max(digits, key=digits.__getitem__, default=0)
        return digits[width], width > 1

    scores = {separator: score(separator) for separator in "\t;|, "}
    best = max(scores if decimal != "," or any('"' in line for line in lines) else "\t;| ", key=scores.__getitem__)
    if decimal != "," and not scores[best][1] and scores[","][1] and "," in lines[0] and not is_number(lines[0]):
        return ","  # a header of several names outweighs some ragged rows
    if best == "," and not decimal and re.fullmatch(r"[^\W\d]\w*\s*", lines[0]) and scores[";"][0] == scores[","][0]:
        raise AmbiguousDecimal(f"it has one heading, so “{lines[1].strip()}” may be one number or two")
    return best


def _part(content: bytes, start: int, end: int, names: list[str], choices: Choices) -> Table:
    """The rows between two offsets, which spaces part."""
    first, last = (len(content[:offset].splitlines()) + 1 for offset in (start, end))

    def rows() -> Iterator[Row]:
        return Cursor(content, start, first).rows(" ", end)

    found = layout(rows(), " ", None, names)._replace(start=first)
    above = ((line, [text]) for line, text in enumerate(Cursor(content[:start]).lines(), 1))
    (body := TableBuilder(rows, found, " ", replace(choices, decimal="."))).take(chain(above, rows()))
    read = body.table()
    below = list(range(last, last + len(content[end:].splitlines())))
    return replace(read, choices=choices, aside=read.aside | {"below the table": below})


def _tsplib(content: bytes, start: int, choices: Choices) -> Table:
    start = len(content[:start].rstrip(b" \t"))
    ending = re.compile(rb"(?<=[\r\n])[ \t]*+(EOF|[A-Z_]{1,40}SECTION)|\Z")
    width = len([*content[start : start + 1000].splitlines(), b""][0].split())
    names = ["node", "x", "y", "z"][: max(width, 3)]
    return _part(content, start, next(ending.finditer(content, start)).start(), names, choices)
