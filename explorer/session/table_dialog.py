"""The dialog that previews a table, in which the visitor says how to read it and which columns to use."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...datasets import Dataset
from ...datasets.readers import formats
from ...datasets.readers.formats import File
from ...datasets.tables.choices import AmbiguousDecimal, Choices, Misread
from ...datasets.tables.table import Table
from ..files import tables
from ..files.intake import Intake
from ..files.preview import misread, preview
from ..messages.replies import DecimalQuestion, Download, Notice, PreviewClosed
from ..messages.requests import ClosePreview, ReviseTable, SetAsideWanted, ShowColumns
from ..runs import memory
from ..runs.source import OWN
from .notices import busy
from .playback_view import PlaybackView
from .view import Handlers, Replies


class _Attempt(NamedTuple):
    """Some files, and a way to read them."""

    files: list[File]
    choices: Choices


class TableDialog:
    """Reads a visitor's files, and shows a table in a preview until it is used or dismissed.

    Args:
        view: The view whose own data Columns brings back into the preview.
        use: Is given the data and their title, once they are to be shown.
        awaits_link_data: Tells whether the visitor has been asked for the file of a link.
    """

    def __init__(
        self, view: PlaybackView, use: Callable[[Dataset, str], Replies], awaits_link_data: Callable[[], bool]
    ) -> None:
        self._view = view
        self._use = use
        self._awaits_link_data = awaits_link_data
        self.intake: Intake | None = None  # the table in the preview
        self._failed: _Attempt | None = None  # what makes no table, until the visitor says how to read it
        self.handlers: Handlers = {
            ShowColumns: lambda _: self.show(self._intake_on_stage()),
            ReviseTable: self._revise,
            SetAsideWanted: self._download_set_aside,
            ClosePreview: self._close,
        }

    def read(self, files: list[File], choices: Choices, before: Intake | None = None) -> Replies:
        """Read files, or those of `before` in another way. A table is previewed, and other data are used at once."""
        try:
            intake = before.reread(choices) if before else Intake(files, choices)
        except Misread as error:
            if not _visitor_can_mend(error, files, choices):
                raise
            self._failed = _Attempt(files, choices)
            self.intake = before
            name = files[0].name
            if isinstance(error, AmbiguousDecimal):
                _, _, without_name = str(error).partition(": ")
                question = DecimalQuestion(name, without_name)
            else:
                question = misread(name, error, choices)
            yield Notice()
            yield question
            return
        if intake.is_partition:  # labels alone are the truth of the table that is open
            intake = self.intake or self._intake_on_stage()
            if not intake:
                raise ValueError(f"{files[0].name} holds only labels; open it together with its points")
            intake.add_truth(files[0])
        if intake.table:
            yield from self.show(intake)
        else:
            yield from self._use(intake.dataset(), intake.name)

    def show(self, intake: Intake | None) -> Replies:
        """Show this table in the preview. With none, close the preview."""
        if intake:
            memory.claim(intake, intake.size, "take fewer rows or columns")
        self.intake = intake
        self._failed = None
        table_preview = preview(intake) if intake else None
        if table_preview and self._awaits_link_data():
            table_preview.notes.insert(0, "These are not the data of the link.")
        yield Notice()
        yield table_preview or PreviewClosed()

    def table_at_hand(self) -> tuple[str, Table] | None:
        """Return the name and the table of the file in the preview, or else of the one on the stage."""
        intake = self.intake or self._intake_on_stage()
        return (intake.name, intake.table) if intake and intake.table else None

    def _intake_on_stage(self) -> Intake | None:
        """Return the table that the run on screen is on, if that is one of the visitor's."""
        shown = self._view.shown
        if shown["data"] == OWN and shown["own"].selection:
            return Intake.of(shown["own"].data)
        return None

    def _revise(self, change: ReviseTable) -> Replies:
        intake = self.intake
        attempt = self._latest_attempt()
        needs_reading = _layout_of(change) or change.decimal or change.kind
        if attempt.files and needs_reading:
            choices = _revised_choices(attempt.choices, change)
            yield busy(f"Reading {attempt.files[0].name}")
            yield
            yield from self.read(attempt.files, choices, intake)
        elif intake and not self._failed and not change.kind:
            if change.column is not None:
                intake.assign(change.column, change.role)
            if change.drop_truth:
                intake.drop_truth()
            yield from self.show(intake)

    def _latest_attempt(self) -> _Attempt:
        """Return the files in the dialog, and how they were read."""
        if self._failed:
            return self._failed
        if not self.intake or not self.intake.table:
            return _Attempt([], Choices())
        table = self.intake.table
        choices = table.choices
        if table.outline:  # it stays on its sheet
            choices = replace(choices, sheet=table.outline.sheet)
        return _Attempt(self.intake.files, choices)

    def _download_set_aside(self, _: SetAsideWanted) -> Replies:
        if self.intake:
            yield Download("set-aside.csv", tables.set_aside(self.intake.dataset().set_aside), "")

    def _close(self, request: ClosePreview) -> Replies:
        intake = self.intake
        if not request.use:
            self.intake = None
            self._failed = None
        elif intake and not self._failed:
            with formats.blaming(intake.name):
                data = intake.dataset()
            yield from self._use(data, intake.name)


def _visitor_can_mend(error: Misread, files: list[File], choices: Choices) -> bool:
    """Tell whether other choices might make a table of the files, so that a question is better than a refusal."""
    if isinstance(error, AmbiguousDecimal) or choices.made():
        return True
    if len(files) != 1 or not error.outline:
        return False
    first_lines = "".join(error.outline.lines.values())
    return any(character.isdigit() for character in first_lines)


def _layout_of(change: ReviseTable) -> dict[str, str | int]:
    """Return those of the visitor's choices that decide which cells the table has."""
    layout = {name: getattr(change, name) for name in ("sheet", "header", "separator", "encoding")}
    return {name: value for name, value in layout.items() if value is not None}


def _revised_choices(choices: Choices, change: ReviseTable) -> Choices:
    """Apply a change. Another layout drops the columns' types, and another sheet drops all earlier choices."""
    layout = _layout_of(change)
    types = {} if layout else dict(choices.types)
    if not layout and change.column and change.kind:
        types[change.column] = change.kind
    if "sheet" in layout:
        choices = Choices()
    return replace(choices, **layout, types=types, decimal=change.decimal or choices.decimal)
