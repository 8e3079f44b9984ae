"""Files and links coming in."""

from typing import Any

from ...datasets import Dataset, files, limits
from ...datasets.dataset import files_of, origin_of
from ...datasets.files import File
from ...datasets.numerals import AmbiguousDecimal
from ...datasets.selection import Selection
from ...datasets.table import listed
from ..files import saving
from ..files.intake import Intake
from ..files.preview import preview
from ..messages.replies import Bookmark, DecimalQuestion, Notice, PreviewClosed
from ..messages.requests import AddTruth, ClosePreview, FilePiece, OpenFiles, OpenLink, ReviseTable, ShowColumns
from ..runs.source import OWN, Source
from .playback import PlaybackView
from .view import Replies, busy


class Uploads:
    def __init__(self, view: PlaybackView) -> None:
        self._view = view
        self._arriving: list[tuple[str, bytearray]] = []
        self._refusal = ""  # of those files
        self._intake: Intake | None = None
        self._unclear: list[File] = []  # until the visitor says which decimal mark they have
        self._awaited: saving.Stored | None = None  # a link to data that the visitor has yet to open
        self.handlers = {
            FilePiece: self._piece,
            OpenFiles: self._open,
            AddTruth: self._truth,
            ShowColumns: lambda _: self._show(self._current()),
            ReviseTable: self._revise,
            ClosePreview: self._close,
            OpenLink: lambda link: self.follow(link.text),
        }

    def _piece(self, piece: FilePiece) -> None:
        if piece.offset == 0:
            self._arriving[piece.file :] = [(piece.name[:200], bytearray())]
        if piece.file >= len(self._arriving):
            return  # the rest of what was refused
        name, content = self._arriving[-1]
        content.extend(piece.data)
        most = saving.megabytes() if saving.is_saved(File(name, bytes(content[:99]))) else limits.MEGABYTES
        if len(content) > most * 1e6 or sum(len(one) for _, one in self._arriving) > saving.megabytes() * 1e6:
            self._arriving, self._refusal = [], f"{name}: it has more than the limit of {most:,} MB"

    def arrived(self) -> list[File]:
        arrived, refusal, self._arriving, self._refusal = self._arriving, self._refusal, [], ""
        if refusal:
            raise ValueError(refusal)
        return [File(name, bytes(content)) for name, content in arrived]

    def _open(self, request: OpenFiles) -> Replies:
        given, awaited = self.arrived(), self._awaited
        yield from (busy(f"Reading {listed([file.name for file in given])}"), None)
        if len(given) == 1 and saving.is_saved(given[0]):
            stored, solutions = saving.open_saved(given[0])
            if request.again and awaited:
                stored, solutions = awaited._replace(settings=awaited.settings | {"own": stored.settings["own"]}), []
            yield from self._restore(stored, solutions)
        elif awaited and awaited.own and (data := Intake.again(given, awaited.own)):
            awaited.settings["own"] = Source.own(data, files_of(data)[0].name)
            yield from self._restore(awaited, [])
        else:
            yield from self._read(given)

    def _read(self, given: list[File], decimal: str | None = None, sheet: str | None = None) -> Replies:
        try:
            intake = Intake(given, decimal, sheet)
        except AmbiguousDecimal as error:
            self._unclear = given
            yield from (Notice(), DecimalQuestion(given[0].name, str(error).partition(": ")[2]))
            return
        if intake.is_partition:
            if not (intake := self._intake or self._current()):
                raise ValueError(f"{given[0].name} holds only labels; open it together with its points")
            intake.add_truth(given[0])
        yield from self._show(intake) if intake.table else self._use(intake.dataset(), intake.name)

    def _current(self) -> Intake | None:
        shown = self._view.shown
        data = (shown["own"] if shown["data"] == OWN else self._view.run.source).data
        return Intake.of(data) if isinstance(origin_of(data), Selection) else None

    def _show(self, intake: Intake | None) -> Replies:
        self._intake, shown = intake, intake and preview(intake)
        if shown and self._awaited:
            shown.notes.insert(0, "These are not the data of the link.")
        yield from (Notice(), shown or PreviewClosed())

    def _revise(self, change: ReviseTable) -> Replies:
        if change.decimal:
            yield from self._read(self._unclear, change.decimal)
        elif (intake := self._intake) and intake.table and change.sheet is not None:
            yield from self._read(intake.files[:1], intake.table.decimal, change.sheet)
        elif intake:
            if change.column is not None:
                intake.assign(change.column, change.role)
            if change.drop_truth:
                intake.drop_truth()
            if change.standardise is not None:
                intake.roles = intake.roles._replace(standardise=change.standardise)
            yield from self._show(intake)

    def _truth(self, _: AddTruth) -> Replies:
        if (given := self.arrived()) and self._intake:
            self._intake.add_truth(given[0])
            yield from self._show(self._intake)

    def _close(self, request: ClosePreview) -> Replies:
        if not request.use:
            self._intake, self._unclear = None, []
        elif intake := self._intake:
            with files.blaming(intake.name):
                data = intake.dataset()
            yield from self._use(data, intake.name)

    def _use(self, data: Dataset, title: str) -> Replies:
        self._intake = self._awaited = None
        yield PreviewClosed()
        yield from self._view.change({"data": OWN, "own": Source.own(data, title)})

    def follow(self, link: str, at: tuple[int, int, float] | None = None) -> Replies:
        """Perhaps to another step than its own."""
        stored = saving.open_link(link)
        if at:
            stored = stored._replace(place=at[:2], mse=at[2])
        if not stored.own:
            yield from self._restore(stored, [])
            return
        if not self._view.runs:
            yield from self._view.begin()
        self._awaited, names = stored, stored.own["files"]
        yield Bookmark({"link": link}, (*stored.place, stored.mse))
        yield Notice(f"This run is on {listed(names)}, which only you have.", offer="Open it", asks=names or [""])

    def _restore(self, stored: saving.Stored, solutions: list[Any]) -> Replies:
        view, self._awaited = self._view, None
        kept = {name: view.shown[name] for name in ("own", "drawing") if not stored.settings[name]}
        view.settings.param.update(stored.settings | kept)
        yield from view.load(stored.place)
        if not stored.matches(moment := view.moment):
            numbers = f"its MSE is {moment.step.nmse:.9g}, not {stored.mse:.9g}"
            found = f"Replayed here, the run comes out differently: {numbers}."
            if solutions:
                yield from view.change({"solutions": solutions}, (len(solutions) - 1, 0))
            yield Notice(found + " These are the solutions as they were saved." * bool(solutions))
