"""What stays the same on the stage: for a data set, and for a run."""

import numpy as np

from ...core.arrays import Floats
from ...core.engine import Solution
from ..algorithms import ALGORITHMS, BUILT_IN
from ..algorithms.entry import Algorithm
from ..algorithms.run import AlgorithmRun
from ..runs.notation import Unit, plural
from ..runs.objectives import Quantity
from ..runs.projection import Projection
from ..runs.source import Reference, Source
from .replies import ObjectiveInfo, RunInfo, Scene, Series

CUSTOM_COLOURS = (5, 9, 7, 4, 10, 8, 6)  # those that a custom algorithm's usual rivals in Compare leave
# There are twelve colours. The algorithms past those share one with an unlikely rival.
SHARED_COLOURS = {"em": 7, "random_swap_em": 3, "tuned_em": 2, "streaming_kmeans": 11, "mini_batch_kmeans": 9}
MOST_RINGED = 50  # clusters of a stand-in


def scene(source: Source, view: Projection) -> Scene:
    """Describe the points of a data set, as a projection shows them."""
    reply = Scene(
        points=view.points.ravel(),
        sizes=_dot_sizes(source, view),
        scale=view.scale,
        note=view.note,
        dimensions=source.d,
    )
    if source.image:
        noun = "pixels" if source.image.way == "colours" else "blocks"
        which = f"{len(view.points):,} of the" if len(view.points) < source.n else "The"
        reply.note = f"{which} {noun} as points, by PCA"
        return reply
    reply.naming = view.naming
    reply.rulers = list(view.rulers(source.preparation))
    if source.data.labels is not None and not view.binned:
        reply.classes = source.data.labels[view.rows].astype(np.int32)
        reply.class_names = source.classes
    return reply


def _dot_sizes(source: Source, view: Projection) -> np.ndarray | None:
    """Return each dot's radius, where 1 is the usual, so that its area shows its weight."""
    weights = source.data.weights
    if weights is None:
        return None
    usual = np.median(weights[weights > 0])
    return np.sqrt(weights[view.rows] / usual).clip(0.4, 4).astype(np.float32)


def series(algorithm: Algorithm) -> Series:
    """Return the colour and the initials that mark an algorithm in charts."""
    names = list(ALGORITHMS)
    place = names.index(algorithm.name) if algorithm.name in names else len(names)
    if not algorithm.custom:
        return SHARED_COLOURS.get(algorithm.name, place), algorithm.initials
    place_among_custom = place - len(BUILT_IN)
    return CUSTOM_COLOURS[place_among_custom % len(CUSTOM_COLOURS)], algorithm.initials


def run_info(run: AlgorithmRun, view: Projection) -> RunInfo:
    """Describe what is the same at every step of a run."""
    algorithm = run.algorithm
    custom = algorithm.custom
    source_lines = custom.lines if custom else []
    judges = algorithm.judges(run) if callable(algorithm.judges) else algorithm.judges
    truth = marked_truth(run)
    return RunInfo(
        title=algorithm.title,
        series=series(algorithm),
        code=[*source_lines, *algorithm.code],
        source=(custom.first, len(source_lines)) if custom and custom.first else None,
        round=algorithm.round,
        rounds=plural(algorithm.round),
        k=run.k,
        planned=run.options.get(algorithm.planned, 0),
        swaps=algorithm.swaps,
        judges=algorithm.swaps or judges,
        truth=None if truth is None else _true_clusters(run.source, view, truth),
        stand_in=run.source.stand_in,
        tells_ci=run.tells_ci,
        objective=objective_info(run.objective, run.reference, run.unit),
        by_hand=[run.round_of(trial) for trial in run.chosen],
    )


def objective_info(objective: Quantity, reference: Reference | None, unit: Unit) -> ObjectiveInfo:
    """Describe an objective for the charts."""
    return ObjectiveInfo(
        name=objective.name,
        higher_is_better=objective.higher_is_better,
        is_logarithm=objective.is_logarithm,
        reference=reference,
        unit=unit.suffix,
        exponent=unit.exponent,
    )


def marked_truth(run: AlgorithmRun) -> Floats | None:
    """Return the true centroids, if the stage is to mark them."""
    is_codebook = run.k > MOST_RINGED or run.source.image
    if run.source.stand_in and is_codebook:  # it has no clusters to see, and rings would only bury the points
        return None
    return run.source.data.centroids


def _true_clusters(source: Source, view: Projection, truth: Floats) -> list[tuple[float, float, float]]:
    """Return the place of each true cluster on the stage, and the typical distance of its points from there."""
    centres = view(truth)
    labels = Solution(source.engine, truth).labels()[view.rows]
    sizes = np.bincount(labels, minlength=len(truth))
    distances = np.hypot(*(view.points - centres[labels]).T)
    # A geometric mean, which outliers hardly move.
    log_sums = np.bincount(labels, np.log(distances + 1e-9), len(truth))
    spreads = np.exp(log_sums / np.maximum(sizes, 1))
    spreads[sizes == 0] = 0.0
    return np.column_stack([centres, spreads]).tolist()
