"""Writing files whole, or not at all."""

import os
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path


def write(contents: dict[Path | None, bytes]) -> None:
    """Write several files, so that a failure spoils none that was there.

    Each is first written as a draft beside its place. The drafts are renamed once all of them are whole.

    Args:
        contents: The content for each path. That of None goes to the standard output.

    Raises:
        OSError: If one cannot be written. The error names it, and not its draft.
    """
    drafts: dict[Path, Path] = {}
    path = None
    try:
        for path, content in contents.items():
            if path is None:
                sys.stdout.buffer.write(content)
                continue
            check_reachable(path)
            if path.exists() and not _can_be_replaced(path):
                path.write_bytes(content)
            else:
                drafts[path] = path.resolve().with_name(f".randomswap-{secrets.token_hex(4)}")
                _write_draft(drafts[path], content, path)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise OSError(error.errno, f"not written ({error.strerror})", str(path or "the standard output")) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def check_reachable(path: Path) -> None:
    """Raise an OSError if a path leads neither to a file nor to a free name, as a loop of links does not."""
    with suppress(FileNotFoundError):
        path.stat()


def _can_be_replaced(path: Path) -> bool:
    """Tell whether a draft can take the place of what is there. It cannot take that of /dev/null, for one."""
    return path.is_file() and os.access(path.resolve().parent, os.W_OK)


def _write_draft(draft: Path, content: bytes, target: Path) -> None:
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
