"""Files and links coming in."""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from ...core.engine.backend import COMPILED
from ...datasets import Dataset, limits
from ...datasets.dataset import files_of
from ...datasets.readers import formats
from ...datasets.readers.formats import File
from ...datasets.tables.choices import AmbiguousDecimal, Choices, Misread
from ...datasets.tables.table import listed
from ..algorithms import BY_HAND, SOLVER
from ..analysis.preparation.options import Options
from ..files import saving, tables
from ..files.intake import PASTED, Intake, described
from ..files.preview import misread, preview
from ..messages.replies import Bookmark, DecimalQuestion, Download, Notice, PreviewClosed
from ..messages.requests import (
    AddTruth,
    ClosePreview,
    FilePiece,
    OpenFiles,
    OpenLink,
    ReviseTable,
    SetAsideWanted,
    ShowColumns,
    SwitchPreparation,
)
from ..results.words import is_too_few
from ..runs import memory
from ..runs.loading import switched
from ..runs.long_work import mapped
from ..runs.source import OWN, Source
from ..settings.declarations import Settings
from .history import History
from .playback import Where
from .single import SingleRunView
from .view import Replies, busy, reported

QUICK = 20_000 * COMPILED  # numbers in a table, up to which its k is found before it is shown


class _Awaited(NamedTuple):
    """A link to data that the visitor has yet to open."""

    stored: saving.SavedState
    facts: dict[str, Any]  # of those data
    bookmark: dict[str, Any]

    def on(self, own: Source) -> saving.SavedState:
        return self.stored._replace(settings=self.stored.settings | {"own": own})

    @property
    def question(self) -> Notice:
        names = [str(self.facts["saved"])] if "saved" in self.facts else self.facts["files"]
        if names == [PASTED]:
            return Notice("This run is on a table that was pasted, which only you have. Paste it again.", asks=names)
        return Notice(
            f"This run is on {listed(names) if names else 'data'}, which only you have.",
            offer="Open it",
            asks=names or [""],
        )


def _holding(own: Source | None, facts: dict[str, Any]) -> Source | None:
    """The data that these facts describe, if `own` are those, or its files hold them."""
    deciding = "fingerprint", "roles", "preparation"
    if own is None or all(facts.get(name) == described(own.data).get(name) for name in deciding):
        return own
    data = Intake.again(list(files_of(own.data)), facts)
    return data and Source.own(data, own.title)


def _options(source: Source | None) -> Options | None:
    return source.prepared.options if source and source.prepared else None


def _counted(source: Source) -> Source:
    memory.claim(source, source.size, "take fewer rows or columns")
    return source


class Uploads:
    def __init__(self, view: SingleRunView) -> None:
        self._view = view
        self._arriving: list[tuple[str, bytearray]] = []
        self._refusal = ""  # of those files
        self._intake: Intake | None = None
        self._unclear: tuple[list[File], Choices] | None = None  # what makes no table, until the visitor says how
        self._awaited: _Awaited | None = None
        self._awaited_on: object = None  # the run that was on screen then
        self.handlers = {
            FilePiece: self._piece,
            OpenFiles: self._open,
            AddTruth: self._truth,
            ShowColumns: lambda _: self._show(self._current()),
            ReviseTable: self._revise,
            SwitchPreparation: self._switch,
            SetAsideWanted: self._set_aside,
            ClosePreview: self._close,
            OpenLink: lambda link: self.follow({"link": link.text}),
        }

    @property
    def question(self) -> Notice | None:
        """For the file of a link, unless other data have been chosen since."""
        return self._awaited.question if self._awaited and self._awaited_on is self._view.run else None

    def _piece(self, piece: FilePiece) -> None:
        if piece.offset == 0:
            self._arriving[piece.file :] = [(piece.name[:200], bytearray())]
        if piece.file >= len(self._arriving):
            return  # the rest of what was refused
        name, content = self._arriving[-1]
        content.extend(piece.data)
        most = limits.SAVED_MEGABYTES if saving.is_saved(File(name, bytes(content[:99]))) else limits.MEGABYTES
        if len(content) > most * 1e6 or sum(len(one) for _, one in self._arriving) > 2e6 * limits.SAVED_MEGABYTES:
            self._arriving = []
            self._refusal = f"{name}: it has more than the limit of {most:,} MB"

    def arrived(self) -> list[File]:
        arrived = self._arriving
        refusal = self._refusal
        self._arriving = []
        self._refusal = ""
        if refusal:
            raise ValueError(refusal)
        return [File(name, bytes(content)) for name, content in arrived]

    def _open(self, request: OpenFiles) -> Replies:
        given = self.arrived()
        awaited = self._awaited
        view = self._view
        if awaited and request.again and view.run is not self._awaited_on and view.run.algorithm.custom:
            ran = {"algorithm": view.run.algorithm.name, "chosen": []}  # while the page was sending the file anew
            awaited = awaited._replace(stored=awaited.stored._replace(settings=awaited.stored.settings | ran))
        yield from (busy(f"Reading {listed([file.name for file in given])}"), None)
        if len(given) == 1 and saving.is_saved(given[0]):
            stored, solutions = saving.open_saved(given[0])
            wanted = (
                awaited
                and (request.again or "saved" in awaited.facts)
                and _holding(stored.settings["own"], awaited.facts)
            )
            yield from (
                self._restore(awaited.on(wanted), [], awaited.bookmark)
                if awaited and wanted
                else self._restore(stored, solutions)
            )
        elif awaited and (data := Intake.again(given, awaited.facts)):
            yield from self._restore(awaited.on(Source.own(data, files_of(data)[0].name)), [], awaited.bookmark)
        else:
            yield from self._read(given, Choices())

    def _read(self, given: list[File], choices: Choices, before: Intake | None = None) -> Replies:
        try:
            intake = before.reread(choices) if before else Intake(given, choices)
        except Misread as error:
            name = given[0].name
            outline = error.outline
            doubt = isinstance(error, AmbiguousDecimal)
            has_digits = outline and any(map(str.isdigit, "".join(outline.lines.values())))
            if not (doubt or choices.made() or (has_digits and len(given) == 1)):
                raise
            self._unclear = (given, choices)
            self._intake = before
            question = DecimalQuestion(name, str(error).partition(": ")[2])
            yield from (Notice(), question if doubt else misread(name, error, choices))
            return
        if intake.is_partition:
            if not (intake := self._intake or self._current()):
                raise ValueError(f"{given[0].name} holds only labels; open it together with its points")
            intake.add_truth(given[0])
        yield from self._show(intake) if intake.table else self._use(intake.dataset(), intake.name)

    def _current(self) -> Intake | None:
        shown = self._view.shown
        return Intake.of(shown["own"].data) if shown["data"] == OWN and shown["own"].selection else None

    def _show(self, intake: Intake | None) -> Replies:
        self._intake = intake
        self._unclear = None
        shown = intake and preview(intake)
        if shown and self._awaited:
            shown.notes.insert(0, "These are not the data of the link.")
        yield from (Notice(), shown or PreviewClosed())

    def _revise(self, change: ReviseTable) -> Replies:
        intake = self._intake
        given, choices = self._unclear or (
            (intake.files, intake.table.choices) if intake and intake.table else ([], Choices())
        )
        layout = {
            name: value for name in ("sheet", "header", "separator") if (value := getattr(change, name)) is not None
        }
        if not self._unclear and intake and intake.table and intake.table.outline:  # it stays on its sheet
            choices = replace(choices, sheet=intake.table.outline.sheet)
        if given and (layout or change.decimal or change.kind):
            types = (
                {}
                if layout
                else choices.types | ({change.column: change.kind} if change.column and change.kind else {})
            )
            choices = replace(Choices() if "sheet" in layout else choices, **layout, types=types)
            yield from (busy(f"Reading {given[0].name}"), None)
            yield from self._read(given, replace(choices, decimal=change.decimal or choices.decimal), intake)
        elif intake and not self._unclear and not change.kind:
            if change.column is not None:
                intake.assign(change.column, change.role)
            if change.drop_truth:
                intake.drop_truth()
            yield from self._show(intake)

    def _switch(self, request: SwitchPreparation) -> Replies:
        if self._intake:
            self._intake.switch(request.option, request.on)
            yield from self._show(self._intake)
        else:
            yield from (busy("Preparing the data"), None)
            yield from self.take(switched(self._view.run.source, request.option, request.on))

    def _set_aside(self, _: SetAsideWanted) -> Replies:
        if self._intake:
            yield Download("set-aside.csv", tables.set_aside(self._intake.dataset().set_aside), "")

    def _truth(self, _: AddTruth) -> Replies:
        if (given := self.arrived()) and self._intake:
            self._intake.add_truth(given[0])
            yield from self._show(self._intake)

    def _close(self, request: ClosePreview) -> Replies:
        if not request.use:
            self._intake = self._unclear = None
        elif not self._unclear and (intake := self._intake):
            with formats.blaming(intake.name):
                data = intake.dataset()
            yield from self._use(data, intake.name)

    def _use(self, data: Dataset, title: str) -> Replies:
        self._intake = self._awaited = None
        yield PreviewClosed()
        yield from self.take(Source.own(data, title))

    def take(self, source: Source, where: Where = (0, 0)) -> Replies:
        """A table without true clusters gets the suggested k. With other columns it keeps the visitor's k and names."""
        shown, new = self._view.shown, source.selection
        before = shown["own"] if shown["data"] == OWN else None
        old, kept = before and before.selection, {}
        if old and new and old.table is new.table and old.truth is new.truth:
            if old.roles == new.roles and _options(before) == _options(source):
                return
            suggested = before and before.ranking.result and before.ranking.result.suggested
            kept = {"k": shown["k"]} if old.roles.label == new.roles.label and shown["k"] != suggested else {}
            kept |= {"names": shown["names"]}
        elif before and not old and new and not files_of(source.data):  # bare points, now standardised
            kept = {"k": shown["k"], "names": shown["names"]}
        _counted(source)
        view = self._view
        changes = {"data": OWN, "own": source, **kept}
        if new and (source.data.centroids is None or view.describes) and "k" not in kept:
            if source.n * source.d > QUICK:  # it is shown first, and stays if the search is cancelled
                yield from view.change(changes)
                changes = {}
            yield from view.compile(source, [SOLVER.function], busy)
            search = reported(source.ranking(), "Looking for the number of clusters")
            ranking = yield from mapped(search, view.unless_outdated)
            changes["k"] = None if is_too_few(ranking) else ranking.suggested
        yield from view.change(changes, where)

    def follow(self, bookmark: dict[str, Any], at: tuple[int, int, float] | None = None) -> Replies:
        """Its link, perhaps to another step than its own. A page whose algorithm is gone keeps all else."""
        stored = saving.open_link(str(bookmark.get("link")), lenient="settings" in bookmark)
        view = self._view
        if stored.lacking:
            instead = {"algorithm": view.visit.opening.get("algorithm", BY_HAND.name), "chosen": []}
            bookmark = {"link": bookmark["link"], "settings": bookmark["settings"] | instead}
        elif at:
            stored = stored._replace(place=at[:2], mse=at[2])
        if "settings" in bookmark:
            (settings := Settings()).take(bookmark["settings"])
            stored = stored._replace(settings=settings.values())
        awaited = _Awaited(stored, stored.own or {}, bookmark)
        own = _holding(view.shown["own"], stored.own) if stored.own else None
        if own or not stored.own:
            yield from self._restore(awaited.on(own) if own else stored, [], bookmark)
            return
        view.insists = True  # or the file would never be asked for
        try:
            if not view.runs:
                yield from view.begin()
        finally:
            view.insists = False
        self._awaited = awaited
        self._awaited_on = view.run
        yield from (Bookmark(bookmark, (*stored.place, stored.mse)), awaited.question)

    def _restore(
        self, stored: saving.SavedState, solutions: list[Any], bookmark: dict[str, Any] | None = None
    ) -> Replies:
        if stored.settings["own"]:
            _counted(stored.settings["own"])
        view = self._view
        self._awaited = None
        self._intake = None
        kept = {name: view.shown[name] for name in ("own", "drawing") if not stored.settings[name]}
        view.settings.param.update(stored.settings | kept)
        yield PreviewClosed()
        if bookmark and "history" in bookmark:
            history = msgspec.convert(bookmark["history"], History)
            yield from view.load_unrecorded(stored.place, lambda _: setattr(view, "history", history))
        else:
            yield from view.load(stored.place)
        takes_edits = view.visit.opening if stored.lacking else view.run.algorithm.custom
        edited = bookmark and "settings" in bookmark and takes_edits  # a reload is meant to show that
        if not edited and (stored.lacking or not stored.matches(view.moment)):
            numbers = f"its MSE is {view.moment.step.nmse:.9g}, not {stored.mse:.9g}"
            found = f"Replayed here, the run comes out differently: {numbers}."
            found += " Its code may have changed since." * bool(view.run.algorithm.custom)
            found = f"T{stored.lacking[1:]}." if stored.lacking else found
            if solutions:
                yield from view.change({"solutions": solutions}, (len(solutions) - 1, 0))
            yield Notice(found + " These are the solutions as they were saved." * bool(solutions))
