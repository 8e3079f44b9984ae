"""What is drawn and written for one step. Places are the stage's, of the order of 1."""

import numpy as np
from msgspec import structs

from .encoding import Float32s, Float64s, Int32s, Part, Places, Uint8s, Uint16s

# In `Drawing.looks`.
USUAL_OPACITY = 80
HOLLOW = 128


class DrawnPartition(Part):
    """The centroids, and the cells that divide the stage among them."""

    centroids: Places
    sites: Places | None  # whose cells hold the labels
    released: int | None  # the cell whose points have gone to their nearest centroid


class Drawing(Part):
    """A solution: its centroids, and the colour of each point."""

    partition: DrawnPartition
    errors: Float64s | None = None  # each cluster's SSE
    sizes: Float64s | None = None  # and its weight
    weights: Float64s | None = None  # where not all of that counts
    colours: list[tuple[int, int, int]] | None = None  # in place of the palette's
    pictures: Uint8s | None = None  # where rows are square pictures: the greys of each centroid in turn
    ellipses: Float32s | None = None  # of a mixture: for each component, its covariance's xx, xy and yy on the stage
    mixing: Float32s | None = None  # and its weight
    blend: tuple[Uint16s, Uint16s, Uint8s] | None = None  # dots, another component of each, and its share in 255ths
    ids: Int32s | None = None  # where centroids come and go
    labels: Uint16s | None = None  # twice each dot's cluster, plus 1 if it has just changed; else the cells tell
    relabelled: tuple[Uint16s, Uint16s] | None = None  # in place of `labels`: which differ from the last, and how
    before: DrawnPartition | None = None  # without labels, the cells that tell which points have changed
    stride: int = 1  # between the points that are drawn
    looks: Uint8s | None = None  # of each dot: seven bits of opacity, and one for hollow
    claims: Int32s | None = None  # how many centroids have each true cluster as their nearest
    spare: list[int] = []  # centroids to ring
    legend: str = ""


class DrawnSwap(Part):
    """The jump of a centroid in a trial."""

    centroid: int
    origin: tuple[float, float]
    position: tuple[float, float]


class Marks(Part):
    """What lies over a drawing."""

    swap: DrawnSwap | None = None
    flyer: int | None = None  # the centroid that jumps in this step
    focus: int | None = None
    verdict: str | None = None  # a `Kind`, in lower case
    badge: str | None = None
    trails: list[Places] = []
    shapes: list[tuple[Places, int | None, float, bool]] = []  # see `Shape`
    jumps: bool = False


class Numbers(Part):
    """What is written beside the stage."""

    objective: str  # of the kept solution, in the run's unit
    ci: int | None
    trials: int
    accepted: int
    successful: int | None
    trial_objective: str | None = None  # of the attempt under way
    trial_ci: int | None = None
    counters: dict[str, int] = {}  # in place of the swaps


class Worksheet(Part):
    """The arithmetic of a step, written out for a few points."""

    columns: str  # the heading of the points
    weights: list[str] | None
    points: list[str]
    squares: list[list[str]]  # the squared distance from each point to each centroid
    labels: list[int]
    nearest: list[int]
    changed: list[bool]
    clusters: list[tuple[str, str, str]]  # the centroid of each, the mean of its points, and its SSE
    sum: str  # how these add up to the MSE


class Frame(Part):
    """One message holds a step's picture, caption and numbers, so they cannot disagree."""

    round: int
    phase: int
    phases: int
    nmse: float
    caption: tuple[str, str]  # where the run stands, and what just happened
    line: int | None  # of the pseudocode
    numbers: Numbers
    marks: Marks
    drawing: Drawing | None = None  # None: that of the frame before it in its batch
    insets: dict[str, Drawing] = {}
    worksheet: Worksheet | None = None
    hold: tuple[int, int] | None = None  # where a hand would take hold, if not here
    onward: tuple[str, dict[str, object]] | None = None  # a button, and what it sets


def batch(frames: list[Frame]) -> list[Frame]:
    """Leave in each frame only what differs from the drawing before it. `frontend/player/recording.ts` undoes this."""
    packed = []
    previous = None
    for frame in frames:
        packed.append(structs.replace(frame, drawing=_difference(frame.drawing, previous)))
        previous = frame.drawing
    return packed


def _difference(drawing: Drawing | None, previous: Drawing | None) -> Drawing | None:
    """Return None for the same drawing, and else one with only the labels that changed, if that is smaller."""
    if drawing is previous:
        return None
    if drawing is None or previous is None:
        return drawing
    labels = drawing.labels
    if labels is None or previous.labels is None or len(labels) != len(previous.labels):
        return drawing
    changed = np.flatnonzero(labels != previous.labels)
    if 2 * len(changed) >= len(labels):
        return drawing
    gaps = changed.astype(np.uint16)  # which compress better than the indices, in an exported page
    gaps[1:] = changed[1:] - changed[:-1]
    return structs.replace(drawing, labels=None, relabelled=(gaps, labels[changed]))
