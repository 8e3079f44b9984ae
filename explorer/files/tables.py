"""Results as files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...core.arrays import Ints
from ...datasets.tables.numerals import is_number
from ...datasets.tables.table import Table
from ..algorithms.run import AlgorithmRun
from ..analysis.clusters import Clusters
from ..analysis.preparation import dates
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


def fresh(name: str, taken: list[str]) -> str:
    return fresh(f"new_{name}", taken) if name in taken else name


def table(own: Table) -> bytes:
    return _csv(chain([[column.name for column in own.columns]], (cells for _, cells in own.rows())))


def set_aside(reasons: dict[int, str]) -> bytes:
    return _csv([("line", "reason"), *reasons.items()])


def records(rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> bytes:
    """What a row lacks, or has as NaN, is left empty."""
    columns = columns or [*dict.fromkeys(name for row in rows for name in row)]
    return _csv([columns, *([cell if (cell := row.get(name)) == cell else None for name in columns] for row in rows)])


def labels(source: Source, found: Ints, names: Sequence[str] = ()) -> bytes:
    """The user's own rows and columns, and each row's cluster, with its name if any cluster has one."""
    added = {"cluster": np.array([*map(str, range(found.max() + 1))], object)[found]}
    added |= {"cluster_name": np.array(names, object)[found]} if any(names) else {}
    if chosen := source.selection:
        return beside(chosen.table, chosen.used, added)
    weights = {} if source.data.weights is None else {"weight": source.data.weights}
    columns = [*source.data.points.T, *weights.values(), *added.values()]
    return _csv(chain([[*source.columns, *weights, *added]], _rows(columns)))


def beside(own: Table, used: np.ndarray, added: dict[str, np.ndarray]) -> bytes:
    """A table with more columns, which have a value for each row that is used. Other lines have none."""
    names = [column.name for column in own.columns]
    by_line = np.full((len(added), own.lines[-1] + 2), "", object)
    by_line[:, own.lines[used]] = [*added.values()]
    columns = by_line.tolist()
    last = by_line.shape[1] - 1
    rows = (cells and [*cells, *[column[min(line, last)] for column in columns]] for line, cells in own.rows())
    return _csv(chain([[*names, *(fresh(name, names) for name in added)]], rows), _separator(own))


def centroids(clusters: Clusters, names: Sequence[str] = ()) -> bytes:
    """In the table's own units, with the separator and the decimal mark of the labels."""
    columns = clusters.study.columns
    chosen = clusters.study.selection
    mark = chosen.table.mark if chosen else "."
    kinds = clusters.study.preparation.kinds
    headings = ["cluster", "cluster_name"] if any(names) else ["cluster"]
    rows: list[list[Any]] = [[*(fresh(name, columns) for name in headings), *columns]]
    for j, centroid in enumerate(clusters.centroids.tolist()):
        cells = [dates.written(x) if kind == "date" else str(x).replace(".", mark) for x, kind in zip(centroid, kinds)]
        rows.append([j, names[j], *cells] if any(names) else [j, *cells])
    return _csv(rows, _separator(chosen.table) if chosen else ",")


def history(run: AlgorithmRun, last: int) -> bytes:
    """A row for each round up to `last`."""
    recording = run.recording
    kept = {entry.round: entry.step for entry in run.recording.kept}
    rows: list[list[Any]] = [["round", "outcome", "by_hand", "mse", "kept_mse", "k", "ci", "accepted", "successful"]]
    step = kept[0]
    for round in range(min(last + 1, len(recording) - recording.done)):
        step = kept.get(round, step)
        kind = Kind(recording.kinds[round])
        outcome = "start" if not round else "" if kind == Kind.PLAIN else kind.name.lower()
        standing = [step.nmse, len(step.centroids), step.ci, step.accepted, step.successful]
        rows.append([round, outcome, int(round in run.chosen), recording.results[round], *standing])
    if run.source.stand_in:
        rows[0][6] = "ci_against_guided_swap"
    return _csv(rows)
