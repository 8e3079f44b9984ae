"""What a file holds, told by its content and never by its name."""

import gzip
import io
import re
import traceback
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from .. import limits
from ..browser import IN_BROWSER
from ..images import decoding
from ..images.decoding import DecodedImage
from ..tables.choices import Choices
from ..tables.table import Table, listed
from . import data_frames, delimited, weka, workbooks

_OTHERS = {
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "a Rich Text document",
    rb"\x89HDF": "an HDF5 file",
    rb"MATLAB \d": "a MATLAB file",
    rb"ARROW1\0": "a Feather file",
    rb"\x80[\x02-\x05]": "a pickle, which could run code",
    rb"VQ (CODEBOOK|TRAINING SET)": "a binary .cb or .ts file",
}
_MARKUP = re.compile(rb"(?i)\s*+<(\?xml|!doctype|!--|html|svg|table|head|body|meta|div)")
_JSON = re.compile(rb'\s*+(\{\s*+["}]|\[\s*+([{\[\]]|-?\d[\d.eE+-]*+\s*+,[^\]]*+\]\s*+\Z))')
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_BESIDE = re.compile(r"(?i)__MACOSX/|(^|/)(\.|readme|licen[cs]e)|/$")  # what a zip may hold beside its table
_SAVE = "save the table as CSV or xlsx"


class File(NamedTuple):
    name: str
    content: bytes


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before the messages about it."""
    try:
        yield
    except ValueError as error:
        named = type(error)(f"{name}: {error}")
        vars(named).update(vars(error))
        raise named from None


@contextmanager
def damage(kind: str) -> Iterator[None]:
    """Libraries raise all sorts of errors for a file that is cut off or garbled."""
    try:
        yield
    except BaseException as error:  # Rust's panics are no Exceptions
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        ours = isinstance(error, ValueError) and frame.f_globals["__name__"].startswith("randomswap.")
        if ours or isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        raise ValueError(f"this {kind} is damaged ({str(error).strip()[:100]})") from None


def opened(file: File, choices: Choices | None = None) -> Table | DecodedImage:
    with blaming(file.name):
        limits.check_bytes(len(file.content))
        found = _opened(_unpacked(file.content), choices := choices or Choices())
        outline = found.outline if isinstance(found, Table) else None
        if choices.header is not None and not outline:
            raise ValueError("only text and sheets have a header line to choose")
        if choices.separator and not (outline and outline.separator):
            raise ValueError("only text has a separator to choose")
        return found


def _opened(content: bytes, choices: Choices) -> Table | DecodedImage:
    import filetype

    if content.startswith(b"\x93NUMPY"):
        if b"|O" in content[:4096].split(b"\n")[0]:
            raise ValueError("it holds pickled objects, which could run code; save an array of numbers")
        with damage("NumPy file"):
            return data_frames.from_array(np.load(io.BytesIO(content), allow_pickle=False), choices)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        if (kind := filetype.guess_extension(content)) in ("doc", "ppt"):
            raise ValueError(f"this is a .{kind} document; {_SAVE}")
        with damage("workbook"):
            return workbooks.table(content, choices)
    if re.match(rb"PAR1[\0-\x1f]", content) and b"\0" in content[:1000]:
        with damage("Parquet file"):
            return data_frames.from_parquet(content, choices)
    for start, kind in _OTHERS.items():
        if re.match(start, content):
            raise ValueError(f"this is {kind}; {_SAVE}")
    with damage("picture"):
        if picture := decoding.opened(content):
            return picture
    if _MARKUP.match(text := _text(content)):
        if re.search(rb"(?i)<svg", text[:5000]) and not re.search(rb"(?i)<html", text[:5000]):
            raise ValueError("this is an SVG drawing, which has no pixels; save it as PNG")
        raise ValueError(f"this is {'a web page' if re.search(rb'(?i)<(html|table)', text[:5000]) else 'XML'}; {_SAVE}")
    if _JSON.match(text):
        with damage("JSON"):
            return data_frames.from_json(text.decode(), choices)
    return (weka if weka.is_arff(text) else delimited).table(text, choices)


def _text(content: bytes) -> bytes:
    """In UTF-8, which ASCII is already."""
    import filetype
    from bs4.dammit import UnicodeDammit

    dammit = None if content.isascii() else UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = (dammit.unicode_markup or "").encode() if dammit else content
    if b"\0" not in text[:10_000] and len(_CONTROL.findall(text[:10_000])) <= len(text[:10_000]) / 100:
        return text
    if not (kind := filetype.guess(content)):
        raise ValueError("this is no table or picture; save the table as “CSV UTF-8”")
    if kind.extension in ("png", "jpg", "gif", "webp", "tif", "bmp", "heic", "avif", "apng"):
        if IN_BROWSER:
            raise ValueError(f"this browser cannot read this .{kind.extension} file; save it as PNG")
        raise ValueError(f"this picture is damaged (a .{kind.extension} file that is cut off or garbled)")
    advice = (
        "save it as PNG"
        if kind.mime.startswith("image")
        else "unpack it"
        if kind.extension in ("7z", "rar", "tar", "bz2", "xz", "zst")
        else _SAVE
    )
    raise ValueError(f"this is a .{kind.extension} file, which cannot be read; {advice}")


def _unpacked(content: bytes) -> bytes:
    """What is in a gzip file, or in a zip file that is no workbook."""
    for _ in range(3):
        if content.startswith(b"\x1f\x8b"):
            try:
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MEGABYTES * 10**6 + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise ValueError(f"this gzip file is damaged ({error})") from None
            limits.check_bytes(len(content), " when unpacked")
        elif content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with damage("workbook" if re.search(rb"xl/|spreadsheet", content[:5000]) else "zip file"):
                if (member := _member(zipfile.ZipFile(io.BytesIO(content)))) is None:
                    return content
            content = member
        else:
            return content
    raise ValueError("it is an archive in an archive; unpack it")


def _member(archive: zipfile.ZipFile) -> bytes | None:
    """None for a workbook."""
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), " when unpacked")
    names = archive.namelist()
    if "mimetype" in names or "[Content_Types].xml" in names:
        if (
            any(name.startswith("xl/") for name in names)
            or "mimetype" in names
            and b"spreadsheet" in archive.read("mimetype")
        ):
            return None
        raise ValueError(f"this is a document or a presentation, and no workbook; {_SAVE}")
    members = [member for member in archive.infolist() if not _BESIDE.search(member.filename)]
    if len(members) != 1:
        held = listed([PurePosixPath(member.filename).name for member in members], 4) or "no table"
        raise ValueError(f"this zip file holds {held}" + "; unpack it, and open one of them" * bool(members))
    if members[0].flag_bits & 1:
        raise ValueError("this zip file is locked with a password; unpack it first")
    return archive.read(members[0])
