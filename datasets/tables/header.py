"""Finding the header and the first row of a table, among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .. import limits
from .choices import Misread
from .comments import COMMENT, COMMENT_SIGNS
from .numbers_as_names import are_numbers_names, begin_with_digits
from .numerals import MISSING, is_number
from .stacked_header import stacked_header
from .table import Row
from .top_rows import NO_VALUE, TopRows, is_word
from .truth_values import DIGIT_OF

SAMPLE_ROWS = 300  # that the layout is judged by
_SAMPLE_CELLS = 9000  # a wide table is judged by fewer rows
_FEWEST_SAMPLE_ROWS = 21

_UNIT_CELL = re.compile(
    r"""
      [\[({] .* [\])}]                                    # anything in brackets
    | [%$€£] | °[CF]?
    | ([kmµ][gmsl]|cm|kHz|Hz|k?Pa|USD|EUR) [23²³]?        # kg, ms, cm²
    | \w{1,3} / [a-z]{1,2} [23²³]?                        # km/h, kg/m3
    """,
    re.VERBOSE,
)

Comments = dict[int, list[str]]  # the cells of the lines that begin like comments, by line


class Layout(NamedTuple):
    """Where a table begins, and what its columns are."""

    names: list[str]  # "" for a column without one
    numeric: list[int]  # the places of the columns that hold numbers in the sample
    sample: list[list[str]]  # the first rows that have the table's width
    header: int = 0  # its line, or 0 if there is none
    start: int = 1  # the first line of the table's body
    units: frozenset[int] = frozenset()  # the lines that go on with the header
    note: str = ""  # for the user, on a guess that may surprise


def layout(rows: Iterator[Row], separator: str, header: int | None, names: list[str] | None = None) -> Layout:
    """Work out a table's layout from its first rows.

    Args:
        rows: The file's rows, from its first line. Only the first few hundred are taken.
        separator: The sign between cells, or "" for a sheet.
        header: The header's line, 0 if there is none, or None to guess.
        names: The names of the columns, if the format gives them. Then every row is data.

    Raises:
        Misread: If the rows hold no table of numbers, or the header does not fit them.
    """
    head, comments, after_blank = _first_rows(rows, header or 0)
    if header and (not head or head[0][0] != header):
        raise Misread(f"line {header} is blank or past the end, and cannot be the header")
    skipped = 1 if header else 0
    if not any(_has_number(cells) for _, cells in head[skipped:]):  # every row may begin like a comment: "# 1"
        head = sorted([*head, *comments.items()])
    if not head:
        raise Misread("it is empty")
    if not any(_has_number(cells) for _, cells in head[skipped:]):  # a table of nothing but True and False
        for _, cells in head[skipped:]:
            cells[:] = [DIGIT_OF.get(cell.lower(), cell) for cell in cells]

    body = head[skipped:]
    widths = Counter(len(cells) for _, cells in body if _has_number(cells))
    if not widths:
        raise Misread(f"it holds no numbers below line {header}" if header else "it holds no numbers")
    commonest_width = max(widths, key=lambda width: (widths[width], width))
    top = TopRows(body, len(names) if names else commonest_width, after_blank)

    if header:
        return _layout_under(head[0], top)
    if header == 0 or names:
        return Layout(names or [""] * top.width, top.numeric, top.sample)
    return _guess_layout(top, comments, separator)


def _first_rows(rows: Iterator[Row], header_line: int) -> tuple[list[Row], Comments, set[int]]:
    """Take a sample of the rows from the header's line on.

    Returns:
        The rows that are neither blank nor comments, the comments, and the lines of the rows that follow one of those.
    """
    head: list[Row] = []
    comments: Comments = {}
    after_blank = set()
    last_taken = -1
    for index, (line, cells) in enumerate(rows):
        limits.check(line, limits.ROWS + SAMPLE_ROWS, "lines")
        if line < header_line or not "".join(cells).strip():
            continue
        if line != header_line and COMMENT.match(cells[0]):
            comments[line] = [cell.strip() for cell in cells[: limits.COLUMNS + 1]]
            if len(comments) > SAMPLE_ROWS:  # keep those nearest to the data
                del comments[next(iter(comments))]
            continue
        limits.check(len(cells), limits.COLUMNS, "columns")
        head.append((line, [cell.strip() for cell in cells]))
        if index > last_taken + 1:
            after_blank.add(line)
        last_taken = index
        has_enough_cells = len(head) >= _FEWEST_SAMPLE_ROWS and len(head) * len(cells) > _SAMPLE_CELLS
        if len(head) == SAMPLE_ROWS or has_enough_cells:
            break
    return head, comments, after_blank


def _has_number(cells: list[str]) -> bool:
    return any(map(is_number, cells))


def _guess_layout(top: TopRows, comments: Comments, separator: str) -> Layout:
    """Try each kind of header in turn: several rows, numbers, words, a comment, and none."""
    if stacked := stacked_header(top):
        first, *others = stacked.lines
        return Layout(stacked.names, top.numeric, top.sample, first, others[-1] + 1, frozenset(others))
    if header := _header_of_numbers(top):
        return _layout_under(header, top, f"The numbers of line {header[0]} are read as names of columns.")
    if header := _header_of_words(top, separator):
        return _layout_under(header, top)
    if header := _header_like_numbers(top):
        return _layout_under(header, top, f"Line {header[0]} is read as the names of the columns.")

    start, line_above = _start_without_header(top, comments)
    comment_line = max((line for line in comments if line < start), default=0)
    if comment_line > line_above:
        names = _names_in_comment(comments[comment_line], top, separator)
        if names:
            return _layout_under((comment_line, names), top)
    return Layout([""] * top.width, top.numeric, top.sample, start=start, note="No line is read as a header.")


def _header_of_numbers(top: TopRows) -> Row | None:
    """Find a header such as "country,2019,2020", unless another line has a word for every column."""
    above_data = [cells for _, cells in top.rows[: top.first_data]]
    for line, cells in top.rows[: top.first_data + 1]:
        if not are_numbers_names(top, cells):
            continue
        if not any(top.is_whole_header(other) for other in above_data if other is not cells):
            return line, cells
    return None


def _header_like_numbers(top: TopRows) -> Row | None:
    """Find names such as "100m", or the years of a header that R wrote, which is one name short."""
    for line, cells in top.rows[: top.first_data + 1]:
        is_short = top.lacks_heading_of_row_names(cells)
        names = ["", *cells] if is_short else cells
        if len(names) != top.width:
            continue
        if begin_with_digits(top, names) or (is_short and are_numbers_names(top, names)):
            return line, names
    return None


def _header_of_words(top: TopRows, separator: str) -> Row | None:
    """Find the usual kind of header, among the lines above the data."""
    above_data = [cells for _, cells in top.rows[: top.first_data]]
    candidates = [i for i, cells in enumerate(above_data) if len(cells) >= top.width and top.could_name_columns(cells)]
    if not candidates:
        return _short_header(top, separator)
    line, names = top.rows[_best_header(top, candidates)]
    if separator == " " and len(names) != top.width:  # a title, or names with spaces in them
        return None
    return line, names


def _best_header(top: TopRows, candidates: list[int]) -> int:
    """Choose the row that has the most names. Of equals it is the lowest, or the uppermost of those that touch it."""

    def merit(index: int) -> tuple[bool, int, int]:
        _, cells = top.rows[index]
        names = [cell for cell in cells if is_word(cell) and not _UNIT_CELL.fullmatch(cell)]
        return not top.has_text_like_data(cells), len(set(names)), len(names)

    best = max(reversed(candidates), key=merit)
    if top.width <= 2:  # two columns may stand under pairs such as "Site,North", which are no header
        return best
    # In a header of several lines, the names come first, and then what explains them.
    while best - 1 in candidates and top.rows[best][0] not in top.after_blank and merit(best - 1) == merit(best):
        best -= 1
    return best


def _short_header(top: TopRows, separator: str) -> Row | None:
    """Look just above the data for a header with too few names.

    Raises:
        Misread: If the rows seem too wide because commas are both their separator and their decimal mark.
    """
    if top.first_data == 0:
        return None
    line, names = top.rows[top.first_data - 1]
    if len(names) <= 1 or _has_number(names):
        return None
    if top.lacks_heading_of_row_names(names):
        return line, names
    data_line, _ = top.rows[top.first_data]
    if separator == "," and len(names) < top.width and line == data_line - 1:
        sizes = f"line {line} names {len(names)} columns, but line {data_line} has {top.width} values"
        raise Misread(f"{sizes}. With decimal commas, part cells by semicolons")
    return None


def _start_without_header(top: TopRows, comments: Comments) -> tuple[int, int]:
    """Return the first line of data, and the last line above it that is no comment, or 0."""
    first = top.first_data
    while first > 0:  # the first rows may have gaps
        _, cells_above = top.rows[first - 1]
        if not top.number_counts[first - 1] and not top.is_data_without_numbers(cells_above):
            break
        first -= 1

    start, _ = top.rows[first]
    if 0 not in top.numeric:  # they may also have names that begin like comments
        while top.count_numbers(comments.get(start - 1, [])):
            start -= 1
    line_above = top.rows[first - 1][0] if first else 0
    return start, line_above


def _names_in_comment(cells: list[str], top: TopRows, separator: str) -> list[str] | None:
    """Return the names in a comment such as "# x,y", which numpy.savetxt writes, or None if it has none."""
    names = [cells[0].lstrip(COMMENT_SIGNS), *cells[1:]]
    if separator == " ":  # the sign is a cell of its own
        names = names[1:]
    if len(names) != top.width or not top.could_name_columns(names):
        return None
    if separator == " ":
        return names

    # The sign may be part of the first name: "#", "# of cars", "# orders" or "% done".
    first_name = names[0]
    holds_counts = all(row[0].isdecimal() or row[0] in MISSING for row in top.sample)
    is_count_or_share = (cells[0].startswith("%") or holds_counts) and len(first_name) > 2
    keeps_sign = not first_name or first_name.lower().startswith("of ") or is_count_or_share
    return cells if keeps_sign else names


def _layout_under(header: Row, top: TopRows, note: str = "") -> Layout:
    """Lay out the table that stands under a header."""
    header_line, names = header
    if top.lacks_heading_of_row_names(names):
        names = ["", *names]
    while len(names) > top.width and not names[-1]:  # from separators at the end of the line
        names = names[:-1]
    names = names + [""] * (top.width - len(names))

    above_data = top.rows[: top.first_data]
    units = frozenset(line for line, cells in above_data if line > header_line and _continues_header(cells, top))
    return Layout(names, top.numeric, top.sample, header_line, header_line + 1, units, note)


def _continues_header(cells: list[str], top: TopRows) -> bool:
    """Tell whether a row between the header and the data has units or the like, and is no row of data with gaps."""
    if top.count_numbers(cells) or top.has_text_like_data(cells):
        return False
    if len(cells) != top.width and _has_number(cells):
        return False
    says_something = any(cell not in MISSING for cell in top.numeric_cells(cells))
    return says_something and not any(map(NO_VALUE.fullmatch, cells))
