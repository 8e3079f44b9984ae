"""`randomswap race`: a class's entries against the built-in algorithms."""

import argparse
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...core import validation
from ..algorithms import BUILT_IN
from ..experiments import race_ranking, race_workers
from ..experiments.race_workers import Entrant
from ..files import tables
from ..files.writing import write
from ..runs.long_work import complete
from ..runs.notation import duration
from ..runs.source import Source
from ..runs.stand_in import with_truth
from . import reading
from .terminal import CSV, check_outputs, say

RIVALS = ["kmeans", "kmeans_plus_plus", "repeated_kmeans", "random_swap", "guided_swap", "tuned_swap"]
COLUMNS = [
    *("data", "rank", "entry", "runs", "k"),
    *("ci", "ci_low", "ci_high"),
    *("mse_above_best", "mse_above_best_low", "mse_above_best_high"),
    *("mse", "mse_low", "mse_high"),
    *("seconds", "seconds_low", "seconds_high"),
    *("success", "success_low", "success_high"),
    "problem",
]
MOST_SEEDS = 10_000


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


def run(arguments: argparse.Namespace) -> None:
    """Run every entry on every set, write the whole table, and print the ranking."""
    files = list(dict.fromkeys(arguments.files))
    set_names = list(dict.fromkeys(arguments.data))
    check_outputs([(arguments.output, CSV)], files + reading.input_files(set_names, arguments))
    for file in files:
        if not file.is_file():
            raise ValueError(f"there is no file {file}")
    last_seed = validation.integer("--seeds", arguments.seeds, 1, MOST_SEEDS)
    time_limit = validation.real("--time-limit", arguments.time_limit, lambda value: 0 < value < 1e6, "above 0")

    sources = [complete(with_truth(reading.load_source(name, arguments), arguments.k)) for name in set_names]
    for source in sources:
        if source.stand_in:
            say(f"{source.title} has no true clusters, so guided swap's best stands in.")

    entrants: list[Entrant] = []
    results: dict[str, Any] = {}  # by entry: for each set, the score or the failure of each seed
    for file in files:
        try:
            entrants += [Entrant(name, file) for name in race_workers.names_in(file, time_limit)]
        except race_workers.Failed as failure:
            results[str(file)] = [[str(failure)] for _ in sources]
    entrants += [Entrant(name) for name in dict.fromkeys(arguments.against)]
    results |= _score_all(entrants, sources, range(1, last_seed + 1), time_limit)

    rows = race_ranking.ranking(results, sources, set_names)
    write({arguments.output: tables.records(rows, COLUMNS)})
    width = max(map(len, results), default=0)
    for row in rows[: len(results)]:  # the first rows rank the entries over all the sets
        say(_ranking_line(row, width))


def _score_all(entrants: list[Entrant], sources: list[Source], seeds: range, time_limit: float) -> dict[str, Any]:
    """Return, by title, each entrant's scores: a list for each set, with a score for each seed."""
    results = {}
    with tqdm(total=len(entrants) * len(sources) * len(seeds), unit=" runs", leave=False) as bar:
        for entrant in entrants:
            bar.set_description(entrant.name)
            scores = []
            for score in race_workers.scores(entrant, sources, seeds, time_limit):
                scores.append(score)
                bar.update()
            firsts = range(0, len(scores), len(seeds))
            results[entrant.title] = [scores[first : first + len(seeds)] for first in firsts]
    return results


def _ranking_line(row: dict[str, Any], width: int) -> str:
    lead = f"{row['rank']:>2}  {row['entry']:<{width}}  "
    if row["problem"]:
        return lead + row["problem"]
    ci = f"CI {row['ci']:.2f} ({row['ci_low']:.2f} to {row['ci_high']:.2f})"
    return f"{lead}{ci}  MSE {row['mse_above_best']:+8.2%}  {duration(row['seconds'])}"
