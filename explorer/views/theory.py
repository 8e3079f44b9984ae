"""The Theory view: an experiment, filling in as it runs."""

from time import monotonic
from typing import Any

import param
from pandas import DataFrame

from ... import core
from ...datasets.catalog import ENTRIES
from .. import exports, runner
from ..lane import Lane
from ..notation import about, duration
from ..source import Source
from ..store import DATA, Store
from ..theory import EXPERIMENTS
from ..theory.subject import caveats, settled, subject
from . import form, stage
from .component import script, styles
from .laboratory import Laboratory, Plan

OPTIONS = ("alpha", "needed", "risk", "trials", "repetitions")
_ARGUMENTS = {"needed": "swaps", "repetitions": "runs"}  # whose own names the algorithms have taken
_LONG = 5  # seconds of work to go that are worth a mention


class TheoryStore(Store):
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


class Theory(Laboratory):
    _esm = script("theory.js")
    _stylesheets = styles("form.css", "stage.css", "compare.css", "theory.css")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._kept: dict[str, tuple[Plan, Any, dict[str, Any]]] = {}  # by experiment: plan, table and what it showed

    def enter(self) -> None:
        self._open(run=False)

    def receive(self, name: str, value: Any) -> None:
        if name == "cancel":
            self.plan = None
            self.publish(progress={"text": "Stopped early."})
        elif name == "download" and (kept := self._kept.get(experiment := self._wanted()["experiment"])):
            self.tell(download={"name": f"randomswap-{experiment}.csv", "content": exports.frame(kept[1])})
        else:
            changes = dict(value or {})
            changes |= dict.fromkeys(OPTIONS) if "experiment" in changes else {}
            if isinstance(changes.get("data"), list):
                changes["suite"] = changes.pop("data")
            elif changes.keys() & {"data", "experiment"}:
                changes["suite"] = []
            try:
                self.store.choose(changes)
            except ValueError as error:
                self.refuse(error)
                return
            self._open(run=name == "run")

    def _wanted(self) -> Plan:
        names = (*DATA, *OPTIONS, "k", "seed", "suite", "experiment")
        return {name: getattr(self.store, name) for name in names}

    def form(self) -> list[dict[str, Any]]:
        plan, fields = self._wanted(), form.Fields(self.store, [])
        experiment, data = EXPERIMENTS[plan["experiment"]], fields.data()
        suites = [{"label": title, "value": sets, "group": "Several"} for title, sets in experiment.suites.items()]
        data |= {"options": [*suites, *data["options"]], "value": plan["suite"] or plan["data"]}
        chosen = [*([] if plan["suite"] else ["k"]), "seed", *OPTIONS]
        options = fields.named(*(name for name in chosen if _ARGUMENTS.get(name, name) in experiment.options))
        for field in (field for field in options if field["value"] is None):
            name: str = field["name"]
            field["value"] = experiment.options[_ARGUMENTS.get(name, name)]
        return [{"title": "Settings", "fields": [data, *options]}]

    def _open(self, run: bool) -> None:
        """Show the chosen experiment, with its results if they are those of these settings."""
        self.plan, plan = None, self._wanted()
        experiment, kept = EXPERIMENTS[plan["experiment"]], self._kept.get(plan["experiment"])
        shown = kept[2] if kept and kept[0] == plan and not run else {"results": None, "progress": {"text": ""}}
        questions = [[name, entry.question] for name, entry in EXPERIMENTS.items()]
        about = {"name": plan["experiment"], "questions": questions, "claim": experiment.claim}
        self.publish(experiment=about, form=self.form(), notice=None, **shown)
        if run or (experiment.instant and not shown["results"]):
            self.begin(plan, self._work)

    def _work(self, plan: Plan) -> None:
        experiment, suite = EXPERIMENTS[plan["experiment"]], plan["suite"]
        instead = suite and {"data": [ENTRIES[name].counterpart or name for name in suite]}
        sources = []
        for settings in [Store(data=name).param.values() for name in suite] or [plan]:
            if (source := self.load(settings, [core.guided_swap], instead or None)) is None:
                self.publish(progress={"text": ""})
                return
            self.report("Finding a good solution")
            sources.append(subject(source, settings["k"]))
        named = {_ARGUMENTS.get(name, name): plan[name] for name in (*OPTIONS, "seed") if plan[name] is not None}
        options = {name: value for name, value in named.items() if name in experiment.options}
        caveat, began = caveats(sources), monotonic()

        def show(rows: runner.Rows, share: float) -> None:
            if rows and self.is_due():
                left = (monotonic() - began) * (1 - share) / share
                self._show(plan, sources, DataFrame(rows), caveat, "Stopped early.")
                self.report("Measuring" + f", {about(left)} to go" * (left > _LONG), share)

        self.report("Measuring")
        with runner.watched(runner.audience()._replace(show=show)):
            table = experiment.function(sources if suite else sources[0], **options)
        done = f"Measured in {duration(monotonic() - began)}." * (not experiment.instant)
        self._show(plan, sources, table, caveat, done)
        self.publish(progress={"text": done})

    def _show(self, plan: Plan, sources: list[Source], table: Any, caveat: str, status: str) -> None:
        name = plan["experiment"]
        sentence, figures = EXPERIMENTS[name].report(table, caveat)
        results = {"sentence": sentence, "figures": [figure.content() for figure in figures]}
        results |= {"stage": _picture(sources[0], table)} if name == "neighbourhood" else {}
        runner.audience().check()
        self._kept[name] = plan, table, {"results": results, "progress": {"text": status}}
        self.publish(results=results)


def _picture(source: Source, table: Any) -> dict[str, Any]:
    """The good solution, and for each pair its verdict, its centroids and its closest points."""
    good, view = settled(source)[0], source.projection
    lane, pairs = Lane(source, "kmeans", {"seed": 1, "start": good.tolist(), "max_iterations": 0}), []
    while not len(lane.recording):
        lane.recording.extend()
    for row in table.itertuples():
        closest = [] if row.verdict == "blocked" else view(source.data.points[[row.point_a, row.point_b]]).tolist()
        pairs.append([row.verdict, row.a, row.b, closest])
    frame = stage.frame(lane, lane.recording.moment(0, 0))
    return {"scene": stage.scene(source), "cast": stage.cast(lane), "frame": frame, "pairs": pairs}
