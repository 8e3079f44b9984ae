"""Long texts, in pieces that pandas parses in bulk. Whatever is unusual in one is left to be read row by row."""

import io
import os
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from .. import limits
from ..tables.bulk_rows import BulkMismatch, NumberGrid, RowBlock
from ..tables.header import Layout
from ..tables.numerals import MISSING, is_number
from ..tables.table import Row
from ..tables.totals import LAST_ROWS
from .text_rows import Cursor

HEAD_BYTES = 20_000  # at the top, that are read row by row
PIECE_BYTES = 4_000_000
_HEAD_LINES = 30  # of the table's body, that are read row by row however long they are
_SPARE_LINES = 1000  # beyond the limit on rows, for comments and blanks
_MOST_THREADS = 4
_LINE_END = re.compile(rb"\r\n?|\n|\Z")


class _ParsedPiece(NamedTuple):
    """What pandas made of a piece, with a row for each line."""

    numbers: Floats
    categories: dict[int, Any]  # by place, a pandas Categorical for each column of text that repeats itself
    is_unusual: np.ndarray  # a mask of the rows that must be read again, one by one


class BulkReader:
    """Gives a `TableBuilder` most rows of a text in blocks, and writes their numbers into `grid`.

    Args:
        content: The text, in UTF-8.
        layout: What its first rows have shown.
        separator: The sign between cells.
        mark: The decimal mark. If it is not known, only pieces of whole numbers are parsed in bulk.
    """

    def __init__(self, content: bytes, layout: Layout, separator: str, mark: str | None) -> None:
        self._content = content
        self._layout = layout
        self._separator = separator
        self._mark = mark
        self._width = len(layout.names)
        self._types = _pandas_types(layout)
        # A column that is empty in the sample may have numbers further down.
        self._places = [place for place in range(self._width) if self._types.get(place, np.float64) is np.float64]
        self._options = self._pandas_options()

        # The system gives memory only to the part of this array that is written to.
        most_rows = min(limits.ROWS, limits.CELLS // self._width, len(content) // self._width)
        self.grid = NumberGrid(self._places, np.empty((layout.start + most_rows + _SPARE_LINES, len(self._places))))

    def _pandas_options(self) -> dict[str, Any]:
        import pandas as pd

        is_all_numbers = len(self._layout.numeric) == self._width
        has_categories = "category" in self._types.values()  # among which "NA" is to stay as it was written
        options = {
            "sep": r"\s+" if self._separator == " " else self._separator,
            "decimal": self._mark or ".",
            "header": None,
            "dtype": np.float64 if is_all_numbers else self._types,
            "skip_blank_lines": False,
            "skipinitialspace": f"{self._separator} ".encode() in self._content[:HEAD_BYTES],
            "keep_default_na": False,
            "na_values": dict.fromkeys(self._places, MISSING) if has_categories else MISSING,
            "low_memory": False,
        }
        if pd.__version__ < "3.1":  # whose default is off in the last bit
            options["float_precision"] = "round_trip"
        return options

    def rows_and_blocks(self) -> Iterator[Row | RowBlock]:
        """Yield the whole text. Its top and its end come as single rows, since a header and totals stand there.

        Raises:
            BulkMismatch: If it has more lines than the grid.
        """
        cursor = Cursor(self._content)
        yield from self._top_rows(cursor)

        spans = self._piece_spans(cursor.offset)
        for (start, stop), piece in zip(spans, self._parsed_pieces(spans), strict=True):
            if piece is None or cursor.offset != start:  # a quoted cell may have run on into this piece
                yield from cursor.rows(self._separator, stop)
            else:
                yield from self._hand_over(piece, cursor.line, start, stop)
                cursor.offset = stop
                cursor.line += len(piece.numbers)

        yield from cursor.rows(self._separator)

    def _parsed_pieces(self, spans: list[tuple[int, int]]) -> Iterator[_ParsedPiece | None]:
        """Parse pieces on several threads, and stay only a few ahead of the caller, so that they need little memory."""
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        with ThreadPoolExecutor(threads) as pool:
            pending = deque[Future[_ParsedPiece | None]]()
            for start, stop in spans:
                pending.append(pool.submit(self._parse, start, stop))
                if len(pending) > threads + 1:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _top_rows(self, cursor: Cursor) -> Iterator[Row]:
        size = len(self._content)
        while cursor.line < self._layout.start + _HEAD_LINES and cursor.offset < size:
            yield from cursor.rows(self._separator, cursor.offset + 1)  # which is one row
        yield from cursor.rows(self._separator, min(HEAD_BYTES, size))

    def _piece_spans(self, start: int) -> list[tuple[int, int]]:
        """Cut the text from `start` to its last rows at the ends of lines, and return the pieces' offsets."""
        # Each piece costs some time for each column, so a wide table gets pieces of up to five times the size.
        size = PIECE_BYTES * min(1 + self._width // 200, 5)
        end = self._start_of_last_rows()
        cuts = [start]
        while cuts[-1] < end:
            line_end = next(_LINE_END.finditer(self._content, cuts[-1] + size)).end()
            cuts.append(min(line_end, end))
        return list(pairwise(cuts))

    def _start_of_last_rows(self) -> int:
        """Return the offset of the last few lines that have digits, which may be totals."""
        start = len(self._content)
        rows = 0
        while rows <= LAST_ROWS and start > HEAD_BYTES:
            line_end = start
            start = self._content.rfind(b"\n", 0, line_end - 1) + 1
            if re.search(rb"\d", self._content[start:line_end]):
                rows += 1
        return start

    def _parse(self, start: int, stop: int) -> _ParsedPiece | None:
        """Parse a piece, or return None unless each of its lines is one row of the table's width."""
        import pandas as pd

        if any(self._content.find(trap, start, stop) >= 0 for trap in self._traps()):
            return None
        # pandas takes the width from the first row, so it is given a row of zeros, which is dropped below.
        zeros = self._separator.join("0" * self._width).encode() + b"\n"
        text = b"".join([zeros, memoryview(self._content)[start:stop]])
        try:
            frame = pd.read_csv(io.BytesIO(text), **self._options)
        except (ValueError, OverflowError):
            return None
        if b'"' in text and len(frame) != len(text.splitlines()):  # a cell spans lines
            return None

        categories = {place: frame[place].array[1:] for place, kind in self._types.items() if kind == "category"}
        if len(self._places) != frame.shape[1]:
            frame = frame[self._places]
        if any(dtype.kind not in "iuf" for dtype in frame.dtypes):
            return None
        numbers = frame.to_numpy(np.float64)[1:]
        return _ParsedPiece(numbers, categories, self._unusual_rows(numbers))

    def _traps(self) -> list[bytes]:
        """List what pandas would misread without a complaint."""
        traps = [b"\0"]
        headings = self._layout.names[self._layout.numeric[0] :]
        if is_number(headings[0]):  # a header of years that comes again would pass for data
            traps.append(self._separator.join(headings).encode())
        if not self._mark:
            traps += [b",", b"."]
        return traps

    def _unusual_rows(self, numbers: Floats) -> np.ndarray:
        if np.isfinite(numbers).all():
            return np.zeros(len(numbers), bool)
        last_number = numbers[:, self._places.index(self._layout.numeric[-1])]
        return np.isnan(last_number) | np.isinf(numbers).any(axis=1)  # a short row, a blank and a comment lack it

    def _hand_over(self, piece: _ParsedPiece, first_line: int, start: int, stop: int) -> Iterator[Row | RowBlock]:
        """Put a piece's numbers in the grid. Yield its unusual rows one by one, and the others as a block."""
        end_line = first_line + len(piece.numbers)
        limits.check_shape(end_line - self._layout.start - _SPARE_LINES, self._width)
        if end_line > len(self.grid.numbers):
            raise BulkMismatch
        self.grid.numbers[first_line:end_line] = piece.numbers

        usual = slice(None)
        if piece.is_unusual.any():
            usual = ~piece.is_unusual
            texts = self._content[start:stop].splitlines(keepends=True)
            for row in np.flatnonzero(piece.is_unusual).tolist():
                yield from Cursor(texts[row], line=first_line + row).rows(self._separator)
        if not piece.is_unusual.all():
            lines = np.arange(first_line, end_line)[usual]
            yield RowBlock(lines, {place: cells[usual] for place, cells in piece.categories.items()})


def _pandas_types(layout: Layout) -> dict[int, Any]:
    """Choose what pandas is to make of each column that has anything in the sample."""
    types: dict[int, Any] = dict.fromkeys(layout.numeric, np.float64)
    for place, cells in enumerate(zip(*layout.sample)):
        is_empty = set(cells[1:]) <= set(MISSING)  # but for what may be its heading
        if place in types or is_empty:
            continue
        repeats_itself = 2 * len(set(cells)) <= len(cells)
        types[place] = "category" if repeats_itself else "S1"  # other text is dropped, and one byte of it is cheap
    return types
