"""The rows of a table, sorted into data and what is set aside."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from .. import limits
from ..readers.text_rows import COMMENT
from . import numerals
from .choices import Choices, Misread
from .header import Layout
from .numerals import MISSING, is_number
from .table import TEXT, Column, Row, Rows, Table, count_gaps, listed, place_of, titles
from .totals import EDGE, WORD, totals

_MARKED = re.compile(r"\s*+(#(?!N/A|[A-Z/0]+[!?])|%|//)")  # a comment, unless it fits the table; #DIV/0! is none
BLANK = "blank"
ABOVE = "above the table"
COMMENTED = "a comment"


class Surprise(Exception):
    """The rows show that blocks were read on a wrong assumption."""


class Grid(NamedTuple):
    places: list[int]  # of the columns that are, or may be, of numbers
    numbers: Floats  # with a row for each line, from line 0


class Block(NamedTuple):
    """Rows of data that were read at once. Their numbers are in the `Grid`."""

    lines: np.ndarray
    kinds: dict[int, Any]  # a pandas Categorical, for the columns of text that repeat themselves


class TableBuilder:
    """`separator` is "" for a sheet."""

    def __init__(self, rows: Rows, layout: Layout, separator: str, choices: Choices, grid: Grid | None = None) -> None:
        self._grid = grid or Grid([], np.empty((0, 0)))
        self._rows = rows
        self._layout = layout
        self._separator = separator
        self._choices = choices
        self._width = len(layout.names)
        self._aside = defaultdict[str, list[int]](list)
        self._lines, self._batches = list[int](), list[np.ndarray]()  # of the rows that come singly
        self._misfits = dict[int, str]()
        self._blocks = list[Block]()
        self.marks = set[str]()  # the decimal marks that those rows have

    def __getstate__(self) -> dict[str, Any]:
        """A data set can be pickled, and a closure cannot."""
        return vars(self) | ({} if isinstance(self._rows, partial) else {"_rows": partial(iter, [*self._rows()])})

    def _reason(self, line: int, cells: list[str]) -> str | None:
        layout = self._layout
        if not cells or not (first := cells[0].strip()) and not "".join(cells).strip():
            return BLANK
        if first[:1] in "#%/`" and (COMMENT.match(first) or _MARKED.match(first)):
            fits = len(cells) == self._width and layout.numeric[0] > 0 and line >= layout.start
            if not fits or (COMMENT.match(first) and not any(is_number(cells[i]) for i in layout.numeric)):
                return COMMENTED
        if line < layout.start:
            return ABOVE
        if line in layout.units:
            return "more of the header"
        return "the header again" if first == layout.names[0] and [*map(str.strip, cells)] == layout.names else None

    def _fitted(self, cells: list[str]) -> tuple[list[str], bool]:
        """A row of the right width, and whether its cells are sure to stand in their own columns."""
        width, separator = self._width, self._separator
        if len(cells) <= width:
            return cells + [""] * (width - len(cells)), len(cells) > self._layout.numeric[-1]
        if not "".join(cells[width:]).strip():
            return cells[:width], True
        if separator == "\t" and len(filled := [cell for cell in cells if cell.strip()]) == width:  # tabs that align
            return filled, True
        return [*cells[: width - 1], separator.join(cells[width - 1 :])], False

    def take(self, items: Iterable[Row | Block]) -> None:
        batch = []
        width = self._width
        header = self._layout.header
        count = 0
        for item in items:
            if isinstance(item, Block):
                self._blocks.append(item)
                limits.check_shape(count := count + len(item.lines), width)
                continue
            line, cells = item
            if line == header:
                continue
            if (count := count + 1) % 200 == 0:  # so few that their lists never burden the garbage collector
                limits.check_shape(max(count - self._layout.start - 200, 0), width)
                self._batches.append(np.array(batch, TEXT).reshape(-1, width))
                batch = []
            if reason := self._reason(line, cells):
                self._aside[reason].append(line)
                continue
            if len(cells) != width:
                cells, fits = self._fitted(cells[:width] if cells[width:] and _MARKED.match(cells[width]) else cells)
                if not fits:
                    self._misfits[len(self._lines)] = f"not the {width} cells of the other rows"
            self._lines.append(line)
            batch.append(cells)
        self._batches.append(np.array(batch, TEXT).reshape(-1, width))

    def table(self, types: dict[int, str] | None = None) -> Table:
        """`types` are those that the format declares, by place."""
        if not self._lines:
            raise Misread("it has no rows below its header")
        names = self._layout.names
        blocks = self._blocks
        own = np.array(self._lines)
        lines = np.sort(np.concatenate([own, *(block.lines for block in blocks)]), kind="stable")
        limits.check_shape(len(lines), self._width)
        cells = {i: np.strings.strip(np.concatenate([b[:, i] for b in self._batches])) for i in range(self._width)}
        self._batches = []
        cells = {i: one for i, one in cells.items() if names[i] or np.any(one != "") or self._filled(i)}
        title = dict(zip(cells, titles({i: names[i] for i in cells})))
        told = {[*cells][place_of(name, [*title.values()])]: kind for name, kind in self._choices.types.items()}
        types = (
            {i: "number" for i in cells if i in self._layout.numeric and blocks or self._filled(i, len(own))}
            | (types or {})
            | told
        )
        found, notes, self.marks = numerals.parse(cells, own, self._choices.decimal, self._separator, types)
        rows = np.searchsorted(lines, own)
        spots = [_spot(lines, block.lines) for block in blocks]
        places = [i for i, values in found.items() if values is not None]
        matrix = self._matrix(lines, places) if blocks else np.empty((len(lines), len(places)))
        matrix[rows] = np.array([found[i] for i in places]).reshape(len(places), len(own)).T
        columns = []
        numbers = dict(zip(places, matrix.T))
        gaps = dict(zip(places, count_gaps(matrix)))
        for i, values in found.items():
            odd = [] if values is None else np.flatnonzero(~np.isfinite(values))
            words = {int(rows[j]): cell for j in odd if (cell := cells[i][j]) not in MISSING}
            coded = values is not None and numerals.are_codes(cells[i])
            held = values is None and all(i in block.kinds for block in blocks)
            texts = partial(_joined, cells[i], rows, [b.kinds[i] for b in blocks], spots) if held else None
            texts = texts or partial(self._texts, i, lines)
            column = Column(title[i], numbers.get(i), gaps.get(i, 0), texts, words, bool(names[i]), coded, i in told)
            columns.append(column)
        faults = {int(rows[j]): cause for j, cause in self._misfits.items()} | self._no_points(cells, rows, numbers)
        self._blocks = []
        self._lines = []
        self._grid = Grid([], np.empty((0, 0)))
        mark = self._choices.decimal or ("," if "," in self.marks else ".")
        notes = [*filter(None, [self._layout.note]), *self._notes(lines), *notes]
        written = partial(self._written, [*cells])
        return Table(
            columns, matrix, lines, written, self._choices, notes, faults, dict(self._aside), self._layout.header, mark
        )

    def _matrix(self, lines: np.ndarray, places: list[int]) -> Floats:
        known, numbers = self._grid
        if not {*places} <= {*known} or lines[-1] >= len(numbers):
            raise Surprise
        numbers = numbers[lines[0] : lines[-1] + 1] if lines[-1] - lines[0] + 1 == len(lines) else numbers[lines]
        return numbers if places == known else numbers.take(np.searchsorted(known, places), axis=1)

    def _filled(self, place: int, least: int = 0) -> bool:
        """Whether the blocks have more than so many numbers in a column."""
        known, numbers = self._grid
        blocks = self._blocks if place in known else []
        return sum(np.isfinite(numbers[block.lines, known.index(place)]).sum() for block in blocks) > least

    def _no_points(self, cells: dict[int, np.ndarray], rows: np.ndarray, numbers: dict[int, Floats]) -> dict[int, str]:
        """Totals, and the size of the data above them."""
        n = int(rows[-1]) + 1
        picks = {0, *range(max(len(rows) - EDGE, 0), len(rows))}
        edges = {int(rows[j]): [cells[i][j] if i in cells else "" for i in range(self._width)] for j in picks}
        for row, i in product(edges.values(), cells.keys() - numbers.keys()):  # "Average" may be one of several grades
            row[i] = row[i] if WORD.match(row[i]) and np.count_nonzero(cells[i] == row[i]) == 1 else ""
        found = dict.fromkeys(totals(edges, numbers), "totals")
        if not self._layout.header and n > 10 and edges[0] == [str(n - 1), str(self._width)]:
            found[0] = "the number of rows and columns"
        return found

    def _notes(self, lines: np.ndarray) -> Iterator[str]:
        for reason, aside in self._aside.items():
            if named := [line for line in aside if reason != BLANK or lines[0] < line < lines[-1]]:
                yield f"Left out ({reason}): line{'s' * (len(named) > 1)} {listed(named)}."

    def _texts(self, place: int, lines: np.ndarray, count: int | None) -> np.ndarray:
        data = (cells for line, cells in self._rows() if line != self._layout.header and not self._reason(line, cells))
        return np.array([self._fitted(row)[0][place].strip() for row in islice(data, len(lines[:count]))], object)

    def _written(self, places: list[int]) -> Iterator[Row]:
        blank = 0
        width = self._width
        start = self._layout.start
        for line, cells in self._rows():
            if line < start:
                continue
            if not cells:  # those at the end are no rows
                blank += 1
                continue
            yield from ((line - back, []) for back in range(blank, 0, -1))
            if len(cells) != width:
                cells = self._fitted(cells)[0]
            if len(places) < width:  # what stands in a column that is left out goes with the cell before it
                ends = zip([0, *(place + 1 for place in places)], [*(place + 1 for place in places[:-1]), width])
                cells = [(self._separator or " ").join(filter(str.strip, cells[a:b])) for a, b in ends]
            blank = 0
            yield line, cells


def _spot(lines: np.ndarray, some: np.ndarray) -> Any:
    first, last = np.searchsorted(lines, some[[0, -1]])
    return slice(first, last + 1) if last - first + 1 == len(some) else np.searchsorted(lines, some)


def _joined(cells: np.ndarray, rows: np.ndarray, kinds: list[Any], spots: list[Any], count: int | None) -> Any:
    if not kinds:
        return cells[:count].astype(object)
    import pandas as pd

    codes = np.empty(len(cells) + sum(map(len, kinds)), np.int32)
    known = dict[str, int]()

    def coded(texts: Iterable[str]) -> np.ndarray:
        return np.array([known.setdefault(text.strip(), len(known)) for text in texts], np.int32)

    codes[rows] = coded(cells.tolist())
    for one, spot in zip(kinds, spots):
        codes[spot] = coded([*one.categories, ""])[one.codes]
    return pd.Categorical.from_codes(codes[:count], pd.Index([*known], object))
