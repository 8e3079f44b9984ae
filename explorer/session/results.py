"""Results, which is Explore's other face: what its step says of the data."""

from functools import partial
from time import monotonic
from weakref import WeakValueDictionary

from ...core import Step
from ..algorithms import BY_HAND, SOLVER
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
from .downloads import give
from .playback import PlaybackView
from .view import Replies, reported

PATIENCE = 8.0  # seconds for which a run is taken towards its end unasked

_analyses = WeakValueDictionary[Step, Shared[Findings]]()  # for as long as a visitor looks at one


def end(recording: Recording, seconds: float = float("inf")) -> Work[Place]:
    """Or as far as it comes in that time."""
    deadline = monotonic() + seconds
    while not recording.complete and (monotonic() < deadline or len(recording) < 2):
        yield recording.extend()
    return len(recording) - 1, LAST


def towards_end(recording: Recording) -> Work[Place]:
    return end(recording, PATIENCE)


class ResultsFace:
    def __init__(self, view: PlaybackView) -> None:
        self._view = view
        self.is_open = False
        self._work: Shared[Findings] | None = None
        self.handlers = {
            OpenSolution: self._solution,
            FinishRun: lambda _: view.load(end),
            NameCluster: self._name,
            ReportWanted: lambda _: [view.aside("download", self._report())],
        }

    def solver_for(self, source: Source) -> Values:
        """The change by which a table gets the answer of the analysis, unless the visitor has chosen how to run it."""
        shown = self._view.shown
        is_chosen = shown["algorithm"] != BY_HAND.name or any(shown[name] for name in ("init", "solutions", *HANDS))
        return {"algorithm": SOLVER.name} if source.prepared and not is_chosen else {}

    def solve(self) -> Replies:
        """Take a run that has not begun towards its end. A table gets the suggested k, unless one has been chosen."""
        view = self._view
        changes = self.solver_for(view.run.source)
        if changes and view.shown["k"] is None:
            ranking = yield from reported(view.run.source.ranking(), "Solving each k")
            if not is_too_few(ranking):
                changes["k"] = ranking.suggested
        yield from view.change(changes, towards_end) if changes else view.load(towards_end)

    def _solution(self, request: OpenSolution) -> Replies:
        usual = {"algorithm": SOLVER.name, "seed": 1, "init": None, "effort": SOLVER.options["effort"]}
        return self._view.change(usual | {"k": request.k}, end)

    def _name(self, request: NameCluster) -> Replies:
        view, clusters = self._view, self._view.clusters
        if request.cluster < clusters.k:
            yield from view.change(
                {"names": clusters.renamed(view.shown["names"], request.cluster, request.name)}, view.place
            )

    def _document(self, live: bool) -> Work[Document]:
        clusters = self._view.clusters
        names = self._view.shown["names"]
        ranking = yield from reported(self._view.run.source.ranking(), "Solving each k")
        work = self._work = _analyses.setdefault(clusters.step, Shared(partial(findings, clusters, ranking)))
        found = yield from reported(work(), "Resampling, to see which clusters come back")
        return Document(self._view.run.source, found, clusters.names(names), live)

    @property
    def _is_known(self) -> bool:
        return bool(self._work and self._work.result and self._work.result.clusters.step is self._view.moment.kept)

    def show(self) -> Replies:
        run = self._view.run
        unfinished = self._unfinished()
        if not self._is_known:
            yield Results(None)
        document = yield from self._document(live=True)
        takes = ["Report", "Labels", "Centroids", *["Model"] * (not run.source.image)]
        buttons = h(
            ".takes",
            h("span.note", "Download"),
            [h("button", name, data_take=name.lower()) for name in takes],
            role="group",
            aria_label="Download",
        )
        facts = h("div", h("h2", run.source.title), h("p.note", document.facts(), " ", run.method))
        finish = unfinished and h(
            "p.caution", h("span", unfinished), h("button", "Finish the run", data_command="finish")
        )
        whole: Node = document.whole(h(".lead", facts, buttons), finish, document.warning())
        yield from (Notice(), Results(whole, document.clusters.k + len(run.source.classes)))

    def known(self) -> Replies:
        """After a failure or a Cancel, which must not begin long work again."""
        if self._is_known:
            yield from self.show()

    def _unfinished(self) -> str:
        view = self._view
        if view.moment.step.phase == "done":
            return ""
        rounds = count(view.moment.rounds_begun, view.run.algorithm.round)
        return f"These are the clusters after {rounds}, before the end of the run."

    def _report(self) -> Replies:
        run = self._view.run
        unfinished = self._unfinished()
        document = yield from self._document(live=False)
        yield from give(run.source, "-report.html", report(document, f"{run.method} {unfinished}".strip()))
