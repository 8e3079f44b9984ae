"""The first pass: a weighted sample of a large table's rows, with all their cells. It is drawn as `core.Sketch` is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...core.arrays import Floats
from ...core.engine.operations.draws import branch, uniforms
from ...core.sketch.levels import Levels
from ...core.sketch.sampling import sample
from ...datasets import limits
from ...datasets.parts import cells
from ...datasets.parts.part import LargeTable, Part, PartLayout
from ...datasets.tables.table import Row, Table
from .workers import Workers

MOST_ROWS = 100_000
LEAST_ROWS = 10_000
MOST_CELLS = 1_500_000  # a wide table gets fewer rows
ROWS_PER_CLUSTER = 120  # but at least so many for each cluster that is asked for
OVERSAMPLING = 3  # the batches together give so many times the sketch's rows
LEAST_OF_A_BATCH = 1000  # rows
FARTHEST = 30  # deviations, beyond which a value draws no more attention, lest one typing error take it all
SEED = 1  # whatever the solver's is, so that a table has one suggested k
_PART_BITS = 40  # of a row's place; the number of its part is above them


class Measures(NamedTuple):
    """The columns by which rows are drawn."""

    features: list[str]  # of numbers
    weight: str | None


@dataclass(frozen=True)
class _Rows:
    """Some rows of the table."""

    cells: pa.Table
    values: Floats  # of the features, with NaN for a gap
    own_weights: Floats  # the user's, or 1
    counts: Floats  # how many rows each stands for
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)


class TableSketch(NamedTuple):
    """Rows that stand for a whole table."""

    table: Table  # whose `lines` are the rows' numbers in the whole, from 1, and which has `counts` unless it is whole
    part_lengths: list[int]


def sketch_of(large: LargeTable, measures: Measures, k: int, workers: Workers) -> TableSketch:
    """Go through a table once, and draw a sketch that is large enough for k clusters."""
    affordable = min(max(MOST_CELLS // len(large.layout.schema), LEAST_ROWS), MOST_ROWS)
    size = max(affordable, ROWS_PER_CLUSTER * k)
    job = partial(_sketch_of_part, large.layout, measures, size, large.size)
    levels = Levels(size, SEED, _reduced)
    lengths = []
    for _, (pieces, length) in workers.over_parts(large, job, "Sketching"):
        lengths.append(length)
        for piece in pieces:
            levels.add(piece)
    rows = levels.whole()
    if rows is None:
        raise ValueError(f"{large.files[0]}: it has no rows")

    firsts = np.cumsum([1, *lengths])
    lines = firsts[rows.places >> _PART_BITS] + rows.places % 2**_PART_BITS
    limits.check_text(sum(column.nbytes for column in rows.cells.columns if cells.is_text(column.type)))
    table = cells.table_of(rows.cells, large.layout)
    counts = None if np.all(rows.counts == 1) else _whole_numbers(rows.counts)
    table = replace(table, lines=lines, rows=partial(_renumbered, table, lines), counts=counts)
    notes = list(dict.fromkeys([*large.head.notes, *table.notes]))
    return TableSketch(replace(table, mark=large.layout.mark or ".", outline=large.head.outline, notes=notes), lengths)


def _renumbered(table: Table, lines: np.ndarray) -> Iterator[Row]:
    return ((line, row) for line, (_, row) in zip(lines.tolist(), table.rows()))


def _whole_numbers(counts: Floats) -> Floats:
    """Round up or down at random, so that no sum drifts. The analysis takes whole weights for repeated rows."""
    return np.maximum(np.floor(counts + uniforms(SEED, len(counts))), 1)


def _sketch_of_part(
    layout: PartLayout, measures: Measures, size: int, all_bytes: int, number: int, part: Part
) -> tuple[list[_Rows], int]:
    """Draw each batch's share of the rows, and count all that a part has."""
    share = math.ceil(OVERSAMPLING * size * part.size / all_bytes / part.batch_count)
    pieces = []
    length = 0
    for batch, totals in part.batches():
        kept = np.delete(np.arange(len(batch)), totals)
        places = (number << _PART_BITS) + length + kept
        length += len(batch)
        if totals:
            batch = batch.take(kept)
        values = _values(batch, layout, measures.features)
        own_weights = np.ones(len(batch))
        if measures.weight:
            own_weights = _values(batch, layout, [measures.weight])[:, 0]
        rows = _Rows(batch, values, own_weights, np.ones(len(batch)), places)
        seed = branch(branch(SEED, -1 - number), len(pieces))
        pieces.append(_reduced([rows], max(share, LEAST_OF_A_BATCH), seed))
    return pieces, length


def _values(batch: pa.Table, layout: PartLayout, names: list[str]) -> Floats:
    return cells.features_of(batch, layout, names).matrix if names else np.zeros((len(batch), 1))


def _reduced(pieces: list[_Rows], size: int, seed: int) -> _Rows:
    rows = pieces[0] if len(pieces) == 1 else _joined(pieces)
    if len(rows) <= size:
        return rows
    # A row without weight plays no part in the clusters, but is still one of the rows.
    is_weighty = np.isfinite(rows.own_weights) & (rows.own_weights > 0)
    least = np.median(rows.own_weights[is_weighty]) / 100 if is_weighty.any() else 1.0
    factors = np.where(is_weighty, rows.own_weights, least)
    drawn, weights = sample(_standardised(rows.values), rows.counts * factors, size, seed, threads=1)
    counts = weights / factors[drawn]
    return _Rows(rows.cells.take(drawn), rows.values[drawn], rows.own_weights[drawn], counts, rows.places[drawn])


def _joined(pieces: list[_Rows]) -> _Rows:
    return _Rows(
        cells=pa.concat_tables([piece.cells for piece in pieces]),
        values=np.concatenate([piece.values for piece in pieces]),
        own_weights=np.concatenate([piece.own_weights for piece in pieces]),
        counts=np.concatenate([piece.counts for piece in pieces]),
        places=np.concatenate([piece.places for piece in pieces]),
    )


def _standardised(values: Floats) -> np.ndarray:
    """Scale the columns roughly, since their preparation is not known yet. A gap becomes the middle."""
    some = values[:: 1 + len(values) // 1000]
    is_known = np.isfinite(some)
    counts = np.maximum(is_known.sum(axis=0), 1)
    with np.errstate(all="ignore"):
        middle = np.where(is_known, some, 0).sum(axis=0) / counts
        spread = np.where(is_known, np.abs(some - middle), 0).sum(axis=0) / counts
        scaled = np.subtract(values, middle)
        scaled /= np.where(spread > 0, spread, 1)
        scaled = scaled.astype(np.float32)
    scaled[np.isnan(scaled)] = 0
    return scaled.clip(-FARTHEST, FARTHEST, out=scaled)
