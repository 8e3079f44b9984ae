"""Parquet files."""

import io
import re
from typing import Any

from .. import limits
from ..tables.choices import Choices
from ..tables.table import Table
from . import data_frames
from .errors import reporting_damage

# The memory that a value takes on its way to a table, apart from its text.
_BYTES_PER_NUMBER = 40
_BYTES_PER_OTHER_VALUE = 150


def recognises(content: bytes) -> bool:
    # The signature alone might be the name of a text's first column, so binary data must follow.
    return bool(re.match(rb"PAR1[\0-\x1f]", content)) and b"\0" in content[:1000]


def table(content: bytes, choices: Choices) -> Table:
    """Read a Parquet file, if what it unpacks to is within the limits."""
    with reporting_damage("Parquet file"):
        pyarrow = data_frames.import_pyarrow("a Parquet file")
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        _check_memory(file, content)
        frame = file.read().to_pandas(integer_object_nulls=True)
        return data_frames.from_frame(frame, choices)


def _check_memory(file: Any, content: bytes) -> None:
    """Add up what the columns will take. The file tells the size of its pages, in which a text is stored only once."""
    size = 0
    text_bytes = 0
    for place in range(file.metadata.num_columns):
        column = file.schema.column(place)
        chunks = [file.metadata.row_group(group).column(place) for group in range(file.num_row_groups)]
        count = sum(chunk.num_values for chunk in chunks)
        stored_bytes = sum(chunk.total_uncompressed_size for chunk in chunks)
        is_text = column.physical_type == "BYTE_ARRAY"
        is_number = column.physical_type in ("DOUBLE", "FLOAT", "INT32", "INT64") and not column.max_repetition_level
        size += count * (_BYTES_PER_NUMBER if is_number else _BYTES_PER_OTHER_VALUE + column.length)
        limits.check_memory(size + stored_bytes)
        if is_text and count:
            shares_prefixes = any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)
            if shares_prefixes:
                text_bytes += _text_bytes_by_batches(file, column.path, stored_bytes)
            else:
                text_bytes += _text_bytes_by_dictionary(content, file.metadata, column.path)
            limits.check_text(text_bytes)
    limits.check_memory(size + limits.COPIES_OF_TEXT * text_bytes)


def _text_bytes_by_dictionary(content: bytes, metadata: Any, path: str) -> int:
    """Measure a column's text from its distinct values, without writing them out for each row."""
    import pyarrow.compute
    import pyarrow.parquet

    compute: Any = pyarrow.compute
    file = pyarrow.parquet.ParquetFile(io.BytesIO(content), metadata=metadata, read_dictionary=[path])
    total = 0
    for group in range(file.num_row_groups):
        for array in file.read_row_group(group, [path]).column(0).chunks:
            while pyarrow.types.is_nested(array.type):
                array = array.field(0) if pyarrow.types.is_struct(array.type) else array.values
            if pyarrow.types.is_dictionary(array.type):
                total += compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
            else:  # decimal numbers
                total += array.nbytes
    return total


def _text_bytes_by_batches(file: Any, path: str, stored_bytes: int) -> int:
    """Measure a column's text in batches that would fit even if each value were as long as all that is stored."""
    total = 0
    for batch in file.iter_batches(1 + int(limits.MEMORY * 1e6) // (2 * stored_bytes + 1), columns=[path]):
        total += batch.nbytes
        limits.check_text(total)
    return total
