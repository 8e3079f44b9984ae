"""Whether a table's columns share one unit, so that they should be left as they are."""

import re
from typing import Literal

import numpy as np

from .scales import bulk
from .tally import Tally

# A series is many measures of one kind, such as pixels, the numbers of an embedding, or answers on one scale.
Likeness = Literal["coordinates", "series", "unlike"]

MOST_COORDINATES = 3
NARROWEST = 30  # times as long as it is wide, that a map may be
LONG_SERIES = 32  # columns, of which many may be nearly constant, as the pixels at a picture's edge are
WIDEST_IN_SERIES = 3  # times the usual width, that a column of a series may have
_PLACE = re.compile(
    r"(?i)((pos(ition)?|coord(inate)?|utm)[\W_]?)?([xyz]|lat(itude)?|lon(g|gitude)?|lng|easting|northing)"
    r"([\W_]?(coord(inate)?|pos(ition)?|k?m|deg))?"
    r"|.+[\W_](lat(itude)?|lon(gitude)?|lng)"
)
_COLOUR = re.compile(r"(?i)[rgb]|red|green|blue")
_COMPONENT = re.compile(r"(?i)(pca?|umap|t-?sne|svd|emb(ed(ding)?)?|comp(onent)?|pixel|px)[\W_#]*")
_NUMBER = re.compile(r"\d+")


def likeness(names: list[str], tallies: list[Tally]) -> Likeness:
    """Judge whether columns share a unit, by their names and by how widely their values are spread."""
    widths = np.array([high - low for low, high in map(bulk, tallies)])
    stems = {_NUMBER.sub("#", name) for name in names}
    stem = min(stems)
    is_numbered = len(stems) == 1 and "#" in stem
    if is_numbered and _COMPONENT.fullmatch(stem):
        return "series"

    if len(names) <= MOST_COORDINATES and widths.max() <= NARROWEST * widths.min():
        if all(map(_PLACE.fullmatch, names)) or all(map(_COLOUR.fullmatch, names)):
            return "coordinates"
        if is_numbered:
            return "series"

    usual = np.quantile(widths, 0.75) if len(names) >= LONG_SERIES else widths.min()
    return "series" if is_numbered and widths.max() <= WIDEST_IN_SERIES * usual else "unlike"
