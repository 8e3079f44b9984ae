"""`randomswap experiment`: from a question to its table."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..algorithms import BY_HAND, named
from ..algorithms.entry import CustomCode
from ..experiments.jobs import SoFar, at_full_speed
from ..experiments.theory import EXPERIMENTS
from ..experiments.theory.subject import caveats, subjects
from ..files import tables
from ..files.writing import write
from ..large.dask_client import dask_client
from ..runs.long_work import complete, mapped
from ..runs.notation import count
from . import plugins, reading
from .terminal import CSV, check_outputs, say

_OPTIONS = {  # the type and the help of each flag that goes to the experiment as it is
    "seed": (int, "of the first run (default: 1)"),
    "runs": (int, "by default fewer the larger the data are"),
    "trials": (int, "of each run"),
    "alpha": (float, "for the calculator; by default measured"),
    "swaps": (int, "for the calculator: how many are needed"),
    "risk": (float, "for the calculator: the accepted chance of falling short"),
}


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", choices=list(EXPERIMENTS), metavar="NAME", help=", ".join(EXPERIMENTS))
    add("-o", "--output", type=Path, help="a CSV file; else the table is printed")
    add(
        "--data",
        nargs="+",
        default=["blobs"],
        metavar="SET",
        help="a name or a file; several for failure or iterations",
    )
    add("-k", type=int, help="the number of clusters; by default that of the true ones, or else 8")
    for name, (kind, text) in _OPTIONS.items():
        add(f"--{name}", type=kind, help=text)
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster, to run there and not on threads")
    plugins.declare(parser)
    add("--algorithm", metavar="NAME", help="the swap rule to measure, if the plugins have several")
    reading.declare(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run an experiment, write its table, and say what it found."""
    experiment = EXPERIMENTS[arguments.name]
    options = _given_options(arguments)
    if rule := _swap_rule(arguments):
        options["choose"] = rule.thing
    if len(arguments.data) > 1 and not experiment.suites:
        raise ValueError(f"{arguments.name} takes one data set")
    check_outputs([(arguments.output, CSV)], reading.input_files(arguments.data, arguments))

    sources = [reading.load_source(name, arguments) for name in arguments.data]
    sources = complete(subjects(sources, arguments.k))
    for source in sources:
        say(f"{source.title}: {source.n:,} points in {count(source.d, 'dimension')}, k = {source.data.k}.")
        say(*source.data.notes)

    bar = tqdm(desc=experiment.question, total=100, bar_format="{l_bar}{bar}| {remaining}", leave=False)

    def show_progress(pause: object) -> None:
        if isinstance(pause, SoFar):
            bar.update(int(100 * pause.share) - bar.n)

    work = experiment.function(sources if experiment.suites else sources[0], **options)
    with bar, _on_dask(arguments.scheduler):
        table = at_full_speed(mapped(work, show_progress))
    write({arguments.output: tables.records(table.rows, table.columns)})
    say(experiment.report(table, complete(caveats(sources))).sentence)


def _given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Collect the options that the flags set, and refuse one that the experiment does not have."""
    options = {}
    for name in "k", *_OPTIONS:
        value = getattr(arguments, name)
        if value is None:
            continue
        if name not in EXPERIMENTS[arguments.name].options:
            raise ValueError(f"{arguments.name} has no option --{name}")
        options[name] = value
    return options


def _swap_rule(arguments: argparse.Namespace) -> CustomCode | None:
    """Load the custom swap rule that is to be measured in place of random swaps, if there is one."""
    name = plugins.choose_algorithm(arguments)
    if name is None or name == BY_HAND.name:
        return None
    custom = named(name).custom
    if not custom or custom.kind != "rule":
        raise ValueError(f"experiments measure swaps, and {name} is no swap rule; try `randomswap race`")
    takers = [title for title, experiment in EXPERIMENTS.items() if "choose" in experiment.options]
    if arguments.name not in takers:
        raise ValueError(f"{arguments.name} does not depend on a swap rule; these do: {', '.join(takers)}")
    say(f"{name} chooses the swaps. The predictions are those for random ones.")
    return custom


@contextmanager
def _on_dask(address: str | None) -> Iterator[None]:
    """Send parallel work to the Dask cluster at an address, if there is one."""
    if address is None:
        yield
        return
    from joblib import parallel_config

    with dask_client(address, is_default=True), parallel_config(backend="dask"):
        yield
