"""Text as lines, and lines as rows of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from .. import limits
from ..tables.choices import Misread
from ..tables.comments import COMMENT
from ..tables.header import SAMPLE_ROWS
from ..tables.numerals import is_number
from ..tables.table import Row

_LINE = re.compile(rb"(?!\Z)([^\r\n]*+)(?:\r\n?|\n|\Z)")  # with the ending of any system, or none at the very end

csv.field_size_limit(max(csv.field_size_limit(), limits.MEGABYTES * 10**6))  # a cell may hold a whole document


class Cursor:
    """A place in UTF-8 text, at the start of a line. It moves on as lines or rows are taken from it."""

    def __init__(self, content: bytes, offset: int = 0, line: int = 1) -> None:
        self.content = content
        self.offset = offset  # in bytes
        self.line = line

    def lines(self) -> Iterator[str]:
        """Yield the lines from here on, without their endings."""
        for match in _LINE.finditer(self.content, self.offset):
            self.offset = match.end()
            self.line += 1
            yield match[1].decode()

    def rows(self, separator: str, end: int | None = None) -> Iterator[Row]:
        """Yield the rows from here on, or only those that begin before the offset `end`.

        Raises:
            Misread: If a quote is not closed.
        """
        if end is None:
            end = len(self.content)
        lines = self.lines()
        while self.offset < end:
            line = self.line
            text = next(lines)
            if '"' in text:
                yield line, _cells_with_quotes(line, text, lines, separator)
            else:
                yield line, cells_of(text, separator)


def filled_lines(content: bytes) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is not blank. The search ends at the limit on rows."""
    lines = islice(Cursor(content).lines(), limits.ROWS + SAMPLE_ROWS)
    return ((line, text) for line, text in enumerate(lines, 1) if text.strip())


def cells_of(text: str, separator: str) -> list[str]:
    """Split one line, whose quotes need not close. The separator " " stands for any run of spaces and tabs."""
    if '"' in text:
        return next(_csv_reader(iter([text]), separator))
    if separator == " ":
        return text.split()
    return text.split(separator) if text else []


def _csv_reader(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _cells_with_quotes(line: int, text: str, later_lines: Iterator[str], separator: str) -> list[str]:
    """Split a row that has quotes. A quoted cell may go on, and then takes what it needs of `later_lines`."""
    taken: list[str] = []
    try:
        if COMMENT.match(text):  # whose quotes are only prose
            return cells_of(text, separator)
        cells = next(_csv_reader(_recording(chain([text], later_lines), taken), separator))
        if len(taken) == 1:
            cells[-1] = cells[-1].removesuffix("\n")  # from a quote that is open at the end of the file
            return cells
        # Only a flawless row may span lines, or one stray quote would swallow the rows below it.
        next(_csv_reader(iter(taken), separator, strict=True))
        if separator == " " or _are_separate_rows(taken, cells, separator):
            raise csv.Error
        return cells
    except csv.Error:
        raise Misread(f"line {line} opens a quote that it does not close") from None


def _recording(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """Yield lines with an ending, as `csv` wants them, and add each one to `taken`."""
    for text in lines:
        taken.append(text)
        yield text + "\n"


def _are_separate_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Tell whether the first and the last of these lines are whole rows, as they are if two stray quotes join them."""
    places = [place for place, cell in enumerate(cells) if is_number(cell)]

    def is_whole_row(text: str) -> bool:
        parts = text.split(separator)
        return len(parts) == len(cells) and any(is_number(parts[place]) for place in places)

    return is_whole_row(lines[0]) and is_whole_row(lines[-1])
