"""Finding a model's columns in a table of new rows."""

import unicodedata
from collections import defaultdict

from ...datasets.tables.classes import unguarded
from ...datasets.tables.table import Table, listed

_NAMED_COLUMNS = 20  # at most, in a message


def matching_columns(needed: list[str], table: Table) -> list[str]:
    """Return the table's name for each needed column. It may differ in case, in spaces, or by our guard for formulas.

    A table that has no names must have just those columns, in order.

    Raises:
        ValueError: If a column is lacking, or several could be meant.
    """
    present = [column.name for column in table.columns]
    exact = set(present) & set(needed)
    alike = defaultdict(list)
    for name in present:
        if name not in exact:
            alike[_plain_name(name)].append(name)

    found = []
    lacking = []
    for name in needed:
        candidates = [name] if name in exact else alike.pop(_plain_name(name), [])
        if len(candidates) > 1:
            raise ValueError(f"the model needs “{name}”, which may be any of {_quoted(candidates)}; rename the others")
        found += candidates
        if not candidates:
            lacking.append(name)

    if not lacking:
        return found
    if any(column.named for column in table.columns):
        raise ValueError(f"it lacks {_quoted(lacking)}, which the model needs; it has {_quoted(present)}")
    if len(present) != len(needed):
        raise ValueError(f"its {len(present):,} columns have no names, and the model needs {_quoted(needed)}")
    return present


def _plain_name(name: str) -> str:
    words = unicodedata.normalize("NFKC", unguarded(name)).casefold().split()
    return " ".join(words)


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names], _NAMED_COLUMNS)
