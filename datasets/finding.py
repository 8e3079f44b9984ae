"""Finding the table among a file's titles, comments, header and totals."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from . import limits, numerals
from .numerals import MISSING, is_number
from .table import TEXT, Table, listed, named

Row = tuple[int, list[str]]  # a line's number, and its cells

COMMENT = re.compile(r"\s*(```|(#+|%+|//)(\s|$))")
_MARKED = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|%|//)")  # a comment, unless it fits the table; #DIV/0! is none
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
SAMPLE = 300  # rows that the layout is judged by


def find(rows: Iterator[Row], size: int, separator: str, decimal: str | None, names: list[str] | None = None) -> Table:
    """`size` is about the number of rows. `separator` is "" for a workbook. With `names`, every row is data."""
    rows = ((line, cells) for line, cells in rows if cells and (cells[0].strip() or "".join(cells).strip()))
    comments, head = dict[int, list[str]](), list[Row]()
    for line, cells in rows:
        if COMMENT.match(cells[0]) and not (separator != " " and cells[0] == "#" and len(cells) > 1):
            comments[line] = cells
        else:
            limits.check_shape(size, len(cells) if len(head) == 20 else 1)
            limits.check(len(cells), limits.COLUMNS, "columns")
            head.append((line, [cell.strip() for cell in cells]))
            if len(head) == SAMPLE or (len(head) > 20 and len(head) * len(cells) > 100 * SAMPLE):
                break
    widths = Counter(len(cells) for _, cells in head if any(map(is_number, cells)))
    if not widths:
        raise ValueError("it holds no numbers" if head else "it is empty")
    width = len(names) if names else max(widths, key=lambda width: (widths[width], width))
    layout = _Layout(width, [cells for _, cells in head if len(cells) == width])
    start, notes = 0, []
    if names is None:
        names, start, notes = layout.top(head, comments, separator)
    return _body(chain(head[start:], rows), names, layout.numeric, notes, separator, decimal)


class _Layout:
    def __init__(self, width: int, sample: list[list[str]]) -> None:
        self.width, self.sample = width, sample
        filled = [[cell for cell in column if cell not in MISSING] for column in zip(*sample)]
        self.numeric = [i for i, cells in enumerate(filled) if cells and 2 * sum(map(is_number, cells)) >= len(cells)]
        if not self.numeric:
            raise ValueError("it has no column of numbers")

    def _cells(self, cells: list[str]) -> list[str]:
        return [cells[i] for i in self.numeric if i < len(cells)]

    def _count(self, cells: list[str]) -> int:
        return sum(map(is_number, self._cells(cells))) if len(cells) == self.width else 0

    def _names_columns(self, cells: list[str]) -> bool:
        filled = [cell for cell in self._cells(cells) if cell]
        words = sum(not is_number(cell) and cell not in MISSING and cell.lower() != "inf" for cell in filled)
        return (2 * len(filled) > len(self.numeric) or not cells[0]) and words > sum(map(is_number, filled))

    def _numbers_columns(self, cells: list[str]) -> bool:
        """Whether the names are 0, 1, 2… as pandas writes them, years, or a long scale such as wavelengths."""

        def scale(row: list[str]) -> list[float]:
            values = [float(cell) for cell in self._cells(row) if re.fullmatch(r"\d+(\.\d+)?", cell)]
            steps = np.diff(values)
            return (
                values
                if len(row) == self.width and len(steps) and np.allclose(steps, steps[0]) and steps[0] > 0
                else []
            )

        values, below = scale(cells), [row for row in self.sample if row is not cells][-20:]
        if not values or len(below) < 3 or len(values) < len(self.numeric) - 1:
            return False
        if values[:2] == [0, 1] and "0" in cells:
            return not cells[0] or all(not cell.isdecimal() for row in below for cell in self._cells(row)[:1])
        if values[0] >= 1900 and values[-1] <= 2100 and values[1] - values[0] in (1, 5, 10):
            return not any(all(re.fullmatch(r"(19|20)\d\d", cell) for cell in self._cells(row)) for row in below)
        return len(values) > 5 and not any(scale(row) for row in below)

    def top(self, head: list[Row], comments: dict[int, list[str]], separator: str) -> tuple[list[str], int, list[str]]:
        """The names of the columns, the first row of data, and notes on what stands above it."""
        counts = [self._count(cells) for _, cells in head]
        usual = np.median([count for count in counts if count])
        first = next(i for i, count in enumerate(counts) if count >= usual)
        numbered = next((i for i in range(first + 1) if self._numbers_columns(head[i][1])), None)
        headers = [i for i in range(first) if self._names_columns(head[i][1])] if numbered is None else [numbered]
        notes = [] if numbered is None else [f"The numbers of line {head[numbered][0]} are read as names of columns."]
        names, start, chosen = [""] * self.width, first, None
        if fitting := [i for i in headers if len(head[i][1]) >= self.width]:
            stack = [i for i in fitting if head[i][0] >= head[fitting[-1]][0] - 1]  # groups above, or units below
            chosen = max(stack[::-1], key=lambda i: len({c for c in head[i][1] if c and c[0] not in "[("}))
            names, start = head[chosen][1], fitting[-1] + 1
            while start < first and not counts[start] and not set(self._cells(head[start][1])) <= {*MISSING, "inf"}:
                start += 1  # units for some of the columns
            if separator == " " and len(names) > self.width:  # a title, or names with spaces in them
                names, chosen = [""] * self.width, None
        elif first and len(above := head[first - 1][1]) > 1 and not any(map(is_number, above)):
            leading = [cells[0] for _, cells in head[first : first + 3]]
            if len(above) == self.width - 1 and (0 not in self.numeric or leading == ["1", "2", "3"]):
                names, chosen = ["", *above], first - 1  # R gives its row names no heading
            elif separator == "," and len(above) < self.width and head[first - 1][0] == head[first][0] - 1:
                sizes = f"names {len(above)} columns, but line {head[first][0]} has {self.width} values"
                raise ValueError(f"line {head[first - 1][0]} {sizes}. With decimal commas, part cells by semicolons")
        elif words := comments.get(head[first][0] - 1):  # as numpy.savetxt writes a header
            words = [words[0].lstrip("#%/ "), *words[1:]][separator == " " :]
            names = words if len(words) == self.width and self._names_columns(words) else names
        while chosen is None and start and counts[start - 1]:  # a first row with a gap is a row all the same
            start -= 1
        if above_lines := [line for i, (line, _) in enumerate(head[:start]) if i != chosen]:
            notes.append(f"Left out, above the table: line{'s' * (len(above_lines) > 1)} {listed(above_lines)}.")
        return names, start, notes


def _body(
    rows: Iterator[Row], names: list[str], numeric: list[int], notes: list[str], separator: str, decimal: str | None
) -> Table:
    width, lines, blocks, faults, comments = len(names), list[int](), [], dict[int, str](), list[int]()
    while batch := list(islice(rows, 200)):  # so few that their lists never burden the garbage collector
        block = []
        for line, cells in batch:
            if cells[0][:1] in "#%/`" and (
                COMMENT.match(cells[0]) or (_MARKED.match(cells[0]) and (len(cells) != width or numeric[0] == 0))
            ):
                comments.append(line)
            elif cells != names:  # files that were joined repeat their header
                if len(cells) != width:
                    cells, fits = _fitted(cells, width, numeric[-1], separator)
                    faults |= {} if fits else {len(lines): f"not the {width} cells of the other rows"}
                lines.append(line)
                block.append(cells)
        limits.check_shape(len(lines), width)
        blocks.append(np.strings.strip(np.array(block, TEXT).reshape(-1, width)))
    if not lines:
        raise ValueError("it has no rows below its header")
    cells = [np.concatenate([block[:, i] for block in blocks]) for i in range(width)]
    numbers, remarks = numerals.parse(cells, np.array(lines), decimal, separator)
    if comments:
        notes = [*notes, f"Left out, as comments: line{'s' * (len(comments) > 1)} {listed(comments)}."]
    faults |= _no_points(cells, [values for values in numbers if values is not None], any(names))
    return Table(named(names, cells, numbers), np.array(lines), notes + remarks, faults, None, separator, decimal)


def _fitted(cells: list[str], width: int, last_numeric: int, separator: str) -> tuple[list[str], bool]:
    """A row of the right width, and whether its cells are sure to stand in their own columns."""
    if len(cells) < width:
        return cells + [""] * (width - len(cells)), len(cells) > last_numeric
    if not "".join(cells[width:]).strip() or _MARKED.match(cells[width]):
        return cells[:width], True
    if separator == "\t" and len(filled := [cell for cell in cells if cell.strip()]) == width:  # tabs that align
        return filled, True
    return [*cells[: width - 1], separator.join(cells[width - 1 :])], False


def _no_points(cells: list[np.ndarray], numbers: list[np.ndarray], has_header: bool) -> dict[int, str]:
    """Totals below the data, and the size of the data above it."""
    n, found = len(cells[0]), dict[int, str]()
    for row in range(max(n - 3, 2), n):
        if any(_TOTAL.fullmatch(column[row]) and np.sum(column == column[row]) == 1 for column in cells):
            found[row] = "totals"
    last = [values for values in numbers if np.isfinite(values[-1]) and np.count_nonzero(values[:-1]) > 4]
    if last and all(values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], 1e-4, 0) for values in last):
        found[n - 1] = "totals" if all(abs(values[-1]) > np.nanmax(np.abs(values[:-1])) for values in last) else ""
    if not has_header and n > 10 and [column[0] for column in cells] == [str(n - 1), str(len(cells))]:
        found[0] = "the number of rows and columns"
    return {row: cause for row, cause in found.items() if cause}
