"""The flags that say how a file is to be read."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ...datasets import Dataset, read
from ...datasets.images import pixel_points
from ...datasets.tables.choices import SEPARATORS, AmbiguousDecimal
from ..analysis.inputs import prepare
from ..analysis.preparation.options import DISTANCES, NAMES
from ..runs import loading
from ..runs.source import Source

Read = TypeVar("Read")

_PASSED_ON = "features", "weight", "standardise", "truth", "decimal", "sheet", "quantise", "separator"


def declare(parser: argparse.ArgumentParser, roles: bool = True, prepares: bool = False) -> None:
    """With `prepares`, the command prepares a table by itself, and has flags to undo that."""
    add = parser.add_argument_group("reading a file", "Columns go by name, or by number from 1.").add_argument
    add("--header", type=_line, default="auto", metavar="LINE", help="its number, from 1, or 'none'")
    add("--separator", metavar="SIGN", help=f"any one sign, or {', '.join(SEPARATORS)}")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--numbers", nargs="+", default=[], metavar="COLUMN", help="read these as numbers")
    add("--text", nargs="+", default=[], metavar="COLUMN", help="read these as text")
    if not roles:
        return
    add("--features", nargs="+", metavar="COLUMN", help="the columns to cluster")
    add("--label", default="auto", metavar="COLUMN", help="the true clusters; '' for none")
    add("--weight", metavar="COLUMN")
    add("--truth", type=Path, metavar="FILE", help="true centroids, or a label for each row")
    add("--quantise", choices=list(pixel_points.WAYS.values()), help="what to cluster of a picture")
    if prepares:
        _declare_preparation(parser)
    else:
        add("--standardise", action="store_true", help="give each feature mean 0 and deviation 1")


def _declare_preparation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("preparing a table", "Without these, each is decided from the table.").add_argument
    switch = argparse.BooleanOptionalAction
    add("--standardise", action=switch, help="give each column the same spread, or leave all values as they are")
    add("--logarithm", action=switch, help="even out columns that have a long tail")
    add("--cap", action=switch, help="count an extreme value as the nearest ordinary one")
    add("--damp", action=switch, help="let a column of noise count for less beside columns with groups")
    add("--fill", action=switch, help="fill gaps from similar rows, or else skip their rows")
    add("--distance", choices=DISTANCES, help="cosine compares rows by their direction, as suits embeddings")


def _line(text: str) -> int | str | None:
    if text.lower() not in ("none", "auto") and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"give a line's number, from 1, or 'none', and not {text!r}")
    return {"none": None, "auto": "auto"}[text.lower()] if text.isalpha() else int(text)


def options(given: argparse.Namespace) -> dict[str, Any]:
    """Those of `read` that the flags set."""
    if both := {*given.numbers} & {*given.text}:
        raise ValueError(f"“{both.pop()}” cannot be both numbers and text")
    types = dict.fromkeys(given.numbers, "number") | dict.fromkeys(given.text, "text")
    chosen = {name: value for name, value in vars(given).items() if name in _PASSED_ON and value}
    unlike_auto = {name: one or None for name in ("label", "header") if (one := getattr(given, name, "auto")) != "auto"}
    return chosen | unlike_auto | ({"types": types} if types else {})


def inputs(names: list[Any], given: argparse.Namespace) -> list[Path]:
    return [path for name in [*names, given.truth] if name and (path := Path(name)).exists()]


def as_told(reader: Callable[..., Read], paths: Any, given: argparse.Namespace) -> Read:
    try:
        return reader(paths, **options(given))
    except AmbiguousDecimal as error:
        raise ValueError(f"{str(error).rpartition('; ')[0]}; give the decimal mark, as --decimal . or ,") from None


def prepared_files(paths: Any, given: argparse.Namespace) -> Dataset:
    wishes = {name: value for name in NAMES if (value := getattr(given, name)) is not None}
    return read_files(paths, given, lambda paths, **told: prepare(paths, **told | wishes))


def read_files(paths: Any, given: argparse.Namespace, reader: Callable[..., Dataset] = read) -> Dataset:
    if not (data := as_told(reader, paths, given)).points.size:
        raise ValueError("this file holds only labels; give it as --truth")
    return data


def source(name: str, given: argparse.Namespace) -> Source:
    """A set of the catalogue, or a file."""
    if not loading.is_a_name(name):
        return loading.given(read_files(name, given))
    if flags := options(given):
        raise ValueError(f"{name} is a set of the catalogue, and has no {next(iter(flags))} to choose")
    return loading.named(name)
