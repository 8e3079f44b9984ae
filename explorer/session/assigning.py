"""The dialog in which a saved model gives new rows their clusters."""

import numpy as np

from ...datasets.readers import formats
from ...datasets.readers.file import File
from ...datasets.tables.choices import AmbiguousDecimal
from ...datasets.tables.table import Table, listed
from ..files import tables
from ..files.model import Assigned, ModelFile
from ..messages.replies import AssignedCluster, Assignment, Download, Notice
from ..messages.requests import AssignedRowsWanted, CloseModel
from ..runs import memory
from ..runs.notation import count, percent
from .downloads import safe_stem
from .view import Handlers, Replies


class ModelDialog:
    """Holds a model that a visitor has opened. Until it is closed, any table that they open is assigned by it."""

    def __init__(self) -> None:
        self._model: ModelFile | None = None
        self._title = ""
        self._rows: tuple[str, Table, Assigned] | None = None  # the latest table's name, itself and its clusters
        self.handlers: Handlers = {AssignedRowsWanted: self._download, CloseModel: lambda _: self.close()}

    def takes(self, files: list[File]) -> bool:
        """Tell whether these files are for this dialog."""
        return self._model is not None or any(ModelFile.is_in(file.content) for file in files)

    def open(self, files: list[File], at_hand: tuple[str, Table] | None) -> Replies:
        """Open a model, a table for the model that is open, or both.

        Args:
            files: One file or two.
            at_hand: The name and the table that the visitor has open already. A new model tries that one.
        """
        models = [file for file in files if ModelFile.is_in(file.content)]
        others = [file for file in files if file not in models]
        if len(models) > 1 or len(others) > 1:
            raise ValueError("open one model, and one table at a time")
        if models:
            with formats.blaming(models[0].name):
                self._model = ModelFile.parse(models[0].content)
            self._title = models[0].name
            self._rows = None
            if at_hand and not others and self._model.fits(at_hand[1]):
                self._assign(*at_hand)
            yield from self._show()
        if others:
            self._assign(others[0].name, _table_in(others[0]))
            yield from self._show()

    def close(self) -> None:
        self._model = None
        self._rows = None

    def _assign(self, name: str, table: Table) -> None:
        assert self._model
        memory.claim(table, 2 * table.size, "take fewer rows, or use randomswap assign")
        with formats.blaming(name):
            self._rows = (name, table, self._model.assign(table))

    def _show(self) -> Replies:
        assert self._model
        clusters = self._model.clusters
        needed = listed([f"“{feature.name}”" for feature in self._model.preparation.features])
        about = f"This model has {count(len(clusters), 'cluster')}, and needs a table with {needed}."
        reply = Assignment(self._title, about)
        if self._rows:
            name, _, assigned = self._rows
            total = len(assigned.labels)
            sizes = np.bincount(assigned.labels, minlength=len(clusters)).tolist()
            reply.summary = f"{name}: {count(total, 'row')} assigned; {assigned.far.sum():,} far from every cluster."
            reply.clusters = [
                AssignedCluster(cluster.name, f"{size:,}", percent(size / total))
                for cluster, size in zip(clusters, sizes)
            ]
            reply.notes = assigned.notes
        yield Notice()
        yield reply

    def _download(self, _: AssignedRowsWanted) -> Replies:
        if self._model and self._rows:
            name, table, assigned = self._rows
            yield Download(f"{safe_stem(name)}-assigned.csv", tables.assigned(table, self._model, assigned))


def _table_in(file: File) -> Table:
    try:
        table = formats.opened(file)
    except AmbiguousDecimal as error:
        raise ValueError(f"{error}. Close this, open the table, and then drop the model on it") from None
    if not isinstance(table, Table):
        raise ValueError(f"{file.name} is a picture, and a model needs a table")
    return table
