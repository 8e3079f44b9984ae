"""`randomswap cluster`: what is in a table, or a picture in fewer colours, without a browser."""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...core import Run, Step, validation
from ...core.algorithms.tuned_swap import EFFORTS
from ...core.evaluation.choose_k import Ranking
from ...core.run.driver import Stepper
from ...datasets import Dataset
from ...datasets.images.pixel_points import ImagePoints
from ..algorithms import ALGORITHMS, OVAL_SOLVER, SOLVER
from ..algorithms.entry import Algorithm
from ..algorithms.run import AlgorithmRun
from ..analysis import findings, shapes
from ..analysis.clusters import Clusters
from ..analysis.texts import read_texts
from ..files import tables
from ..files.model import ModelFile
from ..files.report import report
from ..files.writing import Drafts, write
from ..large.choosing import whole_if_small
from ..results import summary
from ..results.document import Document
from ..runs.long_work import Work, complete
from ..runs.moment import GAINS, role
from ..runs.notation import count
from ..runs.source import Source
from ..settings.declarations import MAX_K
from . import plugins, reading
from .terminal import CSV, HTML, ROWS, check_outputs, is_parquet, say

DESCRIBED_ROWS = 100_000  # up to which the summary reads the text columns too


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a table, a folder or a pattern of tables, a picture, or two frames",
    )
    add(
        "-k",
        type=_parse_k,
        help="the number of clusters, or 'auto'; by default auto, or the number in --label or --truth",
    )
    add("--k-max", type=int, metavar="K", help="the highest k that 'auto' and the report try")
    add(
        "-o",
        "--output",
        type=Path,
        help="your rows with their clusters (.csv or .parquet), or a picture's .png; else printed",
    )
    add("--centroids", type=Path, metavar="FILE", help="write the centroids too")
    add("--report", type=Path, metavar="FILE", help="write what the clusters are, and whether they are real, as HTML")
    add("--save-model", type=Path, metavar="FILE", help="write what `randomswap assign` needs, as JSON")
    add("--set-aside", type=Path, metavar="FILE", help="write each line that is no point, with the reason")
    plugins.declare(parser, SOLVER.name)
    add("--effort", choices=EFFORTS, help=f"of {SOLVER.name} (default: fast)")
    add(
        "--shape",
        choices=shapes.SHAPES,
        help="of the clusters (default: auto, which takes ovals if they fit better)",
    )
    add("--seed", type=int, default=1, help="(default: 1)")
    reading.declare_scheduler(parser)
    reading.declare(parser, prepares=True)


def _parse_k(text: str) -> int | str:
    try:
        return text if text == "auto" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a whole number or 'auto', and not {text!r}") from None


def run(arguments: argparse.Namespace) -> None:
    """Cluster a table or a picture, write the files that were asked for, and say what was found."""
    algorithm = plugins.choose_algorithm(arguments) or SOLVER.name
    _check(arguments, algorithm)
    read = partial(reading.read_prepared, tuple(arguments.files), arguments)
    data = whole_if_small(arguments.files, read, in_parts=bool(arguments.scheduler) or is_parquet(arguments.output))
    if data is None:
        _cluster_large_table(algorithm, arguments)
        return
    source = Source(data, title=arguments.files[0].name)
    if source.image:
        _cluster_picture(source, source.image, algorithm, arguments)
    else:
        _cluster_table(source, algorithm, arguments)


def _check(arguments: argparse.Namespace, algorithm: str) -> None:
    """Refuse what is wrong with the flags, before any time is spent on reading."""
    for flag in "effort", "shape":
        if getattr(arguments, flag) and algorithm != SOLVER.name:
            raise ValueError(f"--{flag} is for {SOLVER.name}, and not for {algorithm}")
    outputs = [
        (arguments.output, (*ROWS, ".png")),
        (arguments.centroids, CSV),
        (arguments.set_aside, CSV),
        (arguments.report, HTML),
        (arguments.save_model, (".json",)),
    ]
    check_outputs(outputs, reading.input_files(reading.tables_at(arguments.files), arguments))
    validation.seed(arguments.seed)
    if arguments.k not in (None, "auto"):
        validation.integer("k", arguments.k, 1, MAX_K)
    if arguments.k_max is not None:
        validation.integer("--k-max", arguments.k_max, 1, MAX_K)


def _cluster_table(source: Source, algorithm: str, arguments: argparse.Namespace) -> None:
    check_outputs([(arguments.output, CSV)], [])
    say(*summary.preparation(source))
    step, ranking = _solve_table(source, algorithm, arguments)
    clusters = Clusters(source, step)
    files, lines = _results(source, clusters, ranking, algorithm, arguments)
    if _wants_labels(arguments):
        files = {arguments.output: tables.labels_of(clusters)} | files
    write(files)
    say("", *lines)


def _cluster_large_table(algorithm: str, arguments: argparse.Namespace) -> None:
    """Solve a sketch, and then go through the table again, for the labels and the exact figures."""
    from ..large.analysis import sketched  # which needs pyarrow
    from ..large.workers import workers_at

    check_outputs([(arguments.output, ROWS)], [])
    if arguments.set_aside:
        raise ValueError("--set-aside is for a table that is read whole; here the rows without a cluster show them")
    options = reading.read_options(arguments) | reading.preparation_options(arguments)
    least_k = arguments.k if isinstance(arguments.k, int) else 1
    with workers_at(arguments.scheduler) as workers, Drafts() as drafts:
        table = sketched(arguments.files, options, least_k, workers)
        step, ranking = _solve_table(table.source, algorithm, arguments)
        if _wants_labels(arguments):
            labelling = table.labelling(step, workers, is_parquet(arguments.output))
            with drafts.opened(arguments.output) as file:
                labelling.save(file)
        else:
            labelling = table.labelling(step, workers)
            labelling.count()
        source, clusters = table.finished(step, labelling.totals)
        files, lines = _results(source, clusters, ranking, algorithm, arguments)
        drafts.write(files)
    say(*summary.preparation(source), "", *lines)


def _solve_table(source: Source, algorithm: str, arguments: argparse.Namespace) -> tuple[Step, Ranking | None]:
    """Return the solution, and the search for k if that is needed."""
    wanted_k = _wanted_k(source, arguments)
    ranking = None
    if wanted_k == "auto" or arguments.report:
        ranking = complete(source.ranked(arguments.k_max))
    k = ranking.suggested if ranking and wanted_k == "auto" else int(wanted_k)
    is_named = arguments.algorithm is not None  # then it alone is to run
    shape = arguments.shape or ("round" if is_named else "auto")
    return _solve(source, algorithm, k, arguments, shape), ranking


def _results(
    source: Source, clusters: Clusters, ranking: Ranking | None, algorithm: str, arguments: argparse.Namespace
) -> tuple[dict[Path | None, bytes], list[str]]:
    """Judge and describe a solution. Return the files that were asked for besides the labels, and the lines to say."""
    files = _side_files(clusters, arguments)
    if arguments.save_model:
        files[arguments.save_model] = ModelFile.of(clusters).written()
    if arguments.report and ranking:
        all_findings = complete(findings.findings(clusters, ranking))
        document = Document(source, all_findings, names=[""] * clusters.k)
        finder = OVAL_SOLVER if shapes.rules_of(clusters.step) else ALGORITHMS[algorithm]
        method = f"{finder.title} found the clusters, from seed {arguments.seed}."
        files[arguments.report] = report(document, method)
        judgement = all_findings.judgement
        texts = all_findings.texts
    else:
        judgement = complete(findings.judged(clusters, ranking))
        texts = complete(read_texts(clusters)) if source.n <= DESCRIBED_ROWS else None

    lines = summary.answer(clusters, judgement, ranking, texts)
    k = _wanted_k(source, arguments)
    if arguments.k is None and k != "auto":
        lines.insert(0, f"k is {k}, the number of known classes. With -k auto, the rows decide it.")
    return files, lines


def _wanted_k(source: Source, arguments: argparse.Namespace) -> int | str:
    """Take -k if it is given; else the number of true clusters, if the user has named those; else "auto"."""
    if arguments.k:
        return arguments.k
    names_truth = arguments.truth or arguments.label not in ("auto", "")
    if names_truth and source.data.k:
        return source.data.k
    return "auto"


def _wants_labels(arguments: argparse.Namespace) -> bool:
    """Tell whether to write the labels. They are not to flood a terminal when a report or a model is asked for."""
    if arguments.output is None and (arguments.report or arguments.save_model):
        return not sys.stdout.isatty()
    return True


def _cluster_picture(source: Source, image: ImagePoints, algorithm: str, arguments: argparse.Namespace) -> None:
    if arguments.k == "auto" or arguments.report or arguments.save_model or arguments.shape:
        raise ValueError("-k auto, --shape, --report and --save-model are for tables, and not for pictures")
    k = arguments.k or source.data.k or 1
    notes = source.data.notes
    wants_picture = arguments.output and arguments.output.suffix.lower() == ".png"
    if wants_picture and image.scaled and image.way == "colours":  # every colour of the file, weighed by its pixels
        image = image.whole()
        colours, pixels = image.colours
        weights = pixels.astype(np.float64)
        source = Source(Dataset(points=colours.astype(np.float64), weights=weights, columns=source.data.columns))
        notes = notes[:-1]  # the last says that it was scaled down
    say(f"{count(source.n, 'point')} in {count(source.d, 'dimension')}.", *notes)
    distinct = validation.distinct(source.engine, k)
    if distinct < k:
        say(image.too_few(distinct))

    step = _solve(source, algorithm, distinct, arguments, "round")
    clusters = Clusters(source, step)
    figures = [count(len(step.centroids), "cluster"), f"MSE {step.nmse:.6g}"]
    if wants_picture:
        content, psnr = image.quantised(step.centroids, step.labels if image is source.image else None)
        figures.append(f"PSNR {psnr:.2f} dB")
    else:
        content = tables.labels_of(clusters)
    write({arguments.output: content} | _side_files(clusters, arguments))
    say(f"{', '.join(figures)}.")


def _side_files(clusters: Clusters, arguments: argparse.Namespace) -> dict[Path | None, bytes]:
    """Make the files that can be asked for of both a table and a picture."""
    files: dict[Path | None, bytes] = {}
    if arguments.centroids:
        files[arguments.centroids] = tables.centroids(clusters)
    if arguments.set_aside:
        files[arguments.set_aside] = tables.set_aside(clusters.study.data.set_aside)
    return files


def _solve(source: Source, name: str, k: int, arguments: argparse.Namespace, shape: str) -> Step:
    """Run the named algorithm to its end, and return its last step. Only the solver takes a shape."""
    algorithm = ALGORITHMS[name]
    finish = partial(_finished_with_progress, algorithm=algorithm)
    if algorithm is SOLVER:
        return complete(shapes.solved(source, k, arguments.seed, arguments.effort or "fast", shape, finish))
    settings = {"k": k, algorithm.finds_k: k, "seed": arguments.seed, "threads": None}
    return complete(finish(AlgorithmRun(source, name, settings).steps))


def _finished_with_progress(steps: Run, algorithm: Algorithm) -> Work[Step]:
    stepper = Stepper(steps)
    with tqdm(desc=algorithm.title, unit=f" {algorithm.round}s", leave=False, delay=0.5) as bar:
        while item := stepper.advance():
            bar.total = stepper.planned or None
            if isinstance(item, Step) and role(item) in GAINS:
                bar.set_postfix_str(f"{item.objective.name} {item.objective.value:.6g}", refresh=False)
            bar.update(stepper.context.round - bar.n)
            yield
    return steps.finish()
