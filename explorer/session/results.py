"""The Results tab: what Explore's step says of the data."""

import math
from functools import partial
from time import monotonic
from weakref import WeakValueDictionary

from ...core import Step
from ..algorithms import BY_HAND, OVAL_SOLVER, SOLVER
from ..analysis import shapes
from ..analysis.findings import Findings, findings
from ..files.report import report
from ..messages.replies import Notice, Results
from ..messages.requests import FinishRun, NameCluster, OpenSolution, ReportWanted
from ..results.document import Document
from ..results.tree import Node, h
from ..results.words import is_too_few
from ..runs.long_work import Shared, Work
from ..runs.notation import count
from ..runs.recording import LAST, Place, Recording
from ..runs.source import Source
from ..settings.groups import HANDS, Values
from .downloads import send_file
from .notices import with_progress
from .playback_view import PlaybackView, Where
from .view import Handlers, Replies

PATIENCE = 8.0  # seconds for which a run is taken towards its end unasked

_analyses = WeakValueDictionary[Step, Shared[Findings]]()  # each is kept for as long as a visitor looks at it


def to_end(recording: Recording, seconds: float = math.inf) -> Work[Place]:
    """Record a run to its end, or for so many seconds but beyond its start. Return the last step's place."""
    deadline = monotonic() + seconds
    while not recording.complete and (monotonic() < deadline or len(recording) < 2):
        recording.extend()
        yield
    return len(recording) - 1, LAST


def towards_end(recording: Recording) -> Work[Place]:
    """Record a run for as long as a visitor can be expected to wait. Return the last step's place."""
    return to_end(recording, PATIENCE)


class ResultsTab:
    """The part of `ExploreView` that describes the clusters on screen. It is no view, and has no run of its own."""

    def __init__(self, view: PlaybackView) -> None:
        self._view = view
        self.is_open = False
        self._analysis: Shared[Findings] | None = None  # the latest, which this keeps in `_analyses`
        self.handlers: Handlers = {
            OpenSolution: self._open_solution,
            FinishRun: lambda _: view.load(to_end),
            NameCluster: self._name_cluster,
            ReportWanted: self._download_report,
        }

    def solver_for(self, source: Source) -> Values:
        """Return the change by which a table gets the analysis's answer, unless the visitor has chosen how to run."""
        shown = self._view.shown
        has_chosen = shown["algorithm"] != BY_HAND.name or any(shown[name] for name in ("init", "solutions", *HANDS))
        if source.prepared and not has_chosen:
            return {"algorithm": SOLVER.name, "auto_shape": True}
        return {}

    def shape_for(self, values: Values, source: Source, where: Where) -> Work[Values]:
        """Name the solver whose shape suits a table, if a run is about to be solved and the visitor has not chosen."""
        if not values["auto_shape"] or not source.prepared or where not in (to_end, towards_end):
            return {}
        k = values["k"] or source.data.k or 1
        work = shapes.solved(source, k, values["seed"], values["effort"], "auto")
        step = yield from with_progress(work, "Trying round clusters and ovals")
        return {"algorithm": SOLVER.name if step.covariances is None else OVAL_SOLVER.name}

    def solve(self) -> Replies:
        """Take a run that has not begun towards its end. A table gets the suggested k, unless one has been chosen."""
        view = self._view
        changes = self.solver_for(view.run.source)
        if not changes:
            yield from view.load(towards_end)
            return
        if view.shown["k"] is None:
            ranking = yield from with_progress(view.run.source.ranking(), "Solving each k")
            if not is_too_few(ranking):
                changes["k"] = ranking.suggested
        yield from view.change(changes, towards_end)

    def show(self) -> Replies:
        """Analyse the step on screen, and send the document."""
        run = self._view.run
        caution = self._caution_if_unfinished()
        if not self._is_known:
            yield Results(None)
        document = yield from self._document(live=True)
        heading = h("div", h("h2", run.source.title), h("p.note", document.facts(), " ", run.method))
        lead = h(".lead", heading, _download_buttons(run.source))
        offer_to_finish = ""
        if caution:
            button = h("button", "Finish the run", data_command="finish")
            offer_to_finish = h("p.caution", h("span", caution), button)
        whole = document.whole(lead, offer_to_finish, document.warning())
        colours = document.clusters.k + len(run.source.classes)
        yield Notice()
        yield Results(whole, colours)

    def show_if_known(self) -> Replies:
        """Send the document if that takes no analysis. A failure or a Cancel must not begin long work again."""
        if self._is_known:
            yield from self.show()

    @property
    def _is_known(self) -> bool:
        if self._analysis is None or self._analysis.result is None:
            return False
        return self._analysis.result.clusters.step is self._view.moment.kept

    def _document(self, live: bool) -> Work[Document]:
        clusters = self._view.clusters
        names = self._view.shown["names"]
        ranking = yield from with_progress(self._view.run.source.ranking(), "Solving each k")
        analysis = _analyses.setdefault(clusters.step, Shared(partial(findings, clusters, ranking)))
        self._analysis = analysis
        result = yield from with_progress(analysis(), "Resampling, to see which clusters come back")
        return Document(self._view.run.source, result, clusters.names(names), live)

    def _caution_if_unfinished(self) -> str:
        view = self._view
        if view.moment.step.phase == "done":
            return ""
        rounds = count(view.moment.rounds_begun, view.run.algorithm.round)
        return f"These are the clusters after {rounds}, before the end of the run."

    def _open_solution(self, request: OpenSolution) -> Replies:
        as_in_ranking = {"algorithm": SOLVER.name, "seed": 1, "init": None, "effort": SOLVER.options["effort"]}
        is_table = bool(self._view.run.source.prepared)
        return self._view.change(as_in_ranking | {"k": request.k, "auto_shape": is_table}, to_end)

    def _name_cluster(self, request: NameCluster) -> Replies:
        view = self._view
        clusters = view.clusters
        if request.cluster < clusters.k:
            names = clusters.renamed(view.shown["names"], request.cluster, request.name)
            yield from view.change({"names": names}, view.place)

    def _download_report(self, _: ReportWanted) -> Replies:
        yield self._view.aside("download", self._make_report())

    def _make_report(self) -> Replies:
        run = self._view.run
        caution = self._caution_if_unfinished()
        document = yield from self._document(live=False)
        method = f"{run.method} {caution}".strip()
        yield from send_file(run.source, "-report.html", report(document, method))


def _download_buttons(source: Source) -> Node:
    names = ["Report", "Labels", "Centroids"]
    if not source.image:
        names.append("Model")
    buttons = [h("button", name, data_take=name.lower()) for name in names]
    return h(".takes", h("span.note", "Download"), buttons, role="group", aria_label="Download")
