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

# The limits in a browser. `datasets.limits` says what each one means.
MEGABYTES = 20
POINTS = 300_000
CELLS = 3_000_000
MEMORY = 400

ONLY_NUMPY = "code on a site has only NumPy, randomswap and the standard library"


class CourseSet(msgspec.Struct):
    """A data file that the site's owner has put in."""

    title: str
    file: str  # in the folder `data`
    k: int
    reading: dict[str, Any]  # the options of `read`
    is_table: bool  # or else a picture


class Course(msgspec.Struct):
    """The contents of course.json, which lists the owner's material."""

    sets: dict[str, CourseSet] = {}  # by their names in the catalogue
    benchmarks: list[str] = []  # the names of the benchmark sets that the site has copies of
    # The settings that the site opens with. It has fewer swaps than usual, since a browser takes longer over them.
    opening: Values = msgspec.field(default_factory=lambda: {"swaps": 1000})
    plugins: list[str] = []  # in the folder `plugins`
    has_lessons: bool = False

    def install(self, folder: Path) -> None:
        """Give this whole process a browser's limits, and the data and the lessons of the course in `folder`."""
        _lower_limits()
        os.environ["RANDOMSWAP_DATA"] = str(folder / "data")
        os.environ["RANDOMSWAP_LESSONS"] = str(folder / "lessons") if self.has_lessons else ""
        for name, entry in ENTRIES.items():
            is_missing = entry.counterpart and name not in self.benchmarks
            is_too_large = entry.options.get("n", 0) > POINTS
            if is_missing or is_too_large:
                UNLISTED.add(name)
        for name, course_set in self.sets.items():
            can_standardise = course_set.is_table and not course_set.reading.get("standardise")
            options = {"standardise": False} if can_standardise else {}
            make = partial(_read, folder / "data", course_set)
            add_set(name, Entry(course_set.title, "", make, options=options, group="This course"))

    def load_plugins(self, folder: Path) -> list[ValueError]:
        """Register the course's custom algorithms, and return the errors of the files that could not be loaded."""
        mistakes = []
        for name in self.plugins:
            try:
                load(folder / "plugins" / name)
            except ValueError as mistake:
                mistakes.append(mistake)
        return mistakes


def _lower_limits() -> None:
    limits.MEGABYTES = MEGABYTES
    limits.SAVED_MEGABYTES = MEGABYTES
    limits.POINTS = POINTS
    limits.ROWS = POINTS
    limits.CELLS = CELLS
    limits.MEMORY = MEMORY
    limits.ALL_MEMORY = 2 * MEMORY


def _read(folder: Path, course_set: CourseSet, standardise: bool = False) -> Dataset:
    options = dict(course_set.reading)
    if "truth" in options:
        options["truth"] = folder / options["truth"]
    with warnings.catch_warnings(action="ignore"):  # the page counts the skipped rows
        data = replace(read(folder / course_set.file, **options), k=course_set.k)
    if standardise and isinstance(origin_of(data), Selection):
        return rescaled(data, True)
    return data
