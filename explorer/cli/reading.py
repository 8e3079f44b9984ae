"""The flags that say how a file is to be read."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ...datasets import Dataset, read
from ...datasets.images import pixel_points
from ...datasets.parts.paths import files_at, is_many
from ...datasets.tables.choices import SEPARATORS, AmbiguousDecimal
from ..analysis.inputs import prepare
from ..analysis.preparation.options import DISTANCES, OPTION_NAMES
from ..runs import loading
from ..runs.source import Source
from . import plugins

Read = TypeVar("Read")

# The flags whose values `read` takes as they are.
_PASSED_ON = "features", "weight", "standardise", "truth", "decimal", "sheet", "quantise", "separator", "encoding"


def declare(parser: argparse.ArgumentParser, roles: bool = True, prepares: bool = False) -> None:
    """Add the flags for reading.

    Args:
        parser: The parser of a subcommand.
        roles: Whether the user can give the columns their roles, and not only say how the file is laid out.
        prepares: Whether the command prepares a table by itself, and so has flags to undo that.
    """
    group = parser.add_argument_group("reading a file", "Columns go by name, or by number from 1.")
    add = group.add_argument
    add("--header", type=_parse_header, default="auto", metavar="LINE", help="its number, from 1, or 'none'")
    add("--separator", metavar="SIGN", help=f"any one sign, or {', '.join(SEPARATORS)}")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--encoding", metavar="NAME", help="of a text, such as windows-1251")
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
    group = parser.add_argument_group("preparing a table", "Without these, each is decided from the table.")
    add = group.add_argument
    switch = argparse.BooleanOptionalAction
    add("--standardise", action=switch, help="give each column the same spread, or leave all values as they are")
    add("--logarithm", action=switch, help="even out columns that have a long tail")
    add("--cap", action=switch, help="count an extreme value as the nearest ordinary one")
    add("--damp", action=switch, help="let a column of noise count for less beside columns with groups")
    add("--fill", action=switch, help="fill gaps from similar rows, or else skip their rows")
    add("--distance", choices=DISTANCES, help="cosine compares rows by their direction, as suits embeddings")


def _parse_header(text: str) -> int | str | None:
    if text.lower() == "none":
        return None
    if text.lower() == "auto":
        return "auto"
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError(f"give a line's number, from 1, or 'none', and not {text!r}")


def read_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the options of `read` that the flags set."""
    if in_conflict := set(arguments.numbers) & set(arguments.text):
        raise ValueError(f"“{in_conflict.pop()}” cannot be both numbers and text")
    options = {name: value for name, value in vars(arguments).items() if name in _PASSED_ON and value}
    for name in "label", "header":
        value = getattr(arguments, name, "auto")
        if value != "auto":
            options[name] = value or None  # an empty --label means none
    if types := dict.fromkeys(arguments.numbers, "number") | dict.fromkeys(arguments.text, "text"):
        options["types"] = types
    return options


def input_files(names: list[Any], arguments: argparse.Namespace) -> list[Path]:
    """Return the files that a command will read: those of `names` that exist, and those of --truth and --plugin."""
    paths = [Path(name) for name in [*names, arguments.truth, *plugins.paths(arguments)] if name]
    return [path for path in paths if path.exists()]


def read_with(reader: Callable[..., Read], paths: Any, arguments: argparse.Namespace) -> Read:
    """Call a reader with the options that the flags set. Advice on the decimal mark then names the flag."""
    try:
        return reader(paths, **read_options(arguments))
    except AmbiguousDecimal as error:
        problem, _, _advice_for_python = str(error).rpartition("; ")
        raise ValueError(f"{problem}; give the decimal mark, as --decimal . or ,") from None


def read_points(paths: Any, arguments: argparse.Namespace, reader: Callable[..., Dataset] = read) -> Dataset:
    """Read a file, or two frames, as a data set that has something to cluster."""
    data = read_with(reader, paths, arguments)
    if not data.points.size:
        raise ValueError("this file holds only labels; give it as --truth")
    return data


def read_prepared(paths: Any, arguments: argparse.Namespace) -> Dataset:
    """Read as `read_points` does, and prepare a table as the flags say."""
    return read_points(paths, arguments, partial(prepare, **preparation_options(arguments)))


def preparation_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the decisions of the preparation that the flags overrule."""
    return {name: getattr(arguments, name) for name in OPTION_NAMES if getattr(arguments, name) is not None}


def tables_at(paths: list[Path]) -> list[Path]:
    """Return a command's FILE arguments, and the files that those stand for."""
    return paths + files_at(paths) if is_many(paths) else paths


def declare_scheduler(parser: argparse.ArgumentParser) -> None:
    """Add the flag that sends the passes over a large table to a cluster."""
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="of a Dask cluster that has the same files, to read there"
    )


def load_source(name: str, arguments: argparse.Namespace) -> Source:
    """Load a set of the catalogue, or read a file."""
    if not loading.is_a_name(name):
        return loading.given(read_points(name, arguments))
    if options := read_options(arguments):
        first_option = next(iter(options))
        raise ValueError(f"{name} is a set of the catalogue, and has no {first_option} to choose")
    return loading.named(name)
