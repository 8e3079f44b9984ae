"""`randomswap experiment`: from a question to its table."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from ..algorithms import BY_HAND, named
from ..experiments.jobs import SoFar, at_full_speed
from ..experiments.theory import EXPERIMENTS
from ..experiments.theory.subject import caveats, subjects
from ..files import tables
from ..files.writing import write
from ..runs.long_work import complete, mapped
from ..runs.notation import count
from . import plugins, reading
from .terminal import CSV, check_outputs, say

_OPTIONS = {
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


def experiment(arguments: argparse.Namespace) -> None:
    entry = EXPERIMENTS[arguments.name]
    data = arguments.data
    options = {name: value for name in ("k", *_OPTIONS) if (value := getattr(arguments, name)) is not None}
    if unknown := [name for name in options if name not in entry.options]:
        raise ValueError(f"{arguments.name} has no option --{unknown[0]}")
    if (name := plugins.chosen(arguments)) not in (None, BY_HAND.name):
        if not (own := named(name).custom) or own.kind != "rule":
            raise ValueError(f"experiments measure swaps, and {name} is no swap rule; try `randomswap race`")
        if "choose" not in entry.options:
            takers = ", ".join(other for other, one in EXPERIMENTS.items() if "choose" in one.options)
            raise ValueError(f"{arguments.name} does not depend on a swap rule; these do: {takers}")
        options["choose"] = own.thing
        say(f"{name} chooses the swaps. The predictions are those for random ones.")
    if len(data) > 1 and not entry.suites:
        raise ValueError(f"{arguments.name} takes one data set")
    check_outputs([(arguments.output, CSV)], reading.inputs(data, arguments))
    sources = complete(subjects([reading.source(name, arguments) for name in data], arguments.k))
    for source in sources:
        say(
            f"{source.title}: {source.n:,} points in {count(source.d, 'dimension')}, k = {source.data.k}.",
            *source.data.notes,
        )
    bar = tqdm(desc=entry.question, total=100, bar_format="{l_bar}{bar}| {remaining}", leave=False)
    work = entry.function(sources if entry.suites else sources[0], **options)
    with bar, _cluster(arguments.scheduler):
        table = at_full_speed(
            mapped(work, lambda so: isinstance(so, SoFar) and bar.update(int(100 * so.share) - bar.n))
        )
    write({arguments.output: tables.records(table.rows, table.columns)})
    say(entry.report(table, complete(caveats(sources))).sentence)


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: install it with pip install distributed") from None
    with Client(address, timeout=10), parallel_config(backend="dask"):
        yield
