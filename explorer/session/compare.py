"""Many seeds of many algorithms, as charts for one data set or as a table for several."""

from collections.abc import Callable
from functools import partial

from ...core.custom.mistakes import Mistake
from ...core.engine.backend import COMPILED
from ...datasets.builtin.catalogue import ENTRIES
from ..algorithms import ALGORITHMS, PLAIN
from ..experiments import jobs, scoreboard
from ..experiments.timing import TimedRun, measure, probe, unless_mistaken
from ..messages.replies import Form, GoToExplore, Notice, Section, Status
from ..messages.requests import ChangeSettings, OpenInExplore, OpenView, Start, Stop
from ..runs.long_work import Work
from ..runs.notation import about, count
from ..runs.recording import LAST
from ..runs.source import Source
from ..settings.declarations import Settings
from ..settings.groups import DATA, Values
from .form import Fields
from .measuring import UPDATES, MeasuringView, working
from .scheduler import Aside
from .view import Every, Replies, Visit

ASK_ABOVE = 60  # seconds of work, which are not begun unasked

Cell = tuple[str, str]  # a data set and an algorithm


class CompareView(MeasuringView):
    """Each change of settings begins anew. Results are kept."""

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, Settings(**visit.data, **_usual()))
        self._table = self._asked = False
        self._sources: dict[str, Source] = {}
        self._results: dict[Cell, list[TimedRun]] = {}  # from seed 1 on
        self._guesses: dict[Cell, float] = {}  # of a run's seconds
        self._failed: dict[Cell, Mistake] = {}
        self._entries = dict(ALGORITHMS)  # that the results are of
        self._made_with: dict[str, Values] = {}  # the settings of each data set that has results
        self.handlers |= {OpenView: self._open, ChangeSettings: self._set, OpenInExplore: self._leave, Stop: self._stop}
        self.handlers[Start] = lambda _: self._begin(agreed=self._asked)

    def form(self) -> Form:
        fields = Fields(self.settings, [])
        data = Section("Data", fields.several("sets", 1, 8) if self._table else [fields.data()])
        return Form(
            [
                data,
                Section("Runs", fields.named("seeds", *["swaps"] * (not COMPILED))),
                Section("Algorithms", fields.ticks("studied")),
            ]
        )

    def _open(self, request: OpenView) -> Replies:
        self._table = request.table
        self.enter(request)
        return self._begin(agreed=False)

    def _set(self, request: ChangeSettings) -> Replies:
        self.settings.choose(request.changes)
        return self._begin(agreed=False)

    def _stop(self, _: Stop) -> Replies:
        yield Aside("measuring")
        yield from self._show(self.settings.values())
        yield Status("Cancelled.", resume="Go on")

    def _leave(self, request: OpenInExplore) -> Replies:
        """To the run's end, where its numbers are those of the table."""
        if request.run:
            data, algorithm, seed = request.run
            settings = Settings()
            settings.take(_deciding(self.settings.values(), data) | {"algorithm": algorithm, "seed": seed})
            self.visit.handover = settings.values(), (LAST, LAST)
            yield GoToExplore()

    def _begin(self, agreed: bool) -> Replies:
        self._asked = agreed
        self._sources = {}
        yield from (self.form(), Notice(), self.bookmark(), self.measure(self._work(self.settings.values(), agreed)))

    def _work(self, plan: Values, agreed: bool) -> Replies:
        names = list(dict.fromkeys(plan["sets"])) if self._table else [plan["data"]]
        edited = {name for name, entry in ALGORITHMS.items() if self._entries.get(name) is not entry}
        self._forget(lambda cell: cell[1] in edited)
        self._entries = dict(ALGORITHMS)
        for name in names:
            values = _deciding(plan, name)
            if self._made_with.setdefault(name, values) != values:
                self._made_with[name] = values
                self._forget(lambda cell, name=name: cell[0] == name)
            instead = [name in ENTRIES and ENTRIES[name].counterpart if other == name else other for other in names]
            functions = [ALGORITHMS[algorithm].kernels for algorithm in plan["studied"]]
            if source := (yield from self.source(values, functions, {"sets": instead} if self._table else {})):
                self._sources[name] = source.at(values["k"])
        yield from self._show(plan)
        outcome = yield from self._study(plan, agreed)
        yield from self._show(plan)
        yield outcome

    def _forget(self, outdated: Callable[[Cell], bool]) -> None:
        for known in self._results, self._guesses, self._failed:
            for cell in [*filter(outdated, known)]:
                del known[cell]

    def _fail(self, cell: Cell, mistake: Mistake) -> Notice:
        self._failed[cell] = mistake
        self._results[cell] = []
        self._guesses[cell] = 0.0
        return Notice(
            f"{ALGORITHMS[cell[1]].title} failed on {self._sources[cell[0]].title}. {mistake}", detail=mistake.code
        )

    def _study(self, plan: Values, agreed: bool) -> Work[Status]:
        sources = self._sources
        often = Every(UPDATES)
        cells = [(name, algorithm) for name in sources for algorithm in plan["studied"]]
        fresh = [cell for cell in cells if cell not in self._guesses]
        yield working("Timing a first run of each")
        options = {"swaps": plan["swaps"]}
        for done in jobs.results([partial(unless_mistaken, probe, sources[name], a, options) for name, a in fresh]):
            if done and isinstance(done.result, Mistake):
                yield self._fail(fresh.pop(0), done.result)
            elif done:
                cell = fresh.pop(0)
                found = done.result
                self._results[cell] = [found] if isinstance(found, TimedRun) else []
                self._guesses[cell] = found.seconds if isinstance(found, TimedRun) else found
            yield from self._show(plan) if done and often else [None]

        cells = [cell for cell in cells if cell not in self._failed]

        def costs() -> dict[Cell, float]:
            return {cell: self._guesses[cell] * max(plan["seeds"] - len(self._results[cell]), 0) for cell in cells}

        if (total := sum((left := costs()).values())) > ASK_ABOVE and not agreed:
            name, algorithm = max(cells, key=left.__getitem__)
            worst = f"{ALGORITHMS[algorithm].title} on {sources[name].title} takes longest"
            self._asked = True
            return Status(f"This will take {about(total)}; {worst}.", resume="Run anyway")
        runs = [(cell, s) for s in range(1, plan["seeds"] + 1) for cell in cells if len(self._results[cell]) < s]
        news = True
        for done in jobs.results([partial(self._measure, cell, seed, options) for cell, seed in runs]):
            if done:
                cell, seed = runs.pop(0)
                news = True
                if isinstance(done.result, Mistake):
                    yield self._fail(cell, done.result)
                elif cell not in self._failed:
                    self._results[cell].append(done.result)
                    self._guesses[cell] = sum(result.seconds for result in self._results[cell]) / seed
            if runs and news and often:
                news = False
                seconds = sum(costs().values())
                yield from self._show(plan)
                yield working(
                    f"Seed {runs[0][1]} of {plan['seeds']}, {about(seconds)} to go", max(1 - seconds / (total or 1), 0)
                )
            yield
        return Status(f"Done: {count(len(cells) * plan['seeds'], 'run')}." if plan["studied"] else "Tick an algorithm.")

    def _measure(self, cell: Cell, seed: int, options: Values) -> Work[TimedRun | Mistake]:
        return self._failed.get(cell) or (
            yield from unless_mistaken(measure, self._sources[cell[0]], cell[1], seed, options)
        )

    def _show(self, plan: Values) -> Replies:
        found = [
            scoreboard.Scoreboard(
                name,
                source,
                {a: self._results.get((name, a), [])[: plan["seeds"]] for a in plan["studied"]},
                [a for data, a in self._failed if data == name],
            )
            for name, source in self._sources.items()
        ]
        yield from [scoreboard.table(found)] if self._table else (one.comparison() for one in found)


def _usual() -> Values:
    """A browser has time for fewer algorithms, seeds and trials."""
    if COMPILED:
        return {"studied": list(ALGORITHMS)}
    few = [name for name, one in ALGORITHMS.items() if one.custom or one.swaps or one.function is PLAIN.function]
    return {"studied": few, "seeds": 5, "swaps": 200, "sets": ["blobs", "dense-sparse"]}


def _deciding(plan: Values, name: str) -> Values:
    """The settings that decide a set's points and its runs. Only the chosen data can be reshaped."""
    names = (*DATA, "k") if name == plan["data"] else ("own", "drawing")
    usual = {setting: Settings.param[setting].default for setting in (*DATA, "k")}
    return usual | {setting: plan[setting] for setting in names} | {"data": name, "swaps": plan["swaps"]}
