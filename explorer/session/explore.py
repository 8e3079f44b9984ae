"""The Explore view: one run, with all that can be done to it."""

from typing import Any

from ...core import validation
from ...core.custom.mistakes import Mistake
from ..algorithms import ALGORITHMS
from ..files import links
from ..files.same_data import description_of
from ..messages.replies import Bookmark, Drawn, Form, Notice, Results, Section
from ..messages.requests import OpenView
from ..messages.worksheet import MAX_POINTS
from ..runs.loading import standardised
from ..runs.long_work import Work
from ..runs.objectives import MSE
from ..runs.projection import Projection
from ..runs.recording import Place
from ..runs.source import DRAWING, OWN, Source
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, SHAPING, Values
from .downloads import Downloads
from .form import Fields
from .notices import notice_of
from .playback_view import FIRST_STEP, BookmarkedStep, Where
from .results import ResultsTab, towards_end
from .scheduler import Aside
from .single_run_view import SingleRunView
from .uploads import Uploads
from .view import Replies, Visit


class ExploreView(SingleRunView):
    """The `SingleRunView` behind the tabs Explore and Results, which share one run and one history.

    Three parts bring handlers of their own: `Uploads`, `Downloads` and `ResultsTab`.
    """

    def __init__(self, visit: Visit, settings: Settings | None = None) -> None:
        super().__init__(visit, settings or Settings())
        self._uploads = Uploads(self)
        self._results = ResultsTab(self)
        self._left_with: dict[object, Values] = {}  # the k and the names that some data had, when others were chosen
        self.handlers |= self._uploads.handlers
        self.handlers |= Downloads(self, self._results.solve).handlers
        self.handlers |= self._results.handlers
        self.share_data()

    @property
    def shows_results(self) -> bool:
        return self._results.is_open

    def open(self, request: OpenView) -> Replies:
        """Show the run, or the one that another view has handed over. Then show its results, if they are wanted."""
        handover = self.visit.handover
        self.visit.handover = None
        showed_results = self._results.is_open
        self._results.is_open = False  # until there is a step to describe
        yield Aside("results")
        if handover:
            values, place = handover
            self.settings.restore(values)
            yield from self.load(place)
        else:
            yield from self._open_run(request)
        self._results.is_open = request.results
        if request.results:
            yield from self._open_results()
        elif showed_results and not request.fresh:
            yield Notice()

    def _open_run(self, request: OpenView) -> Replies:
        is_first_visit = not self.runs and not request.bookmark
        try:
            if is_first_visit and not self.visit.in_notebook and self.visit.opening:
                self.settings.choose(self.visit.opening)
            yield from super().open(request)
        except Mistake as mistake:
            # A user's code has failed before its first step, and a reload must still come back to it.
            yield from self.recover()
            yield Bookmark(request.bookmark or {}, request.at or (*FIRST_STEP, 0.0))
            yield notice_of(mistake)

    def _open_results(self) -> Replies:
        if question := self._uploads.restorer.question:  # what is on screen only stands in for the visitor's file
            yield question
        elif self.place[0] == 0:  # a start says nothing of the data
            yield from self._results.solve()
        else:
            yield self.aside("results", self._results.show())

    def present(self, again: bool = False) -> Replies:
        yield from super().present(again)
        if self._results.is_open:
            yield self.aside("results", self._results.show())

    def decided_by_data(self, values: Values, source: Source, where: Where) -> Work[Values]:
        return self._results.shape_for(values, source, where)

    def recover(self) -> Replies:
        yield from super().recover()
        if self._results.is_open:
            yield from self._results.show_if_known()

    def change(self, changes: Values, where: Where = FIRST_STEP) -> Replies:
        """While Results is open, a new run goes towards its end, and not to its start."""
        if self.runs and changes.keys() == {"data"}:
            changes = self._left_with.get(_key_of_data(self.shown | changes), {}) | changes
        if self._results.is_open and changes.keys() != {"names"}:
            if where == FIRST_STEP:
                where = towards_end
            if isinstance(changes.get("own"), Source):
                changes = self._results.solver_for(changes["own"]) | changes
            yield Results(None)
        shows_own_data = self.runs and self.shown["data"] == OWN
        if shows_own_data and changes.keys() == {"standardise"} and self.run.source.scalable:
            # Own data are standardised as in their preview, by being made anew.
            wanted = validation.flag("standardise", changes["standardise"])
            yield from self._uploads.show_data(standardised(self.shown["own"], wanted), where)
        else:
            yield from super().change(changes, where)

    def bookmark(self) -> dict[str, Any]:
        """The link spells its settings out, and leaves out a drawing that is not shown; so they stand beside it."""
        altered = {name: value for name, value in self.shown.items() if value != Settings.param[name].default}
        return {
            "link": links.make_link(self.shown, self.run, self.moment),
            "settings": {name: value for name, value in altered.items() if name not in ("own", "solutions")},
            "history": self.history.for_bookmark(),
        }

    def resume(self, bookmark: dict[str, Any], at: BookmarkedStep | None) -> Replies:
        return self._uploads.restorer.open_bookmark(bookmark, at)

    def scenery(self, source: Source, projection: Projection) -> Replies:
        yield from super().scenery(source, projection)
        yield Drawn(self.settings.values()["drawing"])

    def on_loaded(self, before: Values, place: Place) -> None:
        """Keep what belongs to data that are left, and leave the custom options and k for the other views."""
        super().on_loaded(before, place)
        is_usual_shape = all(before[name] is None for name in SHAPING)
        if self.shown["data"] != before["data"] and is_usual_shape:
            self._left_with[_key_of_data(before)] = {name: before[name] for name in ("k", "names", "quantise")}
        if self.shown["options"] != before["options"]:
            self.visit.custom_options = self.shown["options"]
        run = self.runs[0]
        self.visit.explore_k = (self.chosen_data(), run.k) if run.source.stand_in else None

    def form(self) -> Form:
        algorithm = ALGORITHMS[str(self.settings.algorithm)]
        fields = Fields(self.settings, self.runs)
        data = [fields.data(), fields.own_data_buttons(), *fields.scaling(), *fields.viewpoint()]
        main_choices = [
            fields.algorithm(),
            *fields.named(*algorithm.controls),
            fields.cluster_count(),
            *fields.named("seed"),
            fields.by_hand_buttons(can_undo=bool(self.history.past), can_redo=bool(self.history.future)),
        ]
        options = list(algorithm.options)
        if algorithm.follows_kmeans:
            options.append("kmeans_first")
        buttons = {"Results": "results"} if self.visit.in_notebook else {}
        buttons["Save or share"] = "share"
        return Form(
            [
                Section("Data", data),
                Section("Shape the data", fields.shaping(), folded=True),
                Section("Algorithm", main_choices),
                Section("Start and options", fields.named(*options), folded=True),
                Section("Show", fields.named(*self._layers()), folded=True),
                Section("", [{"name": "share", "label": "Taking it away", "buttons": buttons}]),
            ]
        )

    def _layers(self) -> list[str]:
        """Name the boxes under Show that these data have a use for."""
        layers: list[str] = list(LAYERS)
        if self.runs:
            source = self.runs[0].source
            if self.runs[0].objective is not MSE:  # a mixture has no cells, and no distances to write out
                layers.remove("borders")
            elif source.n <= MAX_POINTS:
                layers.append("worksheet")
            if source.data.labels is not None and not source.viewpoints.chosen().binned:
                layers.append("classes")
        return layers


def _key_of_data(values: Values) -> object:
    """Identify the rows that some settings name, without holding on to them."""
    name = str(values["data"])
    if name == OWN and values["own"]:
        return name, description_of(values["own"])["fingerprint"]
    if name == DRAWING:
        return name, hash(repr(values["drawing"]))
    return name
