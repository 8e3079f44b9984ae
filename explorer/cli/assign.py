"""`randomswap assign`: the clusters of new rows, by a saved model."""

import argparse
from pathlib import Path

from ...datasets.readers import formats
from ...datasets.reading import read_table
from ..files import tables
from ..files.model import ModelFile
from ..files.writing import write
from ..runs.notation import count
from . import reading
from .terminal import CSV, check_outputs, say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="as `randomswap cluster --save-model` or the page writes it")
    add("file", type=Path, metavar="FILE", help="a table that has the model's columns, in any order")
    add(
        "-o",
        "--output",
        type=Path,
        help="its rows with their cluster, distance and whether they are far; else printed",
    )
    reading.declare(parser, roles=False)


def run(arguments: argparse.Namespace) -> None:
    """Write a table's rows, each with its cluster, its distance, and whether it is far."""
    check_outputs([(arguments.output, CSV)], [arguments.model, arguments.file])
    model = ModelFile.read(arguments.model)
    table = reading.read_with(read_table, arguments.file, arguments)
    with formats.blaming(arguments.file.name):
        assigned = model.assign(table)

    write({arguments.output: tables.assigned(table, model, assigned)})

    say(*assigned.notes)
    say(f"{count(len(assigned.labels), 'row')} assigned; {assigned.far.sum():,} far from every cluster.")
