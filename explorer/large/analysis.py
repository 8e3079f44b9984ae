"""The analysis of a large table. It is the usual one on a sketch, whose figures are then made exact by a pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core import Step
from ...datasets import Dataset
from ...datasets.parts.opening import large_table
from ...datasets.parts.part import LargeTable
from ...datasets.parts.paths import FilePath, files_at
from ...datasets.readers.errors import blaming
from ...datasets.reading import ReadOptions
from ...datasets.tables import roles as role_rules
from ...datasets.tables.roles import Roles
from ...datasets.tables.table import Table
from ..analysis.clusters import Clusters
from ..analysis.preparation.dataset import prepare_table
from ..analysis.preparation.options import OPTION_NAMES, Options
from ..analysis.totals import Totals
from ..files.column_matching import matching_columns
from ..files.model import ModelFile
from ..runs.source import Source
from .labelling import Labeller, Labelling
from .output import RowFormat
from .sketching import Measures, sketch_of
from .workers import Workers


@dataclass(frozen=True)
class SketchedTable:
    """A large table after its first pass."""

    large: LargeTable
    source: Source  # of the sketch's prepared points
    part_lengths: list[int]

    def labelling(
        self, step: Step, workers: Workers, as_parquet: bool | None = None, variance: float | None = None
    ) -> Labelling:
        """Get ready to give every row its cluster in a solution of the sketch.

        With `as_parquet` True or False the rows are written too, and with None they are not. With the
        clusters' `variance`, round ones have probabilities too.
        """
        model = ModelFile.of(Clusters(self.source, step))
        assert self.source.selection
        roles = self.source.selection.roles
        labeller = Labeller(model, self.large.layout, roles.features, roles.weight, variance=variance)
        return Labelling(self.large, _with_output(labeller, as_parquet), workers, self.part_lengths)

    def finished(self, step: Step, totals: Totals) -> tuple[Source, Clusters]:
        """Return the source and its clusters, with the exact figures of a `labelling`."""
        notes = (*self.source.data.notes, *totals.skipped_notes())
        source = self.source.changed(data=replace(self.source.data, notes=notes), totals=totals)
        return source, Clusters(source, step)


def sketched(paths: Sequence[FilePath], options: dict[str, Any], k: int, workers: Workers) -> SketchedTable:
    """Read a table once, and prepare a sketch of it.

    Args:
        paths: Files, folders or patterns.
        options: Those of `explorer.prepare`.
        k: The number of clusters, or 1 if it is not known yet.
        workers: Who reads the parts.

    Raises:
        ValueError: If a part is damaged or has other columns, or an option does not fit.
        OSError: If a file cannot be opened.
    """
    wishes = Options(**{name: value for name, value in options.items() if name in OPTION_NAMES})
    reading = ReadOptions(**{name: value for name, value in options.items() if name not in OPTION_NAMES})
    if reading.truth is not None or reading.quantise:
        raise ValueError("a table that is read in parts takes no truth and is not quantised; name a label column")
    large = large_table(files_at(paths), reading.choices(is_file=True))
    title = Path(paths[0]).absolute().name
    with blaming(title):
        first_roles = role_rules.suggested(large.head, reading.label, reading.weight, reading.features)
    numbers = [name for name in first_roles.features if large.head.column(name).numbers is not None]
    table, lengths = sketch_of(large, Measures(numbers, first_roles.weight), k, workers)
    with blaming(title):
        data = prepare_table(table, _roles(table, large.head, reading), None, wishes)
    return SketchedTable(large, Source(_without_skipped_rows(data), title=title), lengths)


def _roles(sketch: Table, head: Table, reading: ReadOptions) -> Roles:
    """Give the columns their roles by the sketch. Only the first rows can show that a column counts 1, 2, 3."""
    roles = role_rules.suggested(sketch, reading.label, reading.weight, reading.features)
    if reading.features is not None:
        return roles
    features = [name for name in roles.features if role_rules.why_no_feature(head, head.column(name)) != "an ID"]
    return roles._replace(features=features)


def _without_skipped_rows(data: Dataset) -> Dataset:
    """Those of the sketch are only some, and the second pass finds them all."""
    return replace(data, skipped=(), notes=tuple(note for note in data.notes if " skipped: " not in note))


def assigning(
    model: ModelFile, paths: Sequence[FilePath], options: dict[str, Any], workers: Workers, as_parquet: bool | None
) -> Labelling:
    """Get ready to give the rows of a large table their clusters in a model. `as_parquet` is as for `labelling`."""
    large = large_table(files_at(paths), ReadOptions(**options).choices(is_file=True))
    with blaming(str(large.files[0])):
        columns = matching_columns([feature.name for feature in model.preparation.features], large.head)
    labeller = Labeller(model, large.layout, columns, measures=True)
    return Labelling(large, _with_output(labeller, as_parquet), workers, lengths=None)


def _with_output(labeller: Labeller, as_parquet: bool | None) -> Labeller:
    if as_parquet is None:
        return labeller
    model = labeller.model
    names = [cluster.name for cluster in model.clusters]
    numbers = [name for name, feature in zip(labeller.columns, model.preparation.features) if feature.kind == "number"]
    return replace(labeller, output=RowFormat(labeller.layout, as_parquet, names, numbers))
