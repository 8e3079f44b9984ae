"""`randomswap cluster`: one run, without a browser."""

import argparse
import sys
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...core import Step, checks
from ...core.algorithms.tuned_swap import EFFORTS
from ...core.choosing import ranked
from ...core.stepping import Stepper
from ...datasets import Dataset
from ..algorithms import ALGORITHMS, SOLVER, USUAL_SOLVER
from ..algorithms.run import AlgorithmRun
from ..algorithms.settings import MAX_K
from ..files import tables
from ..files.model import Stored
from ..files.report import report
from ..files.writing import write
from ..results import words
from ..results.analysis import analysed
from ..results.clusters import Clusters
from ..results.document import Document
from ..runs.moment import GAINS, role
from ..runs.notation import count
from ..runs.source import Source
from ..runs.work import complete
from . import plugins, reading
from .terminal import CSV, check_outputs, say


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a table, a picture, or two frames")
    add("-k", type=_count, help="the number of clusters, or 'auto' to find it; by default that of the true ones")
    add("--k-max", type=int, metavar="K", help="the highest k that 'auto' and the report try")
    add("-o", "--output", type=Path, help="your rows with their clusters, or a picture's .png; else printed")
    add("--centroids", type=Path, metavar="FILE", help="write the centroids too")
    add("--report", type=Path, metavar="FILE", help="write what the clusters are, and whether they are real, as HTML")
    add("--save-model", type=Path, metavar="FILE", help="write what `randomswap assign` needs, as JSON")
    add("--set-aside", type=Path, metavar="FILE", help="write each line that is no point, with the reason")
    plugins.declare(parser, USUAL_SOLVER.name)
    add("--effort", choices=EFFORTS, help=f"use {SOLVER.name}, the solver that we recommend, with this effort")
    add("--seed", type=int, default=1, help="(default: 1)")
    reading.declare(parser)


def _count(text: str) -> int | str:
    try:
        return text if text == "auto" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a whole number or 'auto', and not {text!r}") from None


def cluster(arguments: argparse.Namespace) -> None:
    auto = arguments.k == "auto"
    name = plugins.chosen(arguments) or (SOLVER if arguments.effort or auto else USUAL_SOLVER).name
    if arguments.effort and name != SOLVER.name:
        raise ValueError(f"--effort is for {SOLVER.name}, and not for {name}")
    output, others = arguments.output, [(arguments.centroids, CSV), (arguments.set_aside, CSV)]
    others += [(arguments.report, (".html", ".htm")), (arguments.save_model, (".json",))]
    check_outputs([(output, (*CSV, ".png")), *others], reading.inputs(arguments.files, arguments))
    source = Source(data := reading.read_files(tuple(arguments.files), arguments), title=arguments.files[0].name)
    check_outputs([(output, CSV)] * (not source.image), [])
    if arguments.k is None and data.k is None:
        raise ValueError("give the number of clusters with -k, or -k auto to have it found")
    if source.image and (auto or arguments.report or arguments.save_model):
        raise ValueError("-k auto, --report and --save-model are for tables, and not for pictures")
    k = 1 if auto else checks.integer("k", data.k if arguments.k is None else arguments.k, 1, MAX_K)
    k_max = None if arguments.k_max is None else checks.integer("--k-max", arguments.k_max, 1, MAX_K)
    image, notes = source.image if output and output.suffix.lower() == ".png" else None, data.notes
    if image and image.scaled and image.way == "colours":  # every colour of the file, weighed by its pixels
        colours, counts = (image := image.whole()).colours
        source = Source(Dataset(points=colours.astype(np.float64), weights=1.0 * counts, columns=data.columns))
        notes = notes[:-1]
    say(f"{count(source.n, 'point')} in {count(source.d, 'dimension')}.", *notes)
    say(*[f"{source.imbalance} --standardise evens them out."] * bool(source.imbalance and not image))
    ranking = complete(ranked(source.engine, k_max, checks.seed(arguments.seed))) if auto or arguments.report else None
    if auto and ranking:
        k = ranking.k
        say(" ".join(words.suggestion(ranking)))
    if (picture := image or source.image) and (fewer := checks.distinct(source.engine, k)) < k:
        say(picture.too_few(k := fewer))
    settings = {"k": k, ALGORITHMS[name].finds_k: k, "seed": arguments.seed, "threads": None}
    settings |= {"effort": arguments.effort} if arguments.effort else {}
    result = _finish(run := AlgorithmRun(source, name, settings))
    summary = [count(len(result.centroids), "cluster"), f"MSE {result.nmse:.6g}"]
    summary += [f"CI {result.ci}"] * (result.ci is not None)
    if image:
        content, psnr = image.quantised(result.centroids, result.labels if image is source.image else None)
        summary.append(f"PSNR {psnr:.2f} dB")
    else:
        content = tables.labels(source, result.labels)
    more = {arguments.centroids: tables.centroids(source, result)} if arguments.centroids else {}
    more |= {arguments.set_aside: tables.set_aside(data.set_aside)} if arguments.set_aside else {}
    if arguments.save_model:
        more[arguments.save_model] = Stored.of(Clusters(source, result)).written()
    if arguments.report and ranking:
        analysis = complete(analysed(Clusters(source, result), ranking))
        more[arguments.report] = report(Document(analysis, [""] * len(result.centroids)), run.method)
        say(words.standing(analysis.checks))
    unwanted = output is None and (arguments.report or arguments.save_model) and sys.stdout.isatty()
    write(more if unwanted else {output: content} | more)
    say(f"{', '.join(summary)}.")


def _finish(run: AlgorithmRun) -> Step:
    stepper = Stepper(run.steps)
    with tqdm(desc=run.algorithm.title, unit=f" {run.algorithm.round}s", leave=False) as bar:
        while item := stepper.advance():
            bar.total = stepper.planned or None
            if isinstance(item, Step) and role(item) in GAINS:
                bar.set_postfix_str(f"MSE {item.nmse:.6g}", refresh=False)
            bar.update(stepper.context.round - bar.n)
    return run.steps.finish()
