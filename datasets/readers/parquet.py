"""Parquet files."""

import io
import re

from .. import limits
from ..tables.choices import Choices
from ..tables.table import Table
from . import data_frames
from .errors import reporting_damage


def recognises(content: bytes) -> bool:
    # The signature alone might be the name of a text's first column, so binary data must follow.
    return bool(re.match(rb"PAR1[\0-\x1f]", content)) and b"\0" in content[:1000]


def table(content: bytes, choices: Choices) -> Table:
    """Read a Parquet file, if its metadata show that it is within the limits."""
    with reporting_damage("Parquet file"):
        pyarrow = data_frames.import_pyarrow("a Parquet file")
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        unpacked_bytes = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
        limits.check(unpacked_bytes / 1e6, limits.MEMORY, "MB of memory when unpacked")
        frame = file.read().to_pandas(integer_object_nulls=True)
        return data_frames.from_frame(frame, choices)
