"""A user's file, whether it came from a disk, an upload or a saved run."""

from typing import NamedTuple


class File(NamedTuple):
    """A file's bytes. Its name is only for messages."""

    name: str
    content: bytes
