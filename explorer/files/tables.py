"""Results as files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from ...core import Step
from ...core.arrays import Floats, Ints
from ...datasets import Dataset
from ...datasets.dataset import origin_of
from ...datasets.numerals import is_number
from ...datasets.selection import Selection
from ...datasets.table import Table
from ..algorithms.run import AlgorithmRun
from ..runs.moment import Kind
from ..runs.source import Source

# A spreadsheet may split a cell at another separator than ours, so a formula can begin after any of them.
_FORMULA = re.compile(r"""[;,\t\r\n](?:"*+(?=[+@-][^;,\t\r\n])|[ "]*+(?==))""")
_SUSPECT = re.compile(r"[=@+-](?<!\w.)(?![\d.]++(?:e[+-]\d++)?(?:\0|$))")
_PIECE = re.compile(r"[^;,\t\r\n]{0,500}")


def _guarded(cell: str) -> str:
    """An apostrophe keeps text that begins like a formula from being run."""

    def mark(match: re.Match[str]) -> str:
        return match[0] + "'" * (not is_number(next(_PIECE.finditer(cell, match.end()))[0]))

    begins = cell.lstrip().lstrip('"').startswith(("=", "+", "-", "@")) and len(cell) > 1
    return cell if is_number(cell) else "'" * begins + _FORMULA.sub(mark, cell)


def _csv(rows: Iterable[Iterable[Any]], separator: str = ",") -> bytes:
    texts = (["" if cell is None else str(cell) for cell in row] for row in rows)
    safe = (map(_guarded, row) if _SUSPECT.search("\0".join(row)) else row for row in texts)
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(safe)
    written = text.getvalue()
    return written.encode("utf-8" if written.isascii() else "utf-8-sig")  # Excel needs the BOM


def _rows(columns: list[np.ndarray]) -> Iterator[tuple[Any, ...]]:
    for first in range(0, len(columns[0]), size := 1 + 200_000 // len(columns)):
        yield from zip(*(column[first : first + size].tolist() for column in columns))


def _separator(own: Table) -> str:
    return ";" if own.outline and own.outline.separator == ";" else ","


def _fresh(name: str, taken: list[str]) -> str:
    return _fresh(f"new_{name}", taken) if name in taken else name


def table(own: Table) -> bytes:
    return _csv(chain([[column.name for column in own.columns]], (cells for _, cells in own.rows())))


def set_aside(reasons: dict[int, str]) -> bytes:
    return _csv([("line", "reason"), *reasons.items()])


def frame(found: Any) -> bytes:
    """Of a DataFrame, where what is missing is left empty."""
    return _csv([found.columns, *found.astype(object).where(found.notna(), "").itertuples(index=False)])


def labels(source: Source, found: Ints) -> bytes:
    """The user's own rows and columns, and each row's cluster. A row that is set aside has none."""
    data = source.data
    if not isinstance(origin := origin_of(data), Selection):
        weights = [] if data.weights is None else [data.weights]
        names = [*source.columns, *["weight"] * len(weights), "cluster"]
        return _csv(chain([names], _rows([*data.points.T, *weights, found])))
    own, names = origin.table, [column.name for column in origin.table.columns]
    clusters = np.full(own.lines[-1] + 2, -1)  # by line
    clusters[own.lines[origin.used]] = found
    texts = np.array([*map(str, range(found.max() + 1)), ""], object)[clusters].tolist()
    rows = (cells and [*cells, texts[min(line, len(texts) - 1)]] for line, cells in own.rows())
    return _csv(chain([[*names, _fresh("cluster", names)]], rows), _separator(own))


def in_own_units(data: Dataset, points: Floats) -> Floats:
    origin = origin_of(data)
    return points * origin.spread + origin.centre if isinstance(origin, Selection) else points


def centroids(source: Source, step: Step) -> bytes:
    """With the separator and the decimal mark of the labels."""
    names, origin = source.columns, origin_of(source.data)
    mark, separator = (origin.table.mark, _separator(origin.table)) if isinstance(origin, Selection) else ".,"
    places = in_own_units(source.data, step.centroids).tolist()
    rows = ([j, *(str(x).replace(".", mark) for x in place)] for j, place in enumerate(places))
    return _csv([[_fresh("cluster", names), *names], *rows], separator)


def history(run: AlgorithmRun, last: int) -> bytes:
    """A row for each round up to `last`."""
    recording, kept = run.recording, {entry.round: entry.step for entry in run.recording.kept}
    rows: list[list[Any]] = [["round", "outcome", "by_hand", "mse", "kept_mse", "k", "ci", "accepted", "successful"]]
    step = kept[0]
    for round in range(min(last + 1, len(recording) - recording.complete)):
        step, kind = kept.get(round, step), Kind(recording.kinds[round])
        outcome = "start" if not round else "" if kind == Kind.PLAIN else kind.name.lower()
        standing = [step.nmse, len(step.centroids), step.ci, step.accepted, step.successful]
        rows.append([round, outcome, int(round in run.chosen), recording.results[round], *standing])
    if run.source.stand_in:
        rows[0][6] = "ci_against_guided_swap"
    return _csv(rows)
