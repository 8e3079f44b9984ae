"""Results as CSV files. Each public function but `unused_name` returns the content of one."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from ...datasets.tables.roles import PROBABILITY
from ...datasets.tables.table import Table
from ..algorithms.run import AlgorithmRun
from ..analysis.clusters import Clusters
from ..analysis.preparation import dates
from ..analysis.study import Study
from ..runs.moment import Kind
from .csv_writer import to_csv
from .model import Assigned, ModelFile

CELLS_AT_ONCE = 200_000  # that are turned into Python's numbers


def unused_name(name: str, taken: list[str]) -> str:
    """Return a name for a column of ours that none of the user's columns has."""
    while name in taken:
        name = f"new_{name}"
    return name


def table(user_table: Table) -> bytes:
    """Write a table as it was read."""
    header = [column.name for column in user_table.columns]
    gaps = ["NaN"] * len(header)  # a row of empty cells would be read as no row, and the others would move up
    rows = (cells if any(cells) else gaps for _, cells in user_table.rows())
    return to_csv(chain([header], rows))


def set_aside(reasons: dict[int, str]) -> bytes:
    """Write each line that is no point, with the reason."""
    return to_csv([("line", "reason"), *reasons.items()])


def records(rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> bytes:
    """Write dicts as rows. What a row lacks, or has as NaN, is left empty.

    Args:
        rows: The values of each row, by column.
        columns: The columns to write. By default all that any row has.
    """
    if not columns:
        columns = list(dict.fromkeys(chain.from_iterable(rows)))
    lines: list[Sequence[Any]] = [columns]
    for row in rows:
        lines.append([_none_if_nan(row.get(name)) for name in columns])
    return to_csv(lines)


def _none_if_nan(value: Any) -> Any:
    is_nan = value != value  # which holds for numbers of any type, and does not fail on text
    return None if is_nan else value


def labels(source: Study, point_labels: Ints, names: Sequence[str] = (), probabilities: Floats | None = None) -> bytes:
    """Write the user's own rows and columns, and each row's cluster.

    Args:
        source: The data.
        point_labels: The cluster of each point, shape (n,).
        names: The name of each cluster. If all are empty, the file has no column for them.
        probabilities: Those of the labels, shape (n,), if the file is to have them.
    """
    numerals = np.array([str(j) for j in range(point_labels.max() + 1)], object)
    added = {"cluster": numerals[point_labels]}
    if any(names):
        added["cluster_name"] = np.array(names, object)[point_labels]
    if probabilities is not None:
        mark = source.selection.table.mark if source.selection else "."
        added[PROBABILITY] = _written_probabilities(probabilities, mark)
    if source.selection:
        return with_added_columns(source.selection.table, source.selection.used, added)

    if source.data.weights is not None:
        added = {"weight": source.data.weights} | added
    header = [*source.columns, *added]
    columns = [*source.data.points.T, *added.values()]
    return to_csv(chain([header], _rows_of(columns)))


def labels_of(clusters: Clusters, names: Sequence[str] = ()) -> bytes:
    """Write the `labels` of a solution. Those of ovals have their probabilities."""
    return labels(clusters.study, clusters.labels, names, clusters.probabilities if clusters.mixture else None)


def assigned(user_table: Table, model: ModelFile, found: Assigned) -> bytes:
    """Write new rows with the cluster that a model gives each, its distance, and whether it is far."""
    names = np.array([cluster.name for cluster in model.clusters], object)
    added = {"cluster": found.labels.astype(str)}
    if any(names):
        added["cluster_name"] = names[found.labels]
    added["distance"] = np.array([f"{x:.6g}".replace(".", user_table.mark) for x in found.distances.tolist()])
    added["far"] = np.where(found.far, "true", "false")
    if found.probabilities is not None:
        added[PROBABILITY] = _written_probabilities(found.probabilities, user_table.mark)
    return with_added_columns(user_table, found.used, added)


def _written_probabilities(probabilities: Floats, mark: str) -> np.ndarray:
    """Write them to four decimals. A spreadsheet could take three for a group of thousands."""
    texts = np.array([f"{i / 10_000:.4f}".replace(".", mark) for i in range(10_001)], object)
    return texts[np.rint(10_000 * probabilities).astype(int)]


def _rows_of(columns: list[np.ndarray]) -> Iterator[tuple[Any, ...]]:
    """Yield the rows of some columns, without ever holding all their cells as Python's objects."""
    size = 1 + CELLS_AT_ONCE // len(columns)
    for first in range(0, len(columns[0]), size):
        parts = [column[first : first + size].tolist() for column in columns]
        yield from zip(*parts)


def with_added_columns(user_table: Table, used: np.ndarray, added: dict[str, np.ndarray]) -> bytes:
    """Write a table with more columns.

    Args:
        user_table: The table.
        used: Which of its rows have values in the new columns. On all other lines those are empty.
        added: The new columns by name, each with a value for each row that is used.
    """
    names = [column.name for column in user_table.columns]
    header = names + [unused_name(name, names) for name in added]

    past_the_rows = int(user_table.lines[-1]) + 1  # stands for every line after the last row, such as a footer
    by_line = np.full((len(added), past_the_rows + 1), "", object)
    by_line[:, user_table.lines[used]] = list(added.values())
    columns = by_line.tolist()

    def rows() -> Iterator[Sequence[Any]]:
        yield header
        for line, cells in user_table.rows():
            if cells:
                place = min(line, past_the_rows)
                yield [*cells, *[column[place] for column in columns]]
            else:
                yield []

    return to_csv(rows(), _separator(user_table))


def _separator(user_table: Table) -> str:
    """Keep a file's semicolons, which its user's spreadsheet expects. Any other file gets commas."""
    return ";" if user_table.outline and user_table.outline.separator == ";" else ","


def centroids(clusters: Clusters, names: Sequence[str] = ()) -> bytes:
    """Write the centroids in the table's own units, with the separator and the decimal mark of the labels.

    Args:
        clusters: The solution.
        names: The name of each cluster. If all are empty, the file has no column for them.
    """
    study = clusters.study
    mark = study.selection.table.mark if study.selection else "."
    separator = _separator(study.selection.table) if study.selection else ","
    kinds = study.preparation.kinds
    has_names = any(names)

    headings = ["cluster", "cluster_name"] if has_names else ["cluster"]
    header = [unused_name(name, study.columns) for name in headings] + study.columns
    rows: list[list[Any]] = [header]
    for j, centroid in enumerate(clusters.centroids.tolist()):
        row: list[Any] = [j, names[j]] if has_names else [j]
        for value, kind in zip(centroid, kinds):
            row.append(dates.written(value) if kind == "date" else str(value).replace(".", mark))
        rows.append(row)
    return to_csv(rows, separator)


def history(run: AlgorithmRun, last: int) -> bytes:
    """Write a row for each round up to `last`: its outcome, and the solution that was kept after it."""
    recording = run.recording
    kept_in_round = {entry.round: entry.step for entry in recording.kept}
    rounds = len(recording) - 1 if recording.done else len(recording)  # the run's last step is no round of work
    ci_heading = "ci_against_guided_swap" if run.source.stand_in else "ci"
    objective = run.objective.name.lower().replace("-", "_")

    header = ["round", "outcome", "by_hand", objective, f"kept_{objective}", "k", ci_heading, "accepted", "successful"]
    rows: list[list[Any]] = [header]
    kept = kept_in_round[0]
    rounds_by_hand = {run.round_of(trial) for trial in run.chosen}
    for round in range(min(last + 1, rounds)):
        kept = kept_in_round.get(round, kept)
        outcome = _outcome(round, Kind(recording.kinds[round]))
        by_hand = int(round in rounds_by_hand)
        standing = [kept.objective.value, len(kept.centroids), kept.ci, kept.accepted, kept.successful]
        rows.append([round, outcome, by_hand, recording.results[round], *standing])
    return to_csv(rows)


def _outcome(round: int, kind: Kind) -> str:
    if round == 0:
        return "start"
    return "" if kind == Kind.PLAIN else kind.name.lower()
