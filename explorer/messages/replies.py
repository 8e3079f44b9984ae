"""All that a session can tell a browser."""

from typing import Any, Literal, Required, TypedDict

from ..results.tree import Node
from .encoding import Bytes, Float32s, Float64s, Int32s, Part, Places, Uint8s
from .frames import Frame

Text = list[tuple[str, str]]  # pieces, each with the tag that it stands in, if any: see `frontend/learn/rich.ts`
Series = tuple[int, str]  # an algorithm's colour and initials


class Reply(Part, tag=True):
    """Something that a session tells. Its class's name travels with it, as `type`."""


# Of every view.


class Field(TypedDict, total=False):
    """A control, or a row of buttons."""

    name: Required[str]
    label: Required[str]
    value: Any
    help: str | None
    note: str
    wide: bool
    options: list[dict[str, Any]]
    bounds: list[float]
    step: float
    slider: Literal["log", "even"]
    item: str  # of a list, which this box ticks
    series: Series
    buttons: dict[str, str]


class Section(Part):
    """A group of controls under one title."""

    title: str
    fields: list[Field]
    folded: bool = False
    hidden: bool = False


class Form(Reply):
    """All the controls of a view, with their values."""

    sections: list[Section]


class Notice(Reply):
    """Work under way, or what went wrong and a way on. One without text clears the last."""

    text: str = ""
    busy: bool = False
    share: float | None = None
    detail: str = ""
    offer: str = ""  # a button, which sets the `settings` or else `asks` for these files
    settings: dict[str, Any] = {}
    asks: list[str] = []


class Bookmark(Reply):
    """What the browser keeps, to send with `OpenView` after a reload or a lost connection."""

    state: dict[str, Any]
    at: tuple[int, int, float] | None = None  # unless it is the step on screen


class GoToExplore(Reply):
    """Switch to Explore, which has been given something to show."""


class Download(Reply):
    """A file for the visitor to save."""

    name: str
    content: Bytes | None  # None: the browser paints it
    note: str = ""


# Of the views that play runs.


class PicturePreview(Part):
    png: Bytes
    title: str


class Scene(Reply):
    """What stays the same on the stage for one data set: its points, and how to read the axes."""

    points: Float32s  # x and y of each in turn
    sizes: Float32s | None  # each dot's radius, where 1 is the usual
    scale: float  # the length in the data that is 1 on the stage
    note: str
    dimensions: int
    naming: str = ""  # of its columns, for where there are no `rulers`
    rulers: list[tuple[str, float, float]] = []  # see `Ruler`
    classes: Int32s | None = None  # of each point, and their names
    class_names: list[str] = []
    original: PicturePreview | None = None


class ObjectiveInfo(Part):
    """What some runs try to improve, and how its values are charted."""

    name: str
    higher_is_better: bool
    is_logarithm: bool  # whether two values are compared by their difference, and not by their ratio
    reference: tuple[str, float] | None  # where it comes from, and its value
    unit: str  # the power of ten that values are written in, and its exponent
    exponent: int


class RunInfo(Part):
    """What stays the same at every step of one run."""

    title: str
    series: Series
    code: list[str]
    round: str  # what one is called, and what several are
    rounds: str
    k: int
    planned: int  # its number of rounds, or 0 if that is not known
    swaps: bool
    judges: bool
    truth: list[tuple[float, float, float]] | None  # the place and the spread of each true cluster
    stand_in: bool  # whether the best known solution stands in for them
    tells_ci: bool
    objective: ObjectiveInfo
    by_hand: list[int]  # the rounds of the trials that the visitor made
    source: tuple[int, int] | None = None  # of a user's lines at the top of `code`: the first's number, and how many


class RunsReady(Reply):
    """Runs to play side by side, in place of any before."""

    serial: int  # later messages about these runs carry it, so that stale ones can be dropped
    runs: list[RunInfo]
    place: tuple[int, int]
    foresees: bool = True  # whether the timeline marks rounds that have not been shown yet
    watched: bool = False  # whether the session wants `StepsShown`
    again: bool = False  # whether they are the same runs, seen in another way


class Play(Reply):
    """Start playing, to the end or `until` a round and phase."""

    until: tuple[int, int] | None = None
    slowly: bool = False  # phase by phase, whatever the speed


class Pause(Reply):
    pass


class Moved(Reply):
    """For a notebook's Python: another step is on screen."""


class KeptPoint(Part):
    """A round that gave the run a new solution, as a point of the charts."""

    round: int
    k: int
    value: float  # of its objective
    ci: int
    accepted: int
    successful: int


class Outline(Reply):
    """What the rounds from `first` on came to: enough for the charts and the timeline."""

    serial: int
    run: int
    first: int
    kinds: Uint8s
    results: Float64s
    phases: Int32s  # 0 where only a frame can tell
    kept: list[KeptPoint]
    end: Literal["done", "cut"] | None = None  # if no more will come
    wait: tuple[float, float, str] | None = None  # the seconds spent, and those left, also in words if known
    mistake: tuple[str, str, int] | None = None  # in a user's code, which has ended the run: what, its line and number
    lasting: Int32s | None = None  # the `ids` of the result's centroids


class Frames(Reply):
    """Some frames of one run, as `batch` packs them."""

    serial: int
    run: int
    frames: list[Frame]


class Rebuilt(Reply):
    """A picture as the kept solution quantises it, with its palette or codebook."""

    picture: PicturePreview
    psnr: str
    book: str  # the title of the palette or codebook
    codes: Bytes  # and a PNG of it


class Results(Reply):
    """The description of the clusters that were found."""

    document: Node | None  # None while it is being made
    colours: int = 0  # how many of the palette's it uses


class SwapMap(Reply):
    """More marks for the map of where a swap would help: places, and the `Kind` of the trial at each."""

    serial: int
    gap: float
    total: int
    places: Places
    kinds: list[int]


class Drawn(Reply):
    """The dots of the visitor's drawing."""

    dots: list[list[float]]


class PreviewColumn(Part):
    """A column of the table in the preview, with its first cells."""

    name: str
    role: str
    numeric: bool
    cells: list[str]


class Reading(Part):
    """How a file was read, which the visitor may change."""

    sheets: list[str]
    sheet: str | None
    lines: list[tuple[int, str]]  # the first ones, by number
    header: int | None  # 0 for none; None if the search for it has failed
    separator: str
    decimal: str
    encoding: str | None  # None for UTF-8


class PreviewDecision(Part):
    """A decision of the preparation. One that can be made the other way has an option, and a label for its box."""

    text: str
    option: str
    label: str
    on: bool


class Preview(Reply):
    """A table as it was read, for the visitor to check before it is used."""

    title: str
    summary: str | None
    problem: str | None
    reading: Reading | None
    notes: list[str]
    line: str  # what `lines` counts
    lines: list[int]
    reasons: list[str]  # for those of them that are set aside
    columns: list[PreviewColumn]
    aside: list[tuple[int, int, str]]  # the first stretches of lines, with their reason
    aside_count: int
    decisions: list[PreviewDecision]
    truth: str | None


class AssignedCluster(Part):
    """How many new rows a cluster of a model has got."""

    name: str
    rows: str
    share: str


class Assignment(Reply):
    """A model that the visitor has opened, and what it makes of their new rows once there are some."""

    title: str
    about: str
    summary: str = ""
    clusters: list[AssignedCluster] = []
    notes: list[str] = []


class DecimalQuestion(Reply):
    """Asks whether a file's decimal mark is the point or the comma."""

    title: str
    question: str


class PreviewClosed(Reply):
    pass


class Link(Reply):
    """A link to the step on screen."""

    text: str
    own: bool  # whether the data are the visitor's own, which a link does not hold


class Film(Reply):
    """The frames of which the browser makes a GIF, and that file's name."""

    frames: list[Frame]
    name: str


class CardVerdict(Part):
    """The verdict on an answer. The browser holds it back until the stage has come to `place`."""

    place: tuple[int, int]
    right: int | None
    outcome: tuple[str, Text]


class Curve(Reply):
    """A chart of a score over k, for a card that has one."""

    pictures: list[Node]  # none, or a tall one and a wide one, of which the page shows the one that fits


class Card(Reply):
    """A card of a lesson: its text, and its question or task."""

    lessons: list[str]
    place: tuple[int, int]
    ways: list[tuple[int, int] | None]  # back, here and on
    count: int
    title: str
    broken: str  # why lessons are left out
    text: Text
    options: list[Text]
    hint: bool
    speed: int
    chosen: int | None = None
    verdict: CardVerdict | None = None
    standing: str | None = None  # of a task
    outcome: tuple[str, Text] | None = None


# Of the views that measure.


class Status(Reply):
    """How far the measuring has come."""

    text: str
    share: float | None = None
    busy: bool = False
    resume: str | None = None  # a button


class Descent(Part):
    """The median and the middle 80% of some runs, at each of these times."""

    seconds: list[float]
    low: list[float]
    middle: list[float]
    high: list[float]


class Rival(Part):
    """One algorithm's results in a comparison."""

    title: str
    series: Series
    runs: list[tuple[float, float, int | None]]  # the seconds, the objective's value and the CI of each seed
    objective: str  # its name
    value: Descent | None
    ci: Descent | None


class Comparison(Reply):
    """What the charts of Compare show."""

    rivals: list[Rival]
    objectives: list[ObjectiveInfo]  # of the rivals, each once
    extents: list[tuple[float, float]]  # of the values of each on the way


class Row(Part):
    """One algorithm's line in Compare's table."""

    algorithm: str
    title: str
    cells: list[str]
    runs: list[tuple[str, int | None]]  # the objective with its value, and the CI, of each seed


class Group(Part):
    """The rows of Compare's table that are about one data set."""

    data: str
    title: str
    rows: list[Row]


class ComparisonTable(Reply):
    """Compare's table, and the same as CSV."""

    groups: list[Group]
    objectives: list[str]  # the names of those that the rows have
    csv: str


class Experiment(Reply):
    """The chosen experiment, as yet without results."""

    name: str
    questions: list[tuple[str, str]]
    claim: str


class Axis(TypedDict):
    """The range of a chart's axis, and its ticks with their labels."""

    start: float
    end: float
    ticks: list[float]
    labels: list[str]


class Chart(Part):
    """A figure of an experiment."""

    title: str
    across: str
    legend: list[tuple[str, int, str]]
    margin: int
    axes: dict[str, Axis]
    data: dict[str, dict[str, Any]]  # for each glyph, its columns


class Neighbourhood(Part):
    """A stage that shows which clusters are neighbours."""

    scene: Scene
    run: RunInfo
    frame: Frame
    pairs: list[tuple[str, int, int, list[list[float]]]]  # a verdict, two centroids and their closest points


class ExperimentFindings(Reply):
    """An experiment's results so far."""

    sentence: str
    figures: list[Chart]
    stage: Neighbourhood | None = None
