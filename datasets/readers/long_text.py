"""Long texts, in pieces that pandas reads at once. Whatever is unusual in one is left to be read row by row."""

import io
import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.arrays import Floats
from .. import limits
from ..tables.builder import Block, Grid, Surprise
from ..tables.header import Layout
from ..tables.numerals import MISSING, is_number
from ..tables.table import Row
from ..tables.totals import EDGE
from .text_rows import Cursor

HEAD, PIECE = 20_000, 4_000_000  # bytes that are read row by row at the top; and in a piece
_BREAK = re.compile(rb"\r\n?|\n|\Z")


class Pieces:
    def __init__(self, content: bytes, layout: Layout, separator: str, mark: str | None) -> None:
        """Without a decimal `mark`, only whole numbers are read at once."""
        import pandas as pd

        self._content = content
        self._layout = layout
        self._separator = separator
        self._mark = mark
        self._types: dict[int, Any] = dict.fromkeys(layout.numeric, np.float64)
        for i, cells in enumerate(zip(*layout.sample)):
            if i not in self._types and {*cells[1:]} - {*MISSING}:
                self._types[i] = "category" if 2 * len({*cells}) <= len(cells) else "S1"  # which is cheap to drop
        self._places = [i for i in range(len(layout.names)) if self._types.get(i, np.float64) is np.float64]
        lines = min(limits.ROWS, limits.CELLS // len(layout.names), len(content) // len(layout.names))
        self.grid = Grid(self._places, np.empty((layout.start + lines + 1000, len(self._places))))  # mostly untouched
        padded = b"%s " % separator.encode() in content[:HEAD]
        self._options: Any = {
            "sep": r"\s+" if separator == " " else separator,
            "decimal": mark or ".",
            "header": None,
            "dtype": np.float64 if len(layout.numeric) == len(layout.names) else self._types,
            "skip_blank_lines": False,
            "skipinitialspace": padded,
            "keep_default_na": False,
            "na_values": dict.fromkeys(self._places, MISSING) if "category" in self._types.values() else MISSING,
            "low_memory": False,
        }
        if pd.__version__ < "3.1":  # whose default is off in the last bit
            self._options["float_precision"] = "round_trip"

    def items(self) -> Iterator[Row | Block]:
        from joblib import Parallel, delayed

        content = self._content
        separator = self._separator
        cursor = Cursor(self._content)
        while cursor.line < self._layout.start + 30 and cursor.offset < len(content):
            yield from cursor.rows(separator, cursor.offset + 1)
        yield from cursor.rows(separator, min(HEAD, len(content)))
        end = self._last_rows()
        cuts = [cursor.offset]
        cores = min(os.cpu_count() or 1, 4)
        size = PIECE * min(1 + len(self._layout.names) // 200, 5)  # each piece costs some time for each column
        while cuts[-1] < end:
            cuts.append(min(next(_BREAK.finditer(content, cuts[-1] + size)).end(), end))
        spans = list(zip(cuts, cuts[1:]))
        threads = Parallel(min(cores, len(spans) or 1), backend="threading", return_as="generator")
        for (start, stop), frame in zip(spans, threads(delayed(self._parsed)(*span) for span in spans), strict=True):
            if frame is None or cursor.offset != start:
                yield from cursor.rows(separator, stop)
            else:
                numbers, kinds, odd = frame
                yield from self._sorted(numbers, kinds, odd, cursor.line, start, stop)
                cursor.offset = stop
                cursor.line = cursor.line + len(odd)
        yield from cursor.rows(separator)

    def _last_rows(self) -> int:
        """Where they begin. They may be totals."""
        end = len(self._content)
        count = 0
        while count <= EDGE and end > HEAD:
            end, last = self._content.rfind(b"\n", 0, end - 1) + 1, end
            count += bool(re.search(rb"\d", self._content[end:last]))
        return end

    def _parsed(self, start: int, stop: int) -> tuple[Floats, dict[int, Any], np.ndarray] | None:
        """Its numbers, its kinds, and which rows are unusual; if each line is one row of the table's width."""
        import pandas as pd

        layout = self._layout
        separator = self._separator
        content = self._content
        heading = separator.join(layout.names[layout.numeric[0] :]).encode()
        signs = [b"\0", *[heading] * is_number(layout.names[layout.numeric[0]]), *[b",", b"."] * (not self._mark)]
        if any(content.find(sign, start, stop) >= 0 for sign in signs):
            return None
        zeros = separator.join("0" * len(layout.names)).encode() + b"\n"  # which set the width
        try:
            frame = pd.read_csv(
                io.BytesIO(piece := b"".join([zeros, memoryview(content)[start:stop]])), **self._options
            )
        except (ValueError, OverflowError):
            return None
        if b'"' in piece and len(frame) != len(piece.splitlines()):
            return None
        kinds = {i: frame[i].array[1:] for i, kind in self._types.items() if kind == "category"}
        frame = frame if len(self._places) == frame.shape[1] else frame[self._places]
        if any(kind.kind not in "iuf" for kind in frame.dtypes):
            return None
        numbers = frame.to_numpy(np.float64)[1:]
        odd = np.zeros(len(numbers), bool)
        if not np.isfinite(numbers).all():  # a short row, a blank one and a comment lack their last number
            odd = np.isnan(numbers[:, self._places.index(layout.numeric[-1])]) | np.isinf(numbers).any(axis=1)
        return numbers, kinds, odd

    def _sorted(
        self, numbers: Floats, kinds: dict[int, Any], odd: np.ndarray, line: int, start: int, stop: int
    ) -> Iterator[Row | Block]:
        lines = np.arange(line, line + len(odd))
        usual = slice(None)
        limits.check_shape(line + len(odd) - self._layout.start - 1000, len(self._layout.names))
        if line + len(odd) > len(self.grid.numbers):
            raise Surprise
        self.grid.numbers[line : line + len(odd)] = numbers
        if odd.any():
            texts = self._content[start:stop].splitlines(keepends=True)
            usual = ~odd
            for row in np.flatnonzero(odd).tolist():
                yield from Cursor(texts[row], line=line + row).rows(self._separator)
        if not odd.all():
            yield Block(lines[usual], {i: one[usual] for i, one in kinds.items()})
