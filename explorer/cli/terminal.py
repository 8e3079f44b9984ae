"""What the commands share."""

import os
import sys
from pathlib import Path

CSV = (".csv", ".txt")


def check_outputs(outputs: list[tuple[Path | None, tuple[str, ...]]], inputs: list[Path]) -> None:
    """Each output comes with the endings that fit its content. Call this before the work, and not after it."""
    taken = inputs.copy()
    for path, endings in outputs:
        if path is None:
            continue
        if any(
            path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other))
            for other in taken
        ):
            raise ValueError(f"{path} would be overwritten; choose another name")
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"{path} cannot be written")
        if path.suffix.lower() not in ("", *endings):
            raise ValueError(f"{path.name} would not hold what its name says; end it in {' or '.join(endings)}")
        taken.append(path)


def say(*lines: str) -> None:
    for line in lines:  # a file's own text must not steer the terminal
        print("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)
