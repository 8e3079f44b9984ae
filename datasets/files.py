"""What a file holds, told by its content and never by its name."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from . import delimited, images, limits
from .finding import find
from .table import Table, from_array, listed

_OTHERS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB": "a MATLAB file",
    **{bytes([0x80, protocol]): "a pickle, which could run code" for protocol in range(2, 6)},
    **dict.fromkeys([b'{"', b"[{", b"[[", b"{\n", b"[\n", b"{\r", b"[\r"], "JSON"),
}


class File(NamedTuple):
    name: str
    content: bytes


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before the messages about it."""
    try:
        yield
    except ValueError as error:
        raise type(error)(f"{name}: {error}") from None


@contextmanager
def damage(kind: str) -> Iterator[None]:
    """Libraries raise all sorts of errors for a file that is cut off or garbled."""
    try:
        yield
    except ValueError:
        raise
    except Exception as error:
        raise ValueError(f"this {kind} is damaged ({error})") from None


def opened(file: File, decimal: str | None = None, sheet: str | None = None) -> Table | images.Frames:
    with blaming(file.name):
        limits.check_bytes(len(content := file.content))
        if content.startswith(b"\x1f\x8b"):
            try:
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MEGABYTES * 10**6 + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise ValueError(f"this gzip file is damaged ({error})") from None
            limits.check_bytes(len(content), " when unpacked")
        if content.startswith(b"\x93NUMPY"):
            with damage("NumPy file"):
                return from_array(_array(content))
        if content.startswith(b"PK\x03\x04"):
            with damage("workbook"):
                return _workbook(content, decimal, sheet)
        for start, kind in _OTHERS.items():
            if content.startswith(start):
                raise ValueError(f"this is {kind}; save the table as CSV or xlsx")
        with damage("picture"):
            if frames := images.frames(content):
                return frames
        return delimited.table(_text(content), decimal)


def _text(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"]).unicode_markup or "\0"
    if "\0" in text[:10_000]:
        raise ValueError("this is no table or picture; save the table as “CSV UTF-8”")
    return text


def _array(content: bytes) -> np.ndarray:
    if b"|O" in content[:4096].split(b"\n")[0]:
        raise ValueError("it holds pickled objects, which could run code; save an array of numbers")
    return np.load(io.BytesIO(content), allow_pickle=False)


def _workbook(content: bytes, decimal: str | None, sheet: str | None) -> Table:
    """The chosen sheet, or else the first that holds a table."""
    from openpyxl import load_workbook

    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        raise ValueError("this is an archive, and no xlsx workbook; unpack it, or save the table as CSV or xlsx")
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), " when unpacked")
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    pages = {page.title: page for page in book.worksheets if page.sheet_state == "visible" or page.title == sheet}
    if sheet is not None and sheet not in pages:
        raise ValueError(f"it has no sheet “{sheet}”, only {listed(list(pages))}")
    errors = []
    for name in [sheet] if sheet else pages:
        try:
            rows = _cells(pages[name])
            table = find(iter(rows), len(rows), "", decimal)
        except ValueError as error:
            if type(error) is not ValueError:
                raise
            errors.append(error)
            continue
        notes = [f"This is sheet “{name}” of {len(pages)}."] * (len(pages) > 1) + table.notes
        return replace(table, notes=notes, sheets=[name, *(other for other in pages if other != name)])
    raise errors[0]


def _written(value: Any) -> str:
    """The number 3.125 gets a fourth decimal, so that it cannot be taken for the text of 3,125."""
    text = "" if value is None else str(value)
    return f"{text}0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text


def _cells(page: Any) -> list[tuple[int, list[str]]]:
    page.reset_dimensions()  # some programs state them wrongly
    rows, width = [], 0
    for line, values in enumerate(page.iter_rows(values_only=True), 1):
        cells = list(map(_written, values))
        while cells and not cells[-1]:
            cells.pop()
        rows += [(line, cells)] * bool(cells)
        limits.check_shape(len(rows), width := max(width, len(cells)))
        limits.check(line, limits.ROWS, "rows")
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
