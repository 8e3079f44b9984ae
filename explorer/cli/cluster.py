"""`randomswap cluster`: one run, without a browser."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from ...core import Step, checks
from ...core.stepping import Stepper
from ...datasets import images, read
from ...datasets.numerals import AmbiguousDecimal
from ..algorithms import ALGORITHMS, SOLVER
from ..algorithms.run import AlgorithmRun
from ..algorithms.settings import MAX_K
from ..files import tables
from ..runs.moment import GAINS
from ..runs.notation import count
from ..runs.source import Source
from .terminal import CSV, check_outputs, say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a table, a picture, or two frames")
    add("-k", type=int, help="the number of clusters; by default that of the true ones")
    add("-o", "--output", type=Path, help="your rows with their clusters, or a picture's .png; else printed")
    add("--centroids", type=Path, metavar="FILE", help="write the centroids too")
    add(
        "--algorithm",
        default=SOLVER.name,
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
    settings = {"k": k, ALGORITHMS[arguments.algorithm].finds_k: k, "seed": arguments.seed}
    result = _finish(AlgorithmRun(source, arguments.algorithm, settings))
    summary = f"{count(len(result.centroids), 'cluster')}, MSE {result.nmse:.6g}" + f", CI {result.ci}" * (
        result.ci is not None
    )
    if source.image and output and output.suffix.lower() == ".png":
        content = images.png(pixels := source.image.rebuilt(result.centroids, result.labels))
        summary += f", PSNR {source.image.psnr(pixels):.2f} dB"
    else:
        content = tables.labels(source, result.labels)
    (output.write_bytes if output else sys.stdout.buffer.write)(content)
    if arguments.centroids:
        arguments.centroids.write_bytes(tables.centroids(source, result))
    say(f"{summary}.")


def _finish(run: AlgorithmRun) -> Step:
    stepper = Stepper(run.steps)
    with tqdm(desc=run.algorithm.title, unit=f" {run.algorithm.round}s", leave=False) as bar:
        while item := stepper.advance():
            bar.total = stepper.planned or None
            if isinstance(item, Step) and item.phase in GAINS:
                bar.set_postfix_str(f"MSE {item.nmse:.6g}", refresh=False)
            bar.update(stepper.context.round - bar.n)
    return run.steps.finish()
