"""Each cluster's most typical and farthest rows, as their file has them."""

from typing import NamedTuple

from ...core.run.protocol import Work
from .clusters import Clusters

COLUMNS = 10  # at most


class Examples(NamedTuple):
    columns: list[str]
    cells: dict[int, list[str]]  # by point; none for data that come from no table


def examples(clusters: Clusters) -> Work[Examples]:
    study = clusters.study
    if not study.selection:
        return Examples(study.columns[:COLUMNS], {})
    table = study.selection.table
    points = [point for j in range(clusters.k) for end in clusters.ends(j) for point in end]
    point_on_line = {int(table.lines[study.table_rows[point]]): point for point in points}

    features = [i for i, column in enumerate(table.columns) if column.name in study.selection.roles.features]
    others = sorted({*range(len(table.columns))} - {*features})[: max(4, COLUMNS - len(features))]
    places = sorted([*others, *features][:COLUMNS])
    cells = {}
    for line, row in table.rows():
        if line in point_on_line:
            cells[point_on_line[line]] = [row[i] for i in places]
        if len(cells) == len(point_on_line):
            break
        if line % 1000 == 0:
            yield
    return Examples([table.columns[i].name for i in places], cells)
