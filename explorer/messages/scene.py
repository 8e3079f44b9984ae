"""What stays the same on the stage: for a data set, and for a run."""

import numpy as np

from ...core.engine import Solution
from ..algorithms import ALGORITHMS, BUILT_IN
from ..algorithms.entry import Algorithm
from ..algorithms.run import AlgorithmRun
from ..runs.notation import plural
from ..runs.projection import Projection
from ..runs.source import Source
from .replies import RunInfo, Scene, Series


def scene(source: Source, view: Projection) -> Scene:
    sizes = None
    note = view.note
    weights = source.data.weights
    if weights is not None:
        sizes = np.sqrt(weights[view.rows] / np.median(weights[weights > 0])).clip(0.4, 4).astype(np.float32)
    if source.image:
        sample = f"{len(view.points):,} of the " * (len(view.points) < source.n)
        note = f"{sample or 'The '}{'pixels' if source.image.way == 'colours' else 'blocks'} as points, by PCA"
        return Scene(view.points.ravel(), sizes, view.scale, note, source.d)
    shown = Scene(
        view.points.ravel(), sizes, view.scale, note, source.d, view.naming, [*view.rulers(source.preparation)]
    )
    if source.data.labels is not None and not view.binned:
        shown.classes = source.data.labels[view.rows].astype(np.int32)
        shown.class_names = source.classes
    return shown


def series(algorithm: Algorithm) -> Series:
    """Users' own take the colours that their usual rivals in Compare leave."""
    place = [*ALGORITHMS, algorithm.name].index(algorithm.name)
    return (5, 9, 7, 4, 10, 8, 6)[(place - len(BUILT_IN)) % 7] if algorithm.custom else place, algorithm.initials


def run_info(run: AlgorithmRun, view: Projection) -> RunInfo:
    algorithm = run.algorithm
    truth = marked_truth(run)
    return RunInfo(
        title=algorithm.title,
        series=series(algorithm),
        code=[*(algorithm.custom.lines if algorithm.custom else []), *algorithm.code],
        source=(own.first, len(own.lines)) if (own := algorithm.custom) and own.first else None,
        round=algorithm.round,
        rounds=plural(algorithm.round),
        k=run.k,
        planned=run.options.get(algorithm.planned, 0),
        swaps=algorithm.swaps,
        judges=algorithm.swaps or (algorithm.judges(run) if callable(algorithm.judges) else algorithm.judges),
        truth=None if truth is None else _true_clusters(run.source, view, truth),
        stand_in=run.source.stand_in,
        tells_ci=run.tells_ci,
        reference=run.source.reference(run.k),
        unit=run.unit.suffix,
        exponent=run.unit.exponent,
        by_hand=list(run.chosen),
    )


def marked_truth(run: AlgorithmRun) -> np.ndarray | None:
    """A codebook has no clusters to see, and rings for its stand-in would only bury the points."""
    return None if run.source.stand_in and (run.k > 50 or run.source.image) else run.source.data.centroids


def _true_clusters(source: Source, view: Projection, truth: np.ndarray) -> list[tuple[float, float, float]]:
    """The place of each, and the typical distance of its points from there: a geometric mean, for outliers' sake."""
    centres = view(truth)
    labels = Solution(source.engine, truth).labels()[view.rows]
    logs = np.log(np.hypot(*(view.points - centres[labels]).T) + 1e-9)
    sizes = np.bincount(labels, minlength=len(truth))
    spreads = np.exp(np.bincount(labels, logs, len(truth)) / np.maximum(sizes, 1)) * (sizes > 0)
    return np.column_stack([centres, spreads]).tolist()
