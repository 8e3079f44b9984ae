"""The .pa files that come with the benchmark sets. Under a line of dashes, they have the cluster of each point."""

import re
from dataclasses import replace

from ..tables.choices import Choices
from ..tables.table import Table
from .text_section import SEARCHED_BYTES, read_section

_TITLE = re.compile(rb"\s*VQ PARTITIONING")
_DASHES = re.compile(rb"---[ \t]*+[\r\n]++")


def recognises(content: bytes) -> bool:
    top = content[:SEARCHED_BYTES]
    return bool(_TITLE.match(top) and _DASHES.search(top))


def table(content: bytes, choices: Choices) -> Table:
    """Read a partition, as a table whose one column is the label."""
    start = next(_DASHES.finditer(content[:SEARCHED_BYTES])).end()
    return replace(read_section(content, start, len(content), ["cluster"], choices), label="cluster")
