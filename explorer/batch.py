"""`randomswap cluster` and `randomswap export`: one run, without a browser."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from ..core import Step, checks
from ..core.algorithms.start import STARTS
from ..datasets import images, read
from ..datasets.numerals import AmbiguousDecimal
from . import exports
from .algorithms import ALGORITHMS
from .lane import Lane
from .notation import count
from .source import Source, named
from .store import MAX_K, Store
from .terminal import CSV, check_outputs, say
from .views import standalone


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a table, a picture, or two frames")
    add("-k", type=int, help="the number of clusters; by default that of the true ones")
    add("-o", "--output", type=Path, help="your rows with their clusters, or a picture's .png; else printed")
    add("--centroids", type=Path, metavar="FILE", help="write the centroids too")
    add(
        "--algorithm",
        default="guided_swap",
        choices=list(ALGORITHMS),
        metavar="NAME",
        help=", ".join(ALGORITHMS) + " (default: %(default)s)",
    )
    add("--seed", type=int, default=1, help="(default: 1)")
    add("--features", nargs="+", metavar="COLUMN", help="columns go by name, or by number from 1")
    add("--label", default="auto", metavar="COLUMN", help="the true clusters; '' for none")
    add("--weight", metavar="COLUMN")
    add("--standardise", action="store_true", help="give each feature mean 0 and deviation 1")
    add("--truth", type=Path, metavar="FILE", help="true centroids, or a label for each row")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',', for a file that leaves it open")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--quantise", choices=list(images.WAYS.values()), help="what to cluster of a picture")


def declare_export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="SET", help="a name of the catalogue, or a file")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="such as run.html")
    add("-k", type=int, help="the number of clusters; by default that of the true ones, or else 8")
    add("--algorithm", default="random_swap", choices=list(ALGORITHMS), metavar="NAME", help=", ".join(ALGORITHMS))
    add("--seed", type=int, default=1, help="(default: 1)")
    add("--init", choices=STARTS, help="where the centroids start")
    add("--swaps", type=int, default=standalone.ROUNDS, help="the trials, or other rounds, to record (default: 300)")


def export(arguments: argparse.Namespace) -> None:
    check_outputs([(arguments.output, (".html", ".htm"))], [Path(arguments.data)] * Path(arguments.data).exists())
    (store := Store()).take({name: getattr(arguments, name) for name in ("k", "seed", "init", "swaps")})
    source, settings = named(arguments.data), store.param.values()
    say(*source.data.notes)
    lane = Lane(source.judged(arguments.k, lambda: None), arguments.algorithm, settings)
    with tqdm(total=100, bar_format="{l_bar}{bar}|", leave=False) as bar:
        page = standalone.page(lane, settings, arguments.swaps, lambda share: bar.update(int(100 * share) - bar.n))
    arguments.output.write_bytes(page)
    say(f"{arguments.output} shows k = {lane.k}, and has {len(page) / 1e6:.1f} MB.")


def cluster(arguments: argparse.Namespace) -> None:
    output, inputs = arguments.output, [*arguments.files, *filter(None, [arguments.truth])]
    check_outputs([(output, (*CSV, ".png")), (arguments.centroids, CSV)], inputs)
    options = {
        name: getattr(arguments, name)
        for name in ("features", "weight", "standardise", "truth", "decimal", "sheet", "quantise")
    }
    try:
        data = read(tuple(arguments.files), label=arguments.label or None, **options)
    except AmbiguousDecimal as error:
        raise ValueError(f"{str(error).rpartition('; ')[0]}; give the decimal mark, as --decimal . or ,") from None
    if not data.points.size:
        raise ValueError(f"{arguments.files[0]} holds only labels; give it as --truth")
    source = Source(data)
    check_outputs([(output, CSV)] * (not source.image), [])
    say(f"{count(source.n, 'point')} in {count(source.d, 'dimension')}.", *data.notes)
    if arguments.k is None and data.k is None:
        raise ValueError("give the number of clusters with -k")
    k = checks.integer("k", data.k if arguments.k is None else arguments.k, 1, MAX_K)
    result = _finish(Lane(source, arguments.algorithm, {"k": k, "k_max": k, "seed": arguments.seed}))
    summary = f"{count(len(result.centroids), 'cluster')}, MSE {result.nmse:.6g}" + f", CI {result.ci}" * (
        result.ci is not None
    )
    if source.image and output and output.suffix.lower() == ".png":
        content = images.png(pixels := source.image.rebuilt(result.centroids, result.labels))
        summary += f", PSNR {source.image.psnr(pixels):.2f} dB"
    else:
        content = exports.labels(data, result.labels)
    (output.write_bytes if output else sys.stdout.buffer.write)(content)
    if arguments.centroids:
        arguments.centroids.write_bytes(exports.centroids(data, result))
    say(f"{summary}.")


def _finish(lane: Lane) -> Step:
    run, task = lane.run, lane.run._task
    with tqdm(
        desc=lane.algorithm.title, total=task.planned or None, unit=f" {lane.algorithm.round}s", leave=False
    ) as bar:
        while item := run._advance(hurried=True):
            bar.total = task.planned or None
            if isinstance(item, Step) and item.phase in ("accept", "keep"):
                bar.set_postfix_str(f"MSE {item.nmse:.6g}", refresh=False)
            bar.update(task.context.round - bar.n)
    return run.finish()
