"""Columns of True and False. They are 1 and 0 in a data frame, and so they are in every file."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from .numerals import MISSING
from .table import Column, Table, factorized

# With the words that a spreadsheet writes in other languages.
_TRUE = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "tosi", "prawda", "истина")
_FALSE = ("false", "falsch", "faux", "falso", "onwaar", "falskt", "epätosi", "fałsz", "ложь")
DIGIT_OF: dict[str, str] = {word: "1" if word in _TRUE else "0" for word in _TRUE + _FALSE}  # in lower case
_FIRST_ROWS = 20  # which rule out nearly every other column


def with_truth_values(table: Table) -> Table:
    """Return a table in which the columns of True and False hold numbers, unless the user has made them text."""
    found = {column.name: numbers for column in table.columns if (numbers := _truth_values(column)) is not None}
    if not found:
        return table
    numeric = {column.name: found.get(column.name, column.numbers) for column in table.columns}
    numeric = {name: numbers for name, numbers in numeric.items() if numbers is not None}
    matrix = np.ascontiguousarray(np.column_stack(list(numeric.values())))
    views = dict(zip(numeric, matrix.T))

    columns = []
    for column in table.columns:
        if column.name in found:
            column = column._replace(gaps=int(np.isnan(found[column.name]).sum()), words={})
        columns.append(column._replace(numbers=views.get(column.name)))
    return replace(table, columns=columns, matrix=matrix)


def _truth_values(column: Column) -> Floats | None:
    if column.numbers is not None:
        return _among_numbers(column, column.numbers)
    if column.told or not all(map(_is_truth_or_gap, column.texts(_FIRST_ROWS))):
        return None
    codes, texts = factorized(column.texts(None))
    if not all(map(_is_truth_or_gap, texts)):
        return None
    values = np.array([float(DIGIT_OF.get(text.strip().lower(), "nan")) for text in texts])
    return None if np.isnan(values).all() else values[codes]


def _is_truth_or_gap(text: str) -> bool:
    return text.strip() in MISSING or text.strip().lower() in DIGIT_OF


def _among_numbers(column: Column, numbers: Floats) -> Floats | None:
    """Read True and False in a column of 1 and 0. Among other numbers they are the slips of a formula."""
    if not column.words or not all(word.lower() in DIGIT_OF for word in column.words.values()):
        return None
    if not np.isin(numbers[np.isfinite(numbers)], (0, 1)).all():
        return None
    values = numbers.copy()
    values[list(column.words)] = [float(DIGIT_OF[word.lower()]) for word in column.words.values()]
    return values
