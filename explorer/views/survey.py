"""Many seeds of many algorithms, as charts for one data set or as a table for several."""

from collections.abc import Callable
from threading import Lock, Thread
from time import monotonic
from typing import Any

from ...datasets.catalog import ENTRIES
from ...datasets.downloads import DownloadError
from ..algorithms import ALGORITHMS
from ..numbers import about, count
from ..source import Source
from ..store import DATA, Store, source_of
from ..study import Result, measure
from . import findings, form
from .component import Component, Superseded, offline, script, styles

ASK_ABOVE = 60  # seconds of work, which are not begun unasked
PROBE = 0.2  # seconds of a run from which its whole time is guessed


class Survey(Component):
    """Each change of settings begins a plan on a thread of its own, and ends the one before. Results are kept."""

    _esm = script("survey.js")
    _stylesheets = styles("form.css", "stage.css", "compare.css")

    def __init__(self, store: Store, open_run: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(sizing_mode="stretch_both")
        self.store, self.table, self._open_run = store, False, open_run
        self._results: dict[tuple[str, str], list[Result]] = {}  # by data set and algorithm, from seed 1 on
        self._guesses: dict[tuple[str, str], float] = {}
        self._made_with: dict[str, dict[str, Any]] = {}  # the settings of each data set that has results
        self._plan: dict[str, Any] | None = None
        self._working, self._due, self._asked = Lock(), 0.0, False

    def enter(self, table: bool) -> None:
        self.table = table
        self._begin(agreed=False)

    def leave(self) -> None:
        self._plan = None

    close = leave

    def receive(self, name: str, value: Any) -> None:
        if name == "open":
            self._open_run(self._settings(self.store.param.values(), value["data"]) | value)
        elif name == "cancel":
            self._plan = None
            self.publish(progress={"text": "Cancelled.", "resume": "Go on"})
        else:
            try:
                self.store.choose(value or {})
            except ValueError as error:
                self.publish(notice={"text": str(error)}, form=self._form())
                return
            self._begin(agreed=name == "resume" and self._asked)

    @staticmethod
    def _settings(plan: dict[str, Any], name: str) -> dict[str, Any]:
        """Those that decide a set's points and k. Only the chosen data can be reshaped."""
        names = (*DATA, "k") if name == plan["data"] else ("own", "drawing")
        return dict.fromkeys((*DATA, "k")) | {setting: plan[setting] for setting in names} | {"data": name}

    def _form(self) -> list[dict[str, Any]]:
        fields = form.Fields(self.store, [])
        return [
            {"title": "Data", "fields": fields.several("sets", 1, 8) if self.table else [fields.data()]},
            {"title": "Runs", "fields": fields.named("seeds")},
            {"title": "Algorithms", "fields": fields.ticks("studied")},
        ]

    def _begin(self, agreed: bool) -> None:
        self._asked = agreed
        plan = self._plan = self.store.param.values() | {"table": self.table}
        plan["sets"] = list(dict.fromkeys(plan["sets"])) if self.table else [plan["data"]]
        self.publish(form=self._form(), notice=None, table=self.table)
        Thread(target=self._work, args=(plan, agreed), name="randomswap-survey", daemon=True).start()

    def _work(self, plan: dict[str, Any], agreed: bool) -> None:
        sources: dict[str, Source] = {}
        with self._working:
            try:
                sources = self._load(plan)
                self._show(plan, sources)
                self._study(plan, sources, agreed)
            except Superseded:
                pass
            except Exception as error:
                self.fail(error)
                self.publish(progress={"text": ""})
            if sources:
                self._show(plan, sources)

    def _report(self, plan: dict[str, Any], text: str, share: float | None = None) -> None:
        if plan is not self._plan:
            raise Superseded
        self.publish(progress={"text": f"{text}…", "share": share, "busy": True})

    def _load(
        self,
        plan: dict[str, Any],
    ) -> dict[str, Source]:
        sources = {}
        for name in plan["sets"]:
            self._report(plan, "Preparing the data")
            settings = self._settings(plan, name)
            if self._made_with.setdefault(name, settings) != settings:
                self._made_with[name] = settings
                self._results, self._guesses = (
                    {cell: v for cell, v in old.items() if cell[0] != name} for old in (self._results, self._guesses)
                )
            try:
                sources[name] = source_of(
                    settings, lambda file, share: self._report(plan, f"Downloading {file}", share)
                ).at(settings["k"])
            except DownloadError as error:
                instead = [ENTRIES[name].counterpart if other == name else other for other in plan["sets"]]
                self.publish(notice=offline(name, error) | ({"settings": {"sets": instead}} if plan["table"] else {}))
                continue
            for share in sources[name].warm_up([ALGORITHMS[algorithm].function for algorithm in plan["studied"]]):
                self._report(plan, "Compiling the clustering code, which is not timed", share)
        return sources

    def _study(self, plan: dict[str, Any], sources: dict[str, Source], agreed: bool) -> None:
        cells = [(name, algorithm) for name in sources for algorithm in plan["studied"]]
        for cell in cells:
            if cell not in self._guesses:
                self._run(plan, sources, cell, "Timing a first run of each", None, PROBE)

        def costs() -> dict[tuple[str, str], float]:
            return {cell: self._guesses[cell] * max(plan["seeds"] - len(self._results[cell]), 0) for cell in cells}

        if (total := sum((left := costs()).values())) > ASK_ABOVE and not agreed:
            name, algorithm = max(cells, key=left.__getitem__)
            worst = f"{ALGORITHMS[algorithm].title} on {sources[name].title} takes longest"
            self._asked = True
            self.publish(progress={"text": f"This will take {about(total)}; {worst}.", "resume": "Run anyway"})
            return
        for seed in range(plan["seeds"]):
            for cell in (cell for cell in cells if len(self._results[cell]) == seed):
                seconds = sum(costs().values())
                text = f"Seed {seed + 1} of {plan['seeds']}, {about(seconds)} to go"
                self._run(plan, sources, cell, text, max(1 - seconds / total, 0), None)
        done = f"Done: {count(len(cells) * plan['seeds'], 'run')}."
        self.publish(progress={"text": done if plan["studied"] else "Tick an algorithm."})

    def _run(self, plan: Any, sources: Any, cell: tuple[str, str], text: str, share: Any, limit: float | None) -> None:
        """The next seed of a cell. After `limit` seconds it is given up, and only a guess of its time is kept."""
        results, began = self._results.setdefault(cell, []), monotonic()
        run = measure(sources[cell[0]], cell[1], len(results) + 1)
        try:
            while True:
                guess = next(run)
                if plan is not self._plan or monotonic() > self._due:
                    self._report(plan, text, share)
                    self._show(plan, sources)
                if limit and monotonic() > began + limit:
                    self._guesses[cell] = guess
                    return
        except StopIteration as end:
            results.append(end.value)
            self._guesses[cell] = sum(result.seconds for result in results) / len(results)

    def _show(self, plan: dict[str, Any], sources: dict[str, Source]) -> None:
        self._due = monotonic() + 0.35
        if self._plan is not None and plan is not self._plan:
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
