"""Whether a table is read whole, or in parts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from ...datasets import limits
from ...datasets.parts.paths import FilePath, format_of, is_many
from ...datasets.readers.data_frames import import_pyarrow

Whole = TypeVar("Whole")


def whole_if_small(paths: Sequence[FilePath], read: Callable[[], Whole], in_parts: bool = False) -> Whole | None:
    """Return what `read` makes of the paths, or None if they are to be read in parts.

    Args:
        paths: Files, folders or patterns.
        read: Reads them whole, or raises `limits.TooLong`.
        in_parts: Whether they are to be read in parts, however small they are.

    Raises:
        ValueError: As `read` does; and if parts are needed, but pyarrow is not installed.
    """
    if not in_parts and not is_many(paths):
        try:
            return read()
        except limits.TooLong:
            if format_of(Path(paths[0]).expanduser()) is None:
                raise
    import_pyarrow("a table that is read in parts")
    return None
