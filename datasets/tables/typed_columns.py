"""Making a `Table` of columns that have their types already, as those of an array or a data frame do."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .. import limits
from .choices import Choices
from .number_columns import ParsedColumns, may_be_numbers, parse_columns
from .numerals import MISSING, are_codes
from .table import TEXT, Column, Row, Table, count_gaps, place_of, text_bytes, unique_names
from .truth_values import with_truth_values

_CELLS_AT_ONCE = 20_000  # that are turned into text


class TypedColumn(NamedTuple):
    """A column as its source has it."""

    name: str  # "" if it has none
    cells: np.ndarray  # of numbers, or of `TEXT`
    numbers: np.ndarray | None  # None in a column of text
    is_untyped: bool = False  # whether its text is to be read as a file's would be, since it may hold numbers


def from_columns(columns: dict[str, np.ndarray], first: int) -> Table:
    """Make a table of named arrays, each of numbers or of `TEXT`. Its rows count from `first`."""
    typed = [TypedColumn(name, cells, None if cells.dtype == TEXT else cells) for name, cells in columns.items()]
    return from_typed_columns(typed, Choices(), first)


def from_matrix(array: np.ndarray, choices: Choices, first: int, prefix: str = "") -> Table:
    """Make a table of an array of real numbers, of shape (n, d) or (n,).

    Its rows count from `first`. Its columns have names only with a `prefix`: "x" gives x1, x2 and so on.
    """
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or not array.size:
        raise ValueError(f"it must hold rows of real numbers, not {array.dtype} of shape {array.shape}")
    array = array.reshape(len(array), -1)
    limits.check_shape(*array.shape)
    typed = []
    for number, cells in enumerate(array.T, 1):
        name = f"{prefix}{number}" if prefix else ""
        typed.append(TypedColumn(name, cells, cells))
    return from_typed_columns(typed, choices, first)


def from_typed_columns(typed: list[TypedColumn], choices: Choices, first: int) -> Table:
    """Make a table whose rows count from `first`. A column keeps its type, unless the user gives it another."""
    names = unique_names({place: column.name for place, column in enumerate(typed)})
    lines = np.arange(len(typed[0].cells)) + first
    user_types = {place_of(name, names): kind for name, kind in choices.types.items()}

    parsed = _parse_texts(typed, user_types, lines, choices)
    all_numbers = {place: column.numbers for place, column in enumerate(typed)} | parsed.numbers
    numeric = {place: values for place, values in all_numbers.items() if values is not None}
    no_columns = np.empty((len(lines), 0))  # so that there is something to stack, and the result is of floats
    matrix = np.ascontiguousarray(np.column_stack([no_columns, *numeric.values()]))
    numbers = dict(zip(numeric, matrix.T))
    gaps = dict(zip(numeric, count_gaps(matrix)))
    columns = [
        Column(
            name=names[place],
            numbers=numbers.get(place),
            gaps=gaps.get(place, 0),
            texts=partial(_texts, column.cells),
            words=_words_among_numbers(column.cells, numeric[place]) if gaps.get(place) else {},
            named=bool(column.name),
            coded=place in numeric and are_codes(column.cells),
            told=place in user_types,
            unit=parsed.units.get(place, ""),
        )
        for place, column in enumerate(typed)
    ]
    rows = partial(_rows, [column.cells for column in typed], first)
    held = sum(text_bytes(column.cells) for column in typed)
    table = Table(columns, matrix, lines, rows, choices, parsed.notes, line="row", held_bytes=held)
    return with_truth_values(table)


def _parse_texts(
    typed: list[TypedColumn], user_types: dict[int, str], lines: np.ndarray, choices: Choices
) -> ParsedColumns:
    """Read the columns whose type is open, and those to which the user has given another."""
    texts = {}
    for place, column in enumerate(typed):
        kind = user_types.get(place)
        is_retyped = kind == "text" or (kind == "number" and column.numbers is None)
        if is_retyped or (column.is_untyped and may_be_numbers(column.cells)):
            texts[place] = np.strings.strip(column.cells.astype(TEXT))
    if not texts:
        return ParsedColumns({}, [], set(), {})
    if choices.earlier_rules:
        choices = replace(choices, decimal=choices.decimal or ".")
    has_fractions = any(_has_fractions(column.numbers) for column in typed if column.numbers is not None)
    return parse_columns(texts, lines, choices, "", user_types, given=user_types, beside_fractions=has_fractions)


def _has_fractions(numbers: np.ndarray) -> bool:
    fractions, _ = np.modf(numbers[:_CELLS_AT_ONCE].astype(np.float64))
    return bool(np.any(np.abs(fractions) > 0))


def _words_among_numbers(cells: np.ndarray, values: np.ndarray) -> dict[int, str]:
    gaps = np.flatnonzero(~np.isfinite(values)).tolist()
    return {row: word for row in gaps if (word := str(cells[row])) not in MISSING}


def _texts(cells: np.ndarray, count: int | None) -> np.ndarray:
    return cells[:count].astype(TEXT).astype(object)


def _rows(columns: list[np.ndarray], first: int) -> Iterator[Row]:
    step = 1 + _CELLS_AT_ONCE // len(columns)
    for start in range(0, len(columns[0]), step):
        texts = [column[start : start + step].astype(TEXT).tolist() for column in columns]
        rows = map(list, zip(*texts))
        yield from enumerate(rows, start + first)
