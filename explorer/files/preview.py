"""What was understood of a table, for `preview.js`."""

import numpy as np

from ...datasets import Dataset
from ...datasets.dataset import origin_of
from ..messages.replies import Column, Preview
from ..runs.notation import count
from .intake import Intake

ROWS, COLUMNS = 8, 60


def preview(intake: Intake) -> Preview:
    table, roles = intake.table, intake.roles
    assert table
    try:
        data, problem = intake.dataset(), None
    except ValueError as error:
        data, problem = None, str(error)
    notes = [note for note in (data.notes if data else table.notes) if not note.startswith("No features")]
    columns = table.columns
    if len(columns) > COLUMNS:
        notes.append(f"Of {len(columns):,} columns, the first {COLUMNS - 10} and the last 10 are shown.")
        columns = columns[: COLUMNS - 10] + columns[-10:]
    role_of = dict.fromkeys(roles.features, "feature") | {roles.label: "label", roles.weight: "weight"}
    return Preview(
        title=intake.name,
        summary=data and _summary(data),
        problem=problem,
        notes=notes,
        line=table.line,
        lines=table.lines[:ROWS].tolist(),
        used=origin_of(data).used[:ROWS].tolist() if data else [],
        columns=[
            Column(
                c.name,
                role_of.get(c.name, "none"),
                c.numbers is not None,
                [str(x)[:40] for x in c.cells[:ROWS].tolist()],
            )
            for c in columns
        ],
        standardise=roles.standardise,
        advice=_advice(data) if data and not roles.standardise else "",
        sheets=list(table.sheets),
        truth=intake.truth and (intake.files[-1].name if intake.files else "a file"),
    )


def _summary(data: Dataset) -> str:
    n, d = data.points.shape
    truth = (
        f"{count(data.k, 'true cluster')}" if data.k else "no true clusters: CI will be from the best known solution"
    )
    return f"{count(n, 'point')} in {count(d, 'dimension')}, with {truth}."


def _advice(data: Dataset) -> str:
    spreads = data.points[:100_000].std(axis=0)
    if (
        data.columns is None
        or len(varying := spreads[spreads > 0]) < 2
        or varying.max() < 10 * np.median(np.sort(varying)[:-1])
    ):
        return ""
    return f"Without it, “{data.columns[spreads.argmax()]}” varies so much that it decides the clusters."
