"""Long texts, in pieces that pandas reads at once. Whatever is unusual in one is left to be read row by row."""

import io
import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from .body import Block
from .finding import Layout
from .numerals import MISSING, is_number
from .records import Cursor
from .table import Row
from .totals import EDGE

HEAD, PIECE = 100_000, 4_000_000  # bytes that are read row by row at the top; and in a piece
_BREAK = re.compile(rb"\r\n?|\n|\Z")


class Pieces:
    def __init__(self, content: bytes, layout: Layout, separator: str, mark: str | None) -> None:
        """Without a decimal `mark`, only whole numbers are read at once."""
        import pandas as pd

        self._content, self._layout, self._separator, self._mark = content, layout, separator, mark
        self._types: dict[int, Any] = dict.fromkeys(layout.numeric, np.float64)
        for i, cells in enumerate(zip(*layout.sample)):
            if i not in self._types and {*cells[1:]} - {*MISSING}:
                self._types[i] = "category" if 2 * len({*cells}) <= len(cells) else object
        self._places = [i for i in range(len(layout.names)) if self._types.get(i, np.float64) is np.float64]
        # Before 3.1, the default is off in the last bit.
        self._exact = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}

    def items(self) -> Iterator[Row | Block]:
        from joblib import Parallel, delayed

        content, separator, cursor = self._content, self._separator, Cursor(self._content)
        while cursor.line < self._layout.start + 30 and cursor.offset < len(content):
            yield from cursor.rows(separator, cursor.offset + 1)
        yield from cursor.rows(separator, min(HEAD, len(content)))
        end, cuts = self._last_rows(), [cursor.offset]
        while cuts[-1] < end:
            cuts.append(min(next(_BREAK.finditer(content, cuts[-1] + PIECE)).end(), end))
        spans = list(zip(cuts, cuts[1:]))
        threads = Parallel(min(os.cpu_count() or 1, 4, len(spans) or 1), backend="threading", return_as="generator")
        for (start, stop), frame in zip(spans, threads(delayed(self._parsed)(*span) for span in spans), strict=True):
            if frame is None or cursor.offset != start:
                yield from cursor.rows(separator, stop)
            else:
                yield from self._sorted(*frame, cursor.line, start, stop)
                cursor.offset, cursor.line = stop, cursor.line + len(frame[2])
        yield from cursor.rows(separator)

    def _last_rows(self) -> int:
        """Where they begin. They may be totals."""
        end, count = len(self._content), 0
        while count <= EDGE and end > HEAD:
            end, last = self._content.rfind(b"\n", 0, end - 1) + 1, end
            count += bool(re.search(rb"\d", self._content[end:last]))
        return end

    def _parsed(self, start: int, stop: int) -> tuple[dict[int, Any], dict[int, Any], np.ndarray] | None:
        """Numbers and kinds by place, and which rows are unusual; if each line is one row of the table's width."""
        import pandas as pd

        layout, separator, content = self._layout, self._separator, self._content
        heading = separator.join(layout.names[layout.numeric[0] :]).encode()
        signs = [b"\0", *[heading] * is_number(layout.names[layout.numeric[0]]), *[b",", b"."] * (not self._mark)]
        if any(content.find(sign, start, stop) >= 0 for sign in signs):
            return None
        zeros = separator.join("0" * len(layout.names)).encode() + b"\n"  # which set the width
        options: Any = {"sep": r"\s+" if separator == " " else separator, "decimal": self._mark or ".", **self._exact}
        options |= {"header": None, "dtype": self._types, "skip_blank_lines": False, "skipinitialspace": True}
        options |= {"keep_default_na": False, "na_values": dict.fromkeys(self._places, MISSING), "low_memory": False}
        try:
            frame = pd.read_csv(io.BytesIO(piece := b"".join([zeros, memoryview(content)[start:stop]])), **options)
        except (ValueError, OverflowError):
            return None
        if b'"' in piece and len(frame) != len(piece.splitlines()):
            return None
        if any(frame[i].dtype.kind not in "iuf" for i in self._places):
            return None
        numbers = {i: frame[i].to_numpy(np.float64)[1:] for i in self._places}
        odd = np.isnan(numbers[layout.numeric[-1]])  # a short row, a blank one or a comment
        for values in numbers.values():
            odd |= np.isinf(values)
        kinds = {i: frame[i].array[1:] for i, kind in self._types.items() if isinstance(kind, str)}
        return numbers, kinds, odd

    def _sorted(
        self, numbers: dict[int, Any], kinds: dict[int, Any], odd: np.ndarray, line: int, start: int, stop: int
    ) -> Iterator[Row | Block]:
        lines, usual = np.arange(line, line + len(odd)), slice(None)
        if odd.any():
            texts, usual = self._content[start:stop].splitlines(keepends=True), ~odd
            for row in np.flatnonzero(odd).tolist():
                yield from Cursor(texts[row], line=line + row).rows(self._separator)
        if not odd.all():
            yield Block(lines[usual], *({i: one[usual] for i, one in part.items()} for part in (numbers, kinds)))
