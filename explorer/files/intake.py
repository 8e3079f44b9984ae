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
from ...datasets.tables.selection import Roles, Selection
from ...datasets.tables.table import Table
from ..analysis.preparation.dataset import Prepared, prepared
from ..analysis.preparation.options import Options
from . import migrations

PASTED = "Pasted table"  # what the page calls text from the clipboard, in place of a file's name


def fingerprint(data: Dataset) -> int:
    """Of the numbers as they were read, which are the same on every machine."""
    origin = origin_of(data)
    if isinstance(origin, Selection):
        values = origin.values()
        return zlib.crc32((np.nan_to_num(values) if np.isnan(values).any() else values).data)  # NaN has many forms
    return zlib.crc32((origin.frames[0] if isinstance(origin, ImagePoints) else data.points).tobytes())


def described(data: Dataset) -> dict[str, Any]:
    """What it takes to get the same data from the same files."""
    facts = {"files": [file.name for file in files_of(data)], "fingerprint": fingerprint(data)}
    if not isinstance(origin := origin_of(data), Selection):
        return facts
    if isinstance(origin, Prepared):
        facts["preparation"] = vars(origin.options).copy()
    sheet = origin.table.outline and origin.table.outline.sheet
    return facts | {"roles": origin.roles._asdict(), "decimal": None, "sheet": sheet} | origin.table.choices.made()


class Intake:
    """One table, perhaps with a second that holds the truth, or one or two pictures."""

    def __init__(self, given: list[File], choices: Choices | None = None) -> None:
        """`choices` are for the first file, but the decimal mark is for both."""
        if not 0 < len(given) <= 2:
            raise ValueError("open one file, or two: a table and its truth, or two frames")
        contents = [
            formats.opened(file, Choices(decimal=choices.decimal) if i and choices else choices)
            for i, file in enumerate(given)
        ]
        tables = [content for content in contents if isinstance(content, Table)]
        if 0 < len(tables) < len(given):
            raise ValueError("a table and a picture do not go together; open one of them")
        if len(tables) == 2 and _size(tables[0]) < _size(tables[1]):
            given, tables = given[::-1], tables[::-1]
        self.files = given
        self.pictures = [content for content in contents if isinstance(content, DecodedImage)]
        self.table, self.truth = [*tables, None, None][:2]
        self.roles = selection.suggested(self.table) if self.table else Roles([])
        self.options: Options | None = Options()  # None for the numbers as `read` gives them

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """To choose again."""
        origin = origin_of(data)
        self = cls.__new__(cls)
        self.files = list(files_of(data))
        self.pictures = []
        self.table = origin.table
        self.truth = origin.truth
        self.roles = origin.roles._replace(standardise=False)
        if isinstance(origin, Prepared):
            self.options = origin.options
        else:
            self.options = Options(standardise=origin.roles.standardise, cap=False, fill=False)
        return self

    @classmethod
    def again(cls, given: list[File], facts: dict[str, Any]) -> Dataset | None:
        """The data that were `described`, if these files hold them."""
        given = given[::-1] if "roles" in facts and [file.name for file in given] == facts["files"][::-1] else given
        with suppress(ValueError, TypeError, csv.Error):
            choices = Choices(**{name: facts[name] for name in vars(Choices()) if facts.get(name) is not None})
            roles = Roles(**facts.get("roles", {"features": []}))
            self = cls(given, choices)
            self.options = Options(**facts["preparation"]) if "preparation" in facts else None
            for _ in self.readings(roles.features):
                with suppress(ValueError):
                    named = [self.table.column(name).name for name in roles.features] if self.table else []
                    self.roles = roles._replace(features=named)
                    if fingerprint(data := self.dataset()) == facts["fingerprint"]:
                        return data
        return None

    def readings(self, features: list[str]) -> Iterator[None]:
        """Stay as it is; then become in turn what the first release may have made of the same files."""
        yield
        if self.table:
            for self.table in migrations.misread_tables(self.files[0], self.table, features):  # noqa: B020
                yield
        else:
            self.pictures = [migrations.misread_image(one) for one in self.pictures]
            yield

    def reread(self, choices: Choices) -> Self:
        """Columns that are still the same keep their roles."""
        new = type(self)(self.files[:1], choices)
        assert self.table and new.table
        new.files = self.files
        new.truth = self.truth
        roles = self.roles
        new.options = self.options
        before = {column.name: column.numbers is None for column in self.table.columns}
        if [*before] == [column.name for column in new.table.columns]:
            same = {c.name for c in new.table.columns if before[c.name] == (c.numbers is None)}
            fresh = [name for name in new.roles.features if name not in same and name != roles.label]
            features = [name for name in before if name in fresh or (name in same and name in roles.features)]
            new.roles = roles._replace(features=features, weight=roles.weight if roles.weight in same else None)
        return new

    @property
    def name(self) -> str:
        return self.files[0].name if self.files else "Your data"

    @property
    def is_partition(self) -> bool:
        return bool(self.table and self.table.label and len(self.table.columns) == 1)

    def add_truth(self, file: File) -> None:
        """Refused, and nothing changes, unless it fits."""
        assert self.table
        if not isinstance(truth := formats.opened(file, Choices(decimal=self.table.choices.decimal)), Table):
            raise ValueError(f"{file.name} is a picture, and no truth")
        with formats.blaming(file.name):
            self._of_table(self.table, truth)
        self.truth = truth
        self.files = [*self.files[:1], file] if self.files else []

    def drop_truth(self) -> None:
        self.truth = None
        self.files = self.files[:1]

    def assign(self, name: str, role: str) -> None:
        """Give a column a role. The one that had it as label or weight is left out."""
        assert self.table
        features = {*self.roles.features, name} if role == "feature" else set(self.roles.features) - {name}
        singles = {one: name if role == one else getattr(self.roles, one) for one in ("label", "weight")}
        singles = {one: None if column == name and role != one else column for one, column in singles.items()}
        self.roles = self.roles._replace(features=[c.name for c in self.table.columns if c.name in features], **singles)
        if role == "label":
            self.drop_truth()

    def switch(self, option: str, on: bool) -> None:
        """Make one decision of the preparation the other way."""
        self.options = origin_of(self.dataset()).switched(option, on)

    def _of_table(self, table: Table, truth: Table | None) -> Dataset:
        if self.options is None:
            return selection.dataset(table, self.roles, truth)
        return prepared(table, self.roles, truth, self.options)

    def dataset(self) -> Dataset:
        data = self._of_table(self.table, self.truth) if self.table else pixel_points.from_files(self.pictures)
        return traced(data, origin_of(data), self.files)


def _size(table: Table) -> int:
    return len(table.lines) * len(table.columns) - bool(table.label)
