"""Streaming k-means and mini-batch k-means, which see each point only once."""

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.ball_kmeans import TRIM_FRACTION
from ...core.algorithms.mini_batch_kmeans import Batch
from ...core.algorithms.streaming_kmeans import TRIES, Stream
from ...core.arrays import Floats
from ...core.engine.operations import balls
from ...core.run.driver import context_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from .entry import Algorithm
from .narration import error_change, standing
from .overlay import FADED, Overlay, Shape

DISC = 0.6  # the radius of a disc that had all the weight, in standard deviations of the points
MOST_DISCS = 1000
_SKETCHING = (Phase.INIT, Phase.ARRIVE, Phase.COLLAPSE)


def _opacities(run: Setup, rows: np.ndarray, first: int, arrived: int) -> Floats:
    """Hide the points that are yet to come, and fade those before the latest."""
    opacity = np.zeros(run.source.n)
    opacity[rows[:first]] = FADED
    opacity[rows[first:arrived]] = 1.0
    return opacity


def _discs(run: Setup, stream: Stream, clusters: np.ndarray) -> list[Shape]:
    """Draw each centroid of the sketch as a circle whose area is its weight."""
    if len(stream.centroids) > MOST_DISCS:
        return []
    sample = run.source.data.points[stream.rows[:: 1 + len(stream.rows) // 1000]]
    total = run.source.engine.total_weight
    radii = DISC * np.sqrt(sample.var(axis=0).max() * stream.weights / total)
    return [Shape(place[None], j, radius) for place, j, radius in zip(stream.centroids, clusters.tolist(), radii)]


def _stream_picture(run: Setup, moment: Moment) -> Overlay:
    stream: Stream = moment.context.detail
    if moment.step.phase in _SKETCHING:
        opacity = _opacities(run, stream.rows, _arrived_before(moment), stream.arrived)
        discs = _discs(run, stream, np.arange(len(stream.centroids)))
        return Overlay(discs, opacity, legend="A circle's area is its centroid's weight; faded points are forgotten")

    sites = moment.solution.sites
    discs = _discs(run, stream, balls.nearest(stream.centroids, sites, "euclidean"))
    picture = Overlay(discs, legend="The small circles are the sketch, which is all that ball k-means sees")
    picture.jumps = moment.step.phase == Phase.REDUCE
    if moment.step.phase != Phase.DONE:
        picture.opacity = np.full(run.source.n, FADED)
    if moment.step.phase in (Phase.TRIM, Phase.UPDATE) and len(sites) > 1:
        gaps = np.partition(balls.distances(sites, sites, "euclidean"), 1, axis=1)[:, 1]
        picture.shapes += [Shape(sites[j][None], j, TRIM_FRACTION * gap) for j, gap in enumerate(gaps)]
    return picture


def _arrived_before(moment: Moment) -> int:
    return context_of(moment.before).detail.arrived if moment.round else 0


def _arrive(run: Setup, moment: Moment) -> str:
    points = moment.context.detail.arrived - _arrived_before(moment)
    new = len(moment.step.centroids) - len(moment.before.centroids)
    arrivals = f"{count(points, 'point')} {'arrives' if points == 1 else 'arrive'}"
    return f"{arrivals}, of which {new:,} became centroids. Any others joined their nearest, and added to its weight."


def _collapse(run: Setup, moment: Moment) -> str:
    before = len(moment.before.centroids)
    after = len(moment.step.centroids)
    return f"{before:,} centroids are too many, so they go through the same rule themselves, and {after:,} are left."


def _reduce(run: Setup, moment: Moment) -> str:
    sketch = count(len(moment.before.centroids), "weighted centroid")
    return f"The stream has ended. Ball k-means starts on its {sketch}, from the best of {TRIES} starts."


def _trim(run: Setup, moment: Moment) -> str:
    return f"Each ball reaches {TRIM_FRACTION:g} times the distance to the next centroid."


def _stream_done(run: Setup, moment: Moment) -> str:
    sketch = count(len(moment.context.detail.centroids), "centroid")
    return f"From a sketch of {sketch}, all the points together have {standing(run, moment)}."


def _stream_lead(moment: Moment) -> str:
    if moment.step.phase in _SKETCHING:
        return f"Point {moment.context.detail.arrived:,}"
    return f"Pass {moment.context.iteration}" if moment.context.iteration else "Reduce"


def _stream_counters(moment: Moment) -> dict[str, int]:
    stream: Stream = moment.context.detail
    return {"Points": stream.arrived, "Centroids": len(moment.step.centroids)}


def _batch_picture(run: Setup, moment: Moment) -> Overlay:
    if moment.step.phase == Phase.DONE:
        return Overlay()
    batch: Batch = moment.context.detail
    return Overlay(opacity=_opacities(run, *batch), legend="Strong points are this batch; faded ones are forgotten")


def _batch_start(run: Setup, moment: Moment) -> str:
    first = count(moment.context.detail.arrived, "point")
    return f"k-means++ places {count(run.k, 'centroid')} among the first {first}, which are all that it has seen."


def _batch_arrives(run: Setup, moment: Moment) -> str:
    batch: Batch = moment.context.detail
    return f"A batch of {count(batch.arrived - batch.first, 'point')} arrives, and each goes to its nearest centroid."


def _batch_update(run: Setup, moment: Moment) -> str:
    return f"Each centroid moves to the mean of all that have come to it. Over all points, {error_change(run, moment)}."


STREAMING = Algorithm(
    name="streaming_kmeans",
    title="Streaming k-means",
    initials="SK",
    about="Sees each point once, keeps a small weighted sketch, and clusters that.",
    function=core.streaming_kmeans,
    round="round",
    code={
        "for each point that arrives": "",
        "  if far, it is a centroid; else it joins one": "init arrive",
        "  if there are too many, collapse them": "collapse",
        "start k centroids on the sketch": "reduce",
        "run ball k-means on the sketch": "trim update assign",
    },
    settings={
        "order": param.Selector(
            objects={"As given": "given", "Shuffled": "shuffled", "Sorted": "sorted"},
            label="Order",
            doc="In which the points arrive. Sorted goes by the first column, as in a file that is sorted.",
        )
    },
    sentences={
        Phase.INIT: lambda run, moment: "The first point arrives, and is the sketch's first centroid.",
        Phase.ARRIVE: _arrive,
        Phase.COLLAPSE: _collapse,
        Phase.REDUCE: _reduce,
        Phase.TRIM: _trim,
        Phase.UPDATE: lambda run, moment: "Each centroid moves to the weighted mean of the sketch inside its ball.",
        Phase.ASSIGN: lambda run, moment: "The sketch's centroids go to their nearest of the k.",
        Phase.DONE: _stream_done,
    },
    lead=_stream_lead,
    counters=_stream_counters,
    picture=_stream_picture,
    is_usual_rival=False,
)

MINI_BATCH = Algorithm(
    name="mini_batch_kmeans",
    title="Mini-batch k-means",
    initials="MB",
    about="Sees each point once, and nudges k centroids after every batch. Try it on a sorted stream.",
    function=core.mini_batch_kmeans,
    round="batch",
    code={
        "place k centroids in the first batch": "init",
        "for each batch": "",
        "  assign its points to their nearest": "arrive",
        "  move centroids to their running means": "update",
    },
    sentences={Phase.INIT: _batch_start, Phase.ARRIVE: _batch_arrives, Phase.UPDATE: _batch_update},
    lead=lambda moment: f"Batch {moment.round:,}",
    picture=_batch_picture,
    is_usual_rival=False,
)
