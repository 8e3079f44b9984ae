"""Writing files whole, or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self


class Drafts:
    """Files that are written beside their places, and renamed together at the end of a `with` block.

    If the block ends in an error or in Ctrl-C they are removed, and the files that were there stay as they were.
    """

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            for path, draft in self._drafts.items() if kind is None else ():
                with _naming(path):
                    draft.replace(path.resolve())
        finally:
            for draft in self._drafts.values():
                draft.unlink(missing_ok=True)

    @contextmanager
    def opened(self, path: Path | None) -> Iterator[BinaryIO]:
        """Open the draft of a path, or with None the standard output.

        Raises:
            OSError: If it cannot be written. The error names the path, and not its draft.
        """
        with _naming(path):
            if path is None:
                yield sys.stdout.buffer
                return
            check_reachable(path)
            if path.exists() and not _can_be_replaced(path):
                with path.open("wb") as file:
                    yield file
                return
            draft = path.resolve().with_name(f".randomswap-{secrets.token_hex(4)}")
            self._drafts[path] = draft
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())

    def write(self, contents: dict[Path | None, bytes]) -> None:
        """Write the draft of each path."""
        for path, content in contents.items():
            with self.opened(path) as file:
                file.write(content)


def write(contents: dict[Path | None, bytes]) -> None:
    """Write several files, so that a failure spoils none that was there.

    Args:
        contents: The content for each path. That of None goes to the standard output.

    Raises:
        OSError: If one cannot be written. The error names it, and not its draft.
    """
    with Drafts() as drafts:
        drafts.write(contents)


@contextmanager
def _naming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_of_another_file = error.filename and not Path(error.filename).name.startswith(".randomswap-")
        if is_of_another_file and Path(error.filename) != path:  # such as one that was being read meanwhile
            raise
        raise OSError(error.errno, f"not written ({error.strerror})", str(path or "the standard output")) from None


def check_reachable(path: Path) -> None:
    """Raise an OSError if a path leads neither to a file nor to a free name, as a loop of links does not."""
    with suppress(FileNotFoundError):
        path.stat()


def _can_be_replaced(path: Path) -> bool:
    """Tell whether a draft can take the place of what is there. It cannot take that of /dev/null, for one."""
    return path.is_file() and os.access(path.resolve().parent, os.W_OK)
