"""All that a browser can ask of a session. Requests travel as JSON, and are checked against these types."""

from typing import Annotated, Any, Literal, Union

from msgspec import Meta, Struct

from ..runs.recording import LAST

Count = Annotated[int, Meta(ge=0, le=LAST)]
Spot = tuple[float, float]  # on the stage
ViewName = Literal["explore", "race", "compare", "theory", "learn"]


class Request(Struct, tag=True):
    """Something that a browser asks. Its class's name travels with it, as `type`."""


# Of every view.


class OpenView(Request):
    """The visitor has come to a view. A new session takes up the `bookmark`."""

    fresh: bool = True  # whether the browser has nothing of it yet
    bookmark: dict[str, Any] | None = None
    at: tuple[Count, Count, float] | None = None  # the round and phase to go to, and the nMSE that they had
    table: bool = False  # which half of Compare
    results: bool = False  # and which of Explore


class ChangeSettings(Request):
    """Give some settings new values, and with `play` start playing the new run."""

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

    serial: int  # that of the `RunsReady` which announced the runs
    last: Count


class FramesWanted(Request):
    """Send the frames of these steps."""

    serial: int
    places: Annotated[list[tuple[Count, Count, Count]], Meta(max_length=1000)]  # a run, a round and a phase each
    urgent: bool = False  # in place of those that were wanted before


class StepsShown(Request):
    """These steps have been on screen. It is sent only for runs that are `watched`."""

    serial: int
    places: Annotated[list[tuple[Count, Count]], Meta(max_length=1000)]


class Seek(Request):
    """Go to a place that a notebook's code names. It is written as in a lesson."""

    place: str


class SetPlaying(Request):
    """Play or pause, as a notebook's code asks."""

    playing: bool


# By hand.


class SwapCentroid(Request):
    """Make a trial in which this centroid jumps to this place."""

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
    """Take back the last change, or with `redo` make it again."""

    redo: bool = False


# Of the results.


class OpenSolution(Request):
    """Show the solution for this k, of those that the suggested k was chosen from."""

    k: int


class FinishRun(Request):
    """Go to the run's last step, so that the results are final."""


class NameCluster(Request):
    """Give a cluster a name of the visitor's choice."""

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
    """Open the files that have arrived as `FilePiece`s."""

    again: bool = False  # for the run that was on screen when the connection broke


class AddTruth(Request):
    """Take the file that has arrived as the true clusters of the table in the preview."""


class ShowColumns(Request):
    """Open the preview for the table on screen."""


class ReviseTable(Request):
    """Read the table in the preview again, with what the visitor chose there."""

    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    header: int | None = None  # 0 for none
    separator: str | None = None
    encoding: str | None = None
    column: str | None = None  # which gets this type, or else this role
    kind: Literal["number", "text"] | None = None
    role: Literal["feature", "label", "weight", "none"] = "none"
    drop_truth: bool = False


class SwitchPreparation(Request):
    """Make one decision the other way: for the table in the preview, or else for the one on screen."""

    option: Literal["standardise", "logarithm", "cap", "damp", "fill", "distance"]
    on: bool


class AssignedRowsWanted(Request):
    """Send the rows that the open model has assigned, with their clusters."""


class CloseModel(Request):
    """Let go of the open model, so that the next table is opened as usual."""


class SetAsideWanted(Request):
    """Send a file that lists the rows that were set aside."""


class ClosePreview(Request):
    """Close the preview, and either `use` its table or drop it."""

    use: bool


class OpenLink(Request):
    """Show the run that a shared link describes."""

    text: str


# Going out.


class LinkWanted(Request):
    """Send a link to the step on screen."""


class FileWanted(Request):
    """Send a file of the run on screen."""

    what: Literal["run", "labels", "centroids", "history", "python", "image", "stage", "model"]


class ReportWanted(Request):
    """Send the results as an HTML file."""


class PageWanted(Request):
    """Send an HTML page that plays the run by itself, up to the `last` round."""

    last: float  # as typed
    fit: bool = False  # fewer rounds will do, if a page cannot hold these


class FilmWanted(Request):
    """Send the frames of these rounds, of which the browser makes a GIF."""

    first: float
    last: float


class TableWanted(Request):
    """Send an experiment's results as a CSV file."""


# Of lessons and measurements.


class OpenCard(Request):
    """Go to a card of a lesson."""

    lesson: Count
    card: Count


class Answer(Request):
    """The visitor has answered the card's question."""

    chosen: int  # -1 is none


class Hint(Request):
    """Do the next move of the card's task for the visitor."""


class OpenInExplore(Request):
    """Show in Explore a lesson's step, or a run of Compare's table: its data, algorithm and seed."""

    run: tuple[str, str, int] | None = None


class Start(Request):
    """Begin to measure, or go on measuring."""


AnyRequest = Union[*Request.__subclasses__()]  # pyright: ignore[reportInvalidTypeArguments]


class Envelope(Struct):
    """A request, with where it comes from."""

    id: int  # its replies carry it
    view: ViewName
    request: AnyRequest  # pyright: ignore[reportInvalidTypeForm]
    at: tuple[int, Count, Count] | None = None  # the step on screen: its `RunsReady.serial`, round and phase
