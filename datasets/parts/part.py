"""What all formats have in common: a large table's layout, and a part of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

import pyarrow as pa

from ..tables.table import Table

PART_BYTES = 8_000_000
BATCH_CELLS = 1_000_000
BATCH_ROWS = 250_000


@dataclass(frozen=True)
class PartLayout:
    """How the cells of every part are to be taken."""

    schema: pa.Schema  # of each batch. A text's columns are all strings
    unnamed: frozenset[str] = frozenset()  # the columns to which the files give no name
    separator: str = ""  # only a text has one
    mark: str | None = "."  # the decimal mark, unless the first rows do not tell
    types: dict[str, str] = field(default_factory=dict)  # "number" or "text", where the user has said


class Batch(NamedTuple):
    """Some rows of a part."""

    cells: pa.Table
    totals: list[int]  # the rows that sum up others, and so are no points


class Part(Protocol):
    """Some rows of one file. It is small, and can be sent to another machine that has the same files."""

    @property
    def path(self) -> Path: ...

    @property
    def size(self) -> int:
        """Roughly how many of the file's bytes it covers."""
        ...

    @property
    def batch_count(self) -> int:
        """Roughly how many batches it has."""
        ...

    def batches(self) -> Iterator[Batch]:
        """Read its rows, a few megabytes at a time. Raise a ValueError that names the file if they are damaged."""
        ...


@dataclass(frozen=True)
class LargeTable:
    """One table in any number of files."""

    files: list[Path]
    layout: PartLayout
    head: Table  # the first rows, as an ordinary file with only those would be read
    parts: Callable[[], Iterator[Part]]  # in order, and the same each time

    @property
    def size(self) -> int:
        """The bytes of all its files."""
        return sum(path.stat().st_size for path in self.files)


def batch_rows(columns: int) -> int:
    """Return how many rows to read at a time."""
    return max(1, min(BATCH_CELLS // columns, BATCH_ROWS))
