"""Many seeds of many algorithms, as charts for one data set or as a table for several."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...datasets.catalog import ENTRIES
from .. import runner
from ..algorithms import ALGORITHMS
from ..notation import about, count
from ..source import Source
from ..store import DATA, Store
from ..study import Result, measure, probe
from . import findings, form
from .component import script, styles
from .laboratory import Laboratory, Plan

ASK_ABOVE = 60  # seconds of work, which are not begun unasked


class Survey(Laboratory):
    """Each change of settings begins a new plan. Results are kept."""

    _esm = script("survey.js")
    _stylesheets = styles("form.css", "stage.css", "compare.css")

    def __init__(self, store: Store, open_run: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(store)
        self.table, self._asked, self._open_run = False, False, open_run
        self._results: dict[tuple[str, str], list[Result]] = {}  # by data set and algorithm, from seed 1 on
        self._guesses: dict[tuple[str, str], float] = {}
        self._made_with: dict[str, dict[str, Any]] = {}  # the settings of each data set that has results

    def enter(self, table: bool) -> None:
        self.table = table
        self._begin(agreed=False)

    def receive(self, name: str, value: Any) -> None:
        if name == "open":
            self._open_run(self._settings(self.store.param.values(), value["data"]) | value)
        elif name == "cancel":
            self.plan = None
            self.publish(progress={"text": "Cancelled.", "resume": "Go on"})
        else:
            try:
                self.store.choose(value or {})
            except ValueError as error:
                self.refuse(error)
                return
            self._begin(agreed=name == "resume" and self._asked)

    @staticmethod
    def _settings(plan: dict[str, Any], name: str) -> dict[str, Any]:
        """Those that decide a set's points and k. Only the chosen data can be reshaped."""
        names = (*DATA, "k") if name == plan["data"] else ("own", "drawing")
        return dict.fromkeys((*DATA, "k")) | {setting: plan[setting] for setting in names} | {"data": name}

    def form(self) -> list[dict[str, Any]]:
        fields = form.Fields(self.store, [])
        return [
            {"title": "Data", "fields": fields.several("sets", 1, 8) if self.table else [fields.data()]},
            {"title": "Runs", "fields": fields.named("seeds")},
            {"title": "Algorithms", "fields": fields.ticks("studied")},
        ]

    def _begin(self, agreed: bool) -> None:
        self._asked = agreed
        plan: Plan = self.store.param.values() | {"table": self.table, "agreed": agreed}
        plan["sets"] = list(dict.fromkeys(plan["sets"])) if self.table else [plan["data"]]
        self.publish(form=self.form(), notice=None, table=self.table)
        self.begin(plan, self._work)

    def _work(self, plan: Plan) -> None:
        sources = {name: source for name in plan["sets"] if (source := self._source(plan, name))}
        self._show(plan, sources)
        try:
            self._study(plan, sources)
        finally:
            self._show(plan, sources)

    def _source(self, plan: Plan, name: str) -> Source | None:
        settings = self._settings(plan, name)
        if self._made_with.setdefault(name, settings) != settings:
            self._made_with[name] = settings
            self._results = {cell: results for cell, results in self._results.items() if cell[0] != name}
            self._guesses = {cell: guess for cell, guess in self._guesses.items() if cell[0] != name}
        instead = [name in ENTRIES and ENTRIES[name].counterpart if other == name else other for other in plan["sets"]]
        functions = [ALGORITHMS[algorithm].function for algorithm in plan["studied"]]
        source = self.load(settings, functions, {"sets": instead} if plan["table"] else None)
        return source and source.at(settings["k"])

    def _study(self, plan: Plan, sources: dict[str, Source]) -> None:
        cells = [(name, algorithm) for name in sources for algorithm in plan["studied"]]
        fresh = [cell for cell in cells if cell not in self._guesses]
        self.report("Timing a first run of each")
        for found, cell in zip(runner.results([partial(probe, sources[name], a) for name, a in fresh]), fresh):
            self._results[cell] = [found] if isinstance(found, Result) else []
            self._guesses[cell] = found.seconds if isinstance(found, Result) else found
            if self.is_due():
                self._show(plan, sources)

        def costs() -> dict[tuple[str, str], float]:
            return {cell: self._guesses[cell] * max(plan["seeds"] - len(self._results[cell]), 0) for cell in cells}

        if (total := sum((left := costs()).values())) > ASK_ABOVE and not plan["agreed"]:
            name, algorithm = max(cells, key=left.__getitem__)
            worst = f"{ALGORITHMS[algorithm].title} on {sources[name].title} takes longest"
            self._asked = True
            self.publish(progress={"text": f"This will take {about(total)}; {worst}.", "resume": "Run anyway"})
            return
        runs = [(cell, s) for s in range(1, plan["seeds"] + 1) for cell in cells if len(self._results[cell]) < s]
        results = runner.results([partial(measure, sources[name], a, seed) for (name, a), seed in runs])
        for cell, seed in runs:
            if self.is_due() or (cell, seed) == runs[0] or self._guesses[cell] > 0.5:
                self._show(plan, sources)
                seconds = sum(costs().values())
                self.report(f"Seed {seed} of {plan['seeds']}, {about(seconds)} to go", max(1 - seconds / total, 0))
            self._results[cell].append(next(results))
            self._guesses[cell] = sum(result.seconds for result in self._results[cell]) / seed
        next(results, None)  # so that joblib knows that none is left
        done = f"Done: {count(len(cells) * plan['seeds'], 'run')}."
        self.publish(progress={"text": done if plan["studied"] else "Tick an algorithm."})

    def _show(self, plan: Plan, sources: dict[str, Source]) -> None:
        if self.plan is not None and plan is not self.plan:
            return
        found = {
            name: findings.Findings(
                name, source, {a: self._results.get((name, a), [])[: plan["seeds"]] for a in plan["studied"]}
            )
            for name, source in sources.items()
        }
        if plan["table"]:
            self.publish(rows=findings.table(list(found.values())))
        else:
            self.publish(charts=next((one.charts() for one in found.values()), None))
