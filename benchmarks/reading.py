"""Reading large files, beside pandas."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from randomswap import datasets

from .report import table, times
from .timing import PEAK, run_script, timed

MEMORY = """
import pandas, joblib
before = peak()
points = datasets.read({path!r}).points
print(peak() - before, points.nbytes)
"""


def files(folder: Path) -> Iterator[tuple[str, Path, Callable[[Path], Any]]]:
    """Write one file at a time, over the last. Yield its description, its path and how pandas reads it."""
    random = np.random.default_rng(0)
    path = folder / "table.csv"

    def numbers(rows: int, columns: int = 8) -> pd.DataFrame:
        return pd.DataFrame(random.normal(size=(rows, columns)) * 100).add_prefix("x")

    numbers(1_300_000).to_csv(path, index=False)
    yield "1,300,000 × 8, all digits", path, pd.read_csv
    numbers(3_000_000).round(2).to_csv(path, index=False)
    yield "3,000,000 × 8, two decimals", path, pd.read_csv
    numbers(2_000_000).round(3).to_csv(path, index=False, sep=";", decimal=",", lineterminator="\r\n")
    yield "2,000,000 × 8, decimal commas", path, lambda path: pd.read_csv(path, sep=";", decimal=",")
    frame = numbers(2_000_000, 5).round(3)
    frame.insert(0, "customer", [f"C{i:07}" for i in range(len(frame))])
    frame.assign(group=random.choice(["north", "south", "east"], len(frame))).to_csv(path, index=False)
    yield "2,000,000 × 5, with names and classes", path, pd.read_csv
    numbers(25_000, 768).round(4).to_csv(path, index=False)
    yield "25,000 × 768", path, pd.read_csv
    book = folder / "table.xlsx"
    numbers(100_000).round(3).to_excel(book, index=False)
    yield "100,000 × 8 workbook, beside `read_excel` with calamine", book, partial(pd.read_excel, engine="calamine")


def _row(name: str, path: Path, rival: Callable[[Path], Any]) -> list[str]:
    pairs = []
    for _ in range(5):
        our_seconds = timed(datasets.read, path)[0]
        their_seconds = timed(rival, path)[0]
        pairs.append((our_seconds, their_seconds))
    ours, theirs = np.median(pairs, axis=0)
    peak_bytes, point_bytes = run_script(PEAK + MEMORY.format(path=str(path)))
    file_bytes = path.stat().st_size
    return [
        f"{name}, {file_bytes / 1e6:.0f} MB",
        f"{ours:.2f} s",
        f"{theirs:.2f} s",
        times(ours / theirs),
        f"{peak_bytes / 1e6:.0f} MB",
        times(peak_bytes / (file_bytes + point_bytes)),
    ]


def measure() -> str:
    """Tabulate the time and the peak memory of reading each file."""
    with tempfile.TemporaryDirectory() as folder:
        rows = [_row(name, path, rival) for name, path, rival in files(Path(folder))]
    header = f"File | `read` | pandas {version('pandas')} | Times as long | Peak memory | Times the file and points"
    return table(header, rows)
