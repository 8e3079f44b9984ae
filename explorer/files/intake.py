"""A visitor's files on their way to being the data."""

import zlib
from typing import Any, Self

import numpy as np

from ...datasets import Dataset, files, images, selection
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.files import File
from ...datasets.images import Image
from ...datasets.selection import Roles, Selection
from ...datasets.table import Table

PASTED = "Pasted table"  # what the page calls text from the clipboard, in place of a file's name


def fingerprint(data: Dataset) -> int:
    """Of the numbers as they were read, which are the same on every machine."""
    origin = origin_of(data)
    if isinstance(origin, Selection):
        numbers: Any = [origin.table.column(name).numbers for name in origin.roles.features]
        return zlib.crc32(np.column_stack(numbers)[origin.used].tobytes())
    return zlib.crc32((origin.frames[0] if isinstance(origin, Image) else data.points).tobytes())


def described(data: Dataset) -> dict[str, Any]:
    """What it takes to get the same data from the same files."""
    facts = {"files": [file.name for file in files_of(data)], "fingerprint": fingerprint(data)}
    if not isinstance(origin := origin_of(data), Selection):
        return facts
    return facts | {
        "roles": origin.roles._asdict(),
        "decimal": origin.table.decimal,
        "sheet": next(iter(origin.table.sheets), None),
    }


class Intake:
    """One table, perhaps with a second that holds the truth, or one or two pictures."""

    def __init__(self, given: list[File], decimal: str | None = None, sheet: str | None = None) -> None:
        if not 0 < len(given) <= 2:
            raise ValueError("open one file, or two: a table and its truth, or two frames")
        contents = [files.opened(file, decimal, None if i else sheet) for i, file in enumerate(given)]
        tables = [content for content in contents if isinstance(content, Table)]
        if 0 < len(tables) < len(given):
            raise ValueError("a table and a picture do not go together; open one of them")
        if len(tables) == 2 and _size(tables[0]) < _size(tables[1]):
            given, tables = given[::-1], tables[::-1]
        self.files, self.pictures = given, [content for content in contents if not isinstance(content, Table)]
        self.table, self.truth = [*tables, None, None][:2]
        self.roles = selection.suggested(self.table) if self.table else Roles([])

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """To choose again."""
        origin, self = origin_of(data), cls.__new__(cls)
        self.files, self.pictures = list(files_of(data)), []
        self.table, self.truth, self.roles = origin.table, origin.truth, origin.roles
        return self

    @classmethod
    def again(cls, given: list[File], facts: dict[str, Any]) -> Dataset | None:
        """The data that were `described`, if these files hold them."""
        try:
            self = cls(given, facts.get("decimal"), facts.get("sheet"))
            self.roles = Roles(**facts.get("roles", {"features": []}))
            data = self.dataset()
        except ValueError:
            return None
        return data if fingerprint(data) == facts["fingerprint"] else None

    @property
    def name(self) -> str:
        return self.files[0].name if self.files else "Your data"

    @property
    def is_partition(self) -> bool:
        return bool(self.table and self.table.label and len(self.table.columns) == 1)

    def add_truth(self, file: File) -> None:
        """Refused, and nothing changes, unless it fits."""
        assert self.table
        if not isinstance(truth := files.opened(file, self.table.decimal), Table):
            raise ValueError(f"{file.name} is a picture, and no truth")
        with files.blaming(file.name):
            selection.dataset(self.table, self.roles, truth)
        self.truth, self.files = truth, [*self.files[:1], file] if self.files else []

    def drop_truth(self) -> None:
        self.truth, self.files = None, self.files[:1]

    def assign(self, name: str, role: str) -> None:
        """Give a column a role. The one that had it as label or weight is left out."""
        assert self.table
        features = {*self.roles.features, name} if role == "feature" else set(self.roles.features) - {name}
        singles = {one: name if role == one else getattr(self.roles, one) for one in ("label", "weight")}
        singles = {one: None if column == name and role != one else column for one, column in singles.items()}
        self.roles = self.roles._replace(features=[c.name for c in self.table.columns if c.name in features], **singles)
        if role == "label":
            self.drop_truth()

    def dataset(self) -> Dataset:
        if self.table is None:
            data = images.from_files(self.pictures)
        else:
            data = selection.dataset(self.table, self.roles, self.truth)
        return traced(data, origin_of(data), self.files)


def _size(table: Table) -> int:
    return len(table.lines) * len(table.columns) - bool(table.label)
