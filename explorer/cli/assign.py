"""`randomswap assign`: the clusters of new rows, by a saved model."""

import argparse
from functools import partial
from pathlib import Path

from ...datasets.readers import formats
from ...datasets.reading import read_table
from ..analysis.totals import Totals
from ..files import tables
from ..files.model import ModelFile, gaps_note
from ..files.writing import Drafts, write
from ..large.choosing import whole_if_small
from ..results.drift import drift
from . import reading
from .terminal import ROWS, check_outputs, is_parquet, say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="as `randomswap cluster --save-model` or the page writes it")
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a table, or a folder or a pattern of tables, with the model's columns in any order",
    )
    add(
        "-o",
        "--output",
        type=Path,
        help="its rows with their cluster, distance and whether they are far (.csv or .parquet); else printed",
    )
    reading.declare_scheduler(parser)
    reading.declare(parser, roles=False)


def run(arguments: argparse.Namespace) -> None:
    """Write a table's rows, each with its cluster, its distance, and whether it is far. Say how they differ."""
    check_outputs([(arguments.output, ROWS)], [arguments.model, *reading.tables_at(arguments.files)])
    model = ModelFile.read(arguments.model)
    first_file = arguments.files[0]
    read = partial(reading.read_with, read_table, first_file, arguments)
    in_parts = len(arguments.files) > 1 or bool(arguments.scheduler) or is_parquet(arguments.output)
    table = whole_if_small(arguments.files, read, in_parts)
    if table is None:
        totals = _assign_in_parts(model, arguments)
    else:
        with formats.blaming(first_file.name):
            assigned = model.assign(table)
        write({arguments.output: tables.assigned(table, model, assigned)})
        say(*assigned.notes)
        totals = assigned.totals()
    say(*drift(model.preparation, model.fit, totals))


def _assign_in_parts(model: ModelFile, arguments: argparse.Namespace) -> Totals:
    from ..large.analysis import assigning  # which needs pyarrow
    from ..large.workers import workers_at

    options = reading.read_options(arguments)
    with workers_at(arguments.scheduler) as workers, Drafts() as drafts:
        labelling = assigning(model, arguments.files, options, workers, is_parquet(arguments.output))
        with drafts.opened(arguments.output) as file:
            labelling.save(file)
        totals = labelling.totals
    say(*totals.skipped_notes())
    if totals.with_gaps:
        say(gaps_note(totals.with_gaps))
    return totals
