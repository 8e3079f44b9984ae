"""What is drawn and written for one step. Places are the stage's, of the order of 1."""

from msgspec import structs
from numpy import flatnonzero, uint16

from .encoding import Float64s, Int32s, Part, Places, Uint8s, Uint16s


class DrawnPartition(Part):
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
    ids: Int32s | None = None  # where centroids come and go
    labels: Uint16s | None = None  # twice each dot's cluster, plus 1 if it has just changed; else the cells tell
    relabelled: tuple[Uint16s, Uint16s] | None = None  # in place of `labels`: which differ from the last, and how
    before: DrawnPartition | None = None  # without labels, the cells that tell which points have changed
    stride: int = 1  # between the points that are drawn
    looks: Uint8s | None = None  # seven bits of opacity, where 80 is the usual, and one for hollow
    claims: Int32s | None = None  # how many centroids have each true cluster as their nearest
    spare: list[int] = []  # centroids to ring
    legend: str = ""


class DrawnSwap(Part):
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
    mse: str  # of the kept solution, in the run's unit
    ci: int | None
    trials: int
    accepted: int
    successful: int | None
    trial_mse: str | None = None
    trial_ci: int | None = None
    counters: dict[str, int] = {}  # in place of the swaps


class Worksheet(Part):
    columns: str
    weights: list[str] | None
    points: list[str]
    squares: list[list[str]]
    labels: list[int]
    nearest: list[int]
    changed: list[bool]
    clusters: list[tuple[str, str, str]]
    sum: str


class Frame(Part):
    """One message holds a step's picture, caption and numbers, so they cannot disagree."""

    round: int
    phase: int
    phases: int
    nmse: float
    caption: tuple[str, str]
    line: int | None  # of the pseudocode
    numbers: Numbers
    marks: Marks
    drawing: Drawing | None = None  # None: that of the frame before it in its batch
    insets: dict[str, Drawing] = {}
    worksheet: Worksheet | None = None
    hold: tuple[int, int] | None = None  # where a hand would take hold, if not here
    onward: tuple[str, dict[str, object]] | None = None  # a button, and what it sets


def batch(frames: list[Frame]) -> list[Frame]:
    """Each frame with only what differs from the drawing before it. `frontend/player/recording.ts` undoes this."""
    packed, last = [], None
    for frame in frames:
        new, drawing = frame.drawing, frame.drawing
        if new is last:
            drawing = None
        elif (
            new and last and new.labels is not None and last.labels is not None and len(new.labels) == len(last.labels)
        ):
            which = flatnonzero(new.labels != last.labels).astype(uint16)
            if 2 * len(which) < len(new.labels):
                values = new.labels[which]
                which[1:] -= which[:-1].copy()  # gaps compress better, in an exported page
                drawing = structs.replace(new, labels=None, relabelled=(which, values))
        packed.append(structs.replace(frame, drawing=drawing))
        last = new
    return packed
