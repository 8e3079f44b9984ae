"""Text as rows of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from ..tables.choices import Misread
from ..tables.numerals import is_number
from ..tables.table import Row

_LINE = re.compile(rb"(?!\Z)([^\r\n]*+)(?:\r\n?|\n|\Z)")
COMMENT = re.compile(r"\s*+(```|(#++|%++|//)(\s|$))")


def cells_of(text: str, separator: str) -> list[str]:
    """Of one line, whose quotes need not close."""
    if '"' not in text:
        return text.split() if separator == " " else text.split(separator) if text else []
    return next(_reader(iter([text]), separator))


def _reader(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    spaced = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True, strict=strict)


class Cursor:
    """A place in UTF-8 text, at the start of a line."""

    def __init__(self, content: bytes, offset: int = 0, line: int = 1) -> None:
        self.content = content
        self.offset = offset
        self.line = line

    def lines(self) -> Iterator[str]:
        for match in _LINE.finditer(self.content, self.offset):
            self.offset = match.end()
            self.line = self.line + 1
            yield match[1].decode()

    def rows(self, separator: str, end: int | None = None) -> Iterator[Row]:
        """Those that begin before the offset `end`."""
        lines = self.lines()
        while self.offset < (len(self.content) if end is None else end):
            line = self.line
            text = next(lines)
            yield line, _quoted(line, text, lines, separator) if '"' in text else cells_of(text, separator)


def _quoted(line: int, text: str, more: Iterator[str], separator: str) -> list[str]:
    """A cell in quotes may go on over further lines."""
    taken = list[str]()
    try:
        if COMMENT.match(text):
            return cells_of(text, separator)
        cells = next(_reader((taken.append(one) or one + "\n" for one in chain([text], more)), separator))
        if len(taken) > 1:
            next(_reader(iter(taken), separator, strict=True))
            if separator == " " or _are_rows(taken, cells, separator):
                raise csv.Error
    except csv.Error:
        raise Misread(f"line {line} opens a quote that it does not close, or has a huge cell") from None
    return [*cells[:-1], cells[-1].removesuffix("\n")] if len(taken) == 1 else cells


def _are_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Whether each line has numbers where the row that they make has them, as it does between two stray quotes."""
    places = [i for i, cell in enumerate(cells) if is_number(cell)]
    split = [line.split(separator) for line in (lines[0], lines[-1])]
    return bool(places) and all(len(one) == len(cells) and any(is_number(one[i]) for i in places) for one in split)
