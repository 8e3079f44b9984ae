"""`randomswap cluster`: one run, without a browser."""

import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...core import Step, checks
from ...core.algorithms.tuned_swap import EFFORTS
from ...core.stepping import Stepper
from ...datasets import Dataset
from ..algorithms import ALGORITHMS, SOLVER, USUAL_SOLVER
from ..algorithms.run import AlgorithmRun
from ..algorithms.settings import MAX_K
from ..files import tables
from ..runs.moment import GAINS
from ..runs.notation import count
from ..runs.source import Source
from . import reading
from .terminal import CSV, check_outputs, say, write


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a table, a picture, or two frames")
    add("-k", type=int, help="the number of clusters; by default that of the true ones")
    add("-o", "--output", type=Path, help="your rows with their clusters, or a picture's .png; else printed")
    add("--centroids", type=Path, metavar="FILE", help="write the centroids too")
    add("--set-aside", type=Path, metavar="FILE", help="write each line that is no point, with the reason")
    add(
        "--algorithm",
        choices=list(ALGORITHMS),
        metavar="NAME",
        help=", ".join(ALGORITHMS) + f" (default: {USUAL_SOLVER.name})",
    )
    add("--effort", choices=EFFORTS, help=f"use {SOLVER.name}, the solver that we recommend, with this effort")
    add("--seed", type=int, default=1, help="(default: 1)")
    reading.declare(parser)


def cluster(arguments: argparse.Namespace) -> None:
    name = arguments.algorithm or (SOLVER if arguments.effort else USUAL_SOLVER).name
    if arguments.effort and name != SOLVER.name:
        raise ValueError(f"--effort is for {SOLVER.name}, and not for {name}")
    output, others = arguments.output, [(arguments.centroids, CSV), (arguments.set_aside, CSV)]
    check_outputs([(output, (*CSV, ".png")), *others], reading.inputs(arguments.files, arguments))
    source = Source(data := reading.read_files(tuple(arguments.files), arguments))
    check_outputs([(output, CSV)] * (not source.image), [])
    if arguments.k is None and data.k is None:
        raise ValueError("give the number of clusters with -k")
    k = checks.integer("k", data.k if arguments.k is None else arguments.k, 1, MAX_K)
    image, notes = source.image if output and output.suffix.lower() == ".png" else None, data.notes
    if image and image.scaled and image.way == "colours":  # every colour of the file, weighed by its pixels
        colours, counts = (image := image.whole()).colours
        source = Source(Dataset(points=colours.astype(np.float64), weights=1.0 * counts, columns=data.columns))
        notes = notes[:-1]
    say(f"{count(source.n, 'point')} in {count(source.d, 'dimension')}.", *notes)
    if (picture := image or source.image) and (fewer := checks.distinct(source.engine, k)) < k:
        say(picture.too_few(k := fewer))
    settings = {"k": k, ALGORITHMS[name].finds_k: k, "seed": arguments.seed, "threads": None}
    settings |= {"effort": arguments.effort} if arguments.effort else {}
    result = _finish(AlgorithmRun(source, name, settings))
    summary = [count(len(result.centroids), "cluster"), f"MSE {result.nmse:.6g}"]
    summary += [f"CI {result.ci}"] * (result.ci is not None)
    if image:
        content, psnr = image.quantised(result.centroids, result.labels if image is source.image else None)
        summary.append(f"PSNR {psnr:.2f} dB")
    else:
        content = tables.labels(source, result.labels)
    more = {arguments.centroids: tables.centroids(source, result)} if arguments.centroids else {}
    more |= {arguments.set_aside: tables.set_aside(data.set_aside)} if arguments.set_aside else {}
    write({output: content} | more)
    say(f"{', '.join(summary)}.")


def _finish(run: AlgorithmRun) -> Step:
    stepper = Stepper(run.steps)
    with tqdm(desc=run.algorithm.title, unit=f" {run.algorithm.round}s", leave=False) as bar:
        while item := stepper.advance():
            bar.total = stepper.planned or None
            if isinstance(item, Step) and item.phase in GAINS:
                bar.set_postfix_str(f"MSE {item.nmse:.6g}", refresh=False)
            bar.update(stepper.context.round - bar.n)
    return run.steps.finish()
