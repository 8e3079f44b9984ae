"""All that it takes to open what earlier releases stored. No other module knows an old format.

`tests/explorer/test_release.py` tries it on files that those releases wrote.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from ...core.arrays import Floats
from ...datasets.images import decoding
from ...datasets.images.browser_pixels import MAGIC
from ...datasets.images.decoding import DecodedImage
from ...datasets.readers import formats
from ...datasets.readers.formats import File
from ...datasets.readers.text_rows import COMMENT
from ...datasets.tables.builder import TableBuilder
from ...datasets.tables.choices import Choices, FileOutline
from ...datasets.tables.header import layout
from ...datasets.tables.table import Table
from ..analysis.preparation.fitted import Preparation

# Links and saved runs.


def run_settings(settings: dict[str, Any], format: int) -> dict[str, Any]:
    """Return the settings of a link or a saved run, as the current format has them."""
    if format > 2:
        return settings
    if settings.get("effort") == "fast":  # which had no random swaps
        settings = settings | {"effort": "quick"}
    # These names could only be those of a user's algorithm, which now gets "my_" in front.
    if settings.get("algorithm") in ("em", "random_swap_em", "tuned_em", "streaming_kmeans", "mini_batch_kmeans"):
        options = {f"my_{name}": value for name, value in settings.get("options", {}).items()}
        settings = settings | {"algorithm": f"my_{settings['algorithm']}", "options": options}
    return settings


def earlier_choices(choices: Choices) -> list[Choices]:
    """List the choices under which a file gives what formats 1 and 2 made of it. They knew few encodings."""
    earlier = replace(choices, earlier_rules=True)
    return [earlier, replace(earlier, encoding="windows-1252")]


# Models.

_MOST_AS_FRACTION = 5  # a centroid beyond this, which would be 500%, counts in percent
_TYPICAL_ROWS = 5  # so many show the scale of a column
_PERCENT_IN_DOUBT = (
    "“{}” seems to hold percentages, and this model, of an earlier release, does not say whether 12% is 12 or 0.12; "
    "fit the model again"
)


class _ClusterInFormat1(msgspec.Struct):
    name: str
    centroid: list[float]
    reach: float


class _ModelInFormat1(msgspec.Struct):
    """A model that scales a row to (row − centre) / spread, and fills no gaps."""

    features: list[str]
    centre: list[float]
    spread: list[float]
    clusters: list[_ClusterInFormat1]


def model(stored: dict[str, Any], format: int) -> dict[str, Any]:
    """Return a model's JSON object, as the current format has it.

    Raises:
        ValueError: If it is damaged. That may also be a `msgspec.ValidationError`.
    """
    if format >= 2:
        return stored
    old = msgspec.convert(stored, _ModelInFormat1)
    rows = [old.centre, old.spread, *(cluster.centroid for cluster in old.clusters)]
    rows_fit = all(len(row) == len(old.features) for row in rows)
    if not rows_fit or min(old.spread, default=0) <= 0:
        raise ValueError("each feature needs a centre, a spread above 0 and a coordinate")

    preparation = Preparation.linear(old.features, old.centre, old.spread)
    features = [msgspec.structs.replace(feature, percent_unknown=True) for feature in preparation.features]
    preparation = msgspec.structs.replace(preparation, features=features)
    clusters = []
    for cluster in old.clusters:
        point = preparation.points(np.array([cluster.centroid]))[0]
        clusters.append(msgspec.to_builtins(cluster) | {"point": point.tolist()})
    return {"randomswap": "model", "format": 2, "preparation": msgspec.to_builtins(preparation), "clusters": clusters}


def with_percentages_as_fitted(values: Floats, centroids: Floats, table: Table, names: list[str]) -> Floats:
    """Scale new rows' percentages as a model of format 1 has them. It took 12% for 12 in text, and for 0.12 in a sheet.

    Args:
        values: The new rows, in which 12% is 0.12, shape (n, d).
        centroids: The model's, in the units of its table, shape (k, d).
        table: The table of the new rows.
        names: Its column for each feature.

    Raises:
        ValueError: If the model's centroids do not show which it took.
    """
    values = values.copy()
    is_sheet = bool(table.outline and table.outline.sheet)
    for name, column, fitted in zip(names, values.T, centroids.T):
        sizes = np.abs(column[np.isfinite(column)])
        if not sizes.any():
            continue
        largest = np.abs(fitted).max()
        in_percent = 100 * sizes.max()
        fits_in_percent = largest / 3 < in_percent < 3 * largest
        if table.column(name).unit == "%":
            if largest > _MOST_AS_FRACTION or (fits_in_percent and len(sizes) >= _TYPICAL_ROWS):
                column *= 100
            elif in_percent < 10 * largest:
                raise ValueError(_PERCENT_IN_DOUBT.format(name))
        elif is_sheet and largest > _MOST_AS_FRACTION:  # it does not tell us which of its cells show a percent sign
            are_tiny = sizes.max() < min(_MOST_AS_FRACTION, np.abs(fitted).min() / 3)
            if are_tiny and in_percent < 3 * largest and np.any(sizes % 1):
                raise ValueError(_PERCENT_IN_DOUBT.format(name))
    return values


# Earlier releases misread some files. A link holds a fingerprint of its numbers and not the numbers,
# so to open it as it was made, each way of misreading is tried until the fingerprint fits.

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*+@attribute\s++('[^']*+'|"[^"]*+"|\S++)\s*+\S""")
_DEBT = re.compile(r"\(.*\d.*\)|[-−][$€£¥].*|.*\d-")
_OTHER_HEADERS = 3  # lines that are tried as the header
_LONG_TABLE = 100_000  # rows, from which the file is not read again for each
_TOTAL_ROWS = 3  # at the end of a table, among which it looked for totals
_QUOTE_SEARCH = 10_000  # characters of ARFF, in which it looked for the kind of quotes


def misread_tables(file: File, table: Table, features: list[str]) -> Iterator[Table]:
    """Yield each table that an earlier release may have made of a file, which is rightly read as `table`."""
    if "the ARFF header" in table.aside:
        yield _arff_as_csv(file.content.decode(errors="replace"))
    if not table.outline or table.choices.header is not None:
        return
    yield replace(table, faults=_lost_rows(table, features) | table.faults)
    yield replace(table, faults={row: why for row, why in table.faults.items() if why != "totals"})
    for header in _other_headers(table, table.outline):
        with suppress(ValueError):
            other = formats.opened(file, replace(table.choices, header=header))
            if isinstance(other, Table):
                yield other


def _other_headers(table: Table, outline: FileOutline) -> list[int]:
    """List the lines that may have been taken for the header, with 0 for none. Only one line was, even of several."""
    more_lines = table.aside.get("more of the header", [])
    headers = [table.header, *more_lines] if more_lines else []
    if len(table.lines) < _LONG_TABLE:
        later_lines = [line for line in outline.lines if line > table.header]
        headers += later_lines[:_OTHER_HEADERS]
    return [*dict.fromkeys(headers), 0]


def _lost_rows(table: Table, features: list[str]) -> dict[int, str]:
    """Find the rows that the first release took for totals or comments, or whose negative amounts it could not read."""
    row_of_line = {line: row for row, line in enumerate(table.lines.tolist())}
    feature_places = [i for i, column in enumerate(table.columns) if column.name in features]
    lost = {}
    for line, cells in table.rows():
        if line not in row_of_line:
            continue
        row = row_of_line[line]
        is_total = row >= len(row_of_line) - _TOTAL_ROWS and any(_TOTAL.fullmatch(cell) for cell in cells)
        if is_total or COMMENT.match(cells[0]) or any(_DEBT.fullmatch(cells[i].strip()) for i in feature_places):
            lost[row] = "left out when the link was made"
    return lost


def _arff_as_csv(text: str) -> Table:
    """Read ARFF with no escapes, trailing comments or weights."""
    parts = re.split(r"(?i)@data", text, maxsplit=1)
    top = parts[0] if len(parts) == 2 else ""
    data = parts[-1]
    quote = "'" if "'" in data[:_QUOTE_SEARCH] else '"'
    first_line = top.count("\n") + 1
    rows = list(enumerate(csv.reader(data.splitlines(), quotechar=quote), first_line))
    names = [name.strip("'\"") for name in _ATTRIBUTE.findall(top + "@")]
    table_layout = layout(iter(rows), ",", None, names)
    builder = TableBuilder(lambda: iter(rows), table_layout, ",", Choices(decimal="."))
    builder.take(rows)
    return builder.table()


def misread_image(image: DecodedImage) -> DecodedImage:
    """Return an image as the first release saw it: laid on white, and always blended when it is scaled down."""
    if image.content.startswith(MAGIC):  # a browser hands over pixels, and not the file
        return image
    from PIL import Image

    frames = []
    with decoding.unpacking:
        for frame in decoding.first_frames(image.content):
            if frame.mode.startswith("I"):  # greys of 16 bits
                frame = Image.fromarray((np.asarray(frame) // 257).astype(np.uint8))
            if frame.mode != "RGB":
                frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
            if image.scaled:
                frame.thumbnail(decoding.working_size(*frame.size), Image.Resampling.BICUBIC, 2)
            frames.append(decoding.pixels_of(frame))
    return replace(image, frames=frames, notes=())
