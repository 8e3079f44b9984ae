"""Each cluster's most typical and farthest rows, as their file has them."""

from typing import NamedTuple

from ...core.run.protocol import Work
from ...datasets.tables.table import Table
from .clusters import Clusters

COLUMNS = 10  # at most
OTHER_COLUMNS = 4  # of those, that are kept for columns which are no features
LINES_PER_PAUSE = 1000


class Examples(NamedTuple):
    """Some cells of the rows that `Clusters.ends` picks."""

    columns: list[str]
    cells: dict[int, list[str]]  # by point; none for data that come from no table


def look_up_examples(clusters: Clusters) -> Work[Examples]:
    """Go through the table for the cells of each cluster's most typical and farthest rows."""
    study = clusters.study
    if not study.selection:
        return Examples(study.columns[:COLUMNS], {})
    table = study.selection.table
    point_on_line = {}
    for j in range(clusters.k):
        typical, farthest = clusters.ends(j)
        for point in typical + farthest:
            line = int(table.lines[study.table_rows[point]])
            point_on_line[line] = point

    places = _shown_columns(table, study.selection.roles.features)
    cells = {}
    for line, row in table.rows():
        if line in point_on_line:
            cells[point_on_line[line]] = [row[i] for i in places]
        if len(cells) == len(point_on_line):
            break
        if line % LINES_PER_PAUSE == 0:
            yield
    return Examples([table.columns[i].name for i in places], cells)


def _shown_columns(table: Table, feature_names: list[str]) -> list[int]:
    """Choose the places of the columns to show. A few that are no features come first, as they tell who a row is."""
    features = [i for i, column in enumerate(table.columns) if column.name in feature_names]
    others = sorted(set(range(len(table.columns))) - set(features))
    room_for_others = max(OTHER_COLUMNS, COLUMNS - len(features))
    by_priority = others[:room_for_others] + features
    return sorted(by_priority[:COLUMNS])
