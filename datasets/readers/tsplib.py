"""TSPLIB files, which hold the places of a travelling salesman's problem."""

import re

from ..tables.choices import Choices
from ..tables.table import Table
from .text_section import SEARCHED_BYTES, read_section

_COORDINATES = re.compile(rb"(NODE_COORD|DISPLAY_DATA)_SECTION[^\r\n]*+\s*+")
_SECTION_END = re.compile(rb"(?<=[\r\n])[ \t]*+(EOF|[A-Z_]{1,40}SECTION)|\Z")  # a line with a keyword, or the end
_NAMES = ["node", "x", "y", "z"]


def recognises(content: bytes) -> bool:
    top = content[:SEARCHED_BYTES]
    if b"_SECTION" not in top:  # far quicker than the pattern
        return False
    return bool(_COORDINATES.search(top)) or b"EDGE_WEIGHT_SECTION" in top


def table(content: bytes, choices: Choices) -> Table:
    """Read the coordinates of the nodes, in two or three dimensions."""
    heading = _COORDINATES.search(content[:SEARCHED_BYTES])
    if not heading:
        raise ValueError("this TSPLIB file holds distances, and no coordinates")
    start = len(content[: heading.end()].rstrip(b" \t"))  # back to the start of an indented line
    end = next(_SECTION_END.finditer(content, start)).start()

    first_lines = content[start : start + 1000].splitlines()
    width = len(first_lines[0].split()) if first_lines else 0
    return read_section(content, start, end, _NAMES[: max(width, 3)], choices)
