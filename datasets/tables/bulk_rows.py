"""Rows of a long text that were parsed in bulk, and so never became lists of cells."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats


class BulkMismatch(Exception):
    """Rows were parsed in bulk on an assumption that proved wrong. The text must be read row by row."""


class RowBlock(NamedTuple):
    """Rows of data that were parsed together. Their numbers are in the `NumberGrid`."""

    lines: np.ndarray
    categories: dict[int, Any]  # by place, a pandas Categorical for each column of text that repeats itself


class NumberGrid(NamedTuple):
    """The numbers of all blocks, in one array that can become the table's matrix without a copy."""

    places: list[int]  # of the columns that are, or may be, of numbers
    numbers: Floats  # with a row for each line, from line 0

    def count_numbers(self, place: int, blocks: list[RowBlock]) -> int:
        """Count the numbers that the blocks have in a column."""
        if place not in self.places:
            return 0
        column = self.places.index(place)
        return sum(np.isfinite(self.numbers[block.lines, column]).sum() for block in blocks)

    def matrix(self, lines: np.ndarray, places: list[int]) -> Floats:
        """Cut out these lines and columns.

        Raises:
            BulkMismatch: If the grid does not have them all.
        """
        if not set(places) <= set(self.places) or lines[-1] >= len(self.numbers):
            raise BulkMismatch
        is_unbroken = lines[-1] - lines[0] + 1 == len(lines)
        numbers = self.numbers[lines[0] : lines[-1] + 1] if is_unbroken else self.numbers[lines]
        if places == self.places:
            return numbers
        return numbers.take(np.searchsorted(self.places, places), axis=1)


def rows_of_block(block: RowBlock, lines: np.ndarray) -> slice | np.ndarray:
    """Return an index of a block's rows among all the `lines` of data. It is a slice if it can be, to save memory."""
    first, last = np.searchsorted(lines, block.lines[[0, -1]])
    if last - first + 1 == len(block.lines):
        return slice(first, last + 1)
    return np.searchsorted(lines, block.lines)


def merged_texts(
    single_cells: np.ndarray, single_rows: np.ndarray, categories: list[Any], block_rows: list[Any], count: int | None
) -> Any:
    """Return the first `count` cells of a column of text, or all.

    Args:
        single_cells: Its cells in the rows that were read one by one.
        single_rows: Which rows those are.
        categories: Its cells in each block, as a pandas Categorical.
        block_rows: Which rows each block has.
        count: How many cells are wanted, or None.
    """
    if not categories:
        return single_cells[:count].astype(object)
    import pandas as pd

    code_of_text: dict[str, int] = {}

    def encode(texts: Iterable[str]) -> np.ndarray:
        return np.array([code_of_text.setdefault(text.strip(), len(code_of_text)) for text in texts], np.int32)

    codes = np.empty(len(single_cells) + sum(map(len, categories)), np.int32)
    codes[single_rows] = encode(single_cells.tolist())
    for block_cells, rows in zip(categories, block_rows):
        new_codes = encode([*block_cells.categories, ""])  # pandas gives a missing cell the code −1, the last
        codes[rows] = new_codes[block_cells.codes]
    return pd.Categorical.from_codes(codes[:count], pd.Index(list(code_of_text), object))
