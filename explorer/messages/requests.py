"""All that a browser can ask of a session. Requests travel as JSON, and are checked against these types."""

from typing import Annotated, Any, Literal, Union

from msgspec import Meta, Struct

from ..runs.recording import LAST

Count = Annotated[int, Meta(ge=0, le=LAST)]
Spot = tuple[float, float]  # on the stage
ViewName = Literal["explore", "race", "compare", "theory", "learn"]


class Request(Struct, tag=True):
    pass


# Of every view.


class OpenView(Request):
    """The visitor has come to it. A new session takes up the `bookmark`, at a round and phase that had this nMSE."""

    fresh: bool = True  # whether the browser has nothing of it yet
    bookmark: dict[str, Any] | None = None
    at: tuple[Count, Count, float] | None = None
    table: bool = False  # which half of Compare
    results: bool = False  # and which of Explore


class ChangeSettings(Request):
    changes: dict[str, Any]
    play: bool = False


class Cancel(Request):
    """End an earlier request, and all the work that it began."""

    id: int


class Stop(Request):
    """End the view's long work: its recording or its measuring."""


# Of the views that play runs.


class RoundsWanted(Request):
    """Record up to this round, in place of what was wanted before."""

    serial: int
    last: Count


class FramesWanted(Request):
    serial: int
    places: Annotated[list[tuple[Count, Count, Count]], Meta(max_length=1000)]  # a run, a round and a phase each
    urgent: bool = False  # in place of those that were wanted before


class StepsShown(Request):
    """Only for runs that are `watched`."""

    serial: int
    places: Annotated[list[tuple[Count, Count]], Meta(max_length=1000)]


class Seek(Request):
    """From a notebook's code. The place is written as in a lesson."""

    place: str


class SetPlaying(Request):
    playing: bool


# By hand.


class SwapCentroid(Request):
    centroid: Count
    place: Spot
    probe: Count | None = None  # a mark of the map, whose exact place is meant


class MapSwaps(Request):
    """Try a centroid all over this view of the stage. Without one, stop."""

    centroid: Count | None = None
    view: tuple[float, float, float, float] = (-1, -1, 1, 1)
    serial: int = 0


class PlaceCentroid(Request):
    """Move a starting centroid, add one where none is named, or remove one that is given no place."""

    centroid: Count | None = None
    place: Spot | None = None
    afresh: bool = False  # after removing all others
    was: Spot | None = None  # where that centroid is drawn


class Undo(Request):
    redo: bool = False


# Of the results.


class OpenSolution(Request):
    """The one for this k, of those that the suggestion is from."""

    k: int


class FinishRun(Request):
    pass


class NameCluster(Request):
    cluster: Count
    name: str


# Coming in.


class FilePiece(Request):
    """A part of the files that the next request is about."""

    file: Count
    offset: Count
    name: str
    data: bytes


class OpenFiles(Request):
    again: bool = False  # for the run that was on screen when the connection broke


class AddTruth(Request):
    pass


class ShowColumns(Request):
    pass


class ReviseTable(Request):
    """What the visitor chose in the preview."""

    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    header: int | None = None  # 0 for none
    separator: str | None = None
    column: str | None = None  # which gets this type, or else this role
    kind: Literal["number", "text"] | None = None
    role: Literal["feature", "label", "weight", "none"] = "none"
    drop_truth: bool = False


class SwitchPreparation(Request):
    """Make one decision the other way: for the table in the preview, or else for the one on screen."""

    option: Literal["standardise", "logarithm", "cap", "damp", "fill", "distance"]
    on: bool


class SetAsideWanted(Request):
    pass


class ClosePreview(Request):
    use: bool


class OpenLink(Request):
    text: str


# Going out.


class LinkWanted(Request):
    pass


class FileWanted(Request):
    what: Literal["run", "labels", "centroids", "history", "python", "image", "stage", "model"]


class ReportWanted(Request):
    pass


class PageWanted(Request):
    last: float  # as typed
    fit: bool = False  # fewer rounds will do, if a page cannot hold these


class FilmWanted(Request):
    first: float
    last: float


class TableWanted(Request):
    """Of an experiment."""


# Of lessons and measurements.


class OpenCard(Request):
    lesson: Count
    card: Count


class Answer(Request):
    chosen: int  # -1 is none


class Hint(Request):
    pass


class OpenInExplore(Request):
    """A lesson's step, or a run of Compare's table: its data, algorithm and seed."""

    run: tuple[str, str, int] | None = None


class Start(Request):
    """Measure."""


AnyRequest = Union[*Request.__subclasses__()]  # pyright: ignore[reportInvalidTypeArguments]


class Envelope(Struct):
    id: int  # its replies carry it
    view: ViewName
    request: AnyRequest  # pyright: ignore[reportInvalidTypeForm]
    at: tuple[int, Count, Count] | None = None  # the step on screen: its `RunsReady.serial`, round and phase
