"""A visitor's files on their way to being the data."""

import csv
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

import numpy as np

from ...datasets import Dataset
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.images import pixel_points
from ...datasets.images.decoding import DecodedImage
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.readers import formats
from ...datasets.readers.formats import File
from ...datasets.tables import selection
from ...datasets.tables.choices import Choices
from ...datasets.tables.roles import suggested
from ...datasets.tables.selection import Roles, Selection
from ...datasets.tables.table import Table
from ..analysis.preparation.dataset import Prepared, prepare_table
from ..analysis.preparation.options import Options
from . import migrations

PASTED = "Pasted table"  # what the page calls text from the clipboard, in place of a file's name


def fingerprint(data: Dataset) -> int:
    """Return a CRC-32 of the numbers as they were read, which are the same on every machine."""
    origin = origin_of(data)
    if isinstance(origin, Selection):
        values = origin.values()
        if np.isnan(values).any():  # NaN has many forms
            values = np.nan_to_num(values)
        return zlib.crc32(values.data)
    if isinstance(origin, ImagePoints):
        return zlib.crc32(origin.frames[0].tobytes())
    return zlib.crc32(data.points.tobytes())


def described(data: Dataset) -> dict[str, Any]:
    """Return the facts from which `Intake.again` gets the same data from the same files. Links store them as JSON."""
    facts = {"files": [file.name for file in files_of(data)], "fingerprint": fingerprint(data)}
    origin = origin_of(data)
    if not isinstance(origin, Selection):
        return facts
    if isinstance(origin, Prepared):
        facts["preparation"] = vars(origin.options).copy()
    outline = origin.table.outline
    facts["roles"] = origin.roles._asdict()
    facts["decimal"] = None
    facts["sheet"] = outline.sheet if outline else None
    return facts | origin.table.choices.made()


class Intake:
    """Files that a visitor has opened, with the choices that will make a data set of them.

    They are one table, perhaps with a second that holds the truth, or one or two pictures.
    """

    def __init__(self, files: list[File], choices: Choices | None = None) -> None:
        """Read the files, and suggest a role for each column.

        Args:
            files: One or two. Of two tables, the smaller is the truth.
            choices: How the first file is laid out. Only the decimal mark holds for the second too.

        Raises:
            ValueError: If a file cannot be read, or the two do not go together.
        """
        if not 0 < len(files) <= 2:
            raise ValueError("open one file, or two: a table and its truth, or two frames")
        contents = [formats.opened(files[0], choices)]
        if len(files) == 2:
            second_choices = Choices(decimal=choices.decimal) if choices else None
            contents.append(formats.opened(files[1], second_choices))

        tables = [content for content in contents if isinstance(content, Table)]
        if 0 < len(tables) < len(files):
            raise ValueError("a table and a picture do not go together; open one of them")
        if len(tables) == 2 and _size(tables[0]) < _size(tables[1]):
            files = files[::-1]
            tables.reverse()

        self.files = files
        self.pictures = [content for content in contents if isinstance(content, DecodedImage)]
        self.table = tables[0] if tables else None
        self.truth = tables[1] if len(tables) == 2 else None
        self.roles = suggested(self.table) if self.table else Roles([])
        self.options: Options | None = Options()  # None for the numbers as `read` gives them

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Go back from a data set to its table, so that its columns can be chosen again."""
        origin = origin_of(data)
        intake = cls.__new__(cls)  # its files need not be read again
        intake.files = list(files_of(data))
        intake.pictures = []
        intake.table = origin.table
        intake.truth = origin.truth
        intake.roles = origin.roles._replace(standardise=False)
        if isinstance(origin, Prepared):
            intake.options = origin.options
        else:
            intake.options = Options(standardise=origin.roles.standardise, cap=False, fill=False)
        return intake

    @classmethod
    def again(cls, files: list[File], facts: dict[str, Any]) -> Dataset | None:
        """Get the data of a link or a saved run from their files.

        Args:
            files: The files that may hold the data.
            facts: What `described` said of the data.

        Returns:
            The data, or None if no way to read the files gives their fingerprint.
        """
        if "roles" in facts and [file.name for file in files] == facts["files"][::-1]:
            files = files[::-1]
        try:
            choices = Choices(**{name: facts[name] for name in vars(Choices()) if facts.get(name) is not None})
        except ValueError:
            return None
        for attempt in [choices, *migrations.earlier_choices(choices)]:
            with suppress(ValueError, TypeError, csv.Error):
                if data := cls(files, attempt).with_fingerprint(facts):
                    return data
        return None

    def with_fingerprint(self, facts: dict[str, Any]) -> Dataset | None:
        """Return the data that `facts` describe, if the files give them as they were read, or as they were misread."""
        roles = Roles(**facts.get("roles", {"features": []}))
        self.options = Options(**facts["preparation"]) if "preparation" in facts else None
        for table, pictures in _candidate_readings(self.files[0], self.table, self.pictures, roles):
            self.table = table
            self.pictures = pictures
            with suppress(ValueError):
                features = [table.column(name).name for name in roles.features] if table else []
                self.roles = roles._replace(features=features)
                data = self.dataset()
                if fingerprint(data) == facts["fingerprint"]:
                    return data
        return None

    def reread(self, choices: Choices) -> Self:
        """Read the table with other choices. Columns that are still the same keep their roles."""
        new = type(self)(self.files[:1], choices)
        assert self.table and new.table
        new.files = self.files
        new.truth = self.truth
        new.options = self.options

        was_text = {column.name: column.numbers is None for column in self.table.columns}
        is_text = {column.name: column.numbers is None for column in new.table.columns}
        if list(was_text) != [column.name for column in new.table.columns]:
            return new

        unchanged = {name for name in is_text if is_text[name] == was_text[name]}
        kept = unchanged & set(self.roles.features)
        suggested = set(new.roles.features) - unchanged - {self.roles.label}
        features = [name for name in is_text if name in kept or name in suggested]
        weight = self.roles.weight if self.roles.weight in unchanged else None
        new.roles = self.roles._replace(features=features, weight=weight)
        return new

    @property
    def name(self) -> str:
        return self.files[0].name if self.files else "Your data"

    @property
    def size(self) -> int:
        """The bytes that its files and tables hold."""
        tables = [table for table in (self.table, self.truth) if table]
        return sum(table.size for table in tables) + sum(len(file.content) for file in self.files)

    @property
    def is_partition(self) -> bool:
        """Whether the table holds nothing but labels."""
        return bool(self.table and self.table.label and len(self.table.columns) == 1)

    def add_truth(self, file: File) -> None:
        """Take a file of true labels or centroids.

        Raises:
            ValueError: If it does not fit the table. Then nothing changes.
        """
        assert self.table
        truth = formats.opened(file, Choices(decimal=self.table.choices.decimal))
        if not isinstance(truth, Table):
            raise ValueError(f"{file.name} is a picture, and no truth")
        with formats.blaming(file.name):
            self._table_dataset(self.table, truth)  # to see that it fits
        self.truth = truth
        if self.files:
            self.files = [self.files[0], file]

    def drop_truth(self) -> None:
        self.truth = None
        self.files = self.files[:1]

    def assign(self, name: str, role: str) -> None:
        """Make a column a "feature", the "label", the "weight" or "none". An earlier label or weight is left out."""
        assert self.table
        features = set(self.roles.features) - {name}
        label = None if self.roles.label == name else self.roles.label
        weight = None if self.roles.weight == name else self.roles.weight
        if role == "feature":
            features.add(name)
        elif role == "label":
            label = name
            self.drop_truth()
        elif role == "weight":
            weight = name
        in_order = [column.name for column in self.table.columns if column.name in features]
        self.roles = self.roles._replace(features=in_order, label=label, weight=weight)

    def switch(self, option: str, on: bool) -> None:
        """Make one decision of the preparation the other way."""
        self.options = origin_of(self.dataset()).switched(option, on)

    def dataset(self) -> Dataset:
        """Make the data set that the choices so far give.

        Raises:
            ValueError: If they leave nothing to cluster.
        """
        data = self._table_dataset(self.table, self.truth) if self.table else pixel_points.from_files(self.pictures)
        return traced(data, origin_of(data), self.files)

    def _table_dataset(self, table: Table, truth: Table | None) -> Dataset:
        if self.options is None:
            return selection.dataset(table, self.roles, truth)
        return prepare_table(table, self.roles, truth, self.options)


def _candidate_readings(
    file: File, table: Table | None, pictures: list[DecodedImage], roles: Roles
) -> Iterator[tuple[Table | None, list[DecodedImage]]]:
    """Yield a table or pictures as they were read, and then what an earlier release may have made of them."""
    yield table, pictures
    if table:
        for misread in migrations.misread_tables(file, table, roles.features):
            yield misread, []
    else:
        yield None, [migrations.misread_image(picture) for picture in pictures]


def _size(table: Table) -> int:
    """Count a table's cells, less one if it has labels, so that in a tie those are the truth."""
    cells = len(table.lines) * len(table.columns)
    return cells - 1 if table.label else cells
