"""The files beside a lesson. It reaches no others."""

import base64
import os
import warnings
from pathlib import Path
from typing import Any

from ...datasets import read
from ...datasets.builtin.catalogue import ENTRIES
from ..runs.loading import given, standardised
from ..runs.source import DRAWING, OWN

PICTURE_BYTES = 2_000_000
_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}
_READING = {"features", "label", "weight", "standardise", "truth", "header", "separator", "decimal", "sheet", "types"}


class Folder:
    def __init__(self, path: Path) -> None:
        self._path, self.used = path.resolve(), dict[Path, int]()  # each file, with its time of change
        self.names = set[str]()  # of those that were found, as the lesson has them

    def file(self, name: Any) -> Path:
        path = (self._path / str(name)).resolve()  # which follows links, too
        if not path.is_relative_to(self._path) or "://" in str(name):
            raise ValueError(f"{name} is outside the lesson's folder")
        self.used[path] = changed_at(path)
        if not path.is_file():
            raise ValueError(f"there is no file {name} beside the lesson")
        self.names.add(os.path.relpath(self._path / str(name), self._path).replace(os.sep, "/"))
        return path

    def picture(self, name: str) -> str:
        """As an address that holds it."""
        path = self.file(name)
        if path.suffix.lower() not in _PICTURES or path.stat().st_size > PICTURE_BYTES:
            raise ValueError(f"{name} must be one of {', '.join(_PICTURES)}, of {PICTURE_BYTES // 10**6} MB at most")
        return f"data:image/{_PICTURES[path.suffix.lower()]};base64,{base64.b64encode(path.read_bytes()).decode()}"

    def resolved(self, settings: dict[str, Any], changes: Any) -> Any:
        """The changes, with a data file read. It is a name, or `{file: name}` with options of `datasets.read`."""
        if not isinstance(changes, dict):
            return changes
        if "own" in changes:
            raise ValueError("'own' is no setting")
        data = changes.get("data")
        own = settings["own"] if settings["data"] == OWN and "data" not in changes else None
        if isinstance(data, dict) or (isinstance(data, str) and "." in data and data not in (*ENTRIES, OWN, DRAWING)):
            options: Any = dict(data) if isinstance(data, dict) else {"file": data}
            if unknown := options.keys() - _READING - {"file"}:
                raise ValueError(f"{unknown.pop()!r} is no way to read a file; there are {', '.join(sorted(_READING))}")
            options |= {"truth": self.file(options["truth"])} if options.get("truth") else {}
            with warnings.catch_warnings(action="ignore"):  # the page counts the skipped rows
                own = given(read(self.file(options.pop("file", "")), **options))
        elif not (own and "standardise" in changes):
            return changes
        own = standardised(own, bool(changes["standardise"])) if "standardise" in changes else own
        return {name: value for name, value in changes.items() if name != "standardise"} | {"data": OWN, "own": own}


def changed_at(path: Path) -> int:
    return path.stat().st_mtime_ns if path.is_file() else 0
