"""The Theory view: an experiment, filling in as it runs."""

from time import monotonic
from types import SimpleNamespace
from typing import Any

import param

from ... import core
from ...core.engine.backend import COMPILED
from ...datasets.builtin.catalogue import ENTRIES, UNLISTED
from ..algorithms import PLAIN
from ..algorithms.run import AlgorithmRun
from ..experiments.jobs import SoFar
from ..experiments.sheet import Sheet
from ..experiments.theory import EXPERIMENTS
from ..experiments.theory.subject import caveats, subject
from ..files import tables
from ..messages.painter import Painter
from ..messages.replies import Download, Experiment, ExperimentFindings, Form, Neighbourhood, Notice, Section, Status
from ..messages.requests import ChangeSettings, OpenView, Start, Stop, TableWanted
from ..messages.scene import run_info, scene
from ..runs.long_work import Work, mapped
from ..runs.notation import about, duration
from ..runs.source import Source
from ..runs.true_neighbours import good_solution
from ..settings.declarations import Settings
from ..settings.groups import DATA, Values
from .form import Fields
from .measuring import UPDATES, MeasuringView, working
from .scheduler import Aside
from .view import Every, Replies, Visit

OPTIONS = ("alpha", "needed", "risk", "trials", "repetitions")
_ARGUMENTS = {"needed": "swaps", "repetitions": "runs"}  # whose own names the algorithms have taken
_LONG = 5  # seconds of work to go that are worth a mention
_STOPPED = Status("Stopped early.")


class TheorySettings(Settings):
    experiment = param.Selector(objects=list(EXPERIMENTS))
    suite = param.List([], item_type=str, bounds=(0, 4))  # sets of the catalogue, in place of `data`
    alpha = param.Number(
        None, bounds=(1, 1000), step=0.1, label="Neighbourhood α", doc="Left empty, it is measured on the data."
    )
    needed = param.Integer(None, bounds=(1, 1000), label="Swaps needed w", doc="How many clusters are missed.")
    risk = param.Number(
        None, bounds=(1e-9, 0.99), step=0.01, label="Accepted risk q", doc="The chance of falling short: 0.01 is 1%."
    )
    trials = param.Integer(None, bounds=(1, 100_000), label="Trials", doc="How many swaps each run tries.")
    repetitions = param.Integer(
        None, bounds=(2, 10_000), label="Runs", doc="Left empty, it is fewer the larger the data are."
    )


class TheoryView(MeasuringView):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, TheorySettings(**visit.data))
        self._kept: dict[
            str, tuple[Values, Any, ExperimentFindings, Status]
        ] = {}  # by experiment, with its plan and table
        self.handlers |= {OpenView: self._open, ChangeSettings: self._set, TableWanted: self._download}
        self.handlers |= {Start: lambda _: self._show(run=True), Stop: self._stop}

    def _open(self, request: OpenView) -> Replies:
        self.enter(request)
        return self._show(run=False)

    def _set(self, request: ChangeSettings) -> Replies:
        changes = request.changes | (dict.fromkeys(OPTIONS) if "experiment" in request.changes else {})
        if isinstance(changes.get("data"), list):
            changes["suite"] = changes.pop("data")
        elif changes.keys() & {"data", "experiment"}:
            changes["suite"] = []
        self.settings.choose(changes)
        return self._show(run=False)

    def _stop(self, _: Stop) -> Replies:
        yield from (Aside("measuring"), _STOPPED)

    def _download(self, _: TableWanted) -> Replies:
        if kept := self._kept.get(name := self._plan()["experiment"]):
            yield Download(f"randomswap-{name}.csv", tables.records(kept[1].rows, kept[1].columns))

    def _plan(self) -> Values:
        return {name: getattr(self.settings, name) for name in (*DATA, *OPTIONS, "k", "seed", "suite", "experiment")}

    def form(self) -> Form:
        plan = self._plan()
        fields = Fields(self.settings, [])
        experiment = EXPERIMENTS[plan["experiment"]]
        data = fields.data()
        listed = {title: sets for title, sets in experiment.suites.items() if not UNLISTED & {*sets}}
        suites = [{"label": title, "value": sets, "group": "Several"} for title, sets in listed.items()]
        data["options"] = [*suites, *data.get("options", [])]
        data["value"] = plan["suite"] or plan["data"]
        chosen = [*([] if plan["suite"] else ["k"]), "seed", *OPTIONS]
        options = fields.named(*(name for name in chosen if _ARGUMENTS.get(name, name) in experiment.options))
        for field in (field for field in options if field.get("value") is None):
            field["value"] = _usual(experiment.options)[_ARGUMENTS.get(field["name"], field["name"])]
        return Form([Section("Settings", [data, *options])])

    def _show(self, run: bool) -> Replies:
        """The chosen experiment, with its results if they are those of these settings."""
        plan = self._plan()
        experiment = EXPERIMENTS[plan["experiment"]]
        kept = self._kept.get(plan["experiment"])
        questions = [(name, entry.question) for name, entry in EXPERIMENTS.items()]
        yield from (Aside("measuring"), Experiment(plan["experiment"], questions, experiment.claim))
        yield from (self.form(), Notice(), Status(""), self.bookmark())
        if kept and kept[0] == plan and not run:
            yield from kept[2:]
        elif run or experiment.instant:
            yield self.measure(self._work(plan))

    def _work(self, plan: Values) -> Replies:
        experiment = EXPERIMENTS[plan["experiment"]]
        suite = plan["suite"]
        sources = []
        if unknown := [name for name in suite if name not in ENTRIES]:
            raise ValueError(f"{unknown[0]!r} is not in the catalogue")
        instead = {"data": [ENTRIES[name].counterpart or name for name in suite]} if suite else {}
        for values in [Settings(data=name).values() for name in suite] or [plan]:
            if (source := (yield from self.source(values, [core.guided_swap], instead))) is None:
                yield Status("")
                return
            yield working("Finding a good solution")
            sources.append((yield from subject(source, values["k"])))
        named = {_ARGUMENTS.get(name, name): plan[name] for name in (*OPTIONS, "seed") if plan[name] is not None}
        options = {
            name: value for name, value in (_usual(experiment.options) | named).items() if name in experiment.options
        }
        options.pop("k", None)
        caveat = yield from caveats(sources)

        def keep(table: Any, status: Status, stage: Neighbourhood | None = None) -> ExperimentFindings:
            sentence, figures = experiment.report(table, caveat)
            findings = ExperimentFindings(sentence, [figure.content() for figure in figures], stage)
            self._kept[plan["experiment"]] = plan, table, findings, status
            return findings

        def so_far(item: Any) -> ExperimentFindings | None:
            if not (isinstance(item, SoFar) and item.rows and often):
                return None
            left = (monotonic() - began) * (1 - item.share) / item.share
            self.visit.tell(working("Measuring" + f", {about(left)} to go" * (left > _LONG), item.share))
            return keep(Sheet(item.rows), _STOPPED)

        yield working("Measuring")
        began = monotonic()
        often = Every(UPDATES)
        table = yield from mapped(experiment.function(sources if suite else sources[0], **options), so_far)
        status = Status(f"Measured in {duration(monotonic() - began)}." * (not experiment.instant))
        yield keep(table, status, (yield from _stage(sources[0], table)) if experiment.staged else None)
        yield status


def _usual(options: Values) -> Values:
    """A browser has time for fewer trials."""
    return options | ({"trials": min(options["trials"], 300)} if "trials" in options and not COMPILED else {})


def _stage(source: Source, table: Any) -> Work[Neighbourhood]:
    """The good solution, and for each pair its verdict, its centroids and its closest points."""
    good, _ = yield from good_solution(source)
    view = source.viewpoints.chosen()
    pairs = []
    run = AlgorithmRun(source, PLAIN.name, {"seed": 1, "start": good.tolist(), "max_iterations": 0})
    yield from run.recording.reach(0)
    for row in (SimpleNamespace(**row) for row in table.rows):
        closest = [] if row.verdict == "blocked" else view(source.data.points[[row.point_a, row.point_b]]).tolist()
        pairs.append((row.verdict, row.a, row.b, closest))
    return Neighbourhood(scene(source, view), run_info(run, view), Painter(run, view).frame(0, 0), pairs)
