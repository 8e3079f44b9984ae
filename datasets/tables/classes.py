"""A column as the known classes of its rows."""

import re
import unicodedata

import numpy as np

from ...core.arrays import Ints
from .. import limits
from .numerals import MISSING, MISSING_TEXT
from .table import TEXT, Column, Table, factorized

_GUARD = re.compile(r"""(?<![^;,\s"])'(?=[\s"]*+[=+@-])""")
_QUICK_SAMPLE = 2000  # rows, which are enough to rule out a column of names
_FULL_SAMPLE = 100_000  # rows


def unguarded(text: str) -> str:
    """Take off the apostrophes that we write before a text which a spreadsheet would run as a formula."""
    return _GUARD.sub("", text) if "'" in text else text


def plain_text(text: str) -> str:
    """Return a class's name without what differs between the people who type it. A single letter keeps its case."""
    text = unicodedata.normalize("NFKC", unguarded(text)).strip(" .")
    return text if len(text) < 2 else text.casefold()


def class_labels(column: Column) -> Ints:
    """Number the classes from 0, in the order of their values. A missing value, or the number −1, gives −1."""
    is_all_numbers = column.numbers is not None and not column.words
    if is_all_numbers and not column.coded:
        value_of_row, values = factorized(column.numbers)
        is_class = np.isfinite(values) & (values != -1)
    else:
        value_of_row, texts = factorized(column.texts(None))
        values = np.array([plain_text(text) for text in texts], TEXT)
        gaps = MISSING if is_all_numbers else MISSING_TEXT
        is_class = np.array([text not in gaps for text in texts])
        if is_all_numbers:  # codes of equal length sort by their value
            values = np.strings.zfill(values, int(np.strings.str_len(values).max()))
    label_of_value = np.full(len(values), -1, np.int32)
    label_of_value[is_class] = np.unique(values[is_class], return_inverse=True)[1]
    return label_of_value[value_of_row]


def could_be_classes(table: Table, column: Column) -> bool:
    """Tell whether a column has texts or whole numbers, of which there are several and some repeat."""
    if column.numbers is not None and np.any(column.numbers[np.isfinite(column.numbers)] % 1):
        return False
    most = min(limits.CLUSTERS, len(table.lines) - 1)
    if _count_values(table, column, _QUICK_SAMPLE) > most:
        return False
    return 1 < _count_values(table, column, _FULL_SAMPLE) <= most


def _count_values(table: Table, column: Column, rows: int) -> int:
    """Count the distinct values in a column's first rows."""
    if column.numbers is not None:
        return len(np.unique(column.numbers[:rows]))
    texts = column.texts(rows)
    is_sound = np.isin(np.arange(len(texts)), list(table.faults), invert=True)
    _, distinct = factorized(texts[is_sound])
    return len({plain_text(text) for text in distinct})
