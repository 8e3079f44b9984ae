"""Picking the reader for a file, by its content and never by its name.

A reader is a module with two functions: `recognises(content)`, and `table(content, choices)`, which returns a `Table`
or raises a ValueError. To add a format, write such a module and put it in one of the two lists below.
"""

from .. import limits
from ..images import decoding
from ..images.decoding import DecodedImage
from ..tables.choices import Choices
from ..tables.table import Table
from . import archives, arff, arrays, delimited, json, parquet, partitions, refusals, tsplib, workbooks
from .errors import blaming, reporting_damage
from .file import File

BINARY_READERS = [arrays, workbooks, parquet]
TEXT_READERS = [json, arff, tsplib, partitions]  # they get UTF-8; what none of them recognises is delimited text


def opened(file: File, choices: Choices | None = None) -> Table | DecodedImage:
    """Read a file as a table or a picture.

    Args:
        file: The file, which may be packed by gzip or zip.
        choices: What the user says of the table's layout. By default all is guessed.

    Raises:
        ValueError: If it cannot be read, is past a limit, or has no use for a choice. The message names the file.
            It is a `Misread` if other choices might help.
    """
    choices = choices or Choices()
    with blaming(file.name):
        limits.check_bytes(len(file.content))
        result = _read(archives.unpack(file.content), choices)
        _check_choices_apply(result, choices)
        return result


def _read(content: bytes, choices: Choices) -> Table | DecodedImage:
    for reader in BINARY_READERS:
        if reader.recognises(content):
            return reader.table(content, choices)
    refusals.refuse_by_signature(content)

    with reporting_damage("picture"):
        if picture := decoding.decode(content):
            return picture

    text = _as_utf8(content)
    refusals.refuse_binary(content, text)
    refusals.refuse_markup(text)
    for reader in TEXT_READERS:
        if reader.recognises(text):
            return reader.table(text, choices)
    return delimited.table(text, choices)


def _as_utf8(content: bytes) -> bytes:
    from bs4.dammit import UnicodeDammit

    if content.isascii():
        return content
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (text or "").encode()


def _check_choices_apply(result: Table | DecodedImage, choices: Choices) -> None:
    outline = result.outline if isinstance(result, Table) else None
    if choices.header is not None and not outline:
        raise ValueError("only text and sheets have a header line to choose")
    if choices.separator and not (outline and outline.separator):
        raise ValueError("only text has a separator to choose")
