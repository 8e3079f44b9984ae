"""Reading a user's own data."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core import validation
from . import limits
from .dataset import Dataset
from .images import pixel_points
from .images.decoding import DecodedImage
from .readers import data_frames, formats
from .readers.formats import File
from .tables import selection
from .tables.choices import SEPARATORS, AmbiguousDecimal, Choices
from .tables.table import Table

FilePath = str | os.PathLike[str]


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
    make: Callable[[Table, selection.Roles, Table | None], Dataset] = selection.dataset,
) -> Dataset:
    """Read a table, a frame, a sparse matrix, a picture or a pair of pictures. Lines and columns count from 1.

    Skipped rows give a warning, and `set_aside` has every line left out. Bad input raises a ValueError.
    `make` turns a table into points. It is for the analysis, which prepares them.
    """
    choices = _choices(path, header, separator, decimal, sheet, types)
    standardise = validation.flag("standardise", standardise)
    given = []
    if not data_frames.is_frame(path):
        given = [_file(one) for one in (path if isinstance(path, tuple | list) else [path])]
    contents = [_opened(file, choices) for file in given]
    true_file = None if truth is None else _file(truth)
    true_table = true_file and _opened(true_file, Choices(decimal=decimal))
    with formats.blaming(given[0].name if given else "the DataFrame"):
        if pictures := [content for content in contents if isinstance(content, DecodedImage)]:
            if len(pictures) < len(contents) or true_file or standardise or features or weight or types:
                raise ValueError("a picture has no columns or truth to choose")
            return replace(pixel_points.from_files(pictures, quantise), _files=tuple(given))
        table = contents[0] if given else data_frames.from_frame(path, choices)
        if len(contents) > 1 or quantise or not isinstance(table, Table) or isinstance(true_table, DecodedImage):
            raise ValueError("only pictures come in pairs and are quantised, and a picture is no truth")
        if table.label and len(table.columns) == 1:  # a partition has no points
            labels = selection.classes(table.columns[0])
            return Dataset(points=np.empty((len(labels), 0)), labels=labels, k=int(labels.max()) + 1)
        roles = selection.suggested(table, label, weight, features)._replace(standardise=standardise)
        data = make(table, roles, true_table)
    if data.skipped:
        warnings.warn(next(note for note in data.notes if " skipped: " in note), stacklevel=2)
    return replace(data, _files=(*given, *filter(None, [true_file])) if given else ())


def read_table(
    path: Any,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | str | None = "auto",
    separator: str | None = None,
    types: dict[Any, str] | None = None,
) -> Table:
    """As `read` takes it, before any column has a role."""
    choices = _choices(path, header, separator, decimal, sheet, types)
    if data_frames.is_frame(path):
        return data_frames.from_frame(path, choices)
    if isinstance(table := _opened(file := _file(path), choices), DecodedImage):
        raise ValueError(f"{file.name} is a picture, and no table")
    return table


def _choices(path: Any, header: Any, separator: Any, decimal: Any, sheet: Any, types: Any) -> Choices:
    if header == 0:
        raise ValueError("header must be a line's number, from 1, or None for a table without one")
    line = None if header == "auto" else 0 if header is None else validation.integer("header", header, 1)
    if data_frames.is_frame(path) and (line is not None or separator):
        raise ValueError("only a file has a header line and a separator to choose")
    return Choices(line, SEPARATORS.get(str(separator), separator), decimal, sheet, types or {})


def _opened(file: File, choices: Choices) -> Table | DecodedImage:
    try:
        return formats.opened(file, choices)
    except AmbiguousDecimal as error:
        raise AmbiguousDecimal(f"{error}; give the decimal mark, as decimal='.' or ','") from None


def _file(path: Any) -> File:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must name a file, or be a DataFrame, not {type(path).__name__}")
    path = Path(path).expanduser()
    with formats.blaming(path.name), path.open("rb") as stream:
        limits.check_bytes(path.stat().st_size)
        return File(path.name, stream.read(limits.MEGABYTES * 10**6 + 1))
