"""The flags that choose an algorithm, and load it from a file."""

import argparse
from pathlib import Path

from ..algorithms import ALGORITHMS, BUILT_IN
from ..algorithms.plugins import load


def declare(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """With a `default`, there is an algorithm to choose."""
    add = parser.add_argument
    add(
        "--plugin",
        type=Path,
        action="append",
        default=argparse.SUPPRESS,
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


def paths(given: argparse.Namespace) -> list[Path]:
    return getattr(given, "plugin", [])


def loaded(given: argparse.Namespace) -> list[str]:
    return [name for path in paths(given) for name in load(path)]


def chosen(given: argparse.Namespace) -> str | None:
    names = loaded(given)
    if given.algorithm not in (None, *ALGORITHMS):
        raise argparse.ArgumentError(
            None, f"--algorithm: invalid choice: {given.algorithm!r} (choose from {', '.join(ALGORITHMS)})"
        )
    return given.algorithm or next(iter(names), None)
