"""What the commands share."""

import os
import secrets
import shutil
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


def write(contents: dict[Path | None, bytes]) -> None:
    """Each beside its place, and renamed once all are whole, so that a failure costs no file. None is printed."""
    drafts, path = dict[Path, Path](), None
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


def say(*lines: str) -> None:
    for line in lines:  # a file's own text must not steer the terminal
        print("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)
