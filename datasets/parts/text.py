"""CSV files and the like, in parts that end where rows do."""

import csv
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ..readers import formats
from ..readers.errors import blaming, reporting_damage
from ..readers.file import File
from ..readers.text_encoding import as_utf8
from ..readers.text_rows import Cursor
from ..tables.choices import Choices
from ..tables.comments import POSSIBLE_COMMENT
from ..tables.table import Table, listed
from ..tables.totals import LAST_ROWS, SUMMARY_WORD, find_totals
from . import part
from .cells import features_of
from .part import Batch, LargeTable, PartLayout
from .paths import GZIP, UTF16_MARKS

HEAD_BYTES = 500_000  # from which the layout is told
WINDOW_BYTES = 500_000  # in which the end of a part is looked for
WELL_FORMED_BYTES = 30_000  # that must follow it, if cells are quoted
_LINE_END = re.compile(rb"\r\n|\n|\r(?=[^\n])")
# From the start of a row, a quote opens only after a separator, and closes only before one.
_WELL_QUOTED = re.compile(rb'(?:[^"]++|(?<![^,;|\t\r\n ])"(?:[^"]++|"")*+(?:"(?![^,;|\t\r\n ])|\Z))*+\Z')
_SPACES = re.compile(rb"[ \t]+")
_OUTER_SPACES = re.compile(rb"(?m)^ | (?=\r?$)")


@dataclass(frozen=True)
class _TextFile:
    """How one file is written."""

    path: Path
    names: list[str]  # of its columns, in its own order
    header: bytes  # all that comes before its first row, as `_opened` gives it
    encoding: str | None
    spare_cells: int  # empty ones at the end of each row
    numbers: list[str]  # the columns that have numbers at its top
    least_cells: int  # in a row. Those after may be left out, since they hold text or have gaps


@dataclass(frozen=True)
class TextPart:
    """The rows between two offsets of a file. Those of a packed one, which has no way to seek, come along."""

    file: _TextFile
    layout: PartLayout
    start: int
    stop: int
    is_last: bool
    content: bytes | None = None
    batch_count: int = 1

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def size(self) -> int:
        return (self.stop - self.start) // (1 if self.content is None else 3)

    def batches(self) -> Iterator[Batch]:
        with blaming(str(self.path)), reporting_damage("file"):
            content = self._read()
            if b"\0" in content:
                raise ValueError(f"line {self._line_at(content.index(0))} is damaged: it holds no text")
            text, _ = as_utf8(content, self.file.encoding)
            batch = self._parsed(text) if text.strip() else None
        if batch:
            yield Batch(batch.select(self.layout.schema.names), self._totals(batch) if self.is_last else [])

    def _totals(self, batch: pa.Table) -> list[int]:
        """Find the rows at the end of a file that are called totals or the like, and have numbers to match."""
        first = max(len(batch) - LAST_ROWS, 0)
        edges = {row: list(cells.values()) for row, cells in enumerate(batch[first:].to_pylist(), first)}
        if not self.file.numbers or not any(SUMMARY_WORD.match(cell) for row in edges.values() for cell in row):
            return []
        places = [self.file.names.index(name) for name in self.file.numbers]
        return find_totals(edges, dict(zip(places, features_of(batch, self.layout, self.file.numbers).matrix.T)))

    def _read(self) -> bytes:
        if self.content is not None:
            return self.content
        with self.path.open("rb") as file:
            file.seek(self.start)
            return file.read(self.stop - self.start)

    def _parsed(self, text: bytes) -> pa.Table | None:
        separator = self.layout.separator
        if separator == " ":
            text = _OUTER_SPACES.sub(b"", _SPACES.sub(b" ", text))
        names = self.file.names + [f"\0{i}" for i in range(self.file.spare_cells)]
        has_quotes = b'"' in text
        with suppress(pa.ArrowInvalid):
            batch = pyarrow.csv.read_csv(
                pa.BufferReader(text),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
                pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
            if not has_quotes or text.rstrip().count(b"\n") < len(batch):  # or a stray quote may have joined rows
                return batch
        try:
            return self._parsed_by_rows(text, names, first_line=1)
        except ValueError:  # it fails again, and then names the line as the file counts it
            return self._parsed_by_rows(text, names, self._line_at(0))

    def _parsed_by_rows(self, text: bytes, names: list[str], first_line: int) -> pa.Table | None:
        """Read a part whose lines are not each one whole row."""
        rows = []
        for line, cells in Cursor(text, line=first_line).rows(self.layout.separator):
            is_whole = self.file.least_cells <= len(cells) and not any(cells[len(names) :])
            is_comment = len(cells) != len(names) and POSSIBLE_COMMENT.match("".join(cells[:1]))
            if is_comment or (not any(cells) and len(cells) < len(names)):
                continue
            if not is_whole:
                noun = "cells" if len(cells) > 1 else "cell"
                raise ValueError(f"line {line} has {len(cells)} {noun}, and the table has {len(self.file.names)}")
            rows.append(cells[: len(names)] + [""] * (len(names) - len(cells)))
        return pa.table([pa.array(column, pa.string()) for column in zip(*rows)], names=names) if rows else None

    def _line_at(self, offset: int) -> int:
        """Count the lines up to a byte of this part. It reads the file from its start, so it is only for errors."""
        left = self.start + offset
        line = 1
        with _opened(self.path) as stream:
            while left:
                piece = stream.read(min(left, part.PART_BYTES))
                if not piece:
                    break
                line += piece.count(b"\n") or piece.count(b"\r")
                left -= len(piece)
        return line


def large_table(files: list[Path], choices: Choices) -> LargeTable:
    """Tell the layout from the top of the first file, and check that the others have the same columns."""
    head, first = _read_top(files[0], choices)
    assert head.outline
    has_fractions = bool((head.matrix % 1 > 0).any())
    layout = PartLayout(
        schema=pa.schema(dict.fromkeys(first.names, pa.string())),
        unnamed=frozenset(column.name for column in head.columns if not column.named),
        separator=head.outline.separator,
        mark=choices.decimal or (head.mark if has_fractions or head.outline.separator == "," else None),
        types={head.column(name).name: kind for name, kind in choices.types.items()},
    )
    same_layout = replace(choices, decimal=layout.mark, types={})
    text_files = [first, *(_like(first, path, same_layout, layout.separator) for path in files[1:])]
    return LargeTable(files, layout, head, partial(_parts, text_files, layout))


def _is_streamed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) in (GZIP, *UTF16_MARKS)


def _opened(path: Path) -> Any:
    """Open a file as bytes in which a newline is one byte, so unpacked and not in UTF-16."""
    with path.open("rb") as file:
        start = file.read(2)
    if start in UTF16_MARKS:
        return pa.transcoding_input_stream(pa.OSFile(str(path)), "utf-16", "utf-8")
    return gzip.open(path) if start == GZIP else path.open("rb")


def _top_of(path: Path, size: int) -> bytes:
    with blaming(str(path)), reporting_damage("file"), _opened(path) as stream:
        return stream.read(size)


def _read_top(path: Path, choices: Choices) -> tuple[Table, _TextFile]:
    top = _top_of(path, HEAD_BYTES + WINDOW_BYTES)
    if len(top) == HEAD_BYTES + WINDOW_BYTES:
        top = top[: HEAD_BYTES + _end_of_row(path, top[HEAD_BYTES:])]
    if str(choices.encoding).lower().startswith("utf-16"):  # `_opened` has seen to that
        choices = replace(choices, encoding=None)
    head = formats.opened(File(str(path), top), choices)
    if not isinstance(head, Table) or not head.outline or not head.outline.separator:
        raise ValueError(f"{path}: only CSV, Parquet and npy files can be read in parts")

    lines = top.splitlines(keepends=True)
    first_row = int(head.lines[0]) - 1
    header = b"".join(lines[:first_row]) or (b"\xef\xbb\xbf" if top.startswith(b"\xef\xbb\xbf") else b"")
    spare_cells = 0
    if head.outline.separator != " ":
        rows = csv.reader(io.StringIO(top[len(header) :].decode("latin-1"), None), delimiter=head.outline.separator)
        extra = next(rows)[len(head.columns) :]
        spare_cells = 0 if any(extra) else len(extra)
    names = [column.name for column in head.columns]
    numbers = [column.name for column in head.columns if column.numbers is not None]
    full = [place for place, column in enumerate(head.columns, 1) if column.numbers is not None and not column.gaps]
    encoding = choices.encoding or head.outline.encoding
    return head, _TextFile(path, names, header, encoding, spare_cells, numbers, max(full, default=1))


def _like(first: _TextFile, path: Path, choices: Choices, separator: str) -> _TextFile:
    """Describe another file of the same table. Its columns may be in another order."""
    has_own_encoding = first.encoding and not choices.encoding
    if not has_own_encoding and _top_of(path, len(first.header)) == first.header:
        return replace(first, path=path)
    head, other = _read_top(path, choices)
    if set(other.names) != set(first.names):
        raise ValueError(f"{path} has other columns than {first.path}: {differences(first.names, other.names)}")
    if head.outline and head.outline.separator != separator:
        raise ValueError(f"{path} has another separator than {first.path}")
    return other


def differences(expected: list[str], found: list[str]) -> str:
    """Say which columns a file lacks, and which it has besides."""
    lacking = [f"“{name}”" for name in expected if name not in found]
    extra = [f"“{name}”" for name in found if name not in expected]
    clauses = [f"{words} {listed(names)}" for words, names in (("it lacks", lacking), ("it has", extra)) if names]
    return ", and ".join(clauses)


def _parts(files: list[_TextFile], layout: PartLayout) -> Iterator[TextPart]:
    for file in files:
        yield from _unpacked_parts(file, layout) if _is_streamed(file.path) else _parts_by_offset(file, layout)


def _parts_by_offset(file: _TextFile, layout: PartLayout) -> Iterator[TextPart]:
    size = file.path.stat().st_size
    start = len(file.header)
    with file.path.open("rb") as stream:
        while start < size:
            stop = size
            if size - start > part.PART_BYTES + WINDOW_BYTES:
                stream.seek(start + part.PART_BYTES)
                stop = start + part.PART_BYTES + _end_of_row(file.path, stream.read(WINDOW_BYTES))
            yield TextPart(file, layout, start, stop, is_last=stop == size)
            start = stop


def _unpacked_parts(file: _TextFile, layout: PartLayout) -> Iterator[TextPart]:
    full = part.PART_BYTES + WINDOW_BYTES
    start = len(file.header)
    rest = b""
    with _opened(file.path) as stream:
        stream.read(start)
        while True:
            with blaming(str(file.path)), reporting_damage("file"):
                content = rest + stream.read(full - len(rest))
            if not content:
                return
            end = len(content)
            if end == full:
                end = part.PART_BYTES + _end_of_row(file.path, content[part.PART_BYTES :])
            yield TextPart(file, layout, start, start + end, len(content) < full, content[:end])
            rest = content[end:]
            start += end


def _end_of_row(path: Path, window: bytes) -> int:
    """Find the first offset in some bytes at which a row begins. A line may also begin inside a quoted cell."""
    ends = [match.end() for match in _LINE_END.finditer(window, 0, len(window) - WELL_FORMED_BYTES)]
    if not ends:
        raise ValueError(f"{path}: it has a line of more than {WINDOW_BYTES - WELL_FORMED_BYTES:,} bytes")
    likely = (end for end in ends[:200] if _WELL_QUOTED.match(window[end : end + WELL_FORMED_BYTES]))
    return next(likely, ends[0])
