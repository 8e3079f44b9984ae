"""Files and links coming in. Each method is a job for the player's thread."""

import base64
from typing import Any

from ...core import checks
from ...datasets import Dataset, files, limits
from ...datasets.files import File
from ...datasets.numerals import AmbiguousDecimal
from ...datasets.selection import Selection
from ...datasets.table import listed
from .. import saving
from ..intake import Intake
from ..recording import Moment
from ..saving import Bookmark
from ..source import OWN, Source
from .preview import preview
from .theatre import Cue, Theatre


class Door:
    def __init__(self, view: Theatre) -> None:
        self._view = view
        self._arriving: list[tuple[str, bytearray]] = []
        self._refusal = ""  # of those files
        self._intake: Intake | None = None
        self._unclear: list[File] = []  # until the visitor says which decimal mark they have
        self._awaited: Bookmark | None = None  # a link to data that the visitor has yet to open

    def piece(self, piece: dict[str, Any]) -> None:
        """A part of the files that the next message is about."""
        if piece["offset"] == 0:
            self._arriving[piece["file"] :] = [(str(piece["name"])[:200], bytearray())]
        if piece["file"] >= len(self._arriving):
            return  # the rest of what was refused
        self._arriving[-1][1].extend(base64.b64decode(piece["data"]))
        name, content = self._arriving[-1]
        most = saving.megabytes() if saving.is_saved(File(name, bytes(content[:99]))) else limits.MEGABYTES
        if len(content) > most * 1e6 or sum(len(one) for _, one in self._arriving) > saving.megabytes() * 1e6:
            self._arriving, self._refusal = [], f"{name}: it has more than the limit of {most:,} MB"

    def arrived(self) -> list[File]:
        arrived, refusal, self._arriving, self._refusal = self._arriving, self._refusal, [], ""
        if refusal:
            raise ValueError(refusal)
        return [File(name, bytes(content)) for name, content in arrived]

    def open(self, _: Any) -> None:
        given = self.arrived()
        self._view.publish(notice={"text": f"Reading {listed([file.name for file in given])}", "busy": True})
        if len(given) == 1 and saving.is_saved(given[0]):
            self._restore(*saving.open_saved(given[0]))
        elif self._awaited and self._awaited.own and (data := Intake.again(given, self._awaited.own)):
            self._awaited.settings["own"] = Source.own(data, data._files[0].name)
            self._restore(self._awaited)
        else:
            self._read(given)

    def _read(self, given: list[File], decimal: str | None = None, sheet: str | None = None) -> None:
        try:
            intake = Intake(given, decimal, sheet)
        except AmbiguousDecimal as error:
            self._unclear = given
            self._view.publish(notice=None)
            self._view.tell(preview={"title": given[0].name, "question": str(error).partition(": ")[2]})
            return
        if intake.table is None:
            self._use(intake.dataset(), intake.name)
            return
        if intake.is_partition:
            if not (intake := self._intake or self._current()):
                raise ValueError(f"{given[0].name} holds only labels; open it together with its points")
            intake.add_truth(given[0])
        self._show(intake)

    def _current(self) -> Intake | None:
        data = (
            self._view.lanes[0].source.data if self._view.settings["data"] != OWN else self._view.settings["own"].data
        )
        return Intake.of(data) if isinstance(data._origin, Selection) else None

    def _show(self, intake: Intake | None) -> None:
        self._intake = intake
        shown = intake and preview(intake)
        if shown and self._awaited:
            shown["notes"].insert(0, "These are not the data of the link.")
        self._view.publish(notice=None)
        self._view.tell(preview=shown)

    def columns(self, _: Any) -> None:
        self._show(self._current())

    def revise(self, change: dict[str, Any]) -> None:
        """What the visitor chose in the preview."""
        if "decimal" in change:
            self._read(self._unclear, "," if change["decimal"] == "," else ".")
        elif (intake := self._intake) and intake.table and "sheet" in change:
            self._read(intake.files[:1], intake.table.decimal, change["sheet"])
        elif intake:
            if "column" in change:
                intake.cast(change["column"], change["role"])
            if "truth" in change:
                intake.drop_truth()
            intake.roles = intake.roles._replace(standardise=bool(change.get("standardise", intake.roles.standardise)))
            self._show(intake)

    def truth(self, _: Any) -> None:
        if (given := self.arrived()) and self._intake:
            self._intake.add_truth(given[0])
            self._show(self._intake)

    def use(self, _: Any) -> None:
        if self._intake:
            with files.blaming(self._intake.name):
                self._use(self._intake.dataset(), self._intake.name)

    def dismiss(self, _: Any) -> None:
        self._intake, self._unclear = None, []

    def _use(self, data: Dataset, title: str) -> None:
        self._intake = self._awaited = None
        self._view.tell(preview=None)
        self._view.change({"data": OWN, "own": Source.own(data, title)})

    def link(self, text: Any) -> None:
        self.resume({"link": text})

    def resume(self, kept: dict[str, Any]) -> None:
        """A link, perhaps with another step than its own."""
        bookmark = saving.open_link(str(kept["link"]))
        if at := kept.get("at"):
            place = checks.integer("the round", at[0], 0, 10**7), checks.integer("the phase", at[1], 0)
            bookmark = bookmark._replace(place=place, mse=at[2])
        if bookmark.own:
            self._awaited = bookmark
            self._view.publish(resume=kept | {"at": [*bookmark.place, bookmark.mse]})
            text = f"This run is on {listed(bookmark.own['files'])}, which only you have."
            self._view.publish(notice={"text": text, "offer": "Open it", "asks": True})
        else:
            self._restore(bookmark)

    def _restore(self, bookmark: Bookmark, solutions: list[Any] | None = None) -> None:
        view, self._awaited = self._view, None

        def check(moment: Moment) -> None:
            if bookmark.matches(moment):
                return
            numbers = f"its MSE is {moment.step.nmse:.9g}, not {bookmark.mse:.9g}"
            found = f"Replayed here, the run comes out differently: {numbers}."
            if solutions:
                notice = {"text": f"{found} These are the solutions as they were saved."}
                view.change(
                    {"solutions": solutions},
                    Cue(place=(len(solutions) - 1, 0), then=lambda _: view.publish(notice=notice)),
                )
            else:
                view.publish(notice={"text": found})

        kept = {name: view.settings[name] for name in ("own", "drawing") if not bookmark.settings[name]}
        view.store.param.update({name: value for name, value in (bookmark.settings | kept).items() if name != "name"})
        view.prepare(Cue(place=bookmark.place, then=check))
