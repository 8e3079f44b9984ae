"""The flags that choose an algorithm, and load it from a file."""

import argparse
from pathlib import Path

from ..algorithms import ALGORITHMS, BUILT_IN
from ..algorithms.plugins import load


def declare(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """Add --plugin. With the name of a `default` algorithm, add --algorithm too."""
    add = parser.add_argument
    add(
        "--plugin",
        type=Path,
        action="append",
        default=argparse.SUPPRESS,  # or a subcommand's default would hide a --plugin that comes before it
        metavar="FILE",
        help="Python with your own algorithms",
    )
    if default:
        names = ", ".join(BUILT_IN)
        add(
            "--algorithm",
            metavar="NAME",
            help=f"{names}, or one of a plugin (default: the plugin's first, or {default})",
        )


def paths(arguments: argparse.Namespace) -> list[Path]:
    """Return the files that were given as --plugin."""
    return getattr(arguments, "plugin", [])


def load_all(arguments: argparse.Namespace) -> list[str]:
    """Run the plugins, and return the names of the algorithms that they have."""
    names = []
    for path in paths(arguments):
        names += load(path)
    return names


def choose_algorithm(arguments: argparse.Namespace) -> str | None:
    """Run the plugins, and return the name in --algorithm, or else that of their first algorithm, or else None."""
    custom_names = load_all(arguments)
    name = arguments.algorithm
    if name is None:
        return custom_names[0] if custom_names else None
    if name not in ALGORITHMS:
        choices = ", ".join(ALGORITHMS)
        raise argparse.ArgumentError(None, f"--algorithm: invalid choice: {name!r} (choose from {choices})")
    return name
