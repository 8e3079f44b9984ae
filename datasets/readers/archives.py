"""Taking a table out of a gzip or zip file."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from .. import limits
from ..tables.table import listed
from .errors import reporting_damage
from .refusals import SAVE_AS_TABLE

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty one
_TOO_MANY_LAYERS = 3
_ENCRYPTED = 1  # a bit among a member's flags

# What a zip may hold beside its table.
_CLUTTER = re.compile(
    r"""
      __MACOSX/                           # what the Finder adds
    | (^|/) (\.|readme|licen[cs]e)        # hidden files, and notes
    | /$                                  # folders
    """,
    re.VERBOSE | re.IGNORECASE,
)


def unpack(content: bytes) -> bytes:
    """Return the file inside an archive. Any other content, also a workbook, comes back as it is.

    Raises:
        ValueError: If an archive is damaged, locked or too large, or does not hold exactly one file of data.
    """
    for _ in range(_TOO_MANY_LAYERS):
        if content.startswith(_GZIP):
            content = _gunzip(content)
        elif content.startswith(_ZIP):
            member = _unzip(content)
            if member is None:
                return content
            content = member
        else:
            return content
    raise ValueError("it is an archive in an archive; unpack it")


def _gunzip(content: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MEGABYTES * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"this gzip file is damaged ({error})") from None
    limits.check_bytes(len(unpacked), " when unpacked")
    return unpacked


def _unzip(content: bytes) -> bytes | None:
    """Return a zip file's one member, or None if it is a workbook."""
    looks_like_workbook = re.search(rb"xl/|spreadsheet", content[:5000])
    with reporting_damage("workbook" if looks_like_workbook else "zip file"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_bytes(sum(member.file_size for member in archive.infolist()), " when unpacked")
        names = archive.namelist()
        is_office_file = "mimetype" in names or "[Content_Types].xml" in names
        if not is_office_file:
            return _only_member(archive)
        if not _is_workbook(archive):
            raise ValueError(f"this is a document or a presentation, and no workbook; {SAVE_AS_TABLE}")
        return None


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    if any(name.startswith("xl/") for name in names):  # Excel
        return True
    return "mimetype" in names and b"spreadsheet" in archive.read("mimetype")  # OpenDocument


def _only_member(archive: zipfile.ZipFile) -> bytes:
    members = [member for member in archive.infolist() if not _CLUTTER.search(member.filename)]
    if len(members) != 1:
        names = listed([PurePosixPath(member.filename).name for member in members], 4)
        advice = "; unpack it, and open one of them" if members else ""
        raise ValueError(f"this zip file holds {names or 'no table'}{advice}")
    if members[0].flag_bits & _ENCRYPTED:
        raise ValueError("this zip file is locked with a password; unpack it first")
    return archive.read(members[0])
