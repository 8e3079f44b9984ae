"""What the commands share."""

import os
import sys
from pathlib import Path

from ...datasets.parts.paths import TABLE_ENDINGS
from ..files.writing import check_reachable

# The endings that a file of each kind may have.
CSV = (".csv", ".txt")
ROWS = (*CSV, ".parquet")  # a table with its clusters
HTML = (".html", ".htm")


def check_outputs(outputs: list[tuple[Path | None, tuple[str, ...]]], inputs: list[Path]) -> None:
    """Make sure that a command can write its files. Call this before the work, and not after it.

    Args:
        outputs: Each path with the endings that fit its content. A path of None was not asked for.
        inputs: The files and folders that the command reads.

    Raises:
        ValueError: If an output is also an input or another output, cannot be written, or has the wrong ending.
        OSError: If an output's path leads nowhere.
    """
    taken = inputs.copy()
    for path, endings in outputs:
        if path is None:
            continue
        check_reachable(path)
        if any(_is_same_file(path, other) for other in taken):
            raise ValueError(f"{path} would be overwritten; choose another name")
        folder = next((other for other in inputs if other.resolve() in path.resolve().parents), None)
        if folder and TABLE_ENDINGS.search(path.name):
            raise ValueError(f"{path} would become a part of the table in {folder}; write it elsewhere")
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"{path} cannot be written")
        if path.suffix and path.suffix.lower() not in endings:
            raise ValueError(f"{path.name} would not hold what its name says; end it in {' or '.join(endings)}")
        taken.append(path)


def _is_same_file(path: Path, other: Path) -> bool:
    if os.path.realpath(path) == os.path.realpath(other):
        return True
    return path.exists() and other.exists() and path.samefile(other)  # as two hard links are


def is_parquet(path: Path | None) -> bool:
    """Tell whether an output is to be written as Parquet."""
    return path is not None and path.suffix.lower() == ".parquet"


def say(*lines: str) -> None:
    """Print lines for the user on the standard error, which leaves the standard output to the results."""
    for line in lines:  # a file's own text must not steer the terminal
        print("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)
