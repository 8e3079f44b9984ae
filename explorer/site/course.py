"""What a site's owner has put in, as both the builder and the browser take it up."""

import os
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from ...datasets import Dataset, limits, read
from ...datasets.builtin.catalogue import ENTRIES, UNLISTED, Entry
from ...datasets.dataset import origin_of
from ...datasets.tables.selection import Selection, rescaled
from ..algorithms.plugins import load
from ..settings.declarations import add_set
from ..settings.groups import Values

MEGABYTES, POINTS, CELLS, MEMORY = 20, 300_000, 3_000_000, 400  # the limits in a browser
ONLY_NUMPY = "code on a site has only NumPy, randomswap and the standard library"


class OwnSet(msgspec.Struct):
    title: str
    file: str  # in the folder `data`
    k: int
    reading: dict[str, Any]  # the options of `read`
    is_table: bool


class Course(msgspec.Struct):
    sets: dict[str, OwnSet] = {}
    benchmarks: list[str] = []
    opening: Values = msgspec.field(default_factory=lambda: {"swaps": 1000})  # a browser takes longer over them
    plugins: list[str] = []  # in the folder `plugins`
    has_lessons: bool = False

    def install(self, folder: Path) -> None:
        """Make this process the site's."""
        limits.MEGABYTES = limits.SAVED_MEGABYTES = MEGABYTES
        limits.POINTS = POINTS
        limits.ROWS = POINTS
        limits.CELLS = CELLS
        limits.MEMORY = MEMORY
        limits.ALL_MEMORY = 2 * MEMORY
        os.environ["RANDOMSWAP_DATA"] = str(folder / "data")
        os.environ["RANDOMSWAP_LESSONS"] = str(folder / "lessons") if self.has_lessons else ""
        UNLISTED.update(name for name, entry in ENTRIES.items() if entry.counterpart and name not in self.benchmarks)
        UNLISTED.update(name for name, entry in ENTRIES.items() if entry.options.get("n", 0) > POINTS)
        for name, own in self.sets.items():
            options = {"standardise": False} if own.is_table and not own.reading.get("standardise") else {}
            add_set(
                name, Entry(own.title, "", partial(_read, folder / "data", own), options=options, group="This course")
            )

    def load_plugins(self, folder: Path) -> list[ValueError]:
        mistakes = []
        for name in self.plugins:
            try:
                load(folder / "plugins" / name)
            except ValueError as mistake:
                mistakes.append(mistake)
        return mistakes


def _read(folder: Path, own: OwnSet, standardise: bool = False) -> Dataset:
    options = own.reading | ({"truth": folder / own.reading["truth"]} if "truth" in own.reading else {})
    with warnings.catch_warnings(action="ignore"):  # the page counts the skipped rows
        data = replace(read(folder / own.file, **options), k=own.k)
    return rescaled(data, True) if standardise and isinstance(origin_of(data), Selection) else data
