"""`randomswap assign`: the clusters of new rows, by a saved model."""

import argparse
from pathlib import Path

import numpy as np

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
        "-o", "--output", type=Path, help="its rows with their cluster, distance and whether they are far; else printed"
    )
    reading.declare(parser, roles=False)


def assign(arguments: argparse.Namespace) -> None:
    check_outputs([(arguments.output, CSV)], [arguments.model, arguments.file])
    model = ModelFile.read(arguments.model)
    table = reading.as_told(read_table, arguments.file, arguments)
    with formats.blaming(arguments.file.name):
        found = model.assign(table)
    names = np.array([cluster.name for cluster in model.clusters], object)
    added = {"cluster": found.labels.astype(str)} | ({"cluster_name": names[found.labels]} if any(names) else {})
    added["distance"] = np.array([f"{x:.6g}".replace(".", table.mark) for x in found.distances.tolist()])
    added["far"] = np.where(found.far, "true", "false")
    write({arguments.output: tables.beside(table, found.used, added)})
    say(*found.notes, f"{count(len(found.labels), 'row')} assigned; {found.far.sum():,} far from every cluster.")
