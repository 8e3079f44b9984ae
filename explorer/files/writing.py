"""Writing files whole, or not at all."""

import os
import secrets
import shutil
import sys
from pathlib import Path


def write(contents: dict[Path | None, bytes]) -> None:
    """Each beside its place, and renamed once all are whole, so that a failure costs no file. None is printed."""
    drafts = dict[Path, Path]()
    path = None
    try:
        for path, content in contents.items():
            if path is None:
                sys.stdout.buffer.write(content)
            elif path.exists() and not (path.is_file() and os.access(path.resolve().parent, os.W_OK)):  # as /dev/null
                path.write_bytes(content)
            else:
                drafts[path] = draft = path.resolve().with_name(f".randomswap-{secrets.token_hex(4)}")
                with draft.open("xb") as file:
                    if path.exists():
                        shutil.copymode(path, draft)
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise OSError(error.errno, f"not written ({error.strerror})", str(path or "the standard output")) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
