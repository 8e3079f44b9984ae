"""Finding the header and the first row of a table, among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import limits
from ..readers.text_rows import COMMENT
from .choices import Misread
from .numerals import MISSING, is_number
from .table import Row

SAMPLE = 300  # rows that the layout is judged by
_NO_VALUE = re.compile(
    r"#[A-Z/0]+[!?]?|-?inf|(?i:not? .*|unknown|missing|none|null|error|pending|tb[acd]|n[./]?[ad]\.?)"
)
_UNIT = re.compile(r"[\[(].*[\])]|[%$€£]|°[CF]?|([kmµ][gmsl]|cm|kHz|Hz|k?Pa|USD|EUR)[23²³]?|\w{1,3}/[a-z]{1,2}[23²³]?")
_YEAR = re.compile(r"(19|20)\d\d")


class Layout(NamedTuple):
    names: list[str]  # "" for a column without one
    numeric: list[int]  # the columns that hold numbers in the sample
    sample: list[list[str]]
    header: int = 0  # its line
    start: int = 1  # the first line of the table's body
    units: frozenset[int] = frozenset()  # the lines that go on with the header
    note: str = ""


def layout(rows: Iterator[Row], separator: str, header: int | None, names: list[str] | None = None) -> Layout:
    """`separator` is "" for a sheet. With `names`, every row is data."""
    head, comments = _head(rows, header or 0)
    if header and (not head or head[0][0] != header):
        raise Misread(f"line {header} is blank or past the end, and cannot be the header")
    if not any(any(map(is_number, cells)) for _, cells in head[bool(header) :]):
        head = sorted([*head, *comments.items()])  # every row may begin like a comment
    widths = Counter(len(cells) for _, cells in head[bool(header) :] if any(map(is_number, cells)))
    if not widths:
        raise Misread("it holds no numbers" + f" below line {header}" * bool(header) if head else "it is empty")
    width = len(names) if names else max(widths, key=lambda width: (widths[width], width))
    top = _Top(width, head[bool(header) :], comments, separator)
    if header:
        return top.under(head[0])
    if header == 0 or names:
        return Layout(names or [""] * width, top.numeric, top.sample)
    return top.guessed()


def _head(rows: Iterator[Row], first: int) -> tuple[list[Row], dict[int, list[str]]]:
    head = list[Row]()
    comments = dict[int, list[str]]()
    for line, cells in rows:
        limits.check(line, limits.ROWS + SAMPLE, "lines")
        if line < first or not "".join(cells).strip():
            continue
        if line != first and COMMENT.match(cells[0]):
            comments[line] = [cell.strip() for cell in cells[: limits.COLUMNS + 1]]
            if len(comments) > SAMPLE:
                del comments[next(iter(comments))]
            continue
        limits.check(len(cells), limits.COLUMNS, "columns")
        head.append((line, [cell.strip() for cell in cells]))
        if len(head) == SAMPLE or (len(head) > 20 and len(head) * len(cells) > 30 * SAMPLE):
            break
    return head, comments


def _is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell) and not _NO_VALUE.fullmatch(cell)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)


class _Top:
    def __init__(self, width: int, head: list[Row], comments: dict[int, list[str]], separator: str) -> None:
        self.width = width
        self.head = head
        self.comments = comments
        self.separator = separator
        self.sample = [cells for _, cells in head if len(cells) == width]
        filled = [[cell for cell in column if cell not in MISSING] for column in zip(*self.sample)]
        shares = [sum(map(is_number, cells)) / max(len(cells), 1) for cells in filled]
        least = 0.5 if max(shares, default=0) >= 0.5 else 1e-9
        self.numeric = [i for i, share in enumerate(shares) if share >= least]
        if not self.numeric:
            raise Misread("it has no column of numbers")
        self.counts = [self._count(cells) for _, cells in head]
        usual = np.median([count for count in self.counts if count] or [0])
        self.first = next(i for i, count in enumerate(self.counts) if count >= usual)
        data = [cells for _, cells in head[self.first :] if len(cells) == width]
        self.shapes = {i: {_shape(row[i]) for row in data} - {""} for i, share in enumerate(shares) if share < least}

    def _cells(self, cells: list[str]) -> list[str]:
        return [cells[i] for i in self.numeric if i < len(cells)]

    def _count(self, cells: list[str]) -> int:
        numbering = cells[-2:] == [f"({len(cells) - 1})", f"({len(cells)})"] or {"(1)", "(2)"} <= {*cells[:3]}
        return sum(map(is_number, self._cells(cells))) if len(cells) == self.width and not numbering else 0

    def _is_like_data(self, cells: list[str]) -> bool:
        return any(_shape(cells[i]) in shapes for i, shapes in self.shapes.items() if i < len(cells))

    def _names_columns(self, cells: list[str]) -> bool:
        filled = [cell for cell in self._cells(cells) if cell]
        words = sum(_is_word(cell) or bool(re.match("(?i)no |error$", cell)) for cell in filled)  # as in "No of rooms"
        numbers = sum(is_number(cell) and not _YEAR.fullmatch(cell) for cell in filled)
        return (2 * len(filled) > len(self.numeric) or not cells[0]) and words > numbers

    def _numbers_columns(self, cells: list[str]) -> bool:
        """Whether the names are 0, 1, 2… as pandas writes them, years, or an even scale such as wavelengths."""

        def scale(row: list[str]) -> list[float]:
            values = [float(cell) for cell in self._cells(row) if re.fullmatch(r"\d{1,15}(\.\d+)?", cell)]
            steps = np.diff(values)
            return values if len(steps) and np.allclose(steps, steps[0]) and steps[0] else []

        below = [self._cells(row) for row in self.sample if row is not cells][-20:]
        if (
            len(cells) != self.width
            or len(below) < 3
            or any(_shape(c) != c for c in cells if not is_number(c) and self._is_like_data(cells))
        ):
            return False
        values = scale(cells)
        years = [cell for cell in self._cells(cells) if _YEAR.fullmatch(cell)]
        decimals = not any(all(cell.isdecimal() for cell in row) for row in below)
        if years and len({*years}) == sum(map(is_number, self._cells(cells))):
            if values and abs(values[1] - values[0]) in (1, 5, 10):
                return not any(all(map(_YEAR.fullmatch, row[-len(years) :])) for row in below)
            near = any(re.fullmatch(r"(1[5-9]|2[0-4])\d\d(\.\d*)?", cell) for row in below for cell in row)
            return not near and (len(years) > 1 or (decimals and bool(self.shapes)))
        if not values or len(values) < len(self.numeric) - 1:
            return False
        if values[:2] == [0, 1] and "0" in cells:
            return not cells[0] or all(not cell.isdecimal() for row in below for cell in row[:1])
        if len(values) > 2 and self.shapes and decimals and all(cell.isdecimal() for cell in self._cells(cells)):
            return True
        return len(values) > 5 and not any(scale(row) for row in self.sample[-20:] if row is not cells)

    def _best(self, candidates: list[int]) -> int:
        """Of lines that could name the columns, the one with most names. Of equals that touch, the upper."""

        def merit(i: int) -> tuple[bool, int, int]:
            names = [cell for cell in self.head[i][1] if _is_word(cell) and not _UNIT.fullmatch(cell)]
            return not self._is_like_data(self.head[i][1]), len({*names}), len(names)

        best = max(candidates[::-1], key=merit)
        while self.width > 2 and best - 1 in candidates and self.head[best - 1][0] == self.head[best][0] - 1:
            if merit(best - 1) != merit(best):
                break
            best -= 1
        return best  # two columns may stand under pairs such as "Site,North"

    def under(self, header: Row, note: str = "") -> Layout:
        line, names = header
        if len(names) == self.width - 1 and (0 not in self.numeric or self._has_row_names()):
            names = ["", *names]  # R gives its row names no heading
        units = [
            number
            for (number, cells), count in zip(self.head[: self.first], self.counts)
            if number > line and not count and not self._is_like_data(cells)
            if len(cells) == self.width or not any(map(is_number, cells))
            if {*self._cells(cells)} - {*MISSING} and not any(map(_NO_VALUE.fullmatch, cells))
        ]
        while len(names) > self.width and not names[-1]:
            names = names[:-1]
        names = names + [""] * (self.width - len(names))
        return Layout(names, self.numeric, self.sample, line, line + 1, frozenset(units), note)

    def _has_row_names(self) -> bool:
        return [cells[0] for _, cells in self.head[self.first :][:3]] == ["1", "2", "3"]

    def guessed(self) -> Layout:
        head = self.head
        first = self.first
        width = self.width
        for row in head[: first + 1]:
            if self._numbers_columns(row[1]) and not any(
                self._is_whole_header(cells) for _, cells in head[:first] if cells is not row[1]
            ):
                return self.under(row, f"The numbers of line {row[0]} are read as names of columns.")
        fitting = [i for i in range(first) if len(head[i][1]) >= width and self._names_columns(head[i][1])]
        if fitting:
            best = head[self._best(fitting)]
            if self.separator != " " or len(best[1]) == width:  # else a title, or names with spaces in them
                return self.under(best)
        elif first and len(above := head[first - 1][1]) > 1 and not any(map(is_number, above)):
            if len(above) == width - 1 and (0 not in self.numeric or self._has_row_names()):
                return self.under(head[first - 1])
            if self.separator == "," and len(above) < width and head[first - 1][0] == head[first][0] - 1:
                sizes = f"names {len(above)} columns, but line {head[first][0]} has {width} values"
                raise Misread(f"line {head[first - 1][0]} {sizes}. With decimal commas, part cells by semicolons")
        while first and (self.counts[first - 1] or self._lacks_values(head[first - 1][1])):
            first -= 1
        start = head[first][0]
        while self._count(self.comments.get(start - 1, [])) and 0 not in self.numeric:
            start -= 1
        line = max((line for line in self.comments if line < start), default=0)
        if line > (head[first - 1][0] if first else 0) and (names := self._commented(self.comments[line])):
            return self.under((line, names))
        return Layout([""] * width, self.numeric, self.sample, 0, start, note="No line is read as a header.")

    def _is_whole_header(self, cells: list[str]) -> bool:
        return len(cells) == self.width > 2 and len({*filter(_is_word, cells)}) == self.width

    def _lacks_values(self, cells: list[str]) -> bool:
        own = self._cells(cells)
        return len(cells) == self.width and not any(map(_is_word, own)) and (any(own) or self._is_like_data(cells))

    def _commented(self, cells: list[str]) -> list[str] | None:
        """The names in a comment, as numpy.savetxt writes them. Before a count or a share, its sign is their own."""
        bare = [cells[0].lstrip("#%/ "), *cells[1:]][self.separator == " " :]
        if len(bare) != self.width or not self._names_columns(bare):
            return None
        counts = cells[0][0] == "%" or all(row[0].isdecimal() or row[0] in MISSING for row in self.sample)
        own = not bare[0] or bare[0].lower().startswith("of ") or (counts and len(bare[0]) > 2)
        return cells if own and self.separator != " " else bare
