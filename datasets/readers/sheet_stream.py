"""The sheets of a workbook as a stream of plain values, from calamine.

`sheet_process.py` runs this file as a script. So that it starts at once, it imports nothing else of ours.
"""

import io
import pickle
import sys
from collections.abc import Generator, Iterator
from itertools import islice
from typing import Any

_CELLS_AT_ONCE = 5000


def stream(content: bytes, chosen: str | None) -> Generator[Any, None, None]:
    """Yield the names of the sheets, and then the chosen sheet or else each in turn.

    A sheet comes as its height, its width and its merged ranges, and then as lists of rows that fill it from A1.

    Raises:
        PermissionError: If the workbook has a password.
    """
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise PermissionError from None
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible or sheet.name == chosen]
    yield names
    for name in names:
        if chosen in (None, name):
            yield from _sheet(book, name)


def _sheet(book: Any, name: str) -> Iterator[Any]:
    from python_calamine import CellError, MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in an ods file
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merged = []
    if sheet.end is None:
        yield 0, 0, []
        return

    last_row, last_column = sheet.end
    width = last_column + 1
    yield last_row + 1, width, merged
    rows = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, 1 + _CELLS_AT_ONCE // width)):
        for row in batch:
            if CellError in map(type, row):
                row[:] = [value.value if isinstance(value, CellError) else value for value in row]
            row[:0] = [""] * (width - len(row))  # calamine leaves out the empty columns on the left
        yield batch


def _main() -> None:
    """Read the arguments of `stream` from the standard input, and write its items, or its error, to the output."""
    output = sys.stdout.buffer
    try:
        for item in stream(*pickle.load(sys.stdin.buffer)):
            pickle.dump(item, output)
            output.flush()
    except (PermissionError, MemoryError) as error:
        pickle.dump(error, output)
    except BaseException as error:  # Rust's panics are no Exceptions
        pickle.dump(RuntimeError(str(error)), output)


if __name__ == "__main__":
    _main()
