"""Putting a visitor's files together from the pieces in which they arrive."""

from ...datasets import limits
from ...datasets.readers.formats import File
from ..files import saved_runs
from ..messages.requests import FilePiece

LONGEST_NAME = 200  # characters
HEAD_BYTES = 99  # enough to tell a saved run from other files


class IncomingFiles:
    """The files that the next request will be about."""

    def __init__(self) -> None:
        self._files: list[tuple[str, bytearray]] = []
        self._refusal = ""  # why they have been dropped

    def add(self, piece: FilePiece) -> None:
        """Add a piece to its file. If that passes a limit, drop all the files; `take` will say why."""
        if piece.offset == 0:
            del self._files[piece.file :]
            self._files.append((piece.name[:LONGEST_NAME], bytearray()))
        if piece.file >= len(self._files):
            return  # the rest of what was refused
        name, content = self._files[-1]
        content.extend(piece.data)
        is_saved_run = saved_runs.is_saved_run(File(name, bytes(content[:HEAD_BYTES])))
        most_megabytes = limits.SAVED_MEGABYTES if is_saved_run else limits.MEGABYTES
        most_megabytes_in_all = 2 * limits.SAVED_MEGABYTES
        bytes_in_all = sum(len(received) for _, received in self._files)
        if len(content) > most_megabytes * 1e6 or bytes_in_all > most_megabytes_in_all * 1e6:
            self._files = []
            self._refusal = f"{name}: it has more than the limit of {most_megabytes:,} MB"

    def take(self) -> list[File]:
        """Return the files that have arrived, and forget them.

        Raises:
            ValueError: If they were too large.
        """
        files = self._files
        refusal = self._refusal
        self._files = []
        self._refusal = ""
        if refusal:
            raise ValueError(refusal)
        return [File(name, bytes(content)) for name, content in files]
