"""Making a `Table` of a file's rows: each one becomes data, or is set aside with a reason."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ...core.arrays import Floats
from .. import limits
from .bulk_rows import NumberGrid, RowBlock, merged_texts, rows_of_block
from .choices import Choices, Misread
from .header import Layout
from .number_columns import parse_columns
from .numerals import MISSING, are_codes
from .row_rules import BLANK, RowRules
from .table import TEXT, Column, Row, Rows, Table, count_gaps, listed, place_of, text_bytes, unique_names
from .totals import LAST_ROWS, SUMMARY_WORD, find_totals

_BATCH_ROWS = 200  # become an array at a time: so few that their lists never burden the garbage collector
BYTES_PER_CELL = 50  # while single rows become a table, beside their text
_BYTES_PER_ROW = 60
_BYTES_PER_WORD = 150  # that stands among numbers
_FEW_ROWS = 10  # up to which a first row may equal the table's size by chance

Cells = dict[int, np.ndarray]  # by a column's place: its cells in the single rows


class TableBuilder:
    """Collects rows with `take`, and then makes a table of them with `table`.

    Most readers give single rows, each a list of cells. The reader of long texts gives most of its rows in blocks.

    Args:
        rows: Gives the file's rows again, whenever the table's cells are wanted.
        layout: Where the table begins, and what its columns are.
        separator: The sign between cells, or "" where there is none, as in a sheet.
        choices: What the user said of the decimal mark and the columns' types.
        grid: The numbers of the blocks, if any will come.
    """

    def __init__(
        self, rows: Rows, layout: Layout, separator: str, choices: Choices, grid: NumberGrid | None = None
    ) -> None:
        self._rules = RowRules(rows, layout, separator)
        self._layout = layout
        self._separator = separator
        self._choices = choices
        self._width = len(layout.names)
        self._grid = grid or NumberGrid([], np.empty((0, 0)))
        self._blocks: list[RowBlock] = []
        self._single_lines: list[int] = []
        self._batches: list[np.ndarray] = []  # the cells of the single rows
        self._text_bytes = 0
        self._misfits: list[int] = []  # the single rows whose cells may stand in the wrong columns
        self._aside: dict[str, list[int]] = defaultdict(list)
        self.decimal_marks: set[str] = set()  # that the single rows prove; `table` finds them

    def take(self, items: Iterable[Row | RowBlock]) -> None:
        """Sort the file's rows into data and what is set aside.

        Raises:
            ValueError: As soon as there are more than the limits allow.
        """
        rules = self._rules
        width = self._width
        header = self._layout.header
        batch = []
        count = 0
        for item in items:
            if isinstance(item, RowBlock):
                self._blocks.append(item)
                count += len(item.lines)
                limits.check_shape(count, width)
                continue
            line, cells = item
            if line == header:
                continue
            count += 1
            if count % _BATCH_ROWS == 0:
                # A lenient check, since not every line is data. `table` makes the exact one.
                limits.check_shape(max(count - self._layout.start - _BATCH_ROWS, 0), width)
                self._store(batch)
                batch = []
            if reason := rules.reason_to_set_aside(line, cells):
                self._aside[reason].append(line)
                continue
            if len(cells) != width:
                cells, fits = rules.fit(rules.without_trailing_comment(cells))
                if not fits:
                    self._misfits.append(len(self._single_lines))
            self._single_lines.append(line)
            batch.append(cells)
        self._store(batch)

    def _store(self, batch: list[list[str]]) -> None:
        """Keep rows as an array. A short line may stand for many cells, or for long ones, so their size is checked."""
        self._text_bytes += sum(map(len, chain.from_iterable(batch)))
        limits.check_text(self._text_bytes)
        row_bytes = _BYTES_PER_ROW + BYTES_PER_CELL * self._width
        limits.check_memory(row_bytes * len(self._single_lines) + 2 * self._text_bytes)
        self._batches.append(np.array(batch, TEXT).reshape(-1, self._width))

    def table(self, declared_types: dict[int, str] | None = None) -> Table:
        """Make the table of the rows that were taken. This can be done only once.

        Args:
            declared_types: "number" or "text", by place, where the format says which a column is.

        Raises:
            Misread: If there are no rows, or the decimal mark is in doubt.
            BulkMismatch: If the blocks lack a column that proves to hold numbers.
        """
        if not self._single_lines:
            raise Misread("it has no rows below its header")
        single_lines = np.array(self._single_lines)
        lines = np.sort(np.concatenate([single_lines, *(block.lines for block in self._blocks)]), kind="stable")
        limits.check_shape(len(lines), self._width)
        single_rows = np.searchsorted(lines, single_lines)

        cells = self._cells_by_column()
        places = list(cells)
        names = unique_names({place: self._layout.names[place] for place in places})
        user_types = {places[place_of(name, names)]: kind for name, kind in self._choices.types.items()}
        given_types = (declared_types or {}) | user_types
        types = self._types_of_blocks(places) | given_types
        parsed = parse_columns(cells, single_lines, self._choices, self._separator, types, given=given_types)
        self.decimal_marks = parsed.marks

        single_numbers = {place: values for place, values in parsed.numbers.items() if values is not None}
        matrix = self._matrix(lines, single_rows, single_numbers)
        numbers = dict(zip(single_numbers, matrix.T))
        gaps = dict(zip(single_numbers, count_gaps(matrix)))
        texts = self._text_sources(cells, numbers, lines, single_rows)
        columns = [
            Column(
                name=name,
                numbers=numbers.get(place),
                gaps=gaps.get(place, 0),
                texts=texts[place],
                words=_words_among_numbers(cells[place], single_numbers.get(place), single_rows),
                named=bool(self._layout.names[place]),
                coded=place in numbers and are_codes(cells[place]),
                told=place in user_types,
                unit=parsed.units.get(place, ""),
            )
            for place, name in zip(places, names)
        ]
        return Table(
            columns=columns,
            matrix=matrix,
            lines=lines,
            rows=partial(self._rules.rows_as_written, places),
            choices=self._choices,
            notes=self._layout_notes(lines) + parsed.notes,
            faults=self._faults(cells, numbers, single_rows),
            aside=dict(self._aside),
            header=self._layout.header,
            mark=self._choices.decimal or ("," if "," in parsed.marks else "."),
            held_bytes=sum(text_bytes(cells[place]) for place in places if place not in numbers) + _word_bytes(columns),
        )

    def _cells_by_column(self) -> Cells:
        """Turn the batches into columns. One that has no name and no value, as after a last comma, is left out."""
        cells = {}
        for place, name in enumerate(self._layout.names):
            column = np.strings.strip(np.concatenate([batch[:, place] for batch in self._batches]))
            if name or np.any(column != "") or self._grid.count_numbers(place, self._blocks):
                cells[place] = column
        self._batches = []  # frees their memory before the numbers take theirs
        return cells

    def _types_of_blocks(self, places: list[int]) -> dict[int, str]:
        """Find the columns that the blocks show to be numbers. The few single rows must not outvote them."""
        if not self._blocks:
            return {}
        single_count = len(self._single_lines)
        return {
            place: "number"
            for place in places
            if place in self._layout.numeric or self._grid.count_numbers(place, self._blocks) > single_count
        }

    def _matrix(self, lines: np.ndarray, single_rows: np.ndarray, single_numbers: dict[int, Floats]) -> Floats:
        """Put the numbers of the single rows among those of the blocks."""
        places = list(single_numbers)
        matrix = self._grid.matrix(lines, places) if self._blocks else np.empty((len(lines), len(places)))
        by_column = np.array(list(single_numbers.values())).reshape(len(places), len(single_rows))
        matrix[single_rows] = by_column.T
        return matrix

    def _text_sources(
        self, cells: Cells, numbers: dict[int, Floats], lines: np.ndarray, single_rows: np.ndarray
    ) -> dict[int, Callable[[int | None], Any]]:
        """Make each column's `texts`. Text that is at hand is kept, and the rest will be read from the file again."""
        block_rows = [rows_of_block(block, lines) for block in self._blocks]
        sources = {}
        for place in cells:
            if place not in numbers and all(place in block.categories for block in self._blocks):
                categories = [block.categories[place] for block in self._blocks]
                sources[place] = partial(merged_texts, cells[place], single_rows, categories, block_rows)
            else:
                sources[place] = partial(self._rules.column_texts, place, lines)
        return sources

    def _faults(self, cells: Cells, numbers: dict[int, Floats], single_rows: np.ndarray) -> dict[int, str]:
        """Find the rows that stand among the data and yet are no points, each with the reason."""
        faults = {int(single_rows[i]): f"not the {self._width} cells of the other rows" for i in self._misfits}
        edges = self._edge_rows(cells, numbers, single_rows)
        for row in find_totals(edges, numbers):
            faults[row] = "totals"

        # Some benchmark files begin with their size, as "5000 2".
        row_count = int(single_rows[-1]) + 1
        if not self._layout.header and row_count > _FEW_ROWS and edges[0] == [str(row_count - 1), str(self._width)]:
            faults[0] = "the number of rows and columns"
        return faults

    def _edge_rows(self, cells: Cells, numbers: dict[int, Floats], single_rows: np.ndarray) -> dict[int, list[str]]:
        """Return the cells of the first row and the last few, by row. Text is blanked unless it may mean totals."""
        count = len(single_rows)
        edges = {}
        for index in {0, *range(max(count - LAST_ROWS, 0), count)}:
            row_cells = [""] * self._width
            for place, column in cells.items():
                if place in numbers or _announces_totals(column[index], column):
                    row_cells[place] = column[index]
            edges[int(single_rows[index])] = row_cells
        return edges

    def _layout_notes(self, lines: np.ndarray) -> list[str]:
        """Tell the user of a doubtful header, and of the lines that were set aside."""
        notes = [self._layout.note] if self._layout.note else []
        for reason, left_out in self._aside.items():
            if reason == BLANK:  # those above and below the data are not worth a word
                left_out = [line for line in left_out if lines[0] < line < lines[-1]]
            if left_out:
                noun = "line" if len(left_out) == 1 else "lines"
                notes.append(f"Left out ({reason}): {noun} {listed(left_out)}.")
        return notes


def _announces_totals(cell: str, column: np.ndarray) -> bool:
    """Tell whether a cell is a word such as "Average" that its column has only once, and so is not a grade."""
    return bool(SUMMARY_WORD.match(cell)) and np.count_nonzero(column == cell) == 1


def _word_bytes(columns: list[Column]) -> int:
    return _BYTES_PER_WORD * sum(len(column.words) for column in columns)


def _words_among_numbers(cells: np.ndarray, values: Floats | None, rows: np.ndarray) -> dict[int, str]:
    """Find the cells in a column of numbers that are neither numbers nor missing, by row."""
    if values is None:
        return {}
    gaps = np.flatnonzero(~np.isfinite(values))
    return {int(rows[i]): cell for i in gaps if (cell := cells[i]) not in MISSING}
