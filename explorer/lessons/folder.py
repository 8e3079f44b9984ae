"""The files beside a lesson. It reaches no others."""

import base64
import os
import warnings
from pathlib import Path
from typing import Any

from ...datasets import read
from ...datasets.builtin.catalogue import ENTRIES
from ..runs.loading import given, standardised
from ..runs.source import DRAWING, OWN, Source

PICTURE_BYTES = 2_000_000
_PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}
_READ_OPTIONS = {
    "features",
    "label",
    "weight",
    "standardise",
    "truth",
    "header",
    "separator",
    "decimal",
    "sheet",
    "types",
    "encoding",
}


class Folder:
    """A lesson's folder, which remembers the files that the lesson has asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._change_times = dict[Path, int]()  # of each file that was asked for, even a missing one
        self.names = set[str]()  # of the files that were found, relative to the folder

    def watch(self, path: Path) -> None:
        """Remember a file's state, for `has_changed`."""
        self._change_times[path] = _change_time(path)

    def has_changed(self) -> bool:
        """Tell whether a file has been changed, made or removed since it was asked for."""
        return any(_change_time(path) != time for path, time in self._change_times.items())

    def file(self, name: Any) -> Path:
        """Return the path of a file, or raise ValueError if it is missing or outside the folder."""
        name = str(name)
        path = (self._path / name).resolve()  # which follows links, too
        if not path.is_relative_to(self._path) or "://" in name:
            raise ValueError(f"{name} is outside the lesson's folder")
        self.watch(path)
        if not path.is_file():
            raise ValueError(f"there is no file {name} beside the lesson")
        self.names.add(os.path.relpath(self._path / name, self._path).replace(os.sep, "/"))
        return path

    def picture(self, name: str) -> str:
        """Return a picture as a `data:` address, or raise ValueError if it cannot be shown."""
        path = self.file(name)
        media_type = _PICTURE_TYPES.get(path.suffix.lower())
        if media_type is None or path.stat().st_size > PICTURE_BYTES:
            megabytes = PICTURE_BYTES // 10**6
            raise ValueError(f"{name} must be one of {', '.join(_PICTURE_TYPES)}, of {megabytes} MB at most")
        content = base64.b64encode(path.read_bytes()).decode()
        return f"data:image/{media_type};base64,{content}"

    def with_data_read(self, settings: dict[str, Any], changes: Any) -> Any:
        """Read the data file that some changes of the settings name, or standardise the one that is in use.

        Args:
            settings: The settings before the changes.
            changes: As the lesson has them. Their `data` may be a file's name, or `{file: name}` with options of
                `datasets.read`.

        Returns:
            The changes, with the file's data as the setting `own`. If they concern no file, they are as they were.
        """
        if not isinstance(changes, dict):
            return changes
        if "own" in changes:
            raise ValueError("'own' is no setting")
        keeps_its_file = settings["data"] == OWN and "data" not in changes and settings["own"]
        if _names_a_file(changes.get("data")):
            source = self._read(changes["data"])
        elif keeps_its_file and "standardise" in changes:
            # They are the same rows, so all else stays as it was.
            others = {name: value for name, value in changes.items() if name != "standardise"}
            return others | {"own": standardised(settings["own"], bool(changes["standardise"]))}
        else:
            return changes
        changes = dict(changes)
        if "standardise" in changes:
            source = standardised(source, bool(changes.pop("standardise")))
        return changes | {"data": OWN, "own": source}

    def _read(self, data: str | dict[str, Any]) -> Source:
        options: Any = dict(data) if isinstance(data, dict) else {"file": data}
        name = options.pop("file", "")
        if unknown := options.keys() - _READ_OPTIONS:
            known = ", ".join(sorted(_READ_OPTIONS))
            raise ValueError(f"{unknown.pop()!r} is no way to read a file; there are {known}")
        if options.get("truth"):
            options["truth"] = self.file(options["truth"])
        with warnings.catch_warnings(action="ignore"):  # the page counts the skipped rows
            return given(read(self.file(name), **options))


def _names_a_file(data: Any) -> bool:
    if isinstance(data, dict):
        return True
    return isinstance(data, str) and "." in data and data not in (*ENTRIES, OWN, DRAWING)


def _change_time(path: Path) -> int:
    return path.stat().st_mtime_ns if path.is_file() else 0
