"""How much a file may hold. Each limit is checked before the work that it bounds."""

MEGABYTES = 200  # of a file, packed or unpacked
SAVED_MEGABYTES = 1500  # of a saved run
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 60_000_000
PIXELS = 120_000_000
CLUSTERS = 1000
POINTS = 10**9  # that a page shows
MEMORY = 4000  # MB for a picture, a table or the runs on screen
ALL_MEMORY = 8000  # MB for those of all visitors
COPIES_OF_TEXT = 4  # that are in memory at once while a table is read


class Exceeded(ValueError):
    """The data are past a limit."""


class TooLong(Exceeded):
    """A table has too many rows or bytes to be read whole, though it may be read in parts."""


def exceeded(limit: int, things: str, kind: type[Exceeded] = Exceeded) -> Exceeded:
    """Make the error for data that have more than `limit` of some `things`."""
    return kind(f"it has more than the limit of {limit:,} {things}")


def check(amount: float, limit: int, things: str, kind: type[Exceeded] = Exceeded) -> None:
    """Raise `Exceeded` if an amount is over its limit. `things` names what is counted, such as "rows"."""
    if amount > limit:
        raise exceeded(limit, things, kind)


def check_bytes(size: int, remark: str = "") -> None:
    """Raise `Exceeded` for a file of too many bytes. The `remark` ends the message."""
    check(size / 1e6, MEGABYTES, f"MB{remark}", TooLong)


def out_of_memory() -> Exceeded:
    """Make the error for a file that expands to more than the memory that its reader may have."""
    return Exceeded(f"it needs more than the limit of {MEMORY:,} MB of memory when unpacked")


def check_memory(size: float) -> None:
    """Raise `Exceeded` if `size`, the bytes that reading a file would take, is past the limit."""
    if size > MEMORY * 1e6:
        raise out_of_memory()


def check_text(size: int) -> None:
    """Raise `Exceeded` if a table's texts, written out in every cell that has them, are more than a file may hold."""
    check(size / 1e6, MEGABYTES, "MB of text when unpacked")


def check_shape(rows: int, columns: int) -> None:
    """Raise `Exceeded` for a table of too many rows, columns or cells."""
    check(rows, ROWS, "rows", TooLong)
    check(columns, COLUMNS, "columns")
    check(rows * columns, CELLS, "cells", TooLong)
