"""What was understood of a table, for `preview.ts`."""

from itertools import islice

from ...datasets import Dataset
from ...datasets.dataset import origin_of
from ...datasets.tables.choices import Choices, FileOutline, Misread
from ...datasets.tables.selection import UNUSED, Roles
from ...datasets.tables.table import Row, Table
from ..messages.replies import Preview, PreviewColumn, PreviewDecision, Reading
from ..results.words import SWITCHES
from ..runs.notation import count
from .intake import Intake

# The most that a preview shows.
ROWS = 8
COLUMNS = 60
LAST_COLUMNS = 10  # of those, in a table that has more
CELL_LENGTH = 40  # characters
STRETCHES = 200  # of lines that are set aside


def preview(intake: Intake) -> Preview:
    """Show the first rows of an intake's table, each column's role, and what would be clustered.

    If the choices so far give no data set, the preview's `problem` says why.
    """
    table = intake.table
    assert table
    try:
        data = intake.dataset()
        problem = None
    except ValueError as error:
        data = None
        problem = str(error)

    all_notes = data.notes if data else table.notes
    notes = [note for note in all_notes if not note.startswith((UNUSED, "Left out"))]  # the preview shows those
    places = list(range(len(table.columns)))
    if len(places) > COLUMNS:
        first_columns = COLUMNS - LAST_COLUMNS
        notes.append(f"Of {len(places):,} columns, the first {first_columns} and the last {LAST_COLUMNS} are shown.")
        places = places[:first_columns] + places[-LAST_COLUMNS:]

    filled_rows = ((line, cells) for line, cells in table.rows() if cells)
    rows = list(islice(filled_rows, ROWS))
    aside = _set_aside(table, data)
    return Preview(
        title=intake.name,
        summary=_summary(data) if data else None,
        problem=problem,
        reading=_reading(table.outline, table.header, table.mark) if intake.files else None,
        notes=notes,
        line=table.line,
        lines=[line for line, _ in rows],
        reasons=[aside.get(line, "") for line, _ in rows],
        columns=_columns(table, intake.roles, places, rows),
        aside=_stretches(aside),
        aside_count=len(aside),
        decisions=_decisions(data) if data else [],
        truth=_truth_name(intake),
    )


def misread(title: str, error: Misread, choices: Choices) -> Preview:
    """Show the lines of a file that makes no table, and the choices that may make one of them."""
    return Preview(
        title=title,
        summary=None,
        problem=str(error).removeprefix(f"{title}: "),
        reading=_reading(error.outline, choices.header, choices.decimal or "."),
        notes=[],
        line="line",
        lines=[],
        reasons=[],
        columns=[],
        aside=[],
        aside_count=0,
        decisions=[],
        truth=None,
    )


def _columns(table: Table, roles: Roles, places: list[int], rows: list[Row]) -> list[PreviewColumn]:
    role_of = dict.fromkeys(roles.features, "feature") | {roles.label: "label", roles.weight: "weight"}
    columns = []
    for i in places:
        column = table.columns[i]
        role = role_of.get(column.name, "none")
        first_cells = [cells[i][:CELL_LENGTH] for _, cells in rows]
        columns.append(PreviewColumn(column.name, role, column.numbers is not None, first_cells))
    return columns


def _set_aside(table: Table, data: Dataset | None) -> dict[int, str]:
    """Return the reason for each line that is no point, in the order of the lines."""
    if data:
        return data.set_aside
    pairs = []
    for reason, lines in table.aside.items():
        pairs += [(line, reason) for line in lines]
    return dict(sorted(pairs))


def _reading(outline: FileOutline | None, header: int | None, mark: str) -> Reading:
    outline = outline or FileOutline({})
    lines = list(outline.lines.items())
    return Reading(outline.sheets, outline.sheet, lines, header, outline.separator, mark, outline.encoding)


def _stretches(aside: dict[int, str]) -> list[tuple[int, int, str]]:
    """Join neighbouring lines that have one reason, as a first line, a last line and that reason."""
    stretches: list[tuple[int, int, str]] = []
    for line, reason in aside.items():
        if stretches:
            first, last, last_reason = stretches[-1]
            if line == last + 1 and reason == last_reason:
                stretches[-1] = (first, line, reason)
                continue
        if len(stretches) == STRETCHES:
            break
        stretches.append((line, line, reason))
    return stretches


def _summary(data: Dataset) -> str:
    n, d = data.points.shape
    truth = count(data.k, "true cluster") if data.k else "no true clusters: CI will be from the best known solution"
    return f"{count(n, 'point')} in {count(d, 'dimension')}, with {truth}."


def _decisions(data: Dataset) -> list[PreviewDecision]:
    return [
        PreviewDecision(decision.sentences, decision.option, SWITCHES.get(decision.option, ""), decision.is_on)
        for decision in origin_of(data).preparation.decisions
    ]


def _truth_name(intake: Intake) -> str | None:
    if intake.truth is None:
        return None
    return intake.files[-1].name if intake.files else "a file"
