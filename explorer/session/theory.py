"""The Theory view: an experiment, filling in as it runs."""

from time import monotonic
from typing import Any, NamedTuple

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
from .measuring_view import STOP_MEASURING, UPDATE_INTERVAL, MeasuringView, working
from .notices import Throttle
from .view import Replies, Visit

OPTIONS = ("alpha", "needed", "risk", "trials", "repetitions")  # the settings that experiments take
MOST_TRIALS_IN_BROWSER = 300  # unless the visitor asks for more
LONG_WAIT = 5  # seconds of work to go that are worth a mention

# These settings are not named as the experiments' arguments are, since other settings have those names.
_ARGUMENTS = {"needed": "swaps", "repetitions": "runs"}
_STOPPED = Status("Stopped early.")


class TheorySettings(Settings):
    """The usual settings, with the choice of an experiment and its options. None stands for an option's default."""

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


class _Measured(NamedTuple):
    """An experiment's latest results, which may be those of a part of it."""

    plan: Values
    table: Sheet
    findings: ExperimentFindings
    status: Status


class TheoryView(MeasuringView):
    """The `MeasuringView` behind the Theory tab. It runs one experiment at a time, and keeps the results of each.

    A `plan` is the values of the settings that decide an experiment's results.
    """

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, TheorySettings(**visit.data))
        self._measured: dict[str, _Measured] = {}  # by experiment
        self.handlers |= {
            OpenView: self._open,
            ChangeSettings: self._change_settings,
            Start: lambda _: self._show(run=True),
            Stop: self._stop,
            TableWanted: self._download_table,
        }

    def _plan(self) -> Values:
        return {name: getattr(self.settings, name) for name in (*DATA, *OPTIONS, "k", "seed", "suite", "experiment")}

    def form(self) -> Form:
        plan = self._plan()
        experiment = EXPERIMENTS[plan["experiment"]]
        fields = Fields(self.settings, [])

        data = fields.data()
        suites = [
            {"label": title, "value": sets, "group": "Several"}
            for title, sets in experiment.suites.items()
            if UNLISTED.isdisjoint(sets)
        ]
        data["options"] = [*suites, *data.get("options", [])]
        data["value"] = plan["suite"] or plan["data"]

        names = ["seed", *OPTIONS]
        if not plan["suite"]:  # each set of a suite has its own k
            names.append("k")
        defaults = _default_arguments(experiment.options)
        options = fields.named(*(name for name in names if _argument(name) in defaults))
        for field in options:
            if field.get("value") is None:
                field["value"] = defaults[_argument(field["name"])]
        return Form([Section("Settings", [data, *options])])

    # Requests.

    def _open(self, request: OpenView) -> Replies:
        self.take_opening_settings(request)
        return self._show(run=False)

    def _change_settings(self, request: ChangeSettings) -> Replies:
        changes = dict(request.changes)
        if "experiment" in changes:
            changes |= dict.fromkeys(OPTIONS)  # back to their defaults
        if isinstance(changes.get("data"), list):  # the menu of data sets also holds the suites
            changes["suite"] = changes.pop("data")
        elif changes.keys() & {"data", "experiment"}:
            changes["suite"] = []
        self.settings.choose(changes)
        return self._show(run=False)

    def _stop(self, _: Stop) -> Replies:
        yield STOP_MEASURING
        yield _STOPPED

    def _download_table(self, _: TableWanted) -> Replies:
        name = self._plan()["experiment"]
        if measured := self._measured.get(name):
            yield Download(f"randomswap-{name}.csv", tables.records(measured.table.rows, measured.table.columns))

    def _show(self, run: bool) -> Replies:
        """Send the chosen experiment, and run it if asked to. Otherwise send its results, if they fit the settings."""
        plan = self._plan()
        experiment = EXPERIMENTS[plan["experiment"]]
        measured = self._measured.get(plan["experiment"])
        questions = [(name, entry.question) for name, entry in EXPERIMENTS.items()]
        yield STOP_MEASURING
        yield Experiment(plan["experiment"], questions, experiment.claim)
        yield from (self.form(), Notice(), Status(""), self.bookmark())
        if measured and measured.plan == plan and not run:
            yield measured.findings
            yield measured.status
        elif run or experiment.instant:
            yield self.start_measuring(self._carry_out(plan))

    # Measuring.

    def _carry_out(self, plan: Values) -> Replies:
        experiment = EXPERIMENTS[plan["experiment"]]
        sources = yield from self._load_sets(plan)
        if sources is None:
            yield Status("")
            return
        arguments = _arguments(plan, experiment.options)
        caveat = yield from caveats(sources)

        def keep(table: Sheet, status: Status, stage: Neighbourhood | None = None) -> ExperimentFindings:
            sentence, figures = experiment.report(table, caveat)
            findings = ExperimentFindings(sentence, [figure.content() for figure in figures], stage)
            self._measured[plan["experiment"]] = _Measured(plan, table, findings, status)
            return findings

        def findings_so_far(pause: Any) -> ExperimentFindings | None:
            if not (isinstance(pause, SoFar) and pause.rows and throttle.allows()):
                return None
            self.visit.reply_now(_progress(monotonic() - began, pause.share))
            return keep(Sheet(pause.rows), _STOPPED)  # the status that they will have if no more come

        yield working("Measuring")
        began = monotonic()
        throttle = Throttle(UPDATE_INTERVAL)
        data = sources if plan["suite"] else sources[0]
        table = yield from mapped(experiment.function(data, **arguments), findings_so_far)
        status = Status("" if experiment.instant else f"Measured in {duration(monotonic() - began)}.")
        stage = None
        if experiment.staged:
            stage = yield from _neighbourhood(sources[0], table)
        yield keep(table, status, stage)
        yield status

    def _load_sets(self, plan: Values) -> Work[list[Source] | None]:
        """Return the suite's sets or the one chosen, each with true clusters. None says that a download failed."""
        suite = plan["suite"]
        for name in suite:
            if name not in ENTRIES:
                raise ValueError(f"{name!r} is not in the catalogue")
        if suite:
            instead = {"data": [ENTRIES[name].counterpart or name for name in suite]}
            settings_of_sets = [Settings(data=name).values() for name in suite]
        else:
            instead = {}
            settings_of_sets = [plan]
        sources = []
        for values in settings_of_sets:
            source = yield from self.prepare_source(values, [core.guided_swap], instead)
            if source is None:
                return None
            yield working("Finding a good solution")
            source = yield from subject(source, values["k"])
            sources.append(source)
        return sources


def _argument(setting: str) -> str:
    """Return the name by which the experiments take a setting."""
    return _ARGUMENTS.get(setting, setting)


def _default_arguments(declared: Values) -> Values:
    """Return an experiment's declared defaults, with fewer trials in a browser."""
    defaults = dict(declared)
    if "trials" in defaults and not COMPILED:
        defaults["trials"] = min(defaults["trials"], MOST_TRIALS_IN_BROWSER)
    return defaults


def _arguments(plan: Values, declared: Values) -> Values:
    """Return the keyword arguments for an experiment that has these defaults."""
    arguments = _default_arguments(declared)
    for setting in (*OPTIONS, "seed"):
        if plan[setting] is not None and _argument(setting) in declared:
            arguments[_argument(setting)] = plan[setting]
    arguments.pop("k", None)  # the data bring it
    return arguments


def _progress(seconds_spent: float, share: float) -> Status:
    seconds_left = seconds_spent * (1 - share) / share
    if seconds_left > LONG_WAIT:
        return working(f"Measuring, {about(seconds_left)} to go", share)
    return working("Measuring", share)


def _neighbourhood(source: Source, table: Sheet) -> Work[Neighbourhood]:
    """Draw a good solution, and for each pair of clusters in the table its verdict and its closest points."""
    centroids, _ = yield from good_solution(source)
    projection = source.viewpoints.chosen()
    run = AlgorithmRun(source, PLAIN.name, {"seed": 1, "start": centroids.tolist(), "max_iterations": 0})
    yield from run.recording.reach(0)
    pairs = []
    for row in table.rows:
        closest = []
        if row["verdict"] != "blocked":
            points = source.data.points[[row["point_a"], row["point_b"]]]
            closest = projection(points).tolist()
        pairs.append((row["verdict"], row["a"], row["b"], closest))
    frame = Painter(run, projection).frame(0, 0)
    return Neighbourhood(scene(source, projection), run_info(run, projection), frame, pairs)
