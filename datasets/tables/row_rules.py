"""The rules for one row of a file: whether it is data, and how its cells fit the columns."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from .comments import COMMENT, POSSIBLE_COMMENT
from .header import Layout
from .numerals import is_number
from .table import Row, Rows

BLANK = "blank"


class RowRules:
    """Judges rows by a layout.

    A `Table` holds only numbers. It keeps these rules, to go through the file again when its cells are wanted.
    """

    def __init__(self, rows: Rows, layout: Layout, separator: str) -> None:
        self._rows = rows
        self._layout = layout
        self._separator = separator
        self._width = len(layout.names)

    def __getstate__(self) -> dict[str, Any]:
        """Let a data set be pickled. If the rows come from a closure, which cannot be, they are stored as a list."""
        if isinstance(self._rows, partial):
            return vars(self)
        return vars(self) | {"_rows": partial(iter, list(self._rows()))}

    def reason_to_set_aside(self, line: int, cells: list[str]) -> str | None:
        """Say why a line is no row of data, or return None if it is one."""
        layout = self._layout
        first = cells[0].strip() if cells else ""
        if not first and not "".join(cells).strip():
            return BLANK
        if first[:1] in "#%/`" and self._is_comment(line, cells):  # the first test spares most rows the second
            return "a comment"
        if line in layout.units:
            return "more of the header"
        if line < layout.start:
            return "above the table"
        if first == layout.names[0] and [cell.strip() for cell in cells] == layout.names:  # files were joined
            return "the header again"
        return None

    def _is_comment(self, line: int, cells: list[str]) -> bool:
        """Tell a comment from a row whose name begins like one, such as "# 1" or "% change"."""
        layout = self._layout
        first = cells[0].strip()
        is_spaced = bool(COMMENT.match(first))
        if not is_spaced and not POSSIBLE_COMMENT.match(first):
            return False
        first_column_is_text = layout.numeric[0] > 0
        fits_table = len(cells) == self._width and first_column_is_text and line >= layout.start
        if not fits_table:
            return True
        return is_spaced and not any(is_number(cells[place]) for place in layout.numeric)

    def without_trailing_comment(self, cells: list[str]) -> list[str]:
        """Drop a comment that follows a row's last cell."""
        if len(cells) > self._width and POSSIBLE_COMMENT.match(cells[self._width]):
            return cells[: self._width]
        return cells

    def fit(self, cells: list[str]) -> tuple[list[str], bool]:
        """Return a row at the table's width, and whether its cells are sure to stand in their own columns."""
        width = self._width
        if len(cells) <= width:  # some programs leave off the empty cells at the end
            reaches_last_number = len(cells) > self._layout.numeric[-1]
            return cells + [""] * (width - len(cells)), reaches_last_number
        if not "".join(cells[width:]).strip():  # and others add some
            return cells[:width], True
        if self._separator == "\t":  # people type several tabs to align their columns
            filled = [cell for cell in cells if cell.strip()]
            if len(filled) == width:
                return filled, True
        overflow = self._separator.join(cells[width - 1 :])
        return [*cells[: width - 1], overflow], False

    def column_texts(self, place: int, lines: np.ndarray, count: int | None) -> np.ndarray:
        """Read the first `count` cells of a column again, or all. `lines` are those of the rows of data."""
        header = self._layout.header
        data = (cells for line, cells in self._rows() if line != header and not self.reason_to_set_aside(line, cells))
        wanted = islice(data, len(lines[:count]))
        return np.array([self.fit(cells)[0][place].strip() for cells in wanted], object)

    def rows_as_written(self, places: list[int]) -> Iterator[Row]:
        """Yield every line of the table's body again, data or not, with the cells of the columns at `places`."""
        width = self._width
        start = self._layout.start
        pending_blanks = 0
        for line, cells in self._rows():
            if line < start:
                continue
            if not cells:  # held back, since those at the end are no rows
                pending_blanks += 1
                continue
            for blank_line in range(line - pending_blanks, line):
                yield blank_line, []
            pending_blanks = 0
            if len(cells) != width:
                cells, _ = self.fit(cells)
            if len(places) < width:
                cells = self._merge_unused_columns(cells, places)
            yield line, cells

    def _merge_unused_columns(self, cells: list[str], places: list[int]) -> list[str]:
        """Keep a cell for each place. What a comment has in a column that is left out joins a neighbouring cell."""
        joiner = self._separator or " "
        starts = [0, *(place + 1 for place in places)]
        ends = [*(place + 1 for place in places[:-1]), self._width]
        return [joiner.join(filter(str.strip, cells[start:end])) for start, end in zip(starts, ends)]
