"""How much a file may hold. Each limit is checked before the work that it bounds."""

MEGABYTES = 200
SAVED_MEGABYTES = 1500  # of a saved run
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 60_000_000
PIXELS = 120_000_000
CLUSTERS = 1000
POINTS = 10**9  # that a page shows
MEMORY, ALL_MEMORY = 4000, 8000  # MB for a picture, a table or the runs on screen; and for those of all visitors


class Exceeded(ValueError):
    pass


def check(amount: float, limit: int, things: str) -> None:
    if amount > limit:
        raise Exceeded(f"it has more than the limit of {limit:,} {things}")


def check_bytes(size: int, remark: str = "") -> None:
    check(size / 1e6, MEGABYTES, f"MB{remark}")


def check_shape(rows: int, columns: int) -> None:
    check(rows, ROWS, "rows")
    check(columns, COLUMNS, "columns")
    check(rows * columns, CELLS, "cells")
