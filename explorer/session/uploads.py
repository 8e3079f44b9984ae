"""Files and links coming in to Explore: which way each goes, and how a visitor's data get onto the stage."""

import numpy as np

from ...core.engine.backend import COMPILED
from ...datasets import Dataset
from ...datasets.dataset import files_of
from ...datasets.tables.choices import Choices
from ...datasets.tables.table import listed
from ..algorithms import SOLVER
from ..analysis.preparation.options import Options
from ..files import saved_runs
from ..files.intake import Intake
from ..messages.replies import PreviewClosed
from ..messages.requests import AddTruth, FilePiece, OpenFiles, OpenLink, SwitchPreparation
from ..results.words import is_too_few
from ..runs.loading import switched
from ..runs.long_work import Work, mapped
from ..runs.source import OWN, Source
from ..settings.groups import Values
from .assigning import ModelDialog
from .file_pieces import IncomingFiles
from .notices import busy, with_progress
from .playback_view import FIRST_STEP, Where
from .restoring import Restorer, claim_memory
from .single_run_view import SingleRunView
from .table_dialog import TableDialog
from .view import Handlers, Replies

QUICK = 20_000 if COMPILED else 0  # numbers in a table, up to which its k is found before it is shown


class Uploads:
    """Explore's handlers for what comes in.

    `IncomingFiles` puts the files together. A saved run, a link and the file that a link has asked for then go to
    the `Restorer`, and a model to the `ModelDialog`. Other files go through the `TableDialog`,
    and come back to `show_data`.
    """

    def __init__(self, view: SingleRunView) -> None:
        self._view = view
        self._incoming = IncomingFiles()
        self._dialog = TableDialog(view, self._use, awaits_link_data=lambda: self.restorer.pending is not None)
        self.restorer: Restorer = Restorer(view, self._dialog)
        self._model_dialog = ModelDialog()
        self.handlers: Handlers = {
            **self._model_dialog.handlers,
            FilePiece: self._incoming.add,
            OpenFiles: self._open_files,
            AddTruth: self._add_truth,
            SwitchPreparation: self._switch_preparation,
            OpenLink: lambda request: self.restorer.open_bookmark({"link": request.text}),
            **self._dialog.handlers,
        }

    def _open_files(self, request: OpenFiles) -> Replies:
        files = self._incoming.take()
        link = self.restorer.link_for_files(resent=request.again)
        yield busy(f"Reading {listed([file.name for file in files])}")
        yield
        if len(files) == 1 and saved_runs.is_saved_run(files[0]):
            self._model_dialog.close()
            yield from self.restorer.open_saved_run(files[0], link, resent=request.again)
            return
        if self._model_dialog.takes(files):
            yield from self._model_dialog.open(files, self._dialog.table_at_hand())
            return
        data_of_link = Intake.again(files, link.description) if link else None
        if link and data_of_link:
            title = files_of(data_of_link)[0].name
            yield from self.restorer.open_link_on(link, Source.own(data_of_link, title))
        else:
            yield from self._dialog.read(files, Choices())

    def _add_truth(self, _: AddTruth) -> Replies:
        files = self._incoming.take()
        intake = self._dialog.intake
        if files and intake:
            intake.add_truth(files[0])
            yield from self._dialog.show(intake)

    def _switch_preparation(self, request: SwitchPreparation) -> Replies:
        """This is about the table in the preview, or else about the one on the stage."""
        if intake := self._dialog.intake:
            intake.switch(request.option, request.on)
            yield from self._dialog.show(intake)
        else:
            yield busy("Preparing the data")
            yield
            yield from self.show_data(switched(self._view.run.source, request.option, request.on))

    def _use(self, data: Dataset, title: str) -> Replies:
        self._dialog.intake = None
        self.restorer.pending = None
        yield PreviewClosed()
        yield from self.show_data(Source.own(data, title))

    def show_data(self, source: Source, where: Where = FIRST_STEP) -> Replies:
        """Start a run on a visitor's data. A table gets the suggested k, unless it brings true clusters to Explore."""
        view = self._view
        before = view.shown["own"] if view.shown["data"] == OWN else None
        if before and _is_unchanged(before, source):
            return
        kept = _settings_to_keep(view.shown, before, source) if before else {}
        claim_memory(source)
        changes = {"data": OWN, "own": source, **kept}
        wants_suggestion = source.data.centroids is None or view.shows_results
        if source.selection and wants_suggestion and "k" not in kept:
            if source.n * source.d > QUICK:  # it is shown first, and stays if the search is cancelled
                yield from view.change(changes)
                changes = {}
            changes["k"] = yield from self._suggest_k(source)
        yield from view.change(changes, where)

    def _suggest_k(self, source: Source) -> Work[int | None]:
        yield from self._view.compile_kernels(source, [SOLVER.function], busy)
        search = with_progress(source.ranking(), "Looking for the number of clusters")
        ranking = yield from mapped(search, self._view.unless_outdated)
        return None if is_too_few(ranking) else ranking.suggested


def _is_same_table(before: Source, after: Source) -> bool:
    """Tell whether both come from one table and one truth, though perhaps from other columns."""
    old = before.selection
    new = after.selection
    return bool(old and new and old.table is new.table and old.truth is new.truth)


def _has_same_rows(before: Source, after: Source) -> bool:
    """Tell whether both are the rows of one table, which may have been read again with other types."""
    if not before.selection or not after.selection:
        return False
    old = before.selection.table
    new = after.selection.table
    if old is new:
        return True
    files = files_of(before.data)[:1]
    is_same_file = bool(files) and files == files_of(after.data)[:1]
    sheets = [table.outline and table.outline.sheet for table in (old, new)]
    return is_same_file and sheets[0] == sheets[1] and np.array_equal(old.lines, new.lines)


def _is_unchanged(before: Source, after: Source) -> bool:
    """Tell whether both are the same columns of one table, prepared in the same way."""
    old = before.selection
    new = after.selection
    if not (old and new and _is_same_table(before, after)):
        return False
    return old.roles == new.roles and _preparation_options(before) == _preparation_options(after)


def _preparation_options(source: Source) -> Options | None:
    return source.prepared.options if source.prepared else None


def _settings_to_keep(shown: Values, before: Source, after: Source) -> Values:
    """Return the visitor's k and cluster names, as far as they still fit when `after` replaces `before`."""
    old = before.selection
    new = after.selection
    if old and new and _has_same_rows(before, after):
        ranking = before.ranking.result
        suggested = ranking.suggested if ranking else None
        has_same_truth = old.roles.label == new.roles.label and old.truth is new.truth
        if has_same_truth and (shown["k"] != suggested or shown["names"]):
            return {"k": shown["k"], "names": shown["names"]}
        return {"names": shown["names"]}
    if new and not old and not files_of(after.data):  # bare points, which have been standardised
        return {"k": shown["k"], "names": shown["names"]}
    return {}
