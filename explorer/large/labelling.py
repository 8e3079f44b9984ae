"""The second pass: every row gets its cluster from a model, and is counted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...datasets.parts import cells
from ...datasets.parts.part import Batch, LargeTable, Part, PartLayout
from ...datasets.readers.errors import blaming
from ...datasets.tables.table import Table
from ..analysis.membership import round_probabilities
from ..analysis.totals import Totals
from ..files.model import ModelFile
from .output import Added, RowFormat
from .workers import Workers


@dataclass(frozen=True)
class Labeller:
    """Gives the rows of any part their clusters. It is sent to the workers."""

    model: ModelFile
    layout: PartLayout
    columns: list[str]  # the table's name for each of the model's features
    weight: str | None = None
    measures: bool = False  # whether rows get their distance, and are told to be far or not
    variance: float | None = None  # with this, round clusters have probabilities too
    output: RowFormat | None = None

    def labelled(self, batch: Batch) -> tuple[Added, Totals]:
        """Return what a batch's rows get, and what they add to the totals."""
        features = self.model.preparation.features
        numbers = [name for name, feature in zip(self.columns, features) if feature.kind == "number"]
        others = [name for name in self.columns if name not in numbers]
        weight = [self.weight] if self.weight and self.weight not in numbers else []
        table = cells.features_of(batch.cells, self.layout, numbers + weight, others)
        values, used = self.model.values_in(table, self.columns)
        used[batch.totals] = False
        weights = self._weights(table)
        if weights is not None:
            used &= np.isfinite(weights)
            weights = weights[used]
        if not used.all():
            values = values[used]
        placed = self.model.placed(values, self.measures, threads=1)
        totals = Totals.of(self.model.preparation, self.model.points, values, placed, weights, used)
        probabilities = placed.probabilities
        if probabilities is None and self.variance is not None:
            probabilities = round_probabilities(placed.points, placed.labels, self.model.points, self.variance)
        return Added(used, placed.labels, probabilities, placed.distances, placed.far), totals

    def _weights(self, table: Table) -> Floats | None:
        weights = table.column(self.weight).numbers if self.weight else None
        if weights is not None and (weights < 0).any():
            raise ValueError(f"the weights of “{self.weight}” must not be negative, but one is {np.nanmin(weights):g}")
        return weights


class PartResult(NamedTuple):
    """What comes of one part."""

    totals: Totals | None  # None if it has no rows
    added: list[Added]  # for each batch
    written: list[Any]  # each batch as the output has it, if the worker has seen to that


def _label_part(labeller: Labeller, number: int, part: Part) -> PartResult:
    result = PartResult(None, [], [])
    for batch in part.batches():
        with blaming(str(part.path)):
            added, totals = labeller.labelled(batch)
        result = result._replace(totals=totals if result.totals is None else result.totals + totals)
        # A text is slow to read twice. Other parts are quick, and may be too large to send.
        if labeller.output and labeller.layout.separator:
            result.written.append(labeller.output.written(batch.cells, added))
        else:
            result.added.append(added)
    return result


class Labelling:
    """One pass over a table. Make it by `save`, `joined` or `count`, and then read `totals`.

    Args:
        large: The table.
        labeller: What gives the rows their clusters.
        workers: Who does that.
        lengths: The rows that each part had in an earlier pass, if there was one.
    """

    def __init__(self, large: LargeTable, labeller: Labeller, workers: Workers, lengths: list[int] | None) -> None:
        self._large = large
        self._labeller = labeller
        self._workers = workers
        self._lengths = lengths
        self._totals: Totals | None = None

    @property
    def totals(self) -> Totals:
        """What the rows so far add up to. It raises a ValueError if none has a cluster."""
        if self._totals is None or not self._totals.sizes.any():
            raise ValueError(f"{self._large.files[0]}: no row has a value to cluster by")
        return self._totals

    def joined(self) -> Added:
        """Return what all the rows get. The labeller must have no output."""
        batches = [added for _, result in self._results() for added in result.added]
        _ = self.totals
        columns: Any = (None if arrays[0] is None else np.concatenate(arrays) for arrays in zip(*batches))
        return Added(*columns)

    def count(self) -> None:
        """Make the pass only for its totals."""
        for _ in self._results():
            pass

    def save(self, file: BinaryIO) -> None:
        """Write each row with its cluster, as the labeller's output has them."""
        output = self._labeller.output
        assert output
        output.save(self._written(output), file)

    def _written(self, output: RowFormat) -> Iterator[Any]:
        for part, result in self._results():
            yield from result.written
            if result.added:
                yield from map(output.written, (batch.cells for batch in part.batches()), result.added)

    def _results(self) -> Iterator[tuple[Part, PartResult]]:
        lengths = iter(self._lengths or ())
        for part, result in self._workers.over_parts(self._large, partial(_label_part, self._labeller), "Labelling"):
            length = result.totals.row_count if result.totals else 0
            if self._lengths is not None and length != next(lengths, None):
                raise ValueError(f"{part.path} has changed while it was being read")
            if result.totals:
                self._totals = result.totals if self._totals is None else self._totals + result.totals
            yield part, result
