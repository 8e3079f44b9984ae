"""`randomswap race`: a class's entries against the built-in algorithms."""

import argparse
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...core import validation
from ..algorithms import BUILT_IN
from ..experiments import contest
from ..experiments.contest import Entrant
from ..files import tables
from ..files.writing import write
from ..runs.long_work import complete
from ..runs.notation import duration
from ..runs.stand_in import with_truth
from . import reading
from .terminal import CSV, check_outputs, say

RIVALS = ["kmeans", "kmeans_plus_plus", "repeated_kmeans", "random_swap", "guided_swap", "tuned_swap"]
SPREAD = [
    f"{name}{end}" for name in ("ci", "mse_above_best", "mse", "seconds", "success") for end in ("", "_low", "_high")
]
COLUMNS = ["data", "rank", "entry", "runs", "k", *SPREAD, "problem"]


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="Python with algorithms or swap rules, which is run")
    add("--data", nargs="+", default=["blobs"], metavar="SET", help="names of the catalogue, or files (default: blobs)")
    add("-o", "--output", type=Path, help="a CSV file; else the table is printed")
    add("-k", type=int, help="for data without true clusters")
    add("--seeds", type=int, default=10, help="the runs of each entry on each set (default: 10)")
    add("--time-limit", type=float, default=20, metavar="SECONDS", help="for each run (default: 20)")
    add("--against", nargs="*", default=RIVALS, choices=BUILT_IN, metavar="NAME", help=f"(default: {' '.join(RIVALS)})")
    reading.declare(parser)


def race(arguments: argparse.Namespace) -> None:
    files = [*dict.fromkeys(arguments.files)]
    names = [*dict.fromkeys(arguments.data)]
    check_outputs([(arguments.output, CSV)], [*files, *reading.inputs(names, arguments)])
    if missing := [file for file in files if not file.is_file()]:
        raise ValueError(f"there is no file {missing[0]}")
    seeds = range(1, validation.integer("--seeds", arguments.seeds, 1, 10_000) + 1)
    limit = validation.real("--time-limit", arguments.time_limit, lambda value: 0 < value < 1e6, "above 0")
    sources = [complete(with_truth(reading.source(name, arguments), arguments.k)) for name in names]
    say(*(f"{one.title} has no true clusters, so guided swap's best stands in." for one in sources if one.stand_in))
    entrants = list[Entrant]()
    results = dict[str, Any]()
    for file in files:
        try:
            entrants += [Entrant(name, file) for name in contest.names_in(file, limit)]
        except contest.Failed as failure:
            results[str(file)] = [[str(failure)]] * len(sources)
    entrants += map(Entrant, dict.fromkeys(arguments.against))
    with tqdm(total=len(entrants) * len(sources) * len(seeds), unit=" runs", leave=False) as bar:
        for entrant in entrants:
            bar.set_description(entrant.name)
            found = [score for score in contest.scores(entrant, sources, seeds, limit) if bar.update() or True]
            results[entrant.title] = [found[i : i + len(seeds)] for i in range(0, len(found), len(seeds))]
    rows = contest.ranking(results, sources, names)
    write({arguments.output: tables.records(rows, COLUMNS)})
    say(*(_line(row, max(map(len, results))) for row in rows[: len(results)]))


def _line(row: dict[str, Any], width: int) -> str:
    lead = f"{row['rank']:>2}  {row['entry']:<{width}}  "
    if row["problem"]:
        return lead + row["problem"]
    ci = f"CI {row['ci']:.2f} ({row['ci_low']:.2f} to {row['ci_high']:.2f})"
    return f"{lead}{ci}  MSE {row['mse_above_best']:+8.2%}  {duration(row['seconds'])}"
