"""Reading a user's data: a file or a frame becomes a table, its columns get roles, and its rows become points."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core import validation
from . import limits
from .dataset import Dataset
from .images import pixel_points
from .images.decoding import DecodedImage
from .readers import data_frames, formats
from .readers.errors import blaming
from .readers.file import File
from .tables import selection
from .tables.choices import SEPARATORS, AmbiguousDecimal, Choices
from .tables.classes import class_labels
from .tables.roles import Roles, suggested
from .tables.table import Table

FilePath = str | os.PathLike[str]

_NO_PAIR = "only pictures come in pairs and are quantised, and a picture is no truth"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `read`, which explains them."""

    features: list[str] | list[int] | None = None
    label: str | int | None = "auto"
    weight: str | int | None = None
    standardise: bool = False
    truth: FilePath | None = None
    decimal: str | None = None
    sheet: str | None = None
    quantise: str | None = None
    header: int | str | None = "auto"
    separator: str | None = None
    types: dict[Any, str] | None = None
    encoding: str | None = None

    def choices(self, is_file: bool) -> Choices:
        """Return the options that say how a table is laid out, checked."""
        if self.header == 0:
            raise ValueError("header must be a line's number, from 1, or None for a table without one")
        if self.header == "auto":
            header_line = None
        elif self.header is None:
            header_line = 0
        else:
            header_line = validation.integer("header", self.header, 1)
        if not is_file and (header_line is not None or self.separator):
            raise ValueError("only a file has a header line and a separator to choose")
        if not is_file and self.encoding:
            raise ValueError("only a file has an encoding to choose")
        separator = SEPARATORS.get(str(self.separator), self.separator)
        return Choices(header_line, separator, self.decimal, self.sheet, self.types or {}, self.encoding)


@dataclass(frozen=True)
class OpenedTable:
    """A table whose columns have their roles. `read` and the analysis each make points of it in their own way."""

    name: str  # for messages
    table: Table
    roles: Roles
    truth: Table | None  # a second table, of the true clusters
    files: tuple[File, ...]  # none for data in memory


def read(
    path: FilePath | tuple[FilePath, FilePath] | Any,
    *,
    features: list[str] | list[int] | None = None,
    label: str | int | None = "auto",
    weight: str | int | None = None,
    standardise: bool = False,
    truth: FilePath | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    quantise: str | None = None,
    header: int | str | None = "auto",
    separator: str | None = None,
    types: dict[Any, str] | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a table or a picture as points. Columns go by name, or by number from 1.

    A file's format is told by its content. It may be text (CSV, TSV, columns parted by spaces, ARFF, TSPLIB), a
    workbook, JSON, npy, Parquet, a gzip or zip file that holds one of these, or a picture.

    Args:
        path: A file, a pair of pictures, a data frame of pandas, polars or Arrow, or a SciPy sparse matrix.
        features: The columns to cluster. By default those of numbers, without IDs and codes.
        label: The column of known classes, or None. "auto" takes one that is named like a class.
        weight: The column of weights. By default an ARFF file's own, and otherwise none.
        standardise: Whether each feature gets mean 0 and deviation 1.
        truth: A file of true centroids, or of a label for each row.
        decimal: The decimal mark, "." or ",". By default it is found from the numbers.
        sheet: The sheet of a workbook. By default the first that has numbers.
        quantise: What to cluster of a picture: "colours", "blocks" or "difference".
        header: The header's line, from 1, or None if there is no header.
        separator: The sign between cells, or "comma", "semicolon", "tab", "space" or "bar".
        types: "number" or "text", for the columns whose type is not to be guessed, as in `{"zip": "text"}`.
        encoding: That of a text, such as "windows-1251". By default it is found from the words.

    Returns:
        The points, shape (n, d), in the table's own units unless they are standardised. A row that lacks a number
        is skipped with a warning, and `set_aside` has every line that was left out.

    Raises:
        ValueError: If the data cannot be read or are past a limit, or an option does not fit them.
        OSError: If a file cannot be opened.
    """
    options = ReadOptions(
        features=features,
        label=label,
        weight=weight,
        standardise=standardise,
        truth=truth,
        decimal=decimal,
        sheet=sheet,
        quantise=quantise,
        header=header,
        separator=separator,
        types=types,
        encoding=encoding,
    )
    opened = open_input(path, options)
    if isinstance(opened, Dataset):
        return opened
    with blaming(opened.name):
        data = selection.dataset(opened.table, opened.roles, opened.truth)
    warn_of_skipped_rows(data)
    return replace(data, _files=opened.files)


def open_input(path: Any, options: ReadOptions) -> OpenedTable | Dataset:
    """Open what `read` takes, and give its columns their roles.

    Returns:
        The table. A picture, and a file of labels alone, have no columns to choose, and come as a finished data set.
    """
    is_file = not data_frames.is_frame(path)
    choices = options.choices(is_file)
    validation.flag("standardise", options.standardise)
    if not is_file:
        with blaming("the DataFrame"), _advising_on_the_mark():
            table = data_frames.from_frame(path, choices)
        return with_roles("the DataFrame", table, options)

    paths = path if isinstance(path, tuple | list) else [path]
    files = tuple(map(_load, paths))
    contents = [_decode(file, choices) for file in files]
    if len(contents) == 1 and isinstance(contents[0], Table):
        return with_roles(files[0].name, contents[0], options, files)
    with blaming(files[0].name if files else "the list of files"):
        return replace(_image_points(contents, options), _files=files)


def with_roles(name: str, table: Table, options: ReadOptions, files: tuple[File, ...] = ()) -> OpenedTable | Dataset:
    """Give a table's columns their roles, and open the file of its true clusters if there is one."""
    truth = None
    if options.truth is not None:
        truth_file = _load(options.truth)
        truth = _decode(truth_file, Choices(decimal=options.decimal))
        if files:
            files = (*files, truth_file)
    with blaming(name):
        if options.quantise or isinstance(truth, DecodedImage):
            raise ValueError(_NO_PAIR)
        if table.label and len(table.columns) == 1:  # a partition has no points
            labels = class_labels(table.columns[0])
            return Dataset(points=np.empty((len(labels), 0)), labels=labels, k=int(labels.max()) + 1)
        roles = suggested(table, options.label, options.weight, options.features)
    return OpenedTable(name, table, roles._replace(standardise=bool(options.standardise)), truth, files)


def read_table(
    path: Any,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | str | None = "auto",
    separator: str | None = None,
    types: dict[Any, str] | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file or a frame as `read` does, and stop before any column has a role."""
    options = ReadOptions(
        decimal=decimal, sheet=sheet, header=header, separator=separator, types=types, encoding=encoding
    )
    if data_frames.is_frame(path):
        with _advising_on_the_mark():
            return data_frames.from_frame(path, options.choices(is_file=False))
    choices = options.choices(is_file=True)
    file = _load(path)
    table = _decode(file, choices)
    if isinstance(table, DecodedImage):
        raise ValueError(f"{file.name} is a picture, and no table")
    return table


def warn_of_skipped_rows(data: Dataset) -> None:
    """Give the note on skipped rows as a warning, at the line that called our caller."""
    if data.skipped:
        warnings.warn(next(note for note in data.notes if " skipped: " in note), stacklevel=3)


def _image_points(contents: list[Table | DecodedImage], options: ReadOptions) -> Dataset:
    images = [content for content in contents if isinstance(content, DecodedImage)]
    if not images:
        raise ValueError(_NO_PAIR)
    chooses_columns = options.standardise or options.features or options.weight or options.types
    if len(images) < len(contents) or options.truth is not None or chooses_columns:
        raise ValueError("a picture has no columns or truth to choose")
    return pixel_points.from_files(images, options.quantise)


def _decode(file: File, choices: Choices) -> Table | DecodedImage:
    with _advising_on_the_mark():
        return formats.opened(file, choices)


@contextmanager
def _advising_on_the_mark() -> Iterator[None]:
    try:
        yield
    except AmbiguousDecimal as error:
        raise AmbiguousDecimal(f"{error}; give the decimal mark, as decimal='.' or ','") from None


def _load(path: Any) -> File:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must name a file, or be a DataFrame, not {type(path).__name__}")
    path = Path(path).expanduser()
    with blaming(path.name), path.open("rb") as stream:
        limits.check_bytes(path.stat().st_size)
        return File(path.name, stream.read(limits.MEGABYTES * 10**6 + 1))
