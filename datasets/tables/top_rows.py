"""The first rows of a table: which columns hold numbers, and what any one row looks like among the others."""

import re

import numpy as np

from .choices import Misread
from .numerals import FOOTNOTE, MISSING, is_number, proves_mark
from .table import Row

# What stands in a row of data in place of a number, and so is not the name of a column.
NO_VALUE = re.compile(
    rf"""
      \#[A-Z/0]+[!?]?     # a spreadsheet's error, such as DIV/0!
    | (?!(19|20)\d\d\D) -?[\d.,]+ \ ? {FOOTNOTE}
    | -?inf
    | (?i:
          not?\ .*        # "no data", "not measured"
        | unknown | missing | none | null | error | pending
        | absent | refused | skipped | blank | nil
        | tb[acd]         # to be announced, confirmed or decided
        | n[./]?[ad]\.?   # "n/a", "n.d."
      )
    """,
    re.VERBOSE,
)
_NAME_LIKE_NO_VALUE = re.compile("(?i)no |error$")  # "No of rooms" and "Error" do name columns
YEAR = re.compile(r"(19|20)\d\d")


def is_word(cell: str) -> bool:
    """Tell whether a cell is text, and neither a number nor a stand-in for one."""
    return cell not in MISSING and not is_number(cell) and not NO_VALUE.fullmatch(cell)


def shape_of(cell: str) -> str:
    """Blur a cell's digits, so that "p1" and "p23" look alike."""
    return re.sub(r"\d+", "9", cell)


class TopRows:
    """The first rows of a table, with any titles, header and units still among them.

    Attributes:
        rows: The rows, without blanks and comments. Their cells are stripped.
        after_blank: The lines of those that follow a blank or a comment.
        width: How many cells a row of data has.
        sample: The cells of the rows that have this width.
        numeric: The places of the columns that hold numbers.
        number_counts: For each row, how many of those columns have a number in it.
        first_data: The index of the first row that has as many numbers as is usual.
        text_shapes: For each other column, what its cells look like in the rows of data.
    """

    def __init__(self, rows: list[Row], width: int, after_blank: set[int]) -> None:
        self.rows = rows
        self.after_blank = after_blank
        self.width = width
        self.sample = [cells for _, cells in rows if len(cells) == width]
        self.numeric = _numeric_places(self.sample)

        self.number_counts = [self.count_numbers(cells) for _, cells in rows]
        nonzero_counts = [count for count in self.number_counts if count]
        usual_count = np.median(nonzero_counts) if nonzero_counts else 0
        self.first_data = next(i for i, count in enumerate(self.number_counts) if count >= usual_count)

        data = [cells for _, cells in rows[self.first_data :] if len(cells) == width]
        text_places = sorted(set(range(width)) - set(self.numeric))
        self.text_shapes = {place: {shape_of(cells[place]) for cells in data} - {""} for place in text_places}

    def numeric_cells(self, cells: list[str]) -> list[str]:
        """Pick a row's cells that stand in the columns of numbers."""
        return [cells[place] for place in self.numeric if place < len(cells)]

    def count_numbers(self, cells: list[str]) -> int:
        """Count a row's numbers, or give 0 if it cannot be a row of data."""
        if len(cells) != self.width or _is_column_numbering(cells):
            return 0
        return sum(map(is_number, self.numeric_cells(cells)))

    def has_text_like_data(self, cells: list[str]) -> bool:
        """Tell whether a row has a text that looks like those below it, as "p0" does above "p1" and "p2"."""
        return any(shape_of(cells[place]) in shapes for place, shapes in self.text_shapes.items() if place < len(cells))

    def has_numbered_text_like_data(self, cells: list[str]) -> bool:
        """Tell whether a row looks like data, and has a text with digits in it, as an ID is."""
        has_digits = any(shape_of(cell) != cell for cell in cells if not is_number(cell))
        return has_digits and self.has_text_like_data(cells)

    def could_name_columns(self, cells: list[str]) -> bool:
        """Tell whether a row has mostly words above the columns of numbers."""
        filled = [cell for cell in self.numeric_cells(cells) if cell]
        words = sum(is_word(cell) or bool(_NAME_LIKE_NO_VALUE.match(cell)) for cell in filled)
        numbers = sum(is_number(cell) and not YEAR.fullmatch(cell) for cell in filled)
        is_mostly_filled = 2 * len(filled) > len(self.numeric)
        could_be_title = bool(cells[0]) and not is_mostly_filled  # which a spreadsheet pads with empty cells
        return words > numbers and not could_be_title

    def is_whole_header(self, cells: list[str]) -> bool:
        """Tell whether a row has a different word for each of three or more columns."""
        return len(cells) == self.width > 2 and len(set(filter(is_word, cells))) == self.width

    def is_data_without_numbers(self, cells: list[str]) -> bool:
        """Tell whether a row is one of data whose numbers are all missing, such as "p0,NA,#REF!"."""
        values = self.numeric_cells(cells)
        if len(cells) != self.width or any(map(is_word, values)):
            return False
        return any(values) or self.has_text_like_data(cells)

    def lacks_heading_of_row_names(self, names: list[str]) -> bool:
        """Tell whether a header is one name short because R wrote it, which gives its row names no heading."""
        if len(names) != self.width - 1:
            return False
        data = [cells for _, cells in self.rows[self.first_data :] if len(cells) == self.width]
        row_names = [cells[0] for cells in data]
        if 0 not in self.numeric or row_names[:3] == ["1", "2", "3"]:
            return True
        # Some rows may have been picked or sorted. Without decimal points, the extra cell may come from a comma.
        are_row_numbers = all(map(str.isdecimal, row_names)) and len(set(row_names)) == len(data) > 2
        return are_row_numbers and any(proves_mark(cell, ".") for cells in data for cell in cells)


def _numeric_places(sample: list[list[str]]) -> list[int]:
    """Find the columns that are at least half numbers, or failing that, those with any number."""
    shares = []
    for column in zip(*sample):
        filled = [cell for cell in column if cell not in MISSING]
        shares.append(sum(map(is_number, filled)) / max(len(filled), 1))
    places = [place for place, share in enumerate(shares) if share >= 0.5]
    if not places:
        places = [place for place, share in enumerate(shares) if share > 0]
    if not places:
        raise Misread("it has no column of numbers")
    return places


def _is_column_numbering(cells: list[str]) -> bool:
    """Tell whether a row is (1), (2), (3), as official statistics put under a header. Those are no debts."""
    last_two = [f"({len(cells) - 1})", f"({len(cells)})"]
    return cells[-2:] == last_two or {"(1)", "(2)"} <= set(cells[:3])
