"""Results as files."""

import csv
import io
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


def _guarded(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula; an apostrophe keeps it text."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1
    return f"'{cell}" if risky and not is_number(cell) else cell


def _csv(rows: Iterable[Iterable[Any]], separator: str = ",") -> bytes:
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(map(_guarded, row) for row in rows)
    written = text.getvalue()
    return written.encode("utf-8" if written.isascii() else "utf-8-sig")  # Excel needs the BOM


def _rows(columns: list[np.ndarray]) -> Iterator[tuple[Any, ...]]:
    for first in range(0, len(columns[0]), size := 1 + 200_000 // len(columns)):
        yield from zip(*(column[first : first + size].tolist() for column in columns))


def _with_header(names: list[str], columns: list[np.ndarray], separator: str = ",") -> bytes:
    return _csv(chain([names], _rows(columns)), ";" if separator == ";" else ",")


def _fresh(name: str, taken: list[str]) -> str:
    return _fresh(f"new_{name}", taken) if name in taken else name


def table(own: Table) -> bytes:
    return _with_header([column.name for column in own.columns], [column.cells for column in own.columns])


def frame(found: Any) -> bytes:
    """Of a DataFrame, where what is missing is left empty."""
    return _csv([found.columns, *found.astype(object).where(found.notna(), "").itertuples(index=False)])


def labels(source: Source, found: Ints) -> bytes:
    """The user's own rows and columns, and each row's cluster. A skipped row has none."""
    data = source.data
    if not isinstance(origin := origin_of(data), Selection):
        weights = [] if data.weights is None else [data.weights]
        return _with_header([*source.columns, *["weight"] * len(weights), "cluster"], [*data.points.T, *weights, found])
    clusters, names = np.full(len(origin.used), "", object), [column.name for column in origin.table.columns]
    clusters[origin.used] = found
    cells = [column.cells for column in origin.table.columns]
    return _with_header([*names, _fresh("cluster", names)], [*cells, clusters], origin.table.separator)


def in_own_units(data: Dataset, points: Floats) -> Floats:
    origin = origin_of(data)
    return points * origin.spread + origin.centre if isinstance(origin, Selection) else points


def centroids(source: Source, step: Step) -> bytes:
    names = source.columns
    return _with_header(
        [_fresh("cluster", names), *names],
        [np.arange(len(step.centroids)), *in_own_units(source.data, step.centroids).T],
    )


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
