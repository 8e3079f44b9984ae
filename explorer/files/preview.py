"""What was understood of a table, for `preview.ts`."""

from itertools import islice

from ...datasets import Dataset
from ...datasets.dataset import origin_of
from ...datasets.tables.choices import Choices, FileOutline, Misread
from ...datasets.tables.selection import UNUSED
from ...datasets.tables.table import Table
from ..messages.replies import Preview, PreviewColumn, PreviewDecision, Reading
from ..results.words import SWITCHES
from ..runs.notation import count
from .intake import Intake

ROWS = 8
COLUMNS = 60
STRETCHES = 200


def preview(intake: Intake) -> Preview:
    table, roles = intake.table, intake.roles
    assert table
    try:
        data = intake.dataset()
        problem = None
    except ValueError as error:
        data = None
        problem = str(error)
    notes = [note for note in (data.notes if data else table.notes) if not note.startswith((UNUSED, "Left out"))]
    places = list(range(len(table.columns)))
    if len(places) > COLUMNS:
        notes.append(f"Of {len(places):,} columns, the first {COLUMNS - 10} and the last 10 are shown.")
        places = places[: COLUMNS - 10] + places[-10:]
    role_of = dict.fromkeys(roles.features, "feature") | {roles.label: "label", roles.weight: "weight"}
    rows = list(islice((row for row in table.rows() if row[1]), ROWS))
    aside = set_aside(table, data)
    return Preview(
        title=intake.name,
        summary=data and _summary(data),
        problem=problem,
        reading=_reading(table.outline, table.header, table.mark) if intake.files else None,
        notes=notes,
        line=table.line,
        lines=[line for line, _ in rows],
        reasons=[aside.get(line, "") for line, _ in rows],
        columns=[
            PreviewColumn(
                c.name, role_of.get(c.name, "none"), c.numbers is not None, [cells[i][:40] for _, cells in rows]
            )
            for i, c in ((i, table.columns[i]) for i in places)
        ],
        aside=_stretches(aside),
        aside_count=len(aside),
        decisions=_decisions(data) if data else [],
        truth=intake.truth and (intake.files[-1].name if intake.files else "a file"),
    )


def misread(title: str, error: Misread, choices: Choices) -> Preview:
    """The lines as they are, and the choices that may make a table of them."""
    reading = _reading(error.outline, choices.header, choices.decimal or ".")
    problem = str(error).removeprefix(f"{title}: ")
    return Preview(title, None, problem, reading, [], "line", [], [], [], [], 0, [], None)


def set_aside(table: Table, data: Dataset | None) -> dict[int, str]:
    return data.set_aside if data else dict(sorted((line, why) for why, lines in table.aside.items() for line in lines))


def _reading(outline: FileOutline | None, header: int | None, mark: str) -> Reading:
    found = outline or FileOutline({})
    return Reading(found.sheets, found.sheet, list(found.lines.items()), header, found.separator, mark)


def _stretches(aside: dict[int, str]) -> list[tuple[int, int, str]]:
    found = list[tuple[int, int, str]]()
    for line, reason in aside.items():
        if found and found[-1][1:] == (line - 1, reason):
            found[-1] = found[-1][0], line, reason
        elif len(found) == STRETCHES:
            break
        else:
            found.append((line, line, reason))
    return found


def _summary(data: Dataset) -> str:
    n, d = data.points.shape
    truth = (
        f"{count(data.k, 'true cluster')}" if data.k else "no true clusters: CI will be from the best known solution"
    )
    return f"{count(n, 'point')} in {count(d, 'dimension')}, with {truth}."


def _decisions(data: Dataset) -> list[PreviewDecision]:
    made = origin_of(data).preparation.decisions
    return [PreviewDecision(one.sentences, one.option, SWITCHES.get(one.option, ""), one.is_on) for one in made]
