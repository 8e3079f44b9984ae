"""Columns that a Parquet file has, but does not store: the keys of its folders, and an index that only counts."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

_KEY = re.compile(r"([^=]+)=(.*)")  # a folder such as year=2024
_NO_KEY = "__HIVE_DEFAULT_PARTITION__"
_UNNAMED_INDEX = "__index_level_0__"


class RangeIndex(NamedTuple):
    """An index of pandas that is stored only as its start and its step."""

    name: str
    start: int
    step: int


class Unstored(NamedTuple):
    """What must be added to the columns of one file."""

    keys: dict[str, str | None]
    counter: RangeIndex | None
    stored_index: list[str]  # the names of the columns that are an index already

    @classmethod
    def of(cls, path: Path, root: Path, schema: pa.Schema) -> "Unstored":
        """Read a file's keys from its folders below `root`, and its index from what pandas has noted."""
        matches = (_KEY.fullmatch(folder) for folder in path.parent.relative_to(root).parts)
        keys = {
            unquote(match[1]): None if match[2] == _NO_KEY else unquote(match[2])
            for match in matches
            if match and unquote(match[1]) not in schema.names
        }
        index: list[Any] = (schema.pandas_metadata or {}).get("index_columns", [])
        ranges = [level for level in index if isinstance(level, dict)]
        counters = [RangeIndex(str(one["name"] or _UNNAMED_INDEX), one["start"], one["step"]) for one in ranges]
        counter = next((one for one in counters if one.name not in schema.names), None)
        return cls(keys, counter, [level for level in index if level in schema.names])

    def among(self, others: list["Unstored"]) -> "Unstored":
        """Drop a counter that has no name, unless another file stores its index. It says no more than the order."""
        is_needless = self.counter and self.counter.name == _UNNAMED_INDEX
        if is_needless and not any(_UNNAMED_INDEX in other.stored_index for other in others):
            return self._replace(counter=None)
        return self

    @property
    def fields(self) -> list[tuple[str, pa.DataType]]:
        counters = [(self.counter.name, pa.int64())] if self.counter else []
        return counters + [(name, pa.string()) for name in self.keys]

    def columns(self, first: int, length: int) -> dict[str, Any]:
        """Make the columns for so many rows, from the one at this place in the file, which counts from 0."""
        columns = {name: pa.repeat(pa.scalar(value, pa.string()), length) for name, value in self.keys.items()}
        if self.counter:
            name, start, step = self.counter
            columns[name] = pa.array(start + step * np.arange(first, first + length))
        return columns
