"""Whether a table's columns share one unit, so that they should be left as they are."""

import re
from typing import Literal

import numpy as np

from .scales import bulk
from .tally import Tally

# A series is many measures of one kind, such as pixels, the numbers of an embedding, or answers on one scale.
Likeness = Literal["coordinates", "series", "unlike"]

NARROWEST = 30  # times as long as it is wide, that a map may be
LONG_SERIES = 32  # columns, of which many may be nearly constant, as the pixels at a picture's edge are
_PLACE = re.compile(
    r"(?i)((pos(ition)?|coord(inate)?|utm)[\W_]?)?([xyz]|lat(itude)?|lon(g|gitude)?|lng|easting|northing)"
    r"([\W_]?(coord(inate)?|pos(ition)?|k?m|deg))?"
    r"|.+[\W_](lat(itude)?|lon(gitude)?|lng)"
)
_COLOUR = re.compile(r"(?i)[rgb]|red|green|blue")
_COMPONENT = re.compile(r"(?i)(pca?|umap|t-?sne|svd|emb(ed(ding)?)?|comp(onent)?|pixel|px)[\W_#]*")
_NUMBER = re.compile(r"\d+")


def likeness(names: list[str], tallies: list[Tally]) -> Likeness:
    """Judge by the columns' names, and by how widely their values are spread."""
    widths = np.array([high - low for low, high in map(bulk, tallies)])
    stems = {_NUMBER.sub("#", name) for name in names}
    stem = min(stems)
    is_numbered = len(stems) == 1 and "#" in stem
    if is_numbered and _COMPONENT.fullmatch(stem):
        return "series"

    if len(names) <= 3:
        is_named_so = any(all(map(pattern.fullmatch, names)) for pattern in (_PLACE, _COLOUR))
        if (is_named_so or is_numbered) and widths.max() <= NARROWEST * widths.min():
            return "coordinates" if is_named_so else "series"

    usual = np.quantile(widths, 0.75) if len(names) >= LONG_SERIES else widths.min()
    return "series" if is_numbered and widths.max() <= 3 * usual else "unlike"
