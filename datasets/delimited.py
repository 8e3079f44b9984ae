"""Tables in text: delimited, ARFF, TSPLIB and partitions."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from .finding import COMMENT, SAMPLE, Row, find
from .numerals import AmbiguousDecimal, is_number
from .table import Table

_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+('[^']*'|"[^"]*"|\S+)\s*(\S)""", re.IGNORECASE | re.MULTILINE)


def table(text: str, decimal: str | None) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    top = text[:1_000_000]
    if (data := re.search(r"^\s*@data\s*$", top, re.IGNORECASE | re.MULTILINE)) and _ATTRIBUTE.search(top):
        return _arff(text, data.end())
    if section := re.search(r"^\s*(NODE_COORD|DISPLAY_DATA)_SECTION.*$", top, re.MULTILINE):
        return _tsplib(text, section.end())
    if re.search(r"^\s*EDGE_WEIGHT_SECTION", top, re.MULTILINE):
        raise ValueError("this TSPLIB file holds distances, and no coordinates")
    if re.match(r"\s*VQ PARTITIONING", top) and (rule := re.search(r"^-{3,}\s*$", top, re.MULTILINE)):
        return replace(_part(text, rule.end(), len(text), " ", ["cluster"]), label="cluster")
    lines = io.StringIO(text)
    separator = _separator(
        list(islice((line for line in lines if line.strip() and not COMMENT.match(line)), 100)), decimal
    )
    return find(_rows(io.StringIO(text), separator), text.count("\n") - SAMPLE, separator, decimal)


def _rows(lines: Iterable[str], separator: str, first: int = 1, quote: str = '"') -> Iterator[Row]:
    spaced = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    reader, done = csv.reader(spaced, delimiter=separator, quotechar=quote, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1 and _swallowed_rows(cells, separator):
                raise csv.Error
            yield first + done, cells
            done = reader.line_num
    except csv.Error:
        raise ValueError(f"line {first + done} opens a quote that it does not close, or has a huge cell") from None


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds a row of numbers, as it does after a stray quote."""
    later = [line.split(separator) for cell in cells for line in cell.split("\n")[1:]]
    return separator == " " or any(sum(map(is_number, line)) > 1 for line in later)


def _separator(lines: list[str], decimal: str | None) -> str:
    """The one that leaves the most digits in cells that are numbers, in rows of one width."""

    def score(separator: str) -> tuple[int, bool]:
        digits = Counter[int]()
        for line in lines:
            [(_, cells)] = _rows([line[:2000].rstrip("\n")], separator)
            numbers = [
                cell for cell in cells if is_number(cell) and not (separator == "," and re.search(r"\d \d", cell))
            ]
            if separator != " " or not any(re.search("[,;|]", cell) and not is_number(cell) for cell in cells):
                digits[min(len(cells), 50)] += sum(map(str.isdigit, "".join(numbers)))
        width = max(digits, key=digits.__getitem__, default=0)
        return digits[width], width > 1

    best = max("\t;|, " if decimal != "," or any('"' in line for line in lines) else "\t;| ", key=score)
    if decimal != "," and not score(best)[1] and score(",")[1] and "," in lines[0] and not is_number(lines[0]):
        return ","  # a header of several names outweighs some ragged rows
    if best == "," and not decimal and re.fullmatch(r"[^\W\d]\w*\s*", lines[0]) and score(";")[0] == score(",")[0]:
        raise AmbiguousDecimal(f"it has one heading, so “{lines[1].strip()}” may be one number or two")
    return best


def _part(text: str, start: int, end: int, separator: str, names: list[str], quote: str = '"') -> Table:
    rows = _rows(io.StringIO(text[start:end]), separator, text.count("\n", 0, start) + 1, quote)
    return replace(find(rows, text.count("\n", start, end) - SAMPLE, separator, ".", names), decimal=None)


def _arff(text: str, start: int) -> Table:
    if re.search(r"^\s*\{", text[start : start + 10_000], re.MULTILINE):
        raise ValueError("this ARFF file is sparse; save it in the dense form")
    attributes = [(name.strip("'\""), kind == "{") for name, kind in _ATTRIBUTE.findall(text, 0, start)]
    separator = "," if "," in text[start : start + 10_000] else " "
    quote = "'" if "'" in text[start : start + 10_000] else '"'
    found = _part(text, start, len(text), separator, [name for name, _ in attributes], quote)
    columns = [c._replace(numbers=None) if nominal else c for c, (_, nominal) in zip(found.columns, attributes)]
    return replace(found, columns=columns, label=columns[-1].name if attributes[-1][1] else None)


def _tsplib(text: str, start: int) -> Table:
    end = re.compile(r"^\s*(EOF|[A-Z_]+SECTION)|\Z", re.MULTILINE).search(text, start)
    width = len(text[start : start + 1000].strip().split("\n")[0].split())
    return _part(text, start, end.start() if end else len(text), " ", ["node", "x", "y", "z"][: max(width, 3)])
