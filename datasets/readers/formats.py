"""Picking the reader for a file, by its content and never by its name.

A reader is a module with two functions: `recognises(content)`, and `table(content, choices)`, which returns a `Table`
or raises a ValueError. To add a format, write such a module and put it in one of the two lists below.
"""

from dataclasses import replace

from .. import limits
from ..images import decoding
from ..images.decoding import DecodedImage
from ..tables.choices import Choices
from ..tables.table import Table
from ..tables.truth_values import with_truth_values
from . import archives, arff, arrays, delimited, json, parquet, partitions, refusals, tsplib, workbooks
from .errors import blaming, reporting_damage
from .file import File
from .text_encoding import as_utf8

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
        content = archives.unpack(file.content)
        result = _read(content, choices)
        _check_choices_apply(result, choices)
    if not isinstance(result, Table):
        return result
    unpacked_bytes = 0 if content is file.content else len(content)
    return with_truth_values(replace(result, held_bytes=result.held_bytes + unpacked_bytes))


def _read(content: bytes, choices: Choices) -> Table | DecodedImage:
    for reader in BINARY_READERS:
        if reader.recognises(content):
            return reader.table(content, choices)
    refusals.refuse_by_signature(content)

    with reporting_damage("picture"):
        if picture := decoding.decode(content):
            return picture

    text, encoding = as_utf8(content, choices.encoding)
    refusals.refuse_binary(content, text)
    refusals.refuse_markup(text)
    reader = next((reader for reader in TEXT_READERS if reader.recognises(text)), delimited)
    table = reader.table(text, choices)
    if text is not content:
        table = replace(table, held_bytes=table.held_bytes + len(text))
    if encoding:
        outline = table.outline and replace(table.outline, encoding=encoding)
        table = replace(table, notes=[f"The text is read as {encoding}.", *table.notes], outline=outline)
    return table


def _check_choices_apply(result: Table | DecodedImage, choices: Choices) -> None:
    outline = result.outline if isinstance(result, Table) else None
    if choices.header is not None and not outline:
        raise ValueError("only text and sheets have a header line to choose")
    if choices.separator and not (outline and outline.separator):
        raise ValueError("only text has a separator to choose")
