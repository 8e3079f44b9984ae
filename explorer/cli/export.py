"""`randomswap export`: a run as one web page."""

import argparse
from pathlib import Path

from tqdm import tqdm

from ...core.algorithms.start import STARTS
from ..algorithms import BY_HAND
from ..algorithms.run import AlgorithmRun
from ..files.page import ROUNDS, page
from ..files.writing import write
from ..messages.painter import Painter
from ..runs.long_work import complete, mapped
from ..runs.stand_in import with_truth
from ..settings.declarations import Settings
from . import plugins, reading
from .terminal import HTML, check_outputs, say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="SET", help="a name of the catalogue, or a file")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="such as run.html")
    add("-k", type=int, help="the number of clusters; by default that of the true ones, or else 8")
    plugins.declare(parser, BY_HAND.name)
    add("--seed", type=int, default=1, help="(default: 1)")
    add("--init", choices=STARTS, help="where the centroids start")
    add("--swaps", type=int, help="the trials, or other rounds, to record (default: 300, or as many as fit)")
    reading.declare(parser)


def run(arguments: argparse.Namespace) -> None:
    """Record a run, and write it as a web page."""
    check_outputs([(arguments.output, HTML)], reading.input_files([arguments.data], arguments))
    algorithm = plugins.choose_algorithm(arguments) or BY_HAND.name
    rounds = ROUNDS if arguments.swaps is None else arguments.swaps
    settings = Settings()
    settings.take({"k": arguments.k, "seed": arguments.seed, "init": arguments.init, "swaps": rounds})
    values = settings.values()

    source = reading.load_source(arguments.data, arguments)
    say(*source.data.notes)
    algorithm_run = AlgorithmRun(complete(with_truth(source, arguments.k)), algorithm, values)
    with tqdm(total=100, bar_format="{l_bar}{bar}|", leave=False) as bar:

        def show_progress(share: float | None) -> None:
            bar.update(int(100 * (share or 0)) - bar.n)

        painter = Painter(algorithm_run, source.viewpoints.chosen())
        work = page(painter, values, rounds, fit=arguments.swaps is None)
        content, note = complete(mapped(work, show_progress))
    write({arguments.output: content})
    say(f"{arguments.output} shows k = {algorithm_run.k}, and has {len(content) / 1e6:.1f} MB. {note}".strip())
