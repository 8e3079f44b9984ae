"""Which files a folder or a pattern stands for, and which format they have."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ..readers import arrays, parquet

FilePath = str | os.PathLike[str]
Format = Literal["text", "parquet", "npy"]

GZIP = b"\x1f\x8b"
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
TABLE_ENDINGS = re.compile(r"(?i)\.((csv|tsv|txt|data?)(\.gz)?|parquet|pq|npy)$")
_NO_DATA = re.compile(r"(?i)[._]|(readme|licen[cs]e)(\.(txt|md|rst))?$")  # such as Spark's _SUCCESS
_SIGNATURE_BYTES = 1000
_OTHER_FORMATS = re.compile(rb"P[1-7]\s|\s*[\[{<@]")  # that may have no NUL: Netpbm, JSON, markup and ARFF


def is_many(paths: Sequence[FilePath]) -> bool:
    """Tell whether these paths stand for one table in several files. Two pictures are two frames instead."""
    first = Path(paths[0]).expanduser()
    if len(paths) > 1:
        return first.is_dir() or _is_pattern(first) or (first.is_file() and format_of(first) is not None)
    return first.is_dir() or _is_pattern(first)


def files_at(paths: Sequence[FilePath]) -> list[Path]:
    """List the files that some paths stand for. Those of a folder or a pattern are in the order of their names.

    Raises:
        ValueError: If a folder or a pattern has none.
    """
    files = []
    for path in (Path(path).expanduser() for path in paths):
        if _is_pattern(path):
            matches = _in_order([Path(name) for name in glob.glob(str(path), recursive=True)])
            found = [match for match in matches if match.is_file() and not _NO_DATA.match(match.name)]
            found = found or [file for match in matches if match.is_dir() for file in _tables_in(match)]
        else:
            found = _tables_in(path) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} has no CSV, Parquet or npy file")
        files += found
    return list(dict.fromkeys(files))


def format_of(path: Path) -> Format | None:
    """Tell a file's format by its first bytes. Return None for one that cannot be read in parts."""
    if not path.is_file():  # a pipe can be read only once
        return None
    with path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    if arrays.recognises(start):
        return "npy"
    if parquet.recognises(start):
        return "parquet"
    if start.startswith((GZIP, *UTF16_MARKS)):
        return "text"
    return None if _OTHER_FORMATS.match(start) or b"\0" in start else "text"


def _is_pattern(path: Path) -> bool:
    return bool(re.search(r"[*?\[]", str(path))) and not path.exists()


def _tables_in(folder: Path) -> list[Path]:
    def is_data(path: Path) -> bool:
        is_aside = any(_NO_DATA.match(name) for name in path.relative_to(folder).parts)
        return path.is_file() and not is_aside and bool(TABLE_ENDINGS.search(path.name))

    return _in_order([path for path in folder.rglob("*") if is_data(path)])


def _in_order(paths: list[Path]) -> list[Path]:
    """Sort by name, with part-2 before part-10."""

    def key(path: Path) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(30), path.as_posix()), path.as_posix()

    return sorted(paths, key=key)
