"""The Explore view: one run, with all that can be done to it."""

from typing import Any

from ...core import validation
from ...core.custom.mistakes import Mistake
from ..algorithms import ALGORITHMS
from ..files import saving
from ..messages.replies import Bookmark, Drawn, Form, Notice, Results, Section
from ..messages.requests import OpenView
from ..messages.worksheet import MAX_POINTS
from ..runs.loading import standardised
from ..runs.projection import Projection
from ..runs.recording import Place
from ..runs.source import OWN, Source
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, Values
from .downloads import Downloads
from .form import Fields
from .playback import Where
from .results import ResultsFace, towards_end
from .scheduler import Aside
from .single import SingleRunView
from .uploads import Uploads
from .view import Replies, Visit, notice_of


class ExploreView(SingleRunView):
    def __init__(self, visit: Visit, given: Settings | None = None) -> None:
        super().__init__(visit, given or Settings())
        self._uploads = Uploads(self)
        self.handlers |= self._uploads.handlers | Downloads(self).handlers
        self._results = ResultsFace(self)
        self.handlers |= self._results.handlers
        self.share_data()

    @property
    def describes(self) -> bool:
        return self._results.is_open

    def open(self, request: OpenView) -> Replies:
        handover = self.visit.handover
        self.visit.handover = None
        was_open, self._results.is_open = self._results.is_open, False  # until there is a step to describe
        yield Aside("results")
        if handover:
            self.settings.restore(handover[0])
            yield from self.load(handover[1])
        else:
            yield from self._opened(request)
        self._results.is_open = request.results
        if not request.results:
            yield from [Notice()] * (not request.fresh and was_open)
        elif self._uploads.question:  # what is on screen only stands in for the visitor's file
            yield self._uploads.question
        elif self.place[0] == 0:  # a start says nothing of the data
            yield from self._results.solve()
        else:
            yield self.aside("results", self._results.show())

    def _opened(self, request: OpenView) -> Replies:
        """If a user's code fails before its first step, a reload must still come back to it."""
        first = not self.runs and not request.bookmark
        try:
            if first and not self.visit.in_notebook and self.visit.opening:
                self.settings.choose(self.visit.opening)
            yield from super().open(request)
        except Mistake as mistake:
            yield from self.recover()
            yield from (Bookmark(request.bookmark or {}, request.at or (0, 0, 0.0)), notice_of(mistake))

    def present(self, again: bool = False) -> Replies:
        yield from super().present(again)
        if self._results.is_open:
            yield self.aside("results", self._results.show())

    def recover(self) -> Replies:
        yield from super().recover()
        if self._results.is_open:
            yield from self._results.known()

    def change(self, changes: Values, where: Where = (0, 0)) -> Replies:
        """Own data are standardised as in their preview, by being made anew."""
        if self._results.is_open and changes.keys() != {"names"}:
            where = towards_end if where == (0, 0) else where
            if isinstance(changes.get("own"), Source):
                changes = self._results.solver_for(changes["own"]) | changes
            yield Results(None)
        if self.runs and self.shown["data"] == OWN and changes.keys() == {"standardise"} and self.run.source.scalable:
            wanted = validation.flag("standardise", changes["standardise"])
            yield from self._uploads.take(standardised(self.shown["own"], wanted), where)
        else:
            yield from super().change(changes, where)

    def bookmark(self) -> dict[str, Any]:
        """The link spells its settings out, and leaves out a drawing that is not shown; so they stand beside it."""
        names = [name for name, value in self.shown.items() if value != Settings.param[name].default]
        return {
            "link": saving.link(self.shown, self.run, self.moment),
            "settings": {name: self.shown[name] for name in names if name not in ("own", "solutions")},
            "history": self.history.lasting(self.shown["data"] == OWN),
        }

    def resume(self, bookmark: dict[str, Any], at: tuple[int, int, float] | None) -> Replies:
        return self._uploads.follow(bookmark, at)

    def scenery(self, source: Source, view: Projection) -> Replies:
        yield from super().scenery(source, view)
        yield Drawn(self.settings.values()["drawing"])

    def loaded(self, before: Values, place: Place) -> None:
        super().loaded(before, place)
        if self.shown["options"] != before["options"]:
            self.visit.options = self.shown["options"]
        self.visit.k = (self.chosen_data(), self.runs[0].k) if self.runs[0].source.stand_in else None

    def form(self) -> Form:
        algorithm = ALGORITHMS[str(self.settings.algorithm)]
        fields = Fields(self.settings, self.runs)
        options = [*algorithm.options, *["kmeans_first"] * algorithm.follows_kmeans]
        few = any(run.source.n <= MAX_POINTS for run in self.runs)
        classed = any(
            run.source.data.labels is not None and not run.source.viewpoints.chosen().binned for run in self.runs
        )
        buttons = ({"Results": "results"} if self.visit.in_notebook else {}) | {"Save or share": "share"}
        choices = [
            fields.algorithm(),
            *fields.named(*algorithm.controls),
            fields.cluster_count(),
            *fields.named("seed"),
            fields.placing(bool(self.history.past), bool(self.history.future)),
        ]
        return Form(
            [
                Section("Data", [fields.data(), fields.bringing(), *fields.scaling(), *fields.looking()]),
                Section("Shape the data", fields.shaping(), folded=True),
                Section("Algorithm", choices),
                Section("Start and options", fields.named(*options), folded=True),
                Section("Show", fields.named(*LAYERS, *["worksheet"] * few, *["classes"] * classed), folded=True),
                Section("", [{"name": "share", "label": "Taking it away", "buttons": buttons}]),
            ]
        )
