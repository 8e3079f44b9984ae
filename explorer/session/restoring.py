"""Bringing back a run from a link, a bookmark or a saved file."""

import zlib
from typing import Any, NamedTuple

import msgspec

from ...datasets.readers.formats import File
from ...datasets.tables.table import listed
from ..algorithms import BY_HAND
from ..files import links, saved_runs
from ..files.intake import PASTED
from ..files.run_state import SavedState
from ..files.same_data import matching_source
from ..messages.replies import Bookmark, Notice, PreviewClosed
from ..runs import memory
from ..runs.source import Source
from ..settings.declarations import Settings
from ..settings.groups import Values
from .history import History
from .playback_view import BookmarkedStep
from .single_run_view import SingleRunView
from .table_dialog import TableDialog
from .view import Replies


class PendingLink(NamedTuple):
    """A link to a run on the visitor's own data, which a link describes but does not hold."""

    stored: SavedState
    description: dict[str, Any]  # of those data
    bookmark: dict[str, Any]

    def came_from(self, file: File) -> bool:
        """Tell whether the link's data came in this saved run. Another run of the same table is not that one."""
        if "saved_crc" in self.description:
            return self.description["saved_crc"] == zlib.crc32(file.content)
        return self.description.get("saved") == file.name

    @property
    def question(self) -> Notice:
        """The notice that asks for those data."""
        names = [str(self.description["saved"])] if "saved" in self.description else self.description["files"]
        if names == [PASTED]:
            return Notice("This run is on a table that was pasted, which only you have. Paste it again.", asks=names)
        what = listed(names) if names else "data"
        return Notice(f"This run is on {what}, which only you have.", offer="Open it", asks=names or [""])


class Restorer:
    """Replays stored runs in a view. If a link is to the visitor's own data, it asks for the file and waits."""

    def __init__(self, view: SingleRunView, dialog: TableDialog) -> None:
        self._view = view
        self._dialog = dialog
        self.pending: PendingLink | None = None
        self._run_when_asked: object = None  # the one on screen when the pending link's file was asked for

    @property
    def question(self) -> Notice | None:
        """The notice that asks for a link's file, unless another run has been chosen since."""
        if self.pending and self._run_when_asked is self._view.run:
            return self.pending.question
        return None

    def open_bookmark(self, bookmark: dict[str, Any], at: BookmarkedStep | None = None) -> Replies:
        """Replay the run of a bookmark, or ask for its file.

        Args:
            bookmark: One of Explore's, or a dictionary with only a `link`.
            at: A step to go to, in place of the link's.
        """
        view = self._view
        stored = links.open_link(str(bookmark.get("link")), lenient="settings" in bookmark)
        if stored.lacking:  # a reloaded page whose algorithm is gone keeps its other settings
            instead = {"algorithm": view.visit.opening.get("algorithm", BY_HAND.name), "chosen": []}
            bookmark = {"link": bookmark["link"], "settings": bookmark["settings"] | instead}
        elif at:
            stored = stored._replace(place=at[:2], mse=at[2])
        if "settings" in bookmark:
            settings = Settings()
            settings.take(bookmark["settings"])
            stored = stored._replace(settings=settings.values())

        if not stored.own:
            yield from self._restore(stored, [], bookmark)
        elif source := matching_source(view.shown["own"], stored.own):
            yield from self._restore(_with_settings(stored, {"own": source}), [], bookmark)
        else:
            yield from self._ask_for_file(PendingLink(stored, stored.own, bookmark))

    def _ask_for_file(self, link: PendingLink) -> Replies:
        view = self._view
        view.must_finish_load = True  # or a newer change would end this before the file is asked for
        try:
            if not view.runs:
                yield from view.begin()
        finally:
            view.must_finish_load = False
        self.pending = link
        self._run_when_asked = view.run
        yield from (Bookmark(link.bookmark, (*link.stored.place, link.stored.mse)), link.question)

    def link_for_files(self, resent: bool) -> PendingLink | None:
        """Return the link that arriving files may be for. `resent` says that the page has sent them by itself."""
        link = self.pending
        if not link or not resent:
            return link
        run = self._view.run
        if run is not self._run_when_asked and run.algorithm.custom:
            # The visitor has run their code while the page was sending the files, and is to go on seeing it.
            stored = _with_settings(link.stored, {"algorithm": run.algorithm.name, "chosen": []})
            return link._replace(stored=stored)
        return link

    def open_saved_run(self, file: File, link: PendingLink | None, resent: bool) -> Replies:
        """Replay a saved run. If it was opened for the data of a link, and has them, replay the link instead."""
        stored, solutions = saved_runs.open_saved_run(file)
        if link and (resent or link.came_from(file)):
            source = matching_source(stored.settings["own"], link.description)
            if source:
                yield from self.open_link_on(link, source)
                return
        yield from self._restore(stored, solutions)

    def open_link_on(self, link: PendingLink, source: Source) -> Replies:
        """Replay a link, now that its data have come."""
        return self._restore(_with_settings(link.stored, {"own": source}), [], link.bookmark)

    def _restore(self, stored: SavedState, solutions: list[Any], bookmark: dict[str, Any] | None = None) -> Replies:
        """Load a stored run, and say so if it does not come out as it was stored."""
        view = self._view
        if stored.settings["own"]:
            claim_memory(stored.settings["own"])
        self.pending = None
        self._dialog.intake = None
        still_in_menu = {name: view.shown[name] for name in ("own", "drawing") if not stored.settings[name]}
        view.settings.param.update(stored.settings | still_in_menu)
        yield PreviewClosed()
        if bookmark and "history" in bookmark:
            history = msgspec.convert(bookmark["history"], History)
            yield from view.load_unrecorded(stored.place, lambda _: setattr(view, "history", history))
        else:
            yield from view.load(stored.place)

        is_reload = bookmark and "settings" in bookmark
        code_may_be_edited = view.visit.opening if stored.lacking else view.run.algorithm.custom
        if is_reload and code_may_be_edited:  # then the reload is meant to show the difference
            return
        if stored.lacking or not stored.matches(view.moment):
            yield from self._report_difference(stored, solutions)

    def _report_difference(self, stored: SavedState, solutions: list[Any]) -> Replies:
        """Say why the run is not the stored one, and show the saved solutions instead if there are any."""
        view = self._view
        if stored.lacking:
            text = f"T{stored.lacking[1:]}."  # it begins with a small "t"
        else:
            numbers = f"its MSE is {view.moment.step.nmse:.9g}, not {stored.mse:.9g}"
            text = f"Replayed here, the run comes out differently: {numbers}."
            if view.run.algorithm.custom:
                text += " Its code may have changed since."
        if solutions:
            yield from view.change({"solutions": solutions}, (len(solutions) - 1, 0))
            text += " These are the solutions as they were saved."
        yield Notice(text)


def claim_memory(source: Source) -> None:
    """Count a visitor's data against the server's budget, or raise a ValueError if they do not fit."""
    memory.claim(source, source.size, "take fewer rows or columns")


def _with_settings(stored: SavedState, changes: Values) -> SavedState:
    return stored._replace(settings=stored.settings | changes)
